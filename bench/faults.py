"""How many faults a lane misses, and how many `--budget 2x` wins back, beside two other fills.

    python bench/faults.py [known|mutants]

known    the faults of five C programs, on which the method was chosen
mutants  mutants of a Python project that played no part in choosing it
"""

import json
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from measure import SUITECUT, Command, data_folder, print_table, timed
from mutants import mutants, mutated
from recording import FOLDER, MUTANT_SECONDS, PROJECTS, PYTEST, prepared

PROJECT = "pyflakes"
MUTANTS = 200
RANDOM_FILLS = 100
HEADER = ["Program", "Tests", "Cover", "Faults", "Cover misses", "Random", "Hamming", "suitecut"]

Coverage = dict[str, list[object]]


def kept(source: Path, *options: str) -> list[str]:
    command: Command = [SUITECUT, "minimize", source, "--cost", "count", "--json", *options]
    return list(timed(command).json()["kept"])


def farthest_first(coverage: Coverage, cover: list[str]) -> list[str]:
    """The cover doubled by Hamming distance over the distinct requirements."""
    tests_of: dict[object, set[str]] = {}
    for test, requirements in coverage.items():
        for requirement in requirements:
            tests_of.setdefault(requirement, set()).add(test)
    distinct = {frozenset(tests) for tests in tests_of.values()}
    bits = {t: sum(1 << n for n, tests in enumerate(distinct) if t in tests) for t in coverage}
    lane = list(cover)
    distance = {test: len(distinct) for test in coverage if test not in cover}
    for position in range(2 * len(cover)):
        if position == len(lane):
            lane.append(max(distance, key=distance.__getitem__))
            del distance[lane[-1]]
        added = bits[lane[position]]
        distance = {t: min(old, (bits[t] ^ added).bit_count()) for t, old in distance.items()}
    return lane


def misses(source: Path, coverage: Coverage, finders: list[set[str]]) -> list[float]:
    """A row of the table, from the tests that find each fault."""

    def missed(lane: list[str]) -> int:
        return sum(tests.isdisjoint(lane) for tests in finders)

    cover = kept(source)
    others = sorted(coverage.keys() - set(cover))
    fills = (random.Random(seed).sample(others, len(cover)) for seed in range(RANDOM_FILLS))
    at_random = statistics.mean(missed(cover + fill) for fill in fills)
    lanes = [farthest_first(coverage, cover), kept(source, "--budget", "2x")]
    return [len(coverage), len(cover), len(finders), missed(cover), at_random, *map(missed, lanes)]


def known() -> Iterator[Sequence[object]]:
    rows = []
    for program in ["flex", "grep", "gzip", "make", "sed"]:
        source = data_folder() / "faults" / f"{program}-statements.json"
        found = json.loads(source.with_name(f"{program}-faults.json").read_text())
        faults = set().union(*found.values())
        finders = [{test for test in found if fault in found[test]} for fault in faults]
        rows.append(misses(source, json.loads(source.read_text()), finders))
        yield [program, *rows[-1]]
    yield ["All", *map(sum, zip(*rows, strict=True))]


def failing(folder: Path, *arguments: str) -> set[str] | None:
    """The tests that fail; None if the run hangs or cannot collect, which any lane would notice."""
    command: Command = ["timeout", str(MUTANT_SECONDS), "env", "PYTHONDONTWRITEBYTECODE=1", *PYTEST]
    options = ["--tb=no", "-rf", *arguments]
    ran = subprocess.run([*command, *options], cwd=folder, capture_output=True, check=False)
    lines = ran.stdout.decode(errors="replace").splitlines()
    tests = {line.split()[1] for line in lines if line.startswith(("FAILED", "SUBFAILED"))}
    return tests if ran.returncode == 0 or (ran.returncode == 1 and tests) else None


def arcs(folder: Path, tests: list[str]) -> Coverage:
    """Each test's steps from line to line, by coverage.py: only suitecut can read a recording."""
    options = [f"--cov={PROJECTS[PROJECT].source}", "--cov-branch", "--cov-context=test"]
    timed([*PYTEST, *options, "--cov-report="], cwd=folder)
    query = """SELECT context, path, fromno, tono FROM arc
        JOIN context ON context.id = context_id JOIN file ON file.id = file_id"""
    coverage: Coverage = {test: [] for test in tests}
    with closing(sqlite3.connect(folder / ".coverage")) as database:
        for context, path, start, end in database.execute(query):
            if context and not {"test", "tests"} & set(Path(path).parts):
                coverage[context.rpartition("|")[0]].append((path, start, end))
    return coverage


def of_mutants() -> Iterator[Sequence[object]]:
    # Kept between runs, because finding each mutant's killers takes minutes.
    source, store = FOLDER / f"{PROJECT}.recording", FOLDER / f"{PROJECT}-killers.json"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(prepared(PROJECT), Path(temporary, PROJECT)))
        if not source.exists():
            timed([SUITECUT, "record", "--out", source, "--", *PYTEST], cwd=folder)
        if failing(folder) != set():
            raise SystemExit(f"{PROJECT}'s tests fail with no mutant")
        killers = json.loads(store.read_text()) if store.exists() else []
        sample = random.Random(1).sample(list(mutants(folder / PROJECTS[PROJECT].source)), MUTANTS)
        for mutant in sample[len(killers) :]:
            with mutated(*mutant):
                killers.append(sorted(failing(folder) or []))
            store.write_text(json.dumps(killers))
        lane = timed([SUITECUT, "minimize", source, "--json"]).json()
        coverage = arcs(folder, sorted(lane["kept"] + lane["dropped"]))
    yield [PROJECT, *misses(source, coverage, [set(tests) for tests in killers if tests])]


def main() -> None:
    parts = {"known": known, "mutants": of_mutants}
    print_table(HEADER, (row for part in sys.argv[1:] or parts for row in parts[part]()))


if __name__ == "__main__":
    main()
