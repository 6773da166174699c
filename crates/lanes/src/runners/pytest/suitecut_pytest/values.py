"""Digests of what importing has left in the variables of modules.

Looking must change nothing, so no method of the project's or of a library's is called: asking a
lazy object for an attribute would build it.
"""

from __future__ import annotations

import os
import sys
from collections import OrderedDict, deque
from contextlib import suppress
from datetime import datetime, time
from gc import get_referents
from itertools import chain
from logging import Logger
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FrameType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any, Callable, Iterable

from . import identity
from .digests import ATOMS, LONG, PATHS, SHORT_DIGEST_BYTES, digest
from .inputs import Probe
from .places import LIBRARY, PLACES, PROJECT, RUNNER, file_of, members_of, names_in, place_of
from .process_state import process_state

# How many containers and objects deep a value is looked into.
DEPTH, LIBRARY_DEPTH = 7, 3
# Of a longer list of objects, only both ends are.
MAX_ITEMS = 1000
# These hold the whole process, or what differs in every run.
OPAQUE = set(map(identity, (ModuleType, CodeType, FrameType, Logger, type(os.environ))))
PLAIN = set(map(identity, ATOMS - {int}))
DEFINITIONS = set(map(identity, (FunctionType, BuiltinFunctionType, ModuleType)))
WRAPPERS = set(map(identity, (property, classmethod, staticmethod)))
MUTABLE = set(map(identity, (list, dict, set)))

# A metaclass may have its own idea of each.
bases_of, lineage_of, name_of = (
    vars(type)[name].__get__ for name in ("__bases__", "__mro__", "__qualname__")
)

Parts = Callable[[Any], Iterable[Any]]


def describe_values(plugins: Iterable[object]) -> dict[str, object]:
    """`Values` in `runners/mod.rs` says what the parts are."""
    speller, own, libraries = ValueSpeller(), {}, {}
    # pytest drops each `conftest` from `sys.modules` for the next.
    conftests = (("", each) for each in plugins if type(each) is ModuleType)
    for name, module in chain(sys.modules.copy().items(), conftests):
        path = file_of(module)
        if path and PLACES[path] is PROJECT and name != "__main__" and path not in own:
            own[path] = speller.variables(names_in(module).copy())
        elif path and PLACES[path] is LIBRARY and name:
            libraries[name] = speller.library(names_in(module).copy())
    process = {
        name: speller.digest(part, LIBRARY_DEPTH + 2) for name, part in process_state().items()
    }
    return {"variables": own, "libraries": libraries, "process": process}


def is_special(name: object) -> bool:
    """Docs, annotations and line numbers are compared in the source, and marks with each test."""
    return type(name) is not str or name[:2] == name[-2:] == "__" or name == "pytestmark"


def is_address(number: int) -> bool:
    """Whether it looks like what `id` gives, which differs in every run."""
    return 1 << 40 < number < 1 << 48 and number & 7 == 0 and number & 0xFFFFF != 0


def is_of_runner(kind: type) -> bool:
    """The objects of pytest and of this plugin lead to the whole session."""
    module = members_of(kind).get("__module__")
    return place_of(kind) is RUNNER or (type(module) is str and module.startswith(__package__))


def is_state(name: object, member: Any) -> bool:
    """Whether a member of a class is more than its source says. A plain method is not."""
    if identity(type(member)) in WRAPPERS:
        member = member.fget if type(member) is property else member.__func__
    if type(member) is not FunctionType or type(name) is not str:
        return not is_special(name)
    is_as_defined = name.endswith(member.__name__) or name.startswith("__annotate")
    return not is_as_defined or bool(shared_defaults(member))


def shared_defaults(function: FunctionType) -> list[Any]:
    if not (function.__defaults__ or function.__kwdefaults__):
        return []
    defaults = chain(function.__defaults__ or (), (function.__kwdefaults__ or {}).values())
    return [value for value in defaults if identity(type(value)) in MUTABLE]


def is_ordinary_table(member: Any) -> bool:
    """A native proxy has a `__dict__` of its own making, which builds what it stands for."""
    return (
        type(member) is GetSetDescriptorType and member.__doc__ == vars(Shape)["__dict__"].__doc__
    )


def attributes(table: Any) -> list[Any]:
    return [part for item in table.copy().items() if not is_special(item[0]) for part in item]


def state_of(kind: type) -> list[tuple[str, Any]]:
    members = (each for each in members_of(kind).copy().items() if is_state(*each))
    return [("__bases__", bases_of(kind)), *members]


def has_own_entries(kind: type) -> bool:
    """Whether it is a class of the project's that its module holds under its name."""
    module = members_of(kind).get("__module__")
    names = names_in(sys.modules.get(module)) if type(module) is str else {}
    return names.get(name_of(kind)) is kind and place_of(kind) is PROJECT


def parts_of_class(kind: type) -> list[Any]:
    is_wanted = place_of(kind) is PROJECT and not has_own_entries(kind)
    return [*chain.from_iterable(state_of(kind))] if is_wanted else []


def parts_of_function(function: FunctionType) -> list[Any]:
    parts = attributes(function.__dict__) if function.__dict__ else []
    parts += shared_defaults(function)
    return parts + get_referents(*function.__closure__) if function.__closure__ else parts


def pairs(items: Callable[[Any], Iterable[Any]]) -> Parts:
    return lambda table: chain.from_iterable([*items(table)])


CONTENTS: list[tuple[type, Parts]] = [
    (OrderedDict, pairs(OrderedDict.items)),
    (dict, pairs(dict.items)),
    *((kind, kind.__iter__) for kind in (list, tuple, deque, set, frozenset)),
    (MappingProxyType, get_referents),
    (CellType, get_referents),
    *((kind, lambda moment, state=kind.__reduce__: state(moment)[1]) for kind in (datetime, time)),
    (str, lambda text: [str.__repr__(text)]),
    (int, lambda number: [int.__index__(number)]),
]


class Shape:
    """How to take the objects of one type apart."""

    def __init__(self, kind: type) -> None:
        self.kind, self.name = kind, name_of(kind)
        self.is_unordered = issubclass(kind, (set, frozenset))
        self.contents: Parts | None = None
        self.fields: list[Any] = []
        self.table: Any = None
        if issubclass(kind, type):
            self.contents = parts_of_class
        elif kind is FunctionType:
            self.contents = parts_of_function
        elif OPAQUE.isdisjoint(map(identity, lineage_of(kind))) and not is_of_runner(kind):
            self.contents = next((read for base, read in CONTENTS if issubclass(kind, base)), None)
            for base in reversed(lineage_of(kind)):
                self.add_fields(base)

    def add_fields(self, base: type) -> None:
        for name, member in members_of(base).copy().items():
            is_field = type(member) is MemberDescriptorType
            # A decorator that builds a class anew may copy those of the old one.
            if (is_field or is_ordinary_table(member)) and member.__objclass__ is not base:
                continue
            if name == "__dict__" and (is_field or is_ordinary_table(member)):
                self.table = member
            elif is_field and (name in ("__func__", "__self__") or not is_special(name)):
                self.fields.append(member)

    def parts(self, value: Any) -> list[Any]:
        parts = [*self.contents(value)] if self.contents else []
        for field in self.fields:
            with suppress(AttributeError):
                parts.append(field.__get__(value))
        table = self.table and self.table.__get__(value)
        return parts + attributes(table) if type(table) is dict else parts


class ValueSpeller:
    """A value's spelling depends only on the value and the depth, and not on what came before."""

    def __init__(self) -> None:
        self.shapes: dict[int, Shape] = {}
        # By depth and identity. Holding each value keeps the identities unique.
        self.known: list[dict[int, tuple[object, str]]] = [{} for _ in range(DEPTH + 1)]

    def variables(self, names: dict[str, Any]) -> dict[str, int]:
        """What a module defines under its own name has digests only for its state: `Cart.limit`."""
        module = names.get("__name__")
        found = {"__name__": self.digest(module, 0)}
        for name, value in names.items():
            if is_special(name) or issubclass(type(value), ModuleType):
                continue
            if type(value) is FunctionType and (value.__module__, value.__name__) == (module, name):
                if not parts_of_function(value):
                    continue
            elif issubclass(type(value), type) and members_of(value).get("__module__") == module:
                for member, state in state_of(value) if has_own_entries(value) else ():
                    found[f"{name}.{member}"] = self.digest(state, DEPTH - 1)
            found[name] = self.digest(value, DEPTH)
        return found

    def library(self, names: dict[str, Any]) -> int:
        values = (
            value
            for name, value in names.items()
            if not (identity(type(value)) in DEFINITIONS or issubclass(type(value), (type, tuple)))
            and not is_special(name)
        )
        return self.digest([*values], LIBRARY_DEPTH + 1)

    def digest(self, value: object, depth: int) -> int:
        try:
            return digest(self.spell(value, depth), SHORT_DIGEST_BYTES)
        except Exception:  # noqa: BLE001 - an odd object must not end the user's run
            return 0

    def spell(self, value: Any, depth: int) -> str:
        kind = type(value)
        if identity(kind) in PLAIN:
            return repr(value)
        if kind is int:
            return "address" if is_address(value) else hex(value)
        known = self.known[depth].get(identity(value))
        if known is None:
            known = self.known[depth][identity(value)] = (value, self.spell_object(value, depth))
        return known[1]

    def spell_object(self, value: Any, depth: int) -> str:
        kind = type(value)
        shape = self.shapes.get(identity(kind)) or self.shapes.setdefault(
            identity(kind), Shape(kind)
        )
        if type(kind) is type and kind in PATHS:
            return f"path {value}"
        name = shape.name
        if shape.contents is parts_of_class:
            name = name_of(value)
        elif kind is FunctionType:
            name = value.__qualname__
        elif kind is BuiltinFunctionType or kind is Probe:
            name = value.__name__
        parts = shape.parts(value) if depth else []
        if PLAIN.issuperset(map(identity, map(type, parts))):
            spelled = [*map(repr, parts)]
        else:
            if len(parts) > MAX_ITEMS and not shape.is_unordered:
                parts[MAX_ITEMS // 2 : -MAX_ITEMS // 2] = [len(parts)]
            spelled = [self.spell(part, depth - 1) for part in parts]
        text = f"{name}({','.join(sorted(spelled) if shape.is_unordered else spelled)})"
        return str(digest(text)) if len(text) > LONG else text
