"""What one process tells suitecut of a recording. `journal.rs` lists the entries.

It is written to mapped memory, so it is whole even if the process is killed or closes its files.
"""

from __future__ import annotations

import os
from mmap import mmap
from os import close, ftruncate, getpid
from os import open as open_descriptor
from struct import pack
from time import time_ns

from . import FOLDER, as_json

FIRST_PART_BYTES = 1 << 18
MAX_PART_BYTES = 1 << 26
NOTE, LINES, ARCS = b"N", b"L", b"A"


def mapped(name: str, size: int) -> mmap:
    descriptor = open_descriptor(FOLDER + os.sep + name, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        ftruncate(descriptor, size)
        return mmap(descriptor, size)
    finally:
        close(descriptor)


class Journal:
    def __init__(self) -> None:
        # Sorted by name, a parent comes before its children.
        self.name = f"{time_ns():020}-{getpid()}"
        self.parts = 0
        self.out = mapped(f"{self.name}.0000.journal", FIRST_PART_BYTES)

    def note(self, kind: str, value: object = None) -> None:
        # The encoder takes long to start, unless it is given a string.
        is_simple = value is None or type(value) is int
        text = str(value).replace("None", "null") if is_simple else as_json(value)
        self.write(NOTE, f'{{"{kind}":{text}}}'.encode(errors="replace"))

    def write(self, tag: bytes, content: bytes) -> None:
        entry = tag + pack("=I", len(content)) + content
        try:
            self.out.write(entry)
        except ValueError:  # It is full.
            self.parts += 1
            size = max(min(2 * len(self.out), MAX_PART_BYTES), 2 * len(entry))
            self.out = mapped(f"{self.name}.{self.parts:04}.journal", size)
            self.out.write(entry)
