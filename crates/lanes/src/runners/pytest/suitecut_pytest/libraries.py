"""What a function of a library may do with the project, judged by the names in its code."""

from __future__ import annotations

import dis
import re
from types import CodeType

from .places import NEUTRAL

IS_FUNCTION = 0x1
CAN_PAUSE = 0x20 | 0x80 | 0x200
STORE_ITEM = dis.opmap["STORE_SUBSCR"]
KEEPING_FILES = re.compile("cache|caching|pool")
# What it can learn of the project's code, if it mentions one of these.
INTROSPECTION = {
    "docs": {"__doc__"},
    "annotations": {"__annotations__", "get_annotations", "call_annotate_function", "__defaults__"},
    "members": {"dir"},
    "subclasses": {"__subclasses__"},
    "instructions": {"co_code", "getsource", "getsourcelines"},
}
# The rest of the standard library only copies docs from one object to another.
DOC_READERS = ("inspect.py", "pydoc.py", "cmd.py")


def learns(code: CodeType, place: str, names: set[str]) -> list[str]:
    kinds = [kind for kind, signs in INTROSPECTION.items() if not signs.isdisjoint(names)]
    if "docs" in kinds and place is NEUTRAL and not code.co_filename.endswith(DOC_READERS):
        kinds.remove("docs")
    return [kind for kind in kinds if kind != "subclasses" or place is not NEUTRAL]


def fills_a_cache(code: CodeType) -> bool:
    """Whether it may keep what the project's callbacks give it, as a loader of templates does."""
    if code.co_flags & CAN_PAUSE:
        return False
    if KEEPING_FILES.search(code.co_filename.rpartition("-packages")[2]):
        return True
    words = " ".join(code.co_names).lower()
    return ("cache" in words or "memo" in words) and (
        not {"setdefault", "KeyError"}.isdisjoint(code.co_names) or STORE_ITEM in code.co_code[::2]
    )
