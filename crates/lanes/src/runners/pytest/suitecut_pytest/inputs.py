"""Notes what is read that is not code: files, folders, environment variables, modules by name."""

from __future__ import annotations

import functools
import importlib
import linecache
import os
import re
import sys
from contextlib import suppress
from os import fsdecode, getcwd, listdir
from os.path import dirname, isabs, join, normpath
from sys import _getframe
from types import FrameType, ModuleType
from typing import TYPE_CHECKING, Any

from . import FOLDER, SETTINGS
from .places import (
    INSTALLED,
    LIBRARY,
    PLACES,
    PROJECT,
    RUNNER,
    STANDARD,
    SYSTEM,
    caller,
    file_of,
    label_of,
)

if TYPE_CHECKING:
    from .process import Process

UNINTERESTING = (STANDARD, FOLDER, "/proc/", "/sys/", "/dev/")
COMPILED = re.compile(r"[/\\]__pycache__")
# pytest makes these for each run. All that matters is which test reads what another wrote.
TEMPORARY = re.compile(r"[/\\]pytest-of-")
# Reading these does not make a test depend on the machine, unless it asks for them itself.
MACHINE_VARIABLES = {"PATH", "HOME", "TMPDIR", "TEMP", "TMP"}
# These stand between code and `os.environ`.
MAPPING_FILES = ("os.py", "_collections_abc.py", "<frozen os>", "<frozen _collections_abc>")
# These copy the environment only to hand it on or to restore it, and import only to patch.
COURIER_FILES = ("subprocess.py", "mock.py", "pkgutil.py")


class Probe:
    """Stands in for `os.stat`. A function would become a method where a class holds it."""

    def __init__(self, original: Any, inputs: Inputs) -> None:
        functools.update_wrapper(self, original)
        self.__module__ = "os"
        self.original, self.inputs = original, inputs

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if arguments and options.get("dir_fd") is None:
            self.inputs.path("exists", arguments[0], _getframe().f_back)
        return self.original(*arguments, **options)

    def __reduce__(self) -> str:
        return str(self.original.__name__)


class LastFinder:
    """Python asks it for each module that it has not found. A later run may find one."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs

    def find_spec(self, name: str, folders: Any = None, target: object = None) -> None:
        for folder in [*(sys.path if folders is None else folders)]:
            with suppress(TypeError, OSError):
                path = absolute(join(folder, name.rpartition(".")[2]))
                if path.startswith(SETTINGS["root"]) and not INSTALLED.search(path):
                    self.inputs.note("exists", path, [])
                    self.inputs.note("exists", f"{path}.py", [])


class Inputs:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.first_values = dict(os.environ)
        self.handed_out: set[str] = set()
        # The links that tests have made, each with its target.
        self.links: dict[str, str] = {}
        self.watched_module = self.watched_module_type()
        # By the last name of a library's file, and a function in it.
        self.spies = {
            "config.py resolve": self.on_resolving,
            "monkeypatch.py derive_importpath": self.on_resolving,
            "pkgutil.py resolve_name": self.on_resolving,
            "mock.py get_original": self.on_patching,
            "pkgutil.py get_importer": self.on_importer,
            "__init__.py from_name": self.on_metadata,
            "metadata.py from_name": self.on_metadata,
            "__init__.py get_distribution": self.on_metadata,
        }
        self.listen()
        for name in ("stat", "lstat", "access", "readlink"):
            self.wrap_probe(name)
        self.wrap_environment()
        sys.meta_path.append(LastFinder(self))
        process.tracer.spy_on(importlib.import_module.__code__, self.on_import_by_name)
        process.tracer.spy_on(linecache.getlines.__code__, self.on_source_lines)

    def listen(self) -> None:
        handlers = {
            "open": self.on_open,
            "os.listdir": lambda frame, path: self.path("folder", path or ".", frame),
            "os.scandir": self.on_scandir,
            "os.mkdir": lambda frame, path, *_: self.path("written", path, frame),
            "os.rename": lambda frame, _, path, *__: self.path("written", path, frame),
            "os.link": lambda frame, target, link, *_: self.on_link(target, link, "."),
            "os.symlink": lambda frame, target, link, *_: self.on_link(target, link, None),
            "sqlite3.connect": self.on_database,
            "ctypes.dlopen": lambda frame, path: self.path("native", path, frame),
            "import": lambda frame, _, path, *__: self.path("native", path, frame),
            "pickle.find_class": lambda frame, module, _: self.module(module, frame),
            "os.putenv": self.on_altering,
            "os.unsetenv": self.on_altering,
            "os.chdir": self.on_altering,
            "os.system": lambda frame, *_: self.process.children.unknown(frame),
            "os.exec": lambda frame, *_: self.process.children.unknown(frame),
            "os.spawn": lambda frame, *_: self.process.children.unknown(frame),
            "os.posix_spawn": lambda frame, *_: self.process.children.unknown(frame),
        }

        # It is called for every `id()` too, so it must do little.
        def on_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](_getframe().f_back, *arguments)  # type: ignore[operator]

        sys.addaudithook(on_event)

    def on_open(self, frame: FrameType, path: object, mode: object, flags: int) -> None:
        if not flags & (os.O_TRUNC | os.O_EXCL | os.O_WRONLY):
            self.path("file", path, frame)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.path("written", path, frame)

    def on_scandir(self, frame: FrameType, path: Any) -> None:
        """Its entries tell their sizes unseen. The standard library does not ask for those."""
        self.path("folder", path or ".", frame)
        if PLACES[frame.f_code.co_filename] in (PROJECT, LIBRARY) and not isinstance(path, int):
            with suppress(OSError):
                for name in listdir(path or "."):
                    self.path("exists", join(fsdecode(path or "."), fsdecode(name)), frame)

    def on_link(self, target: Any, link: Any, base: str | None) -> None:
        """With no `base`, the target is relative to the link."""
        with suppress(TypeError, OSError):
            path = absolute(link)
            self.links[path] = absolute(join(base or dirname(path), fsdecode(target)))

    def on_database(self, frame: FrameType, path: Any) -> None:
        name = re.sub(r"^file:|\?.*", "", fsdecode(path))
        if name and not re.search(":memory:|mode=memory", fsdecode(path)):
            self.path("database", name, frame)

    def on_source_lines(self, frame: FrameType) -> None:
        """`linecache` keeps what it has read, so only the first of its users opens the file."""
        name = frame.f_locals.get("filename")
        if isinstance(name, str) and not name.startswith("<"):
            self.path("file", name, frame)

    def on_altering(self, frame: FrameType, *_: object) -> None:
        if self.process.importing and caller(frame)[0] not in (RUNNER, SYSTEM):
            self.note("process", None, [])

    def on_resolving(self, frame: FrameType) -> None:
        """A library looks something up by its dotted name, which may have come from anywhere."""
        paths = [
            each for each in dict(frame.f_locals).values() if type(each) is str and len(each) < 200
        ]
        names = {name for path in paths for name in names_after_module(path)}
        # A mock asks for a module only to patch one of its names, which `on_patching` notes.
        if not (frame.f_back and frame.f_back.f_code.co_filename.endswith("mock.py")):
            names.update(re.split("[.:]", path)[-1] for path in paths)
        if names and caller(frame)[0] is not SYSTEM:
            self.words(names)

    def on_patching(self, frame: FrameType) -> None:
        name = getattr(frame.f_locals.get("self"), "attribute", None)
        if type(name) is str:
            self.words({name})

    def on_importer(self, frame: FrameType) -> None:
        """`pkgutil` does not try to list a folder that importing has found to be missing."""
        self.path("folder", frame.f_locals.get("path_item"), frame)

    def on_metadata(self, frame: FrameType) -> None:
        for name in dict(frame.f_locals).values():
            if type(name) is str:
                self.note("metadata", name, [])

    def on_introspection(self, kinds: list[str], frame: FrameType) -> None:
        """pytest looks at the signature of every test, which tells it nothing of the project."""
        if all(self.is_noted((kind, LIBRARY)) for kind in kinds):
            return
        place, between = caller(frame)
        for kind in kinds if place is not RUNNER else ():
            for reader in (None, LIBRARY) if between and place is not SYSTEM else (None,):
                if not self.is_noted((kind, reader)):
                    self.note(kind, reader, [])

    def on_import_by_name(self, frame: FrameType) -> None:
        name, package = frame.f_locals.get("name"), frame.f_locals.get("package")
        if isinstance(name, str) and frame.f_back:
            is_below = name.startswith(".") and not name.startswith("..")
            self.module(f"{package}{name}" if is_below else name.lstrip("."), frame.f_back)

    def wrap_probe(self, name: str) -> None:
        """No audit event tells of a look at whether a file exists."""
        original = getattr(os, name)
        wrapper = Probe(original, self)
        setattr(os, name, wrapper)
        features = (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks)
        for functions in (*features, os.supports_effective_ids):
            if original in functions:
                functions.add(wrapper)
        # Before Python 3.11, pathlib keeps its own references.
        accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)
        if getattr(accessor, name, None) is original:
            setattr(accessor, name, wrapper)

    def wrap_environment(self) -> None:
        kind = type(os.environ)
        get, iterate = kind.__getitem__, kind.__iter__

        def noting_get(environment: Any, name: Any) -> Any:
            value = None
            try:
                value = get(environment, name)
                return value
            finally:
                # A value that a test has put there is not an input. An import may come before that.
                is_input = isinstance(name, bytes) or value == self.first_values.get(name)
                if is_input or self.process.importing:
                    self.variable(fsdecode(name), _getframe(1))

        def noting_iterate(environment: Any) -> Any:
            self.variable(None, _getframe(1))
            return iterate(environment)

        setattr(kind, "__getitem__", noting_get)  # noqa: B010 - mypy refuses the assignment
        setattr(kind, "__iter__", noting_iterate)  # noqa: B010

    def variable(self, name: str | None, frame: FrameType) -> None:
        """With no name, all of them."""
        if self.is_noted(("variable", name)) or self.is_noted(("variable", None)):
            return
        while frame.f_back and frame.f_code.co_filename.endswith(MAPPING_FILES):
            frame = frame.f_back
        reader = frame.f_code.co_filename
        is_indirect = PLACES[reader] is not PROJECT
        if is_indirect and (name in MACHINE_VARIABLES or reader.endswith(COURIER_FILES)):
            return
        if caller(frame)[0] not in (RUNNER, SYSTEM):
            self.note("variable", name, [])

    def module(self, name: str, frame: FrameType) -> None:
        if not frame.f_code.co_filename.endswith(COURIER_FILES):
            place, between = caller(frame)
            if place not in (RUNNER, SYSTEM) and may_be_own(name):
                self.note("module", name, between)
                if between:
                    self.handed_out.add(name)
                    self.watch_attributes(name)

    def watch_attributes(self, name: str) -> None:
        """Notes what libraries read of a module that one of them has asked for."""
        module = sys.modules.get(name)
        if name in self.handed_out and type(module) is ModuleType:
            module.__class__ = self.watched_module

    def watched_module_type(self) -> type[ModuleType]:
        def get(module: ModuleType, name: str) -> Any:
            if not name.startswith("__") or name in ("__dict__", "__all__", "__version__"):
                path = f"{ModuleType.__getattribute__(module, '__name__')}.{name}"
                frame = _getframe(1)
                is_own = PLACES[frame.f_code.co_filename] is PROJECT
                if not (is_own or self.is_noted(("attribute", path))):
                    place, between = caller(frame)
                    if between and place is not SYSTEM:
                        self.note("attribute", path, between)
            return ModuleType.__getattribute__(module, name)

        members = {"__getattribute__": get, "__module__": "builtins", "__slots__": ()}
        return type("module", (ModuleType,), members)

    def words(self, names: set[str]) -> None:
        self.process.note("words", {"names": [*names], "for": self.process.fills()})

    def path(self, kind: str, given: Any, frame: FrameType | None) -> None:
        try:
            path = absolute(given)
        except (TypeError, OSError):  # A descriptor, or a folder that has been removed.
            return
        self.note_path(kind, path, frame)
        link = path
        while self.links and link:
            if link in self.links and kind != "written":
                self.note_path(kind, self.links[link] + path[len(link) :], frame)
            link = link.rpartition(os.sep)[0]

    def note_path(self, kind: str, path: str, frame: FrameType | None) -> None:
        if self.is_noted((kind, path)) or not is_interesting(kind, path):
            return
        place, between = caller(frame)
        # Python and pytest look through folders and read source of their own accord.
        is_routine = kind in ("folder", "exists") or path.endswith((".py", ".pyc"))
        if not (is_routine and place in (RUNNER, SYSTEM)):
            self.note(kind, path, between if kind not in ("written", "native") else [])

    def is_noted(self, what: tuple[str, str | None]) -> bool:
        if self.process.is_child:
            self.process.read_clock()
        return what in self.process.noted and not self.process.filling

    def note(self, kind: str, name: str | None, between: list[Any]) -> None:
        """The library functions `between` may keep what they read, for later callers."""
        process = self.process
        process.noted.add((kind, name))
        for code in between:
            process.watch(code)
        libraries = list(set(map(label_of, between)))
        read = {"kind": kind, "name": name, "through": libraries, "for": process.fills()}
        process.note("read", read)


def names_after_module(path: str) -> list[str]:
    """`time` and `sleep` for `shop.time.sleep`; nothing if it starts with no module."""
    parts = re.split("[.:]", path)
    ends = [end for end in range(1, len(parts) + 1) if ".".join(parts[:end]) in sys.modules]
    return parts[ends[-1] :] if ends else []


def absolute(given: Any) -> str:
    path = fsdecode(given)
    return normpath(path if isabs(path) else getcwd() + os.sep + path)


def is_interesting(kind: str, path: str) -> bool:
    installed = INSTALLED.search(path)
    if installed:
        return installed.group(1) in SETTINGS["packages"] and "__pycache__" not in path
    inside = path[len(SETTINGS["root"]) :] if path.startswith(SETTINGS["root"]) else path
    if TEMPORARY.search(inside) and kind not in ("file", "written", "database"):
        return False
    return not (path.startswith(UNINTERESTING) or COMPILED.search(inside))


def may_be_own(module: str) -> bool:
    path = file_of(sys.modules.get(module.partition(".")[0]))
    return not path or PLACES[path] is PROJECT
