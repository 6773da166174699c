"""A pytest plugin that logs each event at once, so that a run that is killed leaves its story."""

import json
import os

import pytest

# Removed, so that a pytest that a test starts does not write here too.
LOG = os.open(os.environ.pop("HISTORY_LOG", os.devnull), os.O_WRONLY | os.O_APPEND)


def log(*event: object) -> None:
    os.write(LOG, json.dumps(event).encode() + b"\n")


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        log("error", report.nodeid, report.longreprtext.strip().rpartition("\n")[2])


def pytest_collection_finish(session: pytest.Session) -> None:
    log("collected", [item.nodeid for item in session.items])


def pytest_runtest_logstart(nodeid: str) -> None:
    log("start", nodeid)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A subtest has a context, and its time is in its test's already.
    seconds = 0.0 if hasattr(report, "context") else report.duration
    log("report", report.nodeid, report.outcome, seconds)


def pytest_runtest_logfinish() -> None:
    log("finish")
