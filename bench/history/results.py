"""What a replay found, as its file holds it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Case:
    """A commit, a real regression or a mutant."""

    name: str
    subject: str
    unusable: str | None = None
    changed_python_source: bool = False
    # Shares of the suite's test time.
    testmon: float | None = None
    suitecut: float | None = None
    # Why the whole suite cannot be collected, or else its tests that the change makes fail.
    broken: str | None = None
    failing: list[str] = field(default_factory=list)
    # Those that failed in one run of two, and do not count.
    flaky: list[str] = field(default_factory=list)
    not_selected: list[str] = field(default_factory=list)
    # Whether suitecut would be red too. None if the suite is not, or suitecut was not asked.
    found: bool | None = None
    selected: int = 0
    # Selected tests whose ids the plain run did not have.
    unknown_ids: int = 0
    reasons: dict[str, int] = field(default_factory=dict)
    error: str | None = None

    def red(self) -> bool:
        return bool(self.broken or self.failing)


@dataclass
class Results:
    project: str
    # Of the last usable commit.
    tests: int = 0
    wall_seconds: float = 0.0
    commits: list[Case] = field(default_factory=list)
    regressions: list[Case] = field(default_factory=list)
    mutants: list[Case] = field(default_factory=list)

    def write(self, file: Path) -> None:
        file.write_text(json.dumps(asdict(self), indent=1))


def read(file: Path) -> Results:
    data: dict[str, Any] = json.loads(file.read_text())
    for kind in ("commits", "regressions", "mutants"):
        data[kind] = [Case(**case) for case in data[kind]]
    return Results(**data)
