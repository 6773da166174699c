"""Recording and lanes on real Python projects from PyPI.

    python bench/recording.py [speed|lanes] [PROJECT...]

speed  what `record` adds to a plain run, beside what pytest-cov with contexts adds
lanes  each lane's size and wall time, its coverage by coverage.py, and how a rebuild differs

It needs scripts/setup/python.sh. The projects are unpacked in .tools/recording.
"""

import json
import statistics
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

from measure import ROOT, SUITECUT, Command, print_table, timed

FOLDER = (ROOT / ".tools" / "recording").resolve()
PYTHON = FOLDER / "venv" / "bin" / "python"
PYTEST: Command = [PYTHON, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
# A mutant may loop for ever, which counts as killed.
MUTANT_SECONDS = 8
ROUNDS = 3


@dataclass
class Project:
    version: str
    source: str
    test_packages: tuple[str, ...] = ()


PROJECTS = {
    "click": Project("8.5.1", "src/click"),
    "jinja2": Project("3.1.6", "src/jinja2", ("trio",)),
    "more-itertools": Project("11.2.1", "more_itertools"),
    "toolz": Project("1.2.0", "toolz"),
    "sqlparse": Project("0.5.3", "sqlparse"),
    "pyflakes": Project("3.4.0", "pyflakes"),
}


def pip(*arguments: str | Path) -> None:
    timed([PYTHON, "-m", "pip", "--quiet", *arguments])


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    timed(["git", *identity, *arguments], cwd=folder)


def prepared(name: str) -> Path:
    """The project's folder: installed in editable mode, and committed to a repository of its own."""
    project = PROJECTS[name]
    folder = FOLDER / f"{name.replace('-', '_')}-{project.version}"
    if not PYTHON.exists():
        timed([ROOT / ".tools/python/3.13/bin/python", "-m", "venv", FOLDER / "venv"])
        pip("install", "pytest", "pytest-cov")
    if not (folder / ".git").exists():
        pip(
            "download",
            "--no-deps",
            f"--no-binary={name}",
            "-d",
            FOLDER,
            f"{name}=={project.version}",
        )
        with tarfile.open(f"{folder}.tar.gz") as archive:
            archive.extractall(FOLDER, filter="data")
        pip("install", "--editable", folder, *project.test_packages)
        git(folder, "init")
        git(folder, "add", ".")
        git(folder, "commit", "--message", "Unpack")
        # Compiles the project and its tests, which no timed run should pay for.
        timed([*PYTEST, "--collect-only"], cwd=folder)
    return folder


def speed(names: list[str]) -> None:
    ratios = []

    def row(name: str) -> list[object]:
        folder = prepared(name)
        cov = [
            f"--cov={PROJECTS[name].source}",
            "--cov-branch",
            "--cov-context=test",
            "--cov-report=",
        ]
        commands: list[Command] = [PYTEST, [SUITECUT, "record", "--", *PYTEST], [*PYTEST, *cov]]
        # In turn, so that a slow spell of the machine hits all three.
        rounds = [
            [timed(command, cwd=folder, check=False).seconds for command in commands]
            for _ in range(ROUNDS)
        ]
        plain, ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        ratios.append(theirs / ours)
        return [name, plain, ours, theirs, f"{(ours - plain) / (theirs - plain):.0%}", ratios[-1]]

    header = ["Project", "Plain, s", "record, s", "pytest-cov, s", "Share of its cost", "Speed-up"]
    print_table(header, map(row, names or ["click", "jinja2", "more-itertools"]))
    print(f"\nGeometric mean of the speed-ups: {statistics.geometric_mean(ratios):.2f}")


def coverage(name: str, prefix: Command) -> set[str]:
    """The lines and branches that coverage.py reports, the project's tests aside."""
    folder, report = prepared(name), FOLDER / "coverage.json"
    options = [f"--cov={PROJECTS[name].source}", "--cov-branch", f"--cov-report=json:{report}"]
    timed([*prefix, *PYTEST, *options], cwd=folder, check=False)
    files = json.loads(report.read_text())["files"]
    report.unlink()
    return {
        f"{file}:{place}"
        for file, data in files.items()
        if not {"test", "tests"} & set(Path(file).parts)
        for place in data["executed_lines"] + data["executed_branches"]
    }


def lanes(names: list[str]) -> None:
    def row(name: str) -> list[object]:
        folder = prepared(name)
        (folder / "suitecut.json").unlink(missing_ok=True)
        lane = timed([SUITECUT, "minimize", "--json", "--", *PYTEST], cwd=folder).json()
        wall = lane["verification"]["wall_time"]
        whole = coverage(name, [])
        lost = sorted(whole - coverage(name, [SUITECUT, "run", "--only", "lane", "--"]))
        rebuild: Command = [SUITECUT, "minimize", "--json", "--no-wall-time", "--", *PYTEST]
        moved = set(lane["kept"]) ^ set(timed(rebuild, cwd=folder).json()["kept"])
        return [
            f"{name} {PROJECTS[name].version}",
            f"{lane['tests']:,} → {len(lane['kept']):,}",
            f"{wall['suite'] / 1e6:.1f} → {wall['lane'] / 1e6:.1f}",
            len(lane.get("kept_by_rule", {}).get("repair", [])),
            f"{len(whole):,}",
            ", ".join(lost) or 0,
            len(moved),
        ]

    header = ["Project", "Tests", "Wall time, s", "Repairs", "Lines and branches", "Lost"]
    default = ["click", "jinja2", "toolz", "sqlparse", "pyflakes"]
    print_table([*header, "Moved by a rebuild"], map(row, names or default))


def main() -> None:
    parts = {"speed": speed, "lanes": lanes}
    for part in sys.argv[1:2] or parts:
        parts[part](sys.argv[2:])
        print()


if __name__ == "__main__":
    main()
