"""Rust: recording beside llvm-profdata and llvm-cov for each test, and lanes checked by llvm-cov.

Usage: cargo_recording.py [CRATE...]

Needs the LLVM tools that scripts/setup/slow-runners.sh installs. Each crate is built before
anything is timed, and both sides run as many tests at once as there are cores.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measure import ROOT, SUITECUT, Command, print_table, timed

# A file, a first line, and the rest of the span.
Region = tuple[Path, int, tuple[int, ...]]

CRATES = {"strsim": "0.11.1", "rustc-demangle": "0.1.26", "regex-syntax": "0.8.12"}
LLVM = ROOT / ".tools" / "runners" / "llvm" / "bin"
# Doctests always run, so they would only blur the comparison.
TEST = ["cargo", "test", "--tests"]
INSTRUMENTED = ["env", "RUSTFLAGS=-Cinstrument-coverage", "CARGO_TARGET_DIR=target/llvm"]
HEADER = [
    "Crate",
    "Tests",
    "Lane",
    "Suite (s)",
    "Lane (s)",
    "llvm-cov regions, suite",
    "Lane",
    "`record` (s)",
    "LLVM tools (s)",
    "Ratio",
]


def fetch(name: str, folder: Path) -> Path:
    """A copy of the crate's published source."""
    manifest = folder / "wanted" / "Cargo.toml"
    manifest.parent.mkdir()
    manifest.write_text(
        '[package]\nname = "wanted"\nedition = "2021"\n[lib]\npath = "lib.rs"\n'
        f'[dependencies]\n{name} = "={CRATES[name]}"\n'
    )
    packages = timed(["cargo", "metadata", "--manifest-path", manifest]).json()["packages"]
    source = next(package["manifest_path"] for package in packages if package["name"] == name)
    return shutil.copytree(Path(source).parent, folder / name)


def instrumented_binaries(crate: Path) -> list[str]:
    build = timed([*INSTRUMENTED, *TEST, "--no-run", "--message-format=json"], cwd=crate)
    messages = map(json.loads, build.output.splitlines())
    return [message["executable"] for message in messages if message.get("executable")]


def export(profiles: Path, binaries: list[str]) -> str:
    """What llvm-cov makes of a folder of raw profiles."""
    merged = profiles / "merged.profdata"
    timed([LLVM / "llvm-profdata", "merge", "-sparse", *profiles.glob("*.profraw"), "-o", merged])
    objects = [f"-object={binary}" for binary in binaries]
    command: Command = [LLVM / "llvm-cov", "export", "-skip-expansions", f"-instr-profile={merged}"]
    return timed([*command, *objects]).output


def seconds_with_llvm_tools(crate: Path, binaries: list[str]) -> float:
    """Lists the tests, then runs, merges and exports each. The exports are not even parsed."""

    def record(binary: str, test: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            variables = {**os.environ, "LLVM_PROFILE_FILE": f"{folder}/%p.profraw"}
            run = [binary, "--exact", test]
            subprocess.run(run, cwd=crate, env=variables, capture_output=True, check=True)
            export(Path(folder), [binary])

    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [
            pool.submit(record, binary, line.removesuffix(": test"))
            for binary in binaries
            for line in timed([binary, "--list"], cwd=crate).output.splitlines()
            if line.endswith(": test")
        ]
        for job in jobs:
            job.result()
    return time.perf_counter() - start


def covered_regions(crate: Path, command: Command, binaries: list[str]) -> set[Region]:
    """The regions that `command` reaches, by llvm-cov, less those of the tests themselves."""
    with tempfile.TemporaryDirectory() as folder:
        timed([*INSTRUMENTED, f"LLVM_PROFILE_FILE={folder}/%p.profraw", *command], cwd=crate)
        functions = json.loads(export(Path(folder), binaries))["data"][0]["functions"]
    regions = {
        (Path(function["filenames"][region[5]]), region[0], tuple(region[1:4]))
        for function in functions
        for region in function["regions"]
        if region[4] > 0
    }
    lengths = {path: lines_before_tests(path) for path in (crate / "src").rglob("*.rs")}
    return {region for region in regions if region[1] <= lengths.get(region[0], 0)}


def lines_before_tests(path: Path) -> int:
    """In these crates, a file's tests are its last module."""
    return path.read_text().split("\n#[cfg(test)]\nmod test")[0].count("\n") + 1


def measure(name: str) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        crate = fetch(name, Path(folder).resolve())
        lane = timed([SUITECUT, "minimize", "--json", "--", *TEST], cwd=crate).json()
        run_lane: Command = [SUITECUT, "run", "--only", "lane", "--", *TEST]
        binaries = instrumented_binaries(crate)
        of_suite = covered_regions(crate, TEST, binaries)
        of_lane = covered_regions(crate, run_lane, binaries)
        ours = timed([SUITECUT, "record", "--", *TEST], repeats=3, cwd=crate).seconds
        theirs = seconds_with_llvm_tools(crate, binaries)
        for region in sorted(of_suite ^ of_lane):
            print(f"differs: {region}", file=sys.stderr)
        return [
            f"{name} {CRATES[name]}",
            lane["tests"],
            len(lane["kept"]),
            timed(TEST, repeats=3, cwd=crate).seconds,
            timed(run_lane, repeats=3, cwd=crate).seconds,
            len(of_suite),
            len(of_suite & of_lane),
            ours,
            theirs,
            theirs / ours,
        ]


def main() -> None:
    print_table(HEADER, map(measure, sys.argv[1:] or CRATES))


if __name__ == "__main__":
    main()
