"""Short digests of values, which are the same in every process and checkout."""

from __future__ import annotations

import datetime
import decimal
import pathlib
from hashlib import blake2b
from typing import Any

from . import SETTINGS, identity

# The types whose `repr` says all about them.
ATOMS = {type(None), type(...), bool, int, float, complex, str, bytes, bytearray, range}
ATOMS |= {decimal.Decimal, datetime.date, datetime.timedelta}
PATHS = {pathlib.PosixPath, pathlib.WindowsPath, pathlib.PurePosixPath, pathlib.PureWindowsPath}
MAX_DEPTH = 30
# A value that spells out longer than this is digested once, however many tests have it.
LONG = 200
# Too short to give a secret away.
SHORT_DIGEST_BYTES = 4


def digest(text: str, size: int = 8) -> int:
    portable = text.replace(SETTINGS["root"], "<root>").encode(errors="backslashreplace")
    return int.from_bytes(blake2b(portable, digest_size=size).digest(), "big")


class Speller:
    """Spells values out. `is_whole` becomes false at one of which only the type can be told."""

    def __init__(self) -> None:
        self.is_whole = True
        self.known: dict[int, tuple[object, str, bool]] = {}

    def spell(self, value: Any, depth: int = 0) -> str:
        kind = type(value)
        if kind in ATOMS and (kind is not int or value.bit_length() < 4000):
            return repr(value)
        if kind in PATHS:
            return f"path {value}"
        if kind not in (tuple, list, dict, set, frozenset) or depth > MAX_DEPTH:
            self.is_whole = False
            is_named = kind in (type, type(digest))
            return str(value.__qualname__ if is_named else kind.__qualname__)
        if identity(value) not in self.known:
            return self.spell_container(value, depth)
        _, text, is_whole = self.known[identity(value)]
        self.is_whole &= is_whole
        return text

    def spell_container(self, value: Any, depth: int) -> str:
        key, was_whole, self.is_whole = identity(value), self.is_whole, True
        # Should it hold itself.
        self.known[key] = (value, "...", False)
        items = [*value, *value.values()] if type(value) is dict else value
        parts = [self.spell(item, depth + 1) for item in items]
        parts = sorted(parts) if type(value) in (set, frozenset) else parts
        text = f"{type(value).__name__}({','.join(parts)})"
        if len(text) > LONG:
            text = str(digest(text))
            self.known[key] = (value, text, self.is_whole)
        else:
            del self.known[key]
        self.is_whole &= was_whole
        return text
