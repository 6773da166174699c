"""Tells the recording whose turn it is, and how each test ended."""

from __future__ import annotations

import functools
import os
from dataclasses import dataclass, field
from typing import Any, Generator

import pytest
from _pytest.fixtures import FixtureDef

from . import FOLDER
from .describe import IDS, outcome_of
from .process import start

Wrapper = Generator[None, Any, None]


@dataclass
class Test:
    item: pytest.Item
    outcomes: set[str] = field(default_factory=set)
    seconds: dict[str, float] = field(default_factory=dict)
    # The numbers of the fixtures and collectors that it shares with other tests.
    shares: set[int] = field(default_factory=set)


class Recorder:
    def __init__(self) -> None:
        self.process = start()
        self.progress = open(os.path.join(FOLDER, "progress"), "ab", buffering=0)  # noqa: SIM115
        self.shared = 0
        # For each, its own number and those of the fixtures that it may have used.
        self.fixtures: dict[str, dict[Any, set[int]]] = {}
        self.collectors: dict[Any, list[int]] = {}
        self.own_numbers: dict[Any, int] = {}
        self.test: Test | None = None
        self.watch_teardowns()

    def watch_teardowns(self) -> None:
        """A fixture is torn down after the last test of its scope, which need not use it."""
        original = FixtureDef.finish

        @functools.wraps(original)
        def finish(fixturedef: Any, *arguments: Any, **options: Any) -> None:
            __tracebackhide__ = True
            number = self.own_numbers.pop(fixturedef, None)
            if number is None:
                return original(fixturedef, *arguments, **options)
            self.process.switch("fixture", number)
            try:
                return original(fixturedef, *arguments, **options)
            finally:
                self.process.switch("leave")

        setattr(FixtureDef, "finish", finish)  # noqa: B010 - mypy refuses the assignment

    def enter_shared(self, kind: str) -> int:
        self.shared += 1
        self.process.switch(kind, self.shared)
        return self.shared

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        self.collectors.setdefault(collector, []).append(self.enter_shared("collector"))
        yield
        self.process.switch("leave")

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.process.note("collection_error")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        test = self.test = Test(item)
        self.process.switch("test", IDS.get(item, item.nodeid))
        result = yield
        self.test = None
        self.process.children.take_stock()
        for node in item.listchain():
            test.shares.update(self.collectors.get(node, ()))
        # `pytest.exit` and Ctrl-C leave a test unfinished.
        if result.excinfo is None:
            micros = max(0, round(sum(test.seconds.values()) * 1e6))
            facts = {"outcomes": [*test.outcomes], "micros": micros, "shares": [*test.shares]}
            self.process.note("finished", facts)
        self.process.switch("leave")
        self.progress.write(b".")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        self.own_numbers[fixturedef] = self.enter_shared("fixture")
        numbers = {self.own_numbers[fixturedef]}
        yield
        # It may have fetched others by name, which its later users do not ask for themselves.
        if "request" in fixturedef.argnames:
            numbers |= self.fixtures_in_use(request)
        self.fixtures.setdefault(fixturedef.argname, {})[fixturedef] = numbers
        self.process.switch("leave")

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        """Plugins that retry a test hide the report of a failed attempt."""
        result = yield
        if self.test and result.excinfo is None:
            self.test.outcomes.add(outcome_of(result.get_result()))
            if call.when == "call":
                # Unlike the item, its request also knows the fixtures that were fetched by name.
                item = self.test.item
                self.test.shares |= self.fixtures_in_use(getattr(item, "_request", None) or item)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.test:
            self.test.seconds[report.when] = report.duration
            self.test.outcomes.add(outcome_of(report))

    def fixtures_in_use(self, request: Any) -> set[int]:
        return {
            number
            for name in getattr(request, "fixturenames", ())
            for fixturedef, numbers in self.fixtures.get(name, {}).items()
            if fixturedef.cached_result is not None
            for number in numbers
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self, session: pytest.Session) -> None:
        # xdist's workers keep time themselves, and are not children to follow.
        if session.config.pluginmanager.has_plugin("dsession"):
            os.environ.pop("SUITECUT_CLOCK", None)

    def pytest_collection_finish(self) -> None:
        self.process.children.take_stock()

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self) -> None:
        # Not later: xdist may end a worker as soon as it has reported the session's end.
        self.process.note_libraries()
        self.process.switch("end")
        self.progress.close()

    @pytest.hookimpl(trylast=True)
    def pytest_unconfigure(self) -> None:
        self.process.switch("end")
