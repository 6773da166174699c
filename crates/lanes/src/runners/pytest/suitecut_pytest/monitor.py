"""Lines and branches through `sys.monitoring`, on Python 3.12 and later.

Each place reports once and is then switched off, so code runs at full speed. At the end of a
segment, only the code that ran in it is switched on again.

A place is switched off for one tool at a time, so this takes three: the *scout* meets each piece
of code once, *lines* reports what ran, and *scopes* sees imports and cache fills start and end.
"""

from __future__ import annotations

import atexit
import sys
from array import array
from operator import itemgetter
from struct import pack
from sys import _getframe
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, Callable, Dict, Tuple

from . import identity
from .bytecode import Bytecode
from .journal import ARCS, LINES

if TYPE_CHECKING:
    from .process import Fill, Process

# A code object's identity and the offset of a branch in it; then the offset that it went to.
Jump = Tuple[Tuple[int, int], int]

monitoring: Any = getattr(sys, "monitoring")  # noqa: B009 - type checkers may assume an older Python
set_local_events, register_callback = monitoring.set_local_events, monitoring.register_callback
first = itemgetter(0)
DISABLE = monitoring.DISABLE
EVENTS = monitoring.events
# From 3.14, each way out of a branch is an event that can be switched off alone.
HAS_SIDES = hasattr(EVENTS, "BRANCH_LEFT")
BRANCHES = (EVENTS.BRANCH_LEFT, EVENTS.BRANCH_RIGHT) if HAS_SIDES else (EVENTS.BRANCH,)
SCOUT_EVENTS = EVENTS.PY_START | EVENTS.PY_UNWIND
# Last come the ids that debuggers, coverage tools and profilers expect to be free.
TOOL_IDS = (4, 3, 5, 2, 0, 1)


class Arcs(Dict[Jump, Tuple[int, ...]]):
    """Works out the arc that a jump stands for when it is first seen; empty if there is none."""

    def __init__(self, codes: dict[int, Bytecode]) -> None:
        self.codes = codes

    def __missing__(self, jump: Jump) -> tuple[int, ...]:
        (key, source), target = jump
        ends = self.codes[key].arc(source, target)
        arc = self[jump] = (self.codes[key].number, *ends) if ends else ()
        return arc


class PackedArcs(Dict[Jump, bytes]):
    def __init__(self, arcs: Arcs) -> None:
        self.arcs = arcs

    def __missing__(self, jump: Jump) -> bytes:
        arc = self.arcs[jump]
        packed = self[jump] = pack(f"={len(arc)}i", *arc)
        return packed


class Conclusive(Dict[Jump, bool]):
    """Whether a branch can be switched off after this jump, since a line reports the other way.

    Most conditions are false every time, and before 3.14 each would report that again and again.
    """

    def __init__(self, process: Process, codes: dict[int, Bytecode]) -> None:
        self.process, self.codes = process, codes

    def __missing__(self, jump: Jump) -> bool:
        (key, source), target = jump
        code = self.codes[key]
        other = code.implied_arc(source) if target != code.after(source) else None
        if other:
            self.process.note("implied", (code.number, *other))
        self[jump] = bool(other)
        return bool(other)


class Tracer:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.codes: dict[int, Bytecode] = {}
        self.arcs = Arcs(self.codes)
        self.packed = PackedArcs(self.arcs)
        # By a code's number, the events of the tool for lines.
        self.events: dict[int, int] = {}
        self.fills: dict[int, list[Fill]] = {}
        # Holding the code keeps the identities unique.
        self.spies: dict[int, tuple[CodeType, Callable[[FrameType], None]]] = {}
        # In turn a code object and a line.
        self.hits: list[Any] = []
        self.jumps: list[Jump] = []
        self.first_ways: dict[tuple[int, int], int] = {}
        # By a branch's offset, the last of those. It is the quickest way to see that one repeats.
        self.recent_ways: dict[int, tuple[CodeType, int]] = {}
        free = [tool for tool in TOOL_IDS if monitoring.get_tool(tool) is None]
        self.scout, self.lines, self.scopes = free[:3]

    def start(self) -> None:
        for tool in (self.scout, self.lines, self.scopes):
            monitoring.use_tool_id(tool, "suitecut")
        register_callback(self.scout, EVENTS.PY_START, self.on_first_start)
        register_callback(self.scout, EVENTS.PY_UNWIND, self.on_exit)
        register_callback(self.scout, EVENTS.EXCEPTION_HANDLED, self.on_handled)
        register_callback(self.scopes, EVENTS.LINE, self.on_scope_line)
        register_callback(self.scopes, EVENTS.PY_RETURN, self.on_exit)
        self.listen()
        monitoring.set_events(self.scout, SCOUT_EVENTS)
        atexit.register(self.stop)

    def listen(self) -> None:
        callbacks = self.at_once() if self.process.is_child else self.by_segment()
        self.on_line, self.on_branch = callbacks
        register_callback(self.lines, EVENTS.PY_START, self.on_start)
        register_callback(self.lines, EVENTS.LINE, self.on_line)
        for event in BRANCHES:
            register_callback(self.lines, event, self.on_branch)

    def by_segment(self) -> tuple[Callable[..., object], Callable[..., object]]:
        # Closures, because these run millions of times.
        hit, jump, first_ways = self.hits.extend, self.jumps.append, self.first_ways
        conclusive, recent_ways = Conclusive(self.process, self.codes), self.recent_ways

        def on_line(code: CodeType, line: int) -> object:
            hit((code, line))
            return DISABLE

        def on_side(code: CodeType, source: int, target: int) -> object:
            jump(((identity(code), source), target))
            return DISABLE

        def on_branch(code: CodeType, source: int, target: int) -> object:
            recent = recent_ways.get(source)
            if recent and recent[0] is code and recent[1] == target:
                return None
            branch = (identity(code), source)
            way = (branch, target)
            if conclusive[way] or first_ways.setdefault(branch, target) != target:
                jump(way)
                return DISABLE
            recent_ways[source] = (code, target)
            return None

        return on_line, on_side if HAS_SIDES else on_branch

    def at_once(self) -> tuple[Callable[..., object], Callable[..., object]]:
        """Nothing is switched off in a child, which cannot know when the next segment starts."""
        hit, numbers, arcs = self.process.hit_at_once, self.process.numbers, self.arcs

        def on_line(code: CodeType, line: int) -> None:
            hit(numbers[identity(code)], line)

        def on_branch(code: CodeType, source: int, target: int) -> None:
            arc = arcs[(identity(code), source), target]
            if arc:
                hit(*arc)

        return on_line, on_branch

    def become_child(self) -> None:
        self.switch_on_again(self.hits[::2], self.jumps)
        del self.hits[:], self.jumps[:]
        self.first_ways.clear()
        self.listen()

    def on_first_start(self, code: CodeType, offset: int) -> object:
        key, frame = identity(code), _getframe(1)
        if key not in self.process.numbers and key not in self.spies:
            self.process.meet(code, frame)
            # The other tools were not yet listening when this call started.
            if self.events.get(self.process.numbers.get(key, -1), 0) & EVENTS.PY_START:
                self.start_in(code, frame)
            self.process.called_while_filling(code)
        if key not in self.spies:
            return DISABLE
        self.spies[key][1](frame)
        return None

    def on_start(self, code: CodeType, offset: int) -> object:
        return self.start_in(code, _getframe(1))

    def start_in(self, code: CodeType, frame: FrameType) -> object:
        """The start of a call stands in for a line event that may not come."""
        fills = self.fills.get(identity(code))
        if fills:
            self.move_to(fills, code.co_firstlineno, identity(frame))
        done = self.on_line(code, code.co_firstlineno)
        return None if fills else done

    def follow_function(self, code: CodeType, fills: list[Fill]) -> None:
        key = identity(code)
        bytecode = self.codes[key] = Bytecode(code, self.process.numbers[key])
        starts = EVENTS.PY_START if bytecode.is_on_one_line() else 0
        self.arm(code, EVENTS.LINE + sum(BRANCHES) + starts)
        if fills:
            self.fills[key] = fills
            set_local_events(self.scopes, code, EVENTS.PY_START | EVENTS.LINE | EVENTS.PY_RETURN)
        if not HAS_SIDES and bytecode.has_async_for():
            monitoring.set_events(self.scout, SCOUT_EVENTS | EVENTS.EXCEPTION_HANDLED)

    def follow_calls(self, code: CodeType, fill: Fill | None = None) -> None:
        self.arm(code, EVENTS.PY_START)
        if fill is not None:
            self.fills[identity(code)] = [fill]
            set_local_events(self.scopes, code, EVENTS.PY_START | EVENTS.PY_RETURN)

    def arm(self, code: CodeType, events: int) -> None:
        self.events[self.process.numbers[identity(code)]] = events
        set_local_events(self.lines, code, events)
        set_local_events(self.scopes, code, EVENTS.PY_START)

    def follow_module(self, code: CodeType) -> None:
        set_local_events(self.scopes, code, EVENTS.LINE | EVENTS.PY_RETURN)

    def spy_on(self, code: CodeType, spy: Callable[[FrameType], None]) -> None:
        """Hands `spy` the frame of every call."""
        self.spies[identity(code)] = (code, spy)

    def on_scope_line(self, code: CodeType, line: int) -> object:
        fills = self.fills.get(identity(code))
        if fills is None:
            self.process.import_line(code, line)
            return DISABLE
        if not fills or line < fills[0].lines.start:
            return DISABLE
        if self.process.filling or line < fills[-1].lines.stop:
            self.move_to(fills, line, identity(_getframe(1)))
        return None

    def move_to(self, fills: list[Fill], line: int, frame: int) -> None:
        filling = self.process.filling
        for fill in fills:
            if line in fill.lines:
                if not filling:
                    register_callback(self.scopes, EVENTS.PY_START, self.on_call)
                filling[frame] = fill
                return
        if frame in filling:
            self.end_fill(fills, frame)

    def end_fill(self, fills: list[Fill], frame: int) -> None:
        filling = self.process.filling
        fill = filling.pop(frame, None)
        if not filling:
            # With no callback, the event costs next to nothing.
            register_callback(self.scopes, EVENTS.PY_START, None)
        if fill is not None and fill.is_known_by_now():
            is_busy = any(other.name[0] == fill.name[0] for other in tuple(filling.values()))
            if not is_busy:
                fills[:] = [other for other in fills if other is not fill]
            if not fills:
                set_local_events(self.scopes, self.process.codes[fill.name[0]], EVENTS.PY_START)

    def on_call(self, code: CodeType, offset: int) -> None:
        key = identity(code)
        for fill in [*self.process.filling.values()]:
            if key not in fill:
                self.process.called_while_filling(code)

    def on_exit(self, code: CodeType, offset: int, value: object) -> None:
        process = self.process
        if process.filling and identity(code) in self.fills:
            self.end_fill(self.fills[identity(code)], identity(_getframe(1)))
        elif process.importing and identity(code) in process.importing:
            process.end_import(code)

    def on_handled(self, code: CodeType, handler: int, exception: BaseException) -> None:
        """Before 3.14, `async for` ends by an exception and not by a branch."""
        bytecode = self.codes.get(identity(code))
        if bytecode and bytecode.ends_async_for(handler):
            self.on_branch(code, handler, handler + 2)

    def end_segment(self) -> None:
        if not (self.hits or self.jumps or self.first_ways):
            return
        # Other threads may be adding to all three.
        hits, jumps, first_ways = self.hits[:], self.jumps[:], self.first_ways.copy()
        del self.hits[: len(hits)], self.jumps[: len(jumps)]
        self.first_ways.clear()
        self.recent_ways.clear()
        hits[::2] = self.switch_on_again(hits[::2], jumps)
        self.process.journal.write(LINES, array("i", hits).tobytes())
        jumps += first_ways.items()
        self.process.journal.write(ARCS, b"".join(map(self.packed.__getitem__, jumps)))

    def switch_on_again(self, codes: list[CodeType], jumps: list[Jump]) -> list[int]:
        """Returns the numbers of `codes`."""
        number_of = self.process.numbers.__getitem__
        numbers = list(map(number_of, map(identity, codes)))
        # `restart_events` would also wake every function in pytest, and other tools' events.
        tool, all_codes, events = self.lines, self.process.codes, self.events
        for number in {*numbers, *map(number_of, map(first, map(first, jumps)))}:
            code = all_codes[number]
            set_local_events(tool, code, 0)
            set_local_events(tool, code, events[number])
        return numbers

    def stop(self) -> None:
        """A callback that runs while the interpreter shuts down finds its globals gone."""
        monitoring.set_events(self.scout, 0)
        for event in (EVENTS.PY_START, EVENTS.PY_RETURN, EVENTS.LINE, *BRANCHES):
            register_callback(self.lines, event, None)
            register_callback(self.scopes, event, None)
