"""Printing the results of one project or of several."""

import statistics
from collections.abc import Callable, Sequence

from measure import print_table

from history.results import Case, Results

RATIO_TARGET = 0.6
MEDIAN_TARGET = 0.1
# Longer lists are cut short here. The file has them whole.
LISTED = 8


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def verdict(share: float, target: float) -> str:
    return (
        f"{share:.1%}, which {'meets' if share <= target else 'MISSES'} the target of {target:.0%}"
    )


def usable(results: Results) -> list[Case]:
    return [case for case in results.commits if not case.unusable]


def both(average: Callable[[list[float]], float], cases: list[Case]) -> list[float | None]:
    """suitecut's average share, then testmon's."""
    ours = [case.suitecut for case in cases if case.suitecut is not None]
    theirs = [case.testmon for case in cases if case.testmon is not None]
    return [average(shares) if shares else None for shares in (ours, theirs)]


def ratio(cases: list[Case]) -> float | None:
    ours, theirs = both(statistics.fmean, cases)
    return ours / theirs if ours is not None and theirs else None


def print_some(lines: Sequence[str]) -> None:
    for line in lines[:LISTED]:
        print(f"    {line}")
    if len(lines) > LISTED:
        print(f"    and {len(lines) - LISTED} more")


def print_shares(projects: list[Results]) -> None:
    rows = []
    for results in projects:
        every = usable(results)
        source = [case for case in every if case.changed_python_source]
        for label, cases in [("all", every), ("changed Python source", source)]:
            shares = [*both(statistics.fmean, cases), *both(statistics.median, cases), ratio(cases)]
            rows.append([results.project, f"{len(cases)}, {label}", *map(percent, shares)])
    averages = [
        f"{kind}, {tool}" for kind in ("Mean", "Median") for tool in ("suitecut", "testmon")
    ]
    print_table(["Project", "Commits", *averages, "Ratio of the means"], rows)
    print()
    for results in projects:
        if (median := both(statistics.median, usable(results))[0]) is not None:
            print(f"{results.project}, median commit: {verdict(median, MEDIAN_TARGET)}")
    ratios = [value for results in projects if (value := ratio(usable(results))) is not None]
    if ratios:
        mean = statistics.geometric_mean(ratios) if all(ratios) else 0.0
        print(f"Geometric mean of {len(ratios)} ratio(s): {verdict(mean, RATIO_TARGET)}\n")


def print_faults(projects: list[Results]) -> None:
    rows = []
    for results in projects:
        kinds = {"commits": usable(results), "regressions": results.regressions}
        for label, cases in {**kinds, "mutants": results.mutants}.items():
            red = [case for case in cases if case.red()]
            judged = all(case.found is not None for case in red)
            counts = [len(cases), len(red), sum(bool(case.broken) for case in red)]
            found = sum(bool(case.found) for case in red) if judged else "-"
            holes = sum(len(case.not_selected) for case in red) if judged else "-"
            failing = sum(len(case.failing) for case in red)
            rows.append([results.project, label, *counts, found, failing, holes])
    header = ["Project", "Changes", "Tried", "Suite turns red", "At collection", "Found"]
    print_table([*header, "Failing tests", "Not selected"], rows)


def print_problems(results: Results) -> None:
    unusable = [case for case in results.commits if case.unusable]
    print(
        f"\n{results.project}: {results.tests} tests in {results.wall_seconds:.1f} s; "
        f"{len(unusable)} of {len(results.commits)} commits are unusable"
    )
    for case in unusable:
        print(f"  {case.name}: {case.unusable}")
    if unknown := sum(case.unknown_ids for case in results.commits):
        print(f"  {unknown} selected ids were not in the plain runs, and weigh as their siblings")
    cases = results.commits + results.regressions + results.mutants
    if flaky := sorted({test for case in cases for test in case.flaky}):
        print("  Not counted, since they failed in only one run of two:")
        print_some(flaky)
    for case in cases:
        title = f"{case.name} ({case.subject})"
        if case.error:
            print(f"  ERROR, counted as the whole suite: {title}: {case.error}")
        elif case.found is False and case.broken:
            print(f"  MISSED {title}: collection fails: {case.broken}")
        elif case.not_selected:
            left_out = f"{len(case.not_selected)} of {len(case.failing)} failing tests not selected"
            print(f"  {'HOLE' if case.found else 'MISSED'} {title}: {left_out}")
            print_some(case.not_selected)


def print_details(results: Results) -> None:
    for case in usable(results) + results.regressions + results.mutants:
        if case.testmon is not None or case.red():
            shares = f"suitecut {percent(case.suitecut)}, testmon {percent(case.testmon)}"
            print(f"{case.name}  {shares}  {case.subject}")
            print_some([f"{count:5} {reason}" for reason, count in case.reasons.items()])
    print()


def report(projects: list[Results], verbose: bool) -> None:
    for results in projects if verbose else []:
        print_details(results)
    print_shares(projects)
    print_faults(projects)
    for results in projects:
        print_problems(results)
