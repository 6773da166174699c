"""Every command with every input and output format, at three sizes.

Usage: everything.py [coverage] [reports] [matrices] [manual] [models] [outputs] [options] [pytest]
It needs the packages in bench/requirements.txt. The inputs are generated into .tools/everything.
"""

import json
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from measure import SUITECUT, Command, peak_megabytes, print_table, timed
from workloads import machines, manual, matrices, per_test, pytest_project, use_cases, whole_suite
from workloads.workload import Workload

SMALL_LIMIT_MS = 10
GROWTH_LIMIT = 13
# Runs of the small, the usual and the large input, of which the fastest counts.
REPEATS = (3, 2, 1)

ON_COVERAGE = ["inspect", "minimize", "check", "explain", "compare"]
ON_SUITES = [*ON_COVERAGE, "fold"]
ON_MODELS = [*ON_SUITES, "generate"]
MODELS = [*use_cases.WORKLOADS, *machines.WORKLOADS]
BY_NAME = {
    workload.name: workload
    for module in (whole_suite, per_test, matrices, manual, use_cases, machines)
    for workload in module.WORKLOADS
}

# The command, an input that suits them, and its formats for --out.
OUTPUTS = [
    ("minimize", "coverage-py", "json csv markdown html drop keep files"),
    ("minimize", "go", "go-skip"),
    ("minimize", "lcov", "ctest ctest-regex"),
    ("minimize", "pit", "surefire"),
    ("minimize", "stryker", "name-filter"),
    ("compare", "coverage-py", "json"),
    ("fold", "manual-csv", "json csv markdown html xlsx"),
    ("generate", "graphwalker", "json csv markdown xlsx testlink altwalker dot svg"),
]
# The options that choose another method.
OPTIONS = [
    ("minimize --cost count", "coverage-py"),
    ("minimize --budget 2x", "coverage-py"),
    ("minimize --budget 5%", "coverage-py"),
    ("fold --order setups", "manual-csv"),
    ("fold --order grouped", "manual-csv"),
    ("fold --minimize", "manual-csv"),
    ("fold --testers 4", "manual-csv"),
    ("generate --cover transitions", "target"),
    ("generate --cover requirements", "target"),
    ("generate --cover states", "graphwalker"),
    ("generate --cover transition-pairs", "graphwalker"),
    ("generate --max-length 30", "graphwalker"),
]

Case = tuple[str, Workload]
Row = Sequence[object]


@cache
def lane(workload: Workload, size: int, folder: Path) -> Path:
    path = folder / f"{workload.name}-{size}.json"
    timed([SUITECUT, "minimize", *workload.inputs(size), "--out", path])
    return path


def command_line(command: str, workload: Workload, size: int, folder: Path) -> Command:
    words: list[str | Path] = [*command.split()]
    if command == "check":
        words.append(lane(workload, size, folder))
    elif command == "explain":
        chosen = json.loads(lane(workload, size, folder).read_bytes())
        words.append((chosen["dropped"] or chosen["kept"])[0])
    elif "--out" in words:
        words[-1] = f"{words[-1]}:output"
    return [SUITECUT, *words, *workload.inputs(size)]


@cache
def parser_ms(workload: Workload) -> float:
    """What only reading the large input takes, in this process."""
    files = workload.files(workload.sizes[-1])
    return 1000 * sum(
        timeit.timeit(partial(workload.parser.read, file), number=1) for file in files
    )


def flags(small: float, usual: float, large: float) -> list[str]:
    limits = {"slow start": small > SMALL_LIMIT_MS, "growth": large > GROWTH_LIMIT * usual}
    return [flag for flag, is_passed in limits.items() if is_passed]


def measure(command: str, workload: Workload, folder: Path) -> Row:
    lines = [command_line(command, workload, size, folder) for size in workload.sizes]

    def milliseconds() -> list[float]:
        runs = zip(lines, REPEATS, strict=True)
        return [1000 * timed(line, repeats, cwd=folder).seconds for line, repeats in runs]

    # This comes first so that the large input's one timed run finds its files in memory.
    peak = peak_megabytes(lines[-1], cwd=folder)
    times = milliseconds()
    if flags(*times):
        # One disturbed run should not raise a flag.
        times = list(map(min, times, milliseconds()))
    _, usual, large = times
    return [
        workload.name,
        f"`{command}`",
        *(f"{time:.1f}" for time in times),
        f"{large / usual:.1f}",
        round(peak),
        f"{large / parser_ms(workload):.2f} × {workload.parser.name}",
        ", ".join(flags(*times)),
    ]


def table(cases: Iterable[Case], folder: Path) -> None:
    times = ["Small, ms", "Usual, ms", "Large, ms"]
    header = ["Input", "Command", *times, "Growth", "Peak, MB", "Beside reading", "Flags"]
    print_table(header, (measure(command, workload, folder) for command, workload in cases))


def each(workloads: list[Workload], commands: list[str]) -> list[Case]:
    return [(command, workload) for workload in workloads for command in commands]


def beside_pytest(folder: Path) -> None:
    pytest_project.write(folder)
    pytest: Command = [sys.executable, "-m", "pytest", "-q"]
    # The first run compiles the project, so the second is the faster.
    plain = timed(pytest, repeats=2, cwd=folder).seconds

    def row(name: str, line: Command) -> Row:
        seconds = plain if line is pytest else timed(line, cwd=folder).seconds
        return [f"`{name}`", seconds, round(peak_megabytes(line, cwd=folder)), seconds / plain]

    commands = {"pytest": pytest} | {
        f"{name} -- pytest": [SUITECUT, *name.split(), "--", *pytest]
        for name in ("record", "minimize", "run", "run --only lane")
    }
    header = ["Command", "Seconds", "Peak, MB", "Beside pytest"]
    print_table(header, (row(name, line) for name, line in commands.items()))


CASES = {
    "coverage": each(whole_suite.WORKLOADS, ON_COVERAGE),
    "reports": each(per_test.WORKLOADS, ON_COVERAGE),
    "matrices": each(matrices.WORKLOADS, ON_COVERAGE),
    "manual": each(manual.WORKLOADS, ON_SUITES),
    "models": each(MODELS, ON_MODELS),
    "outputs": [
        (f"{command} --out {output}", BY_NAME[name])
        for command, name, outputs in OUTPUTS
        for output in outputs.split()
    ],
    "options": [(command, BY_NAME[name]) for command, name in OPTIONS],
}
PARTS: dict[str, Callable[[Path], None]] = {
    **{part: partial(table, cases) for part, cases in CASES.items()},
    "pytest": beside_pytest,
}


def main() -> None:
    parts = sys.argv[1:] or list(PARTS)
    if not set(parts) <= set(PARTS):
        raise SystemExit(__doc__)
    for part in parts:
        print(f"### {part.capitalize()}\n")
        with tempfile.TemporaryDirectory() as folder:
            PARTS[part](Path(folder))
        print()


if __name__ == "__main__":
    main()
