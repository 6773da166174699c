"""Replays a checkout's last commits: how much `run --only affected` selects, and what it misses.

    python bench/history CHECKOUT --source src/click --cache DIR -- VENV/bin/python -m pytest -q
    python bench/history --report DIR/results.json...

commits      the share of test time selected with a recording from the parent, beside testmon's
regressions  a commit's source undone and its tests kept, with a recording from the commit
mutants      small faults in the last commit

The test command runs in the checkout. Its environment needs pytest-testmon, and the project
installed in editable mode. Empty the cache after changing what is installed there.
"""

import argparse
import json
import os
import signal
import sys
from pathlib import Path

# Python puts this folder on the path, but the package and what it shares are in the one above.
sys.path[0] = str(Path(__file__).resolve().parent.parent)

from measure import SUITECUT

from history.baseline import Baseline
from history.checkout import borrowed
from history.replay import Replay
from history.report import report
from history.results import Results, read
from history.selector import Selector
from history.suite import Suite


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "history", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("checkout", nargs="?", type=Path)
    add("--source", help="the source's folder in the checkout")
    add("--tests", default="tests", help="the tests' folder in the checkout (tests)")
    add("--cache", type=Path, help="a folder outside the checkout, for this project alone")
    add("--commits", type=int, default=40, help="how many to replay (40)")
    add("--mutants", type=int, default=30, help="how many to try (30)")
    add("--seed", type=int, default=1, help="of the mutants (1)")
    binary = os.environ.get("SUITECUT", SUITECUT)
    add(
        "--suitecut", type=Path, default=binary, help="the binary ($SUITECUT, or the release build)"
    )
    add("--baseline-only", action="store_true", help="fill the cache, and never call suitecut")
    add("--reuse", action="store_true", help="keep the recordings of an earlier run")
    add("--update", action="store_true", help="make each recording by updating the one before")
    add("--verbose", action="store_true", help="print each change's shares and reasons")
    add("--report", nargs="+", type=Path, metavar="FILE", help="only print earlier results")
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:end])
    options.command = sys.argv[end + 1 :]
    if options.report:
        return options
    if not (options.checkout and options.source and options.cache and options.command):
        parser.error("give a checkout, --source, --cache and, after --, the test command")
    options.checkout, options.cache = options.checkout.resolve(), options.cache.resolve()
    if options.cache.is_relative_to(options.checkout):
        parser.error("the cache must be outside the checkout")
    if not (options.checkout / options.source).is_dir():
        parser.error(f"{options.checkout} has no folder {options.source}")
    if not (options.baseline_only or options.suitecut.is_file()):
        parser.error(f"{options.suitecut} does not exist")
    return options


def claim(cache: Path, settings: list[str]) -> None:
    """Refuses a cache that was filled for other tests."""
    file = cache / "settings.json"
    cache.mkdir(parents=True, exist_ok=True)
    if file.exists() and json.loads(file.read_text()) != settings:
        raise SystemExit(f"{cache} is for another source or command: {file.read_text()}")
    file.write_text(json.dumps(settings))


def measured(options: argparse.Namespace) -> Results:
    cache, suite = options.cache, Suite(options.checkout, options.command)
    selector, name = None, "baseline.json"
    if not options.baseline_only:
        binary = options.suitecut.resolve()
        selector = Selector(binary, suite, cache / "recordings", options.update, options.reuse)
        name = "results-updated.json" if options.update else "results.json"
    with borrowed(options.checkout) as checkout:
        claim(cache, [options.source, *options.command])
        baseline = Baseline(checkout, suite, cache / "commits")
        replay = Replay(checkout, baseline, selector, options.source, options.tests)
        results = replay.run(options.commits, options.mutants, options.seed)
    results.write(cache / name)
    print(f"Wrote {cache / name}", file=sys.stderr)
    return results


def main() -> None:
    options = arguments()
    # So that the checkout is put back after `kill` too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    projects = list(map(read, options.report)) if options.report else [measured(options)]
    report(projects, options.verbose)


if __name__ == "__main__":
    main()
