"""Describes the collected tests to suitecut."""

from __future__ import annotations

import os
import re
from typing import Any

import pytest
from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

from .digests import Speller, digest

# Ids as collected: xdist's `--dist loadgroup` appends to them.
IDS: dict[pytest.Item, str] = {}

# The flags of a test, as `listing.rs` has them.
IS_NAMED, WILL_NOT_PASS, HAS_HIDDEN_VALUES, IS_FUNCTION = 1, 2, 4, 8
CONDITIONAL_MARKS = {"skip", "skipif", "xfail"}


def outcome_of(report: Any) -> str:
    if report.outcome not in ("passed", "skipped"):
        return "failed"
    return "expected_failure" if hasattr(report, "wasxfail") else str(report.outcome)


class Describer:
    def __init__(self, config: pytest.Config) -> None:
        self.speller = Speller()
        self.files: dict[Any, int] = {}
        self.fixtures: dict[int, str] = {}
        self.named: dict[str, set[str]] = {}
        for path, _, name in (argument.partition("::") for argument in config.args):
            if name:
                self.named.setdefault(os.path.basename(path), set()).add(name)

    def describe(self, item: pytest.Item) -> list[object]:
        """Its id, its file's number, a digest of how it is called, and its flags."""
        self.speller.is_whole = True
        parameters = getattr(getattr(item, "callspec", None), "params", None)
        values = self.speller.spell(parameters) if parameters else ""
        marks = [mark for mark in item.iter_markers() if mark.name != "parametrize"]
        marking = [self.speller.spell((mark.name, mark.args, mark.kwargs)) for mark in marks]
        examples = examples_of(item)
        will_not_pass = is_skipped(item, any(mark.name in CONDITIONAL_MARKS for mark in marks))
        flags = (
            IS_NAMED * self.is_named(item)
            + WILL_NOT_PASS * will_not_pass
            + HAS_HIDDEN_VALUES * (not self.speller.is_whole)
            + IS_FUNCTION * isinstance(item, pytest.Function)
        )
        call = digest(f"{values} {marking} {self.fixtures_of(item)} {examples} {will_not_pass}")
        file = self.files.setdefault(getattr(item, "path", None) or item.fspath, len(self.files))
        return [IDS.setdefault(item, item.nodeid), file, call, flags]

    def is_named(self, item: pytest.Item) -> bool:
        if not self.named:
            return False
        path, _, own = IDS.get(item, item.nodeid).partition("::")
        starts = (own[: cut.start()] for cut in re.finditer(r"::|\[|$", own))
        return not self.named.get(os.path.basename(path), set()).isdisjoint(starts)

    def fixtures_of(self, item: pytest.Item) -> str:
        """Which definition each of its fixtures' names stands for."""
        info = getattr(item, "_fixtureinfo", None)
        if info is not None and id(info) not in self.fixtures:
            found = [
                (name, getattr(each.func, "__module__", ""), name_of(each.func), each.scope)
                for name in sorted(info.names_closure)
                for each in info.name2fixturedefs.get(name, ())
            ]
            self.fixtures[id(info)] = str(digest(str(found)))
        return self.fixtures.get(id(info), "")


def examples_of(item: pytest.Item) -> str:
    examples = getattr(getattr(item, "dtest", None), "examples", ())
    return "".join(example.source + example.want for example in examples)


def is_skipped(item: pytest.Item, has_condition: bool) -> bool:
    """Whether it is known already that the test will be skipped, or is expected to fail."""
    if has_condition:
        try:
            return bool(evaluate_skip_marks(item) or evaluate_xfail_marks(item))
        except (Exception, pytest.fail.Exception):  # noqa: BLE001 - the test will report it
            return True
    return False


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", ""))
