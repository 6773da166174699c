"""Turns a branch between instructions into an arc between lines, as coverage.py counts them."""

from __future__ import annotations

import dis
from functools import cached_property
from types import CodeType

FORWARD = ("JUMP_FORWARD", "SEND")
BACKWARD = ("JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT")
RETURNS = ("RETURN_VALUE", "RETURN_CONST")
END_ASYNC_FOR = dis.opmap["END_ASYNC_FOR"]
CACHE = dis.opmap["CACHE"]


class Bytecode:
    def __init__(self, code: CodeType, number: int) -> None:
        self.code = code
        self.number = number
        # An operation and its argument, two bytes each. `dis` is too slow to use on all of it.
        self.bytes = code.co_code

    @cached_property
    def lines(self) -> list[int | None]:
        """The line of each instruction."""
        return [line for start, end, line in self.code.co_lines() for _ in range(start, end, 2)]

    def has_async_for(self) -> bool:
        return END_ASYNC_FOR in self.bytes[::2]

    def is_on_one_line(self) -> bool:
        """Whether its body starts on its first line, for which Python may send no line event."""
        lines = (line for _, _, line in self.code.co_lines() if line)
        return self.code.co_name == "<lambda>" or len(set(lines)) < 2

    def ends_async_for(self, offset: int) -> bool:
        return self.bytes[offset] == END_ASYNC_FOR

    def arc(self, source: int, offset: int) -> tuple[int, int] | None:
        """The line of the branch at `source`, and the next line that runs from `offset` on.

        That is a negative line for a return, and the same line for a `raise` on it. There is no
        arc if another branch on the line comes first, as in `a and b`.
        """
        line = self.lines[source // 2]
        if not line:
            return None
        argument = 0
        for _ in self.lines:
            landed = self.lines[offset // 2]
            if landed and landed != line:
                return line, landed
            operation = self.bytes[offset]
            name = dis.opname[operation]
            argument = argument << 8 | self.bytes[offset + 1]
            if name in RETURNS:
                return line, -max(self.code.co_firstlineno, 1)
            if name == "RAISE_VARARGS":
                return line, line
            offset = self.after(offset)
            if name in FORWARD or name in BACKWARD:
                offset += 2 * argument if name in FORWARD else -2 * argument
            elif operation in dis.hasjrel or name == "RERAISE":
                return None
            if offset >= len(self.bytes):
                return None
            if name != "EXTENDED_ARG":
                argument = 0
        return None

    def implied_arc(self, source: int) -> tuple[int, int] | None:
        """The arc into the body of an `if`, where running that line shows that it was taken."""
        body = self.after(source)
        line, landed = self.lines[source // 2], self.lines[body // 2]
        is_new = line and landed and self.lines.index(landed) == body // 2
        return (line or 0, landed or 0) if is_new else None

    def after(self, offset: int) -> int:
        offset += 2
        while offset < len(self.bytes) and self.bytes[offset] == CACHE:
            offset += 2
        return offset
