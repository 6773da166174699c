"""Running a project's tests, plainly or under another tool."""

import json
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from measure import Command

# A mutant may loop for ever while it fills a list.
MEMORY_BYTES = 2 << 30


@dataclass
class Ended:
    # None if it ran out of time.
    status: int | None
    seconds: float
    output: str
    errors: str

    def problem(self) -> str:
        lines = (self.errors.strip() or self.output.strip()).splitlines()
        how = "out of time" if self.status is None else f"exit {self.status}"
        return " ".join([f"{how}:", *lines[-2:]])


@dataclass
class Outcome:
    """What one run of pytest did."""

    status: int | None
    wall_seconds: float
    # Why the tests could not be collected.
    broken: str | None = None
    # The test that hung or crashed, which ended the run.
    unfinished: str | None = None
    seconds: dict[str, float] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)

    def unusable(self) -> str | None:
        if self.broken:
            return f"collection fails ({self.broken})"
        if self.status not in (0, 1) or self.unfinished:
            return f"the run ends early (status {self.status}, in {self.unfinished})"
        return None

    def newly_failing(self, before: "Outcome") -> list[str]:
        # Where others failed, the limit may have run out in an innocent test.
        sound = before.seconds.keys() - before.failed
        return sorted(sound & set(self.failed) or sound & {self.unfinished or ""})

    def limit(self) -> float:
        """The time to allow the same tests on faulty code."""
        return 3 * self.wall_seconds + 10


def limit_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


@dataclass
class Suite:
    root: Path
    command: list[str]

    def execute(self, command: Command, limit: float | None = None, **variables: str) -> Ended:
        # A fixed hash seed keeps the ids that come from sets the same in every run.
        fixed = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONHASHSEED": "0", "PWD": str(self.root)}
        with (
            tempfile.TemporaryFile("w+", errors="replace") as output,
            tempfile.TemporaryFile("w+", errors="replace") as errors,
        ):
            start, status = time.perf_counter(), None
            child = subprocess.Popen(
                command,
                cwd=self.root,
                env={**os.environ, **fixed, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                start_new_session=True,
                preexec_fn=limit_memory if limit else None,  # noqa: PLW1509
            )
            try:
                with suppress(subprocess.TimeoutExpired):
                    status = child.wait(limit)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.wait()
            output.seek(0)
            errors.seek(0)
            return Ended(status, time.perf_counter() - start, output.read(), errors.read())

    def run(self, *options: str, limit: float | None = None, **variables: str) -> Outcome:
        with tempfile.TemporaryDirectory() as folder:
            # A copy, since the names of its neighbours could hide the project's own modules.
            shutil.copy(Path(__file__).with_name("plugin.py"), Path(folder, "history_plugin.py"))
            log = Path(folder, "log")
            log.touch()
            path = os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")]))
            # Explaining a thousand failures takes longer than running them.
            command = [*self.command, "-p", "history_plugin", "--tb=line", *options]
            ended = self.execute(command, limit, HISTORY_LOG=str(log), PYTHONPATH=path, **variables)
            events = log.read_text().replace(json.dumps(str(self.root))[1:-1], "<root>")

        outcome = Outcome(ended.status, ended.seconds, broken=ended.problem())
        errors = []
        for line in events.split("\n")[:-1]:
            match json.loads(line):
                case ["error", file, message]:
                    errors.append(f"{file}: {message}")
                case ["collected", tests]:
                    outcome.seconds = dict.fromkeys(tests, 0.0)
                    outcome.broken = errors[0] if errors else None
                case ["start", test]:
                    outcome.unfinished = test
                case ["report", test, result, seconds]:
                    outcome.seconds[test] = outcome.seconds.get(test, 0.0) + seconds
                    if result == "failed" and test not in outcome.failed[-1:]:
                        outcome.failed.append(test)
                case ["finish"]:
                    outcome.unfinished = None
        return outcome
