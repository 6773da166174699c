"""Lines and arcs through `sys.settrace`, before Python 3.12.

Each frame has a trace function of its own, so threads, generators and greenlets need no care.
"""

from __future__ import annotations

import atexit
import dis
import threading
from array import array
from itertools import chain
from sys import addaudithook, gettrace, settrace
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any, Callable, Optional

from . import identity
from .journal import ARCS, LINES
from .libraries import CAN_PAUSE

if TYPE_CHECKING:
    from .process import Fill, Process

# What to do when some code starts or resumes. It gives the frame's trace function.
Starter = Callable[[FrameType, CodeType], Optional[Callable[..., None]]]

YIELD_VALUE = dis.opmap["YIELD_VALUE"]
YIELD_FROM = dis.opmap.get("YIELD_FROM")


def is_pausing(frame: FrameType, code: CodeType) -> bool:
    """Whether a "return" event is only a `yield` or an `await`."""
    if not code.co_flags & CAN_PAUSE:
        return False
    this, following = (code.co_code + b"\0\0")[frame.f_lasti : frame.f_lasti + 3 : 2]
    return this == YIELD_VALUE or following == YIELD_FROM


class Tracer:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.starters: dict[int, Starter | None] = {}
        # Holding the code that was met keeps the identities unique.
        self.met: list[CodeType] = []
        # A code's number, and the two ends of an arc. One that starts at 0 is only a line.
        self.hits: set[tuple[int, int, int]] = set()
        self.hit: Callable[[tuple[int, int, int]], None] = self.hits.add
        if process.is_child:
            self.become_child()
        starters, filling = self.starters, process.filling

        def on_call(frame: FrameType, event: str, argument: object) -> Any:
            code = frame.f_code
            try:
                starter = starters[identity(code)]
            except KeyError:
                starter = self.meet(code, frame)
            if starter is None:
                return None
            if filling:
                process.called_while_filling(code)
            return starter(frame, code)

        self.on_call = on_call

    def start(self) -> None:
        threading.settrace(self.on_call)
        settrace(self.on_call)
        addaudithook(self.on_audit)
        atexit.register(settrace, None)

    def on_audit(self, event: str, arguments: object) -> None:
        """Sees a trace function that a test puts in place for a while, as it is taken away."""
        if event == "sys.settrace" and gettrace() not in (None, self.on_call):
            self.process.note("untraced")

    def meet(self, code: CodeType, frame: FrameType) -> Starter | None:
        self.met.append(code)
        self.process.meet(code, frame)
        return self.starters.setdefault(identity(code), None)

    def become_child(self) -> None:
        self.hits.clear()
        self.hit = self.hit_at_once

    def hit_at_once(self, hit: tuple[int, int, int]) -> None:
        number, start, end = hit
        if end > 0:
            self.process.hit_at_once(number, end)
        if start:
            self.process.hit_at_once(*hit)

    def follow_function(self, code: CodeType, fills: list[Fill]) -> None:
        number, outside = self.process.numbers[identity(code)], -max(code.co_firstlineno, 1)
        filling = self.process.filling

        def trace(frame: FrameType, code: CodeType) -> Callable[..., None]:
            # A generator that resumes keeps its trace function, which knows where it was.
            if frame.f_trace:
                return frame.f_trace
            last = outside

            def on_event(frame: FrameType, event: str, argument: object) -> None:
                nonlocal last
                if event == "line":
                    line = frame.f_lineno or 0
                    self.hit((number, last, line))
                    last = line
                elif event == "return" and not is_pausing(frame, code):
                    self.hit((number, last, outside))

            def on_event_near_cache(frame: FrameType, event: str, argument: object) -> None:
                on_event(frame, event, argument)
                fill = next((fill for fill in fills if last in fill.lines), None)
                if fill is None or (event == "return" and not is_pausing(frame, code)):
                    ended = filling.pop(identity(frame), None)
                    if ended is not None and ended.is_known_by_now():
                        fills[:] = [other for other in fills if other is not ended]
                else:
                    filling[identity(frame)] = fill

            return on_event_near_cache if fills else on_event

        self.starters[identity(code)] = trace

    def follow_calls(self, code: CodeType, fill: Fill | None = None) -> None:
        hit = (self.process.numbers[identity(code)], 0, 1)
        spy, filling = self.starters.get(identity(code)), self.process.filling

        def on_event(frame: FrameType, event: str, argument: object) -> None:
            if event == "return":
                filling.pop(identity(frame), None)

        def start(frame: FrameType, code: CodeType) -> Callable[..., None] | None:
            self.hit(hit)
            if spy:
                spy(frame, code)
            if fill is None:
                return None
            filling[identity(frame)], frame.f_trace_lines = fill, False
            return on_event

        self.starters[identity(code)] = start

    def follow_module(self, code: CodeType) -> None:
        seen = set()

        def on_event(frame: FrameType, event: str, argument: object) -> None:
            if event == "return":
                self.process.end_import(code)
            elif event == "line" and frame.f_lineno not in seen:
                seen.add(frame.f_lineno)
                self.process.import_line(code, frame.f_lineno or 0)

        self.starters[identity(code)] = lambda frame, code: on_event

    def spy_on(self, code: CodeType, spy: Callable[[FrameType], None]) -> None:
        """Hands `spy` the frame of every call."""
        self.starters[identity(code)] = lambda frame, code: spy(frame)

    def end_segment(self) -> None:
        # A debugger, or a full stack, takes the trace function away. What ran then is unknown.
        if gettrace() is not self.on_call:
            self.process.note("untraced")
            settrace(self.on_call)
        if not self.hits:
            return
        # Other threads may be adding to it.
        hits = self.hits.copy()
        self.hits -= hits
        lines = {(number, end) for number, _, end in hits if end > 0}
        arcs = (hit for hit in hits if hit[1] and hit[2])
        self.process.journal.write(LINES, array("i", chain.from_iterable(lines)).tobytes())
        self.process.journal.write(ARCS, array("i", chain.from_iterable(arcs)).tobytes())
