"""Whose code a file holds, judged by its name alone. suitecut makes the exact choice later."""

from __future__ import annotations

import os
import re
import sys
from itertools import chain
from types import CodeType, FrameType, ModuleType
from typing import Any, Dict

from . import FOLDER, SETTINGS

PROJECT = "project"
LIBRARY = "library"
RUNNER = "runner"
# Code that reads only in order to import, or to learn about the machine.
SYSTEM = "system"
# The standard library, generated code, and suitecut.
NEUTRAL = "neutral"

STANDARD = os.path.dirname(os.__file__) + os.sep
INSTALLED = re.compile(r"(?:site|dist)-packages[/\\]([^/\\.]+)")
RUNNER_PACKAGES = {"_pytest", "pytest", "pluggy", "xdist", "execnet", "coverage", "pytest_cov"}
SYSTEM_FILES = re.compile(
    r"importlib[._/\\](_bootstrap(>|\.py)|metadata)|[/\\](platform|uuid|ctypes[/\\]util)\.py$"
)


def package_of(path: str) -> str | None:
    installed = INSTALLED.search(path)
    if installed:
        return installed.group(1)
    # Like many libraries, it keeps the files that it has read.
    return "gettext" if path == STANDARD + "gettext.py" else None


def label_of(code: CodeType) -> str:
    """The name of a library's function, which is the same in every process."""
    return f"{code.co_filename.rpartition('-packages')[2]}:{code.co_firstlineno}"


class Places(Dict[str, str]):
    def __missing__(self, path: str) -> str:
        package = package_of(path)
        if package in SETTINGS["packages"] or path.startswith("<doctest "):
            place = PROJECT
        elif package in RUNNER_PACKAGES:
            place = RUNNER
        elif package:
            place = SYSTEM if package == "importlib_metadata" else LIBRARY
        elif path.startswith((STANDARD, "<frozen ")):
            place = SYSTEM if SYSTEM_FILES.search(path) else NEUTRAL
        else:
            place = NEUTRAL if path.startswith(("<", FOLDER)) else PROJECT
        self[path] = place
        return place


PLACES = Places()
# Unlike `vars`, it does not ask a metaclass.
members_of = vars(type)["__dict__"].__get__


def caller(frame: FrameType | None) -> tuple[str, list[CodeType]]:
    """On whose behalf `frame` runs, and the functions of libraries that stand in between."""
    between = []
    while frame:
        code = frame.f_code
        place = PLACES[code.co_filename]
        if place is LIBRARY:
            between.append(code)
        elif place is not NEUTRAL:
            return LIBRARY if place is RUNNER and between else place, between
        elif code.co_filename.startswith(STANDARD):
            # Each look at a frame's code calls the audit hooks, so skip the rest of its module.
            while frame.f_back and frame.f_back.f_globals is frame.f_globals:
                frame = frame.f_back
        frame = frame.f_back
    # A thread, or the script of `python -c`, works for whoever started it.
    return PROJECT, between


def names_in(module: object) -> dict[str, Any]:
    """Asking a lazy module for an attribute would import it."""
    try:
        names = object.__getattribute__(module, "__dict__")
    except (AttributeError, TypeError):
        return {}
    return names if type(names) is dict else {}


def file_of(module: object) -> str | None:
    path = names_in(module).get("__file__")
    return path if isinstance(path, str) else None


def place_of(kind: type) -> str | None:
    """Whose class it is."""
    module = members_of(kind).get("__module__")
    path = file_of(sys.modules.get(module)) if type(module) is str else None
    return path and PLACES[path]


# pytest drops each `conftest` from `sys.modules` for the next. Their paths, by the module before.
CONFTESTS: dict[str, list[str]] = {}


def keep_conftest(plugin: ModuleType) -> None:
    path = str(vars(plugin).get("__file__"))
    if path.endswith("conftest.py") and PLACES[path] is PROJECT:
        earlier = (name for name in reversed(sys.modules.copy()) if name != plugin.__name__)
        CONFTESTS.setdefault(next(earlier), []).append(path)


def project_modules() -> list[str]:
    """The files of the project's modules, native ones included, in the order that they were done."""
    paths, conftests = [], CONFTESTS.copy()
    for name, module in sys.modules.copy().items():
        path = file_of(module)
        if path and PLACES[path] is PROJECT and name != "__main__":
            paths.append(path)
        paths += conftests.pop(name, ())
    return list(dict.fromkeys(chain(paths, *conftests.values())))
