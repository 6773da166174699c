"""The calls to suitecut."""

import json
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from history.checkout import Commit
from history.suite import Suite


@dataclass
class Selection:
    tests: set[str] = field(default_factory=set)
    # How many tests each "kind: words" selected, most first.
    reasons: dict[str, int] = field(default_factory=dict)
    error: str | None = None


@dataclass
class Selector:
    binary: Path
    suite: Suite
    folder: Path
    update: bool
    reuse: bool
    latest: Path | None = None

    def recording(self, commit: Commit) -> Path:
        return self.folder / ("updated" if self.update else "full") / commit.id

    def record(self, commit: Commit) -> None:
        """Records the commit, which must be checked out."""
        file = self.recording(commit)
        if not (self.reuse and file.exists()):
            part = file.with_suffix(".part")
            part.parent.mkdir(parents=True, exist_ok=True)
            part.unlink(missing_ok=True)
            options = ["--out", str(part)]
            if self.update and self.latest:
                shutil.copy(self.latest, part)
                options.append("--update")
            ended = self.suite.execute([self.binary, "record", *options, "--", *self.suite.command])
            if ended.status not in (0, 1) or not part.exists():
                raise SystemExit(
                    f"`record` exited with {ended.status} at {commit.id}:\n{ended.errors}"
                )
            part.rename(file)
        self.latest = file

    def select(self, recorded: Commit, limit: float) -> Selection:
        """What would run on the files as they are now."""
        options = ["--only", "affected", "--recording", str(self.recording(recorded))]
        command = [str(self.binary), "run", *options, "--dry-run", "--json"]
        ended = self.suite.execute([*command, "--", *self.suite.command], limit)
        if ended.status != 0:
            return Selection(error=ended.problem())
        selected = json.loads(ended.output)["selected"]
        reasons = Counter(f"{test['reason']['kind']}: {test['why']}" for test in selected)
        return Selection({test["id"] for test in selected}, dict(reasons.most_common()))
