"""What does not depend on suitecut: plain runs and testmon's selections, each made once."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from history.checkout import Checkout, Commit
from history.suite import Outcome, Suite


@dataclass
class Baseline:
    checkout: Checkout
    suite: Suite
    folder: Path

    def cached(self, commit: Commit, name: str, run: Callable[[], Outcome]) -> Outcome:
        file = self.folder / commit.id / f"{name}.json"
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            self.checkout.switch(commit)
            # Renamed into place, so that an interrupted run leaves no half of a file.
            file.with_suffix(".part").write_text(json.dumps(asdict(run())))
            file.with_suffix(".part").rename(file)
        return Outcome(**json.loads(file.read_text()))

    def plain(self, commit: Commit) -> Outcome:
        return self.cached(commit, "plain", self.suite.run)

    def faulty(self, commit: Commit, name: str, inject: Callable[[], None]) -> Outcome:
        """A run on the commit as `inject` leaves it. Each name is a run of its own."""
        limit = self.plain(commit).limit()

        def run() -> Outcome:
            inject()
            return self.suite.run(limit=limit)

        return self.cached(commit, f"fault-{hashlib.sha256(name.encode()).hexdigest()[:12]}", run)

    def testmon_data(self, commit: Commit) -> Path:
        return self.folder / commit.id / "testmon"

    def testmon(self, parent: Commit, commit: Commit) -> Outcome:
        """The tests that testmon collects at the commit, with data from a full run at its parent."""

        def under_testmon(data: Path, *options: str) -> Outcome:
            data.mkdir(exist_ok=True)
            # Without this option, a `-m` or `-k` in the project's settings turns selection off.
            options = ("--testmon", "--testmon-forceselect", *options)
            return self.suite.run(*options, TESTMON_DATAFILE=str(data / "data"))

        def run() -> Outcome:
            with tempfile.TemporaryDirectory() as temporary:
                data, kept = Path(temporary, "data"), self.testmon_data(parent)
                if kept.exists():
                    shutil.copytree(kept, data)
                else:
                    self.checkout.switch(parent)
                    if why := under_testmon(data).unusable():
                        raise SystemExit(f"pytest-testmon fails at {parent.id}: {why}")
                    shutil.copytree(data, kept)
                    self.checkout.switch(commit)
                selection = under_testmon(data, "--testmon-nocollect", "--collect-only")
            if selection.broken:
                raise SystemExit(f"pytest-testmon fails at {commit.id}: {selection.broken}")
            # With the same code and tests, another full run would give the same data.
            same_tests = self.plain(parent).seconds.keys() == self.plain(commit).seconds.keys()
            if same_tests and not selection.seconds and not self.checkout.changed(commit, "*.py"):
                shutil.copytree(kept, self.testmon_data(commit), dirs_exist_ok=True)
            return selection

        return self.cached(commit, "testmon", run)
