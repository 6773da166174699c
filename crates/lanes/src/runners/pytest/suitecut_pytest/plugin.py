"""Asks suitecut which of the collected tests to run. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import os
import sys
from itertools import count
from types import ModuleType
from typing import Any, Generator

import pytest

from . import FOLDER, SETTINGS, encoded, receive
from .describe import IDS, Describer, outcome_of
from .places import keep_conftest
from .surroundings import describe_surroundings

Wrapper = Generator[None, Any, None]

recorder = None
if SETTINGS["record"]:
    from .recorder import Recorder

    # Started now, to see what conftest files and other plugins import.
    recorder = Recorder()

questions = count()
# The tests that were left out, in case one that stands in for them does not pass.
reserve: dict[str, list[pytest.Item]] = {}
not_passed: list[str] = []


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Wrapper:
    if recorder and sys.version_info < (3, 12):
        # There is one trace function, so pytest-cov must leave it to us.
        early_config.known_args_namespace.cov_source = []
    yield


def pytest_plugin_registered(plugin: object) -> None:
    if isinstance(plugin, ModuleType):
        keep_conftest(plugin)


def pytest_configure(config: pytest.Config) -> None:
    if recorder:
        config.option.maxfail = 0
        config.pluginmanager.register(recorder)


@pytest.hookimpl(hookwrapper=True)
def pytest_collection(session: pytest.Session) -> Wrapper:
    # xdist's controller runs no tests, and needs the environment to replace crashed workers.
    if not session.config.pluginmanager.has_plugin("dsession"):
        # A pytest that a test starts must not load this plugin.
        remove_from_environment("PYTEST_ADDOPTS", f"-p {__name__}", " ")
        if not recorder:
            remove_from_environment("PYTHONPATH", FOLDER, os.pathsep)
    yield


def remove_from_environment(name: str, ours: str, separator: str) -> None:
    parts = os.environ.pop(name, "").replace(separator + ours, "").replace(ours + separator, "")
    if parts.replace(ours, ""):
        os.environ[name] = parts


def pytest_itemcollected(item: pytest.Item) -> None:
    IDS[item] = item.nodeid


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> Wrapper:
    # Only now have -k, -m, --lf and other plugins all had their say.
    items, describer = session.items, Describer(session.config)
    tests = [describer.describe(item) for item in items]
    files = [str(path) for path in describer.files]
    question = {"tests": tests, "files": files, **describe_surroundings(session.config)}
    runs = [digit == "1" for digit in ask("collected", question)]
    deselected = [item for item, run in zip(items, runs) if not run]
    if deselected:
        items[:] = [item for item, run in zip(items, runs) if run]
        session.config.hook.pytest_deselected(items=deselected)
    for item in deselected if SETTINGS["wants_outcomes"] else ():
        reserve.setdefault(IDS[item], []).append(item)
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Wrapper:
    result = yield
    is_wanted = reserve and result.excinfo is None
    if is_wanted and outcome_of(result.get_result()) in ("skipped", "expected_failure"):
        not_passed.append(IDS.get(item, item.nodeid))


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item: pytest.Item, nextitem: pytest.Item | None) -> Wrapper:
    yield
    if not_passed and nextitem is None:
        # xdist's workers cannot take on more tests; suitecut then starts pytest again.
        can_add = not hasattr(item.config, "workerinput")
        more = ask("not_passed", {"tests": not_passed, "can_add": can_add})
        not_passed.clear()
        add_tests(item.session, [each for test in more for each in reserve.pop(test, ())])


def add_tests(session: pytest.Session, items: list[pytest.Item]) -> None:
    session.items.extend(items)
    session.testscollected += len(items)
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if reporter and items:
        added = set(items)
        left = [item for item in reporter.stats.pop("deselected", ()) if item not in added]
        reporter.stats.update({"deselected": left} if left else {})


def ask(kind: str, question: object) -> Any:
    name = os.path.join("questions", f"{os.getpid()}-{next(questions)}")
    draft = os.path.join(FOLDER, name)
    with open(draft, "wb") as file:
        file.write(encoded({kind: question}))
    os.replace(draft, f"{draft}.question")
    try:
        return receive(f"{name}.answer")
    except OSError:
        raise pytest.UsageError("suitecut did not say which tests to run") from None
