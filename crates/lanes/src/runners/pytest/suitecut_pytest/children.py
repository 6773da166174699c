"""Notes each child process. One that does not then announce itself could not be followed."""

from __future__ import annotations

import functools
import os
import re
import subprocess
import sys
import weakref
from os import fsdecode
from os.path import basename
from shutil import which
from sys import _getframe
from types import FrameType
from typing import TYPE_CHECKING, Any

from .places import RUNNER, SYSTEM, caller

if TYPE_CHECKING:
    from .process import Process
if sys.platform != "win32":
    from resource import RUSAGE_CHILDREN, getrusage

# Given no file, these read only what they are sent.
FILTERS = {"cat", "head", "tail", "less", "more", "wc"}
# These only tell of the machine.
QUERIES = {"hostname", "nproc", "uname", "which", "whoami"}


class Children:
    def __init__(self, process: Process) -> None:
        self.process = process
        # By process id, those that have run since the last test ended.
        self.started: dict[int, weakref.ref[subprocess.Popen[Any]]] = {}
        self.expected = False
        self.reaped = reaped_page_faults()
        self.watch_subprocess()
        if sys.platform != "win32":
            os.register_at_fork(after_in_parent=self.expect, after_in_child=self.on_fork)

    def watch_subprocess(self) -> None:
        original = subprocess.Popen.__init__

        @functools.wraps(original)
        def noting(child: Any, args: Any, *more: Any, **options: Any) -> None:
            self.expect()
            is_wanted = caller(_getframe(1))[0] not in (RUNNER, SYSTEM)
            try:
                original(child, args, *more, **options)
            except OSError:
                # The program may be there next time.
                if is_wanted:
                    self.process.inputs.note("anything", None, [])
                raise
            if not isinstance(getattr(child, "pid", None), int):
                return
            self.started[child.pid] = weakref.ref(child)
            if is_wanted and not reads_no_file(child, options):
                program = "" if options.get("shell") else program_of(child, options)
                self.process.note(
                    "child", {"pid": child.pid, "program": program, "for": self.process.fills()}
                )

        setattr(subprocess.Popen, "__init__", noting)  # noqa: B010 - mypy refuses the assignment

    def on_fork(self) -> None:
        self.started.clear()
        self.process.become_child()

    def expect(self) -> None:
        self.expected = True

    def unknown(self, frame: FrameType) -> None:
        """A program is started in a way that does not tell its process id."""
        self.expect()
        is_seen = frame.f_code.co_filename.endswith("subprocess.py")
        if not is_seen and caller(frame)[0] not in (RUNNER, SYSTEM):
            self.process.inputs.note("anything", None, [])

    def take_stock(self) -> None:
        """Called as a test ends. It may have used a child that started earlier, or in native code."""
        if self.started:
            self.process.note("running", [*self.started])
        reaped = reaped_page_faults()
        if reaped != self.reaped and not (self.expected or self.started):
            self.process.note("child_ended")
        self.started = {pid: child for pid, child in self.started.items() if may_run(pid, child())}
        self.reaped, self.expected = reaped, False


def may_run(pid: int, child: subprocess.Popen[Any] | None) -> bool:
    # `subprocess` keeps those that were let go of while they ran.
    abandoned = getattr(subprocess, "_active", None) or ()
    return child.returncode is None if child else any(other.pid == pid for other in abandoned)


def program_of(child: Any, options: dict[str, Any]) -> str:
    words = child.args if isinstance(child.args, (list, tuple)) else [child.args]
    try:
        return fsdecode(options.get("executable") or words[0])
    except TypeError:
        return ""


def reads_no_file(child: Any, options: dict[str, Any]) -> bool:
    """Whether it is a program of the system's that reads nothing of the project."""
    program = program_of(child, options)
    is_filter = basename(program) in FILTERS and options.get("stdin") is not None
    if options.get("shell") or not (is_filter or basename(program) in QUERIES):
        return False
    words = child.args[1:] if isinstance(child.args, (list, tuple)) else []
    found = which(program, path=(options.get("env") or os.environ).get("PATH")) or ""
    no_file = r"-[A-Za-z]*\d*|\d+" if is_filter else "[^/]*"
    has_file = not all(re.fullmatch(no_file, fsdecode(word)) for word in words)
    return found.startswith(("/bin/", "/usr/bin/")) and not has_file


def reaped_page_faults() -> int:
    """It changes whenever a child has ended, however that was started."""
    return 0 if sys.platform == "win32" else getrusage(RUSAGE_CHILDREN).ru_minflt
