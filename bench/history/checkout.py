"""Moving a git checkout through its history, and putting it back."""

import fcntl
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from measure import timed


@dataclass
class Commit:
    id: str
    subject: str


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        # What git ignored at the start, such as a virtual environment, is the user's.
        ignored = self.paths(
            "ls-files", "--others", "--ignored", "--exclude-standard", "--directory"
        )
        self.spared = ["--exclude=/" + re.sub(r"[][*?\\]", r"\\\g<0>", path) for path in ignored]

    def git(self, *arguments: str) -> str:
        return timed(["git", *arguments], cwd=self.root).output.rstrip("\n")

    def paths(self, command: str, *arguments: str) -> list[str]:
        return self.git(command, "-z", *arguments).split("\0")[:-1]

    def history(self, count: int) -> list[Commit]:
        """The last first-parent commits, oldest first, after the parent of the oldest."""
        log = self.git("log", "--first-parent", f"--max-count={count + 1}", "--format=%H %s")
        return [Commit(*line.split(" ", 1)) for line in reversed(log.split("\n"))]

    def changed(self, commit: Commit, *under: str) -> list[str]:
        return self.paths(
            "diff", "--name-only", "--no-renames", f"{commit.id}^", commit.id, "--", *under
        )

    def switch(self, commit: Commit) -> None:
        """Also drops edits, and whatever an earlier run left behind."""
        self.git("checkout", "--quiet", "--force", "--detach", commit.id)
        self.clean()

    def clean(self) -> None:
        self.git("clean", "--quiet", "--force", "-d", "-x", *self.spared)

    def undo(self, commit: Commit, under: str) -> None:
        self.git("restore", f"--source={commit.id}^", "--", under)


@contextmanager
def borrowed(root: Path) -> Iterator[Checkout]:
    checkout = Checkout(root)
    if checkout.git("rev-parse", "--show-prefix"):
        raise SystemExit(f"{root} is not the top of its checkout")
    lock = os.open(checkout.git("rev-parse", "--absolute-git-dir"), os.O_RDONLY)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise SystemExit(f"Another run of this benchmark is using {root}") from None
    if dirty := checkout.git("status", "--porcelain", "--untracked-files=normal"):
        raise SystemExit(f"{root} has changes that would be lost:\n{dirty}")
    head = checkout.git("branch", "--show-current") or checkout.git("rev-parse", "HEAD")
    # Python would not notice an edit of the same size within a second. No run writes these again.
    for folder in {(root / file).parent for file in checkout.paths("ls-files", "*.py")}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
    try:
        yield checkout
    finally:
        checkout.git("checkout", "--quiet", "--force", head, "--")
        checkout.clean()
        os.close(lock)
