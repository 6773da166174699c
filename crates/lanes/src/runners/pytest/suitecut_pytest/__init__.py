"""The part of suitecut that runs inside pytest: it lists, deselects and records.

suitecut unpacks this package into a temporary folder, and talks to it through files beside it.
It must run on Python 3.8, and never warn: many suites turn warnings into errors. It runs inside
tests that mock things, so it imports functions by name.
"""

from __future__ import annotations

import os
from json import JSONEncoder, loads
from time import sleep
from typing import Any

FOLDER = os.path.dirname(os.path.dirname(__file__))
# Long enough for any answer; it only ends the wait for a suitecut that was killed.
PATIENCE_SECONDS = 600

as_json = JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
# Tells objects apart as `id` does, without calling the audit hooks.
identity = object.__hash__


def encoded(message: object) -> bytes:
    return as_json(message).encode(errors="replace")


def receive(name: str) -> Any:
    """The JSON in a file that suitecut has written, or is about to write."""
    path = os.path.join(FOLDER, name)
    for _ in range(PATIENCE_SECONDS * 1000):
        if os.path.exists(path) or not os.path.exists(FOLDER):
            break
        sleep(0.001)
    with open(path, "rb") as file:
        return loads(file.read())


SETTINGS = receive("settings.json")
