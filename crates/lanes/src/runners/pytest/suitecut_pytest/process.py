"""The recording of one process: which code is followed, and whose turn it is.

Time is cut into segments, each with an owner: a test, a fixture that outlives a test, a
collector, or a line of a module that is being imported. A *clock*, shared with all child
processes, counts the segments, so that a child can say in which of them it ran something.
"""

from __future__ import annotations

import atexit
import builtins
import dis
import os
import sys
from functools import partial
from struct import pack, pack_into, unpack_from
from types import CodeType, FrameType
from typing import Any, Set

from . import FOLDER, SETTINGS, identity, receive
from .children import Children
from .inputs import Inputs
from .journal import ARCS, LINES, Journal, mapped
from .libraries import IS_FUNCTION, fills_a_cache, learns
from .places import LIBRARY, NEUTRAL, PLACES, PROJECT, caller, label_of, place_of, project_modules

if sys.version_info >= (3, 12):
    from .monitor import Tracer
else:
    from .tracer import Tracer

MAX_NAME = 60
# How many fills in a row may call nothing new.
MAX_REPEATS = 300
IMPORT_NAME = dis.opmap["IMPORT_NAME"]


class Fill(Set[int]):
    """The lines that fill a cache. It holds the functions that are known to have run for it."""

    def __init__(self, code: int, first: int, last: int, is_for_each_object: bool) -> None:
        self.name = (code, first)
        self.lines = range(first, last + 1)
        self.is_for_each_object = is_for_each_object
        self.repeats = 0

    def is_known_by_now(self) -> bool:
        """Counts a fill. Short-lived objects can fill one member so often that it pays to stop."""
        self.repeats += 1
        return self.is_for_each_object and self.repeats > MAX_REPEATS


class Process:
    def __init__(self, parents_clock: str | None) -> None:
        self.journal = Journal()
        self.is_child = parents_clock is not None
        self.clock_name = parents_clock or self.journal.name
        self.clock = mapped(f"{self.clock_name}.clock", 4)
        self.time = -1 if self.is_child else 0
        self.caches: dict[str, list[tuple[int, int, bool]]] = receive("caches.json")
        # The code that is followed. Holding it keeps the identities unique.
        self.codes: list[CodeType] = []
        self.numbers: dict[int, int] = {}
        self.names_in_libraries: set[str] = set()
        self.imported: set[str] = set()
        self.importing: set[int] = set()
        # By frame, the caches that are being filled.
        self.filling: dict[int, Fill] = {}
        # The functions of libraries that this test is the first to call.
        self.fresh: set[int] | None = None
        # What has been written in this segment.
        self.noted: set[object] = set()
        self.announce(None)
        self.tracer = Tracer(self)
        self.inputs = Inputs(self)
        self.children = Children(self)
        self.note_earlier_imports()
        self.tracer.start()

    def announce(self, forked_from: object) -> None:
        start = {"pid": os.getpid(), "clock": self.clock_name, "forked_from": forked_from}
        self.journal.note("start", {**start, "script": "".join(getattr(sys, "argv", [])[:1])})
        if self.is_child:
            self.read_clock()

    def note_earlier_imports(self) -> None:
        for path in project_modules():
            self.imported.add(path)
            self.note("imported_earlier", path)

    def become_child(self) -> None:
        forked_from = (self.journal.name, len(self.codes))
        self.journal, self.is_child, self.time = Journal(), True, -1
        self.filling.clear()
        self.noted.clear()
        self.announce(forked_from)
        self.tracer.become_child()

    def switch(self, kind: str, value: object = None) -> None:
        """Ends the segment, and says whose the next one is."""
        self.tracer.end_segment()
        self.noted.clear()
        if kind == "test":
            self.fresh = set()
        self.note(kind, value)
        if not self.is_child:
            self.time += 1
            pack_into("=I", self.clock, 0, self.time)

    def note(self, kind: str, value: object = None) -> None:
        if self.is_child:
            self.read_clock()
        self.journal.note(kind, value)

    def read_clock(self) -> None:
        (now,) = unpack_from("=I", self.clock)
        if now != self.time:
            self.time = now
            self.noted.clear()
            self.journal.note("time", now)

    def hit_at_once(self, *hit: int) -> None:
        """Writes a line or an arc. A child cannot wait for the segment to end: it may be killed."""
        self.read_clock()
        if hit not in self.noted:
            self.noted.add(hit)
            self.journal.write(LINES if len(hit) == 2 else ARCS, pack(f"={len(hit)}i", *hit))

    def meet(self, code: CodeType, frame: FrameType) -> None:
        """Called when `code` starts for the first time, to decide how it is followed."""
        path = code.co_filename
        place = PLACES[path]
        if code.co_name == "<module>" and is_passing_code(path, frame):
            self.inputs.words(words_of(code))
        if place is not PROJECT or not path.endswith(".py"):
            self.meet_other_code(code, place)
        elif code.co_name == "<module>" and self.is_first_import(frame):
            self.follow_import(code, frame)
        elif not is_part_of_a_definition(code, frame, bool(self.importing)):
            number = self.register(code, {"file": path, "line": code.co_firstlineno})
            if code.co_name == "<module>":
                self.note("runs_whole", number)
            lines = self.caches.get(f"{os.path.basename(path)}:{code.co_firstlineno}", ())
            fills = [Fill(number, *each) for each in lines if code.co_flags & IS_FUNCTION]
            self.tracer.follow_function(code, fills)
            self.note_callback(number, frame)

    def note_callback(self, number: int, frame: FrameType) -> None:
        """A library may call the project only on its own first use, and keep the result."""
        if self.fresh and frame.f_back and PLACES[frame.f_back.f_code.co_filename] is not PROJECT:
            callers = [code for code in caller(frame.f_back)[1] if identity(code) in self.fresh]
            for code in callers:
                self.watch(code)
            if callers:
                self.note("callback", (number, [*set(map(label_of, callers))]))

    def meet_other_code(self, code: CodeType, place: str) -> None:
        names = {*code.co_names, *(text for text in code.co_consts if type(text) is str)}
        # The names in a doctest are noted as its own words.
        is_doctest = code.co_filename.startswith("<doctest ")
        self.names_in_libraries |= names.difference(code.co_names) if is_doctest else names
        if not code.co_flags & IS_FUNCTION or code.co_filename.startswith(FOLDER):
            return
        is_library = place in (LIBRARY, NEUTRAL)
        if spy := self.inputs.spies.get(f"{os.path.basename(code.co_filename)} {code.co_name}"):
            self.tracer.spy_on(code, spy)
        elif is_library and "__import__" in code.co_names:
            self.tracer.spy_on(code, self.inputs.on_resolving)
        elif is_library and (kinds := learns(code, place, names)):
            self.tracer.spy_on(code, partial(self.inputs.on_introspection, kinds))
        if place is LIBRARY and self.fresh is not None:
            self.fresh.add(identity(code))
        if place is LIBRARY and fills_a_cache(code):
            number, line = self.register(code, {"library": label_of(code)}), code.co_firstlineno
            self.tracer.follow_calls(code, Fill(number, line, line, False))

    def watch(self, code: CodeType) -> None:
        """From now on, notes each segment in which this function of a library is called."""
        if identity(code) not in self.numbers:
            self.register(code, {"library": label_of(code)})
            self.tracer.follow_calls(code)

    def register(self, code: CodeType, facts: dict[str, Any]) -> int:
        self.codes.append(code)
        number = self.numbers[identity(code)] = len(self.codes) - 1
        self.journal.note("code", {"number": number, **facts})
        return number

    def is_first_import(self, frame: FrameType) -> bool:
        """Scripts and reloaded modules are not: they belong to whoever runs them."""
        name = frame.f_globals.get("__name__")
        module = sys.modules.get(name) if isinstance(name, str) and name != "__main__" else None
        is_registered = getattr(module, "__dict__", None) is frame.f_globals
        return is_registered and frame.f_code.co_filename not in self.imported

    def follow_import(self, code: CodeType, frame: FrameType) -> None:
        importer = frame.f_back
        hook = getattr(builtins.__import__, "__code__", None)
        while importer and ("importlib" in importer.f_code.co_filename or importer.f_code is hook):
            importer = importer.f_back
        if importer and not is_import_statement_of_project(importer):
            self.inputs.module(frame.f_globals["__name__"], importer)
        self.inputs.watch_attributes(frame.f_globals["__name__"])
        if place_of(type(frame.f_globals.get("__loader__"))) in (LIBRARY, PROJECT):
            self.inputs.note("rewritten", None, [])
        self.imported.add(code.co_filename)
        self.importing.add(identity(code))
        self.switch(
            "import",
            self.register(code, {"file": code.co_filename, "module": frame.f_globals["__name__"]}),
        )
        self.tracer.follow_module(code)

    def import_line(self, code: CodeType, line: int) -> None:
        self.switch("import_line", (self.numbers[identity(code)], line))

    def end_import(self, code: CodeType) -> None:
        self.importing.discard(identity(code))
        self.switch("imported", self.numbers[identity(code)])

    def fills(self) -> list[tuple[int, int]]:
        return [fill.name for fill in tuple(self.filling.values())]

    def called_while_filling(self, code: CodeType) -> None:
        key = identity(code)
        for fill in tuple(self.filling.values()):
            if key not in fill and key in self.numbers:
                fill.add(key)
                fill.repeats = 0
                self.journal.note("called_for_cache", (fill.name, self.numbers[key]))

    def note_libraries(self) -> None:
        names = self.names_in_libraries.copy()
        # "clean_%s" stands for every name that starts so.
        short = [name.partition("%")[0] for name in names if len(name) < MAX_NAME]
        short += [name.partition(".")[0] for name in short if "." in name]
        modules = {name.partition(".")[0] for name in sys.modules.copy() if isinstance(name, str)}
        self.journal.note("libraries", {"names": short, "modules": list(modules)})


def is_passing_code(path: str, frame: FrameType) -> bool:
    """A doctest, a script in a string, a temporary module: there may be no file to outline."""
    if PLACES[path] is PROJECT:
        return not (path.endswith(".py") and path.startswith(SETTINGS["root"]))
    runner = frame.f_back
    return path.startswith("<") and not (runner and PLACES[runner.f_code.co_filename] != PROJECT)


def words_of(code: CodeType) -> set[str]:
    inner = (words_of(each) for each in code.co_consts if isinstance(each, CodeType))
    return {part for name in code.co_names for part in name.split(".")}.union(*inner)


def is_import_statement_of_project(frame: FrameType) -> bool:
    code = frame.f_code
    return PLACES[code.co_filename] is PROJECT and code.co_code[frame.f_lasti] == IMPORT_NAME


def is_part_of_a_definition(code: CodeType, frame: FrameType, is_importing: bool) -> bool:
    """Annotations, and the body of a class at the top of a module: the statement stands for them."""

    def is_helper(code: CodeType) -> bool:
        return code.co_name == "__annotate__" or code.co_name.startswith("<generic parameters")

    if code.co_flags & IS_FUNCTION or code.co_name == "<module>" or not frame.f_back:
        return is_helper(code)
    outer = frame.f_back.f_code
    return is_importing and (is_helper(outer) or not outer.co_flags & IS_FUNCTION)


def start(parents_clock: str | None = None) -> Process:
    process = Process(parents_clock)
    if parents_clock:
        atexit.register(process.note_libraries)
    else:
        os.environ["SUITECUT_CLOCK"] = process.clock_name
    return process
