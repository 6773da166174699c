"""The walk along the history: each commit, its regression, and at the end the mutants."""

import statistics
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from mutants import mutate, sample

from history.baseline import Baseline
from history.checkout import Checkout, Commit
from history.results import Case, Results
from history.selector import Selector
from history.suite import Outcome


def share(tests: Collection[str], plain: Outcome) -> float:
    def seconds(test: str) -> float:
        if test in plain.seconds:
            return plain.seconds[test]
        # An id may hold the time or a fresh UUID. Such a test weighs what its siblings do.
        function = test.partition("[")[0] + "["
        siblings = [time for other, time in plain.seconds.items() if other.startswith(function)]
        return statistics.fmean(siblings or plain.seconds.values())

    return min(1.0, sum(map(seconds, tests)) / sum(plain.seconds.values()))


@dataclass
class Replay:
    checkout: Checkout
    baseline: Baseline
    # None computes the baseline alone.
    selector: Selector | None
    source: str
    tests: str

    def judge(self, case: Case, recorded: Commit, plain: Outcome) -> None:
        """Fills in what suitecut makes of the files as they are now."""
        if not self.selector:
            return
        selection = self.selector.select(recorded, plain.limit())
        if case.broken:
            case.found = selection.error is not None
        elif selection.error:
            # The suite can be collected, so this is suitecut's own failure, and finds nothing.
            case.error = selection.error
        if case.failing:
            case.not_selected = [test for test in case.failing if test not in selection.tests]
            case.found = case.not_selected != case.failing
        # A failure must not pass for a small selection.
        case.suitecut = 1.0 if selection.error else share(selection.tests, plain)
        case.selected, case.reasons = len(selection.tests), selection.reasons
        case.unknown_ids = len(selection.tests - plain.seconds.keys())

    def confirm(
        self, case: Case, commit: Commit, before: Outcome, inject: Callable[[], None]
    ) -> None:
        """Keeps the failures that a second run repeats. No selection could foresee the others."""
        if case.failing:
            again = self.baseline.faulty(commit, f"{case.name}, again", inject)
            case.flaky = sorted(set(case.failing) - set(again.newly_failing(before)))
            case.failing = sorted(set(case.failing) - set(case.flaky))

    def commit(self, parent: Commit, commit: Commit) -> Case:
        case = Case(commit.id[:8], commit.subject)
        changed = self.checkout.changed(commit, self.source)
        case.changed_python_source = any(file.endswith(".py") for file in changed)
        before, after = self.baseline.plain(parent), self.baseline.plain(commit)
        if why := after.unusable():
            case.unusable = why
        elif why := before.unusable():
            case.unusable = f"at its parent, {why}"
        else:
            case.testmon = share(self.baseline.testmon(parent, commit).seconds, after)
            case.failing = after.newly_failing(before)
            self.confirm(case, commit, before, lambda: None)
            self.checkout.switch(commit)
            self.judge(case, parent, after)
        return case

    def fault(self, commit: Commit, case: Case, inject: Callable[[], None]) -> Case:
        plain = self.baseline.plain(commit)
        faulty = self.baseline.faulty(commit, case.name, inject)
        case.broken, case.failing = faulty.broken, faulty.newly_failing(plain)
        self.confirm(case, commit, plain, inject)
        if case.red():
            self.checkout.switch(commit)
            inject()
            self.judge(case, commit, plain)
        return case

    def run(self, commits: int, mutants: int, seed: int) -> Results:
        results = Results(self.checkout.root.name)
        history = self.checkout.history(commits)
        for number, commit in enumerate(history):
            print(f"{results.project} {number}/{len(history) - 1} {commit.id[:8]}", file=sys.stderr)
            if number:
                results.commits.append(self.commit(history[number - 1], commit))
            plain = self.baseline.plain(commit)
            if plain.unusable():
                continue
            results.tests, results.wall_seconds = len(plain.seconds), plain.wall_seconds
            if self.selector:
                self.checkout.switch(commit)
                self.selector.record(commit)
            if number and all(
                self.checkout.changed(commit, at) for at in (self.source, self.tests)
            ):
                case = Case(f"{commit.id[:8]} undone", commit.subject)
                undo = partial(self.checkout.undo, commit, self.source)
                results.regressions.append(self.fault(commit, case, undo))

        last = history[-1]
        if not self.baseline.plain(last).unusable():
            self.checkout.switch(last)
            for mutant, level in sample(self.checkout.root / self.source, mutants, seed):
                file = mutant.file.relative_to(self.checkout.root)
                name = f"{file}:{mutant.line}:{mutant.first}-{mutant.last} → {mutant.text}"
                print(f"{results.project} {name}", file=sys.stderr)
                case = Case(name, f"{level} level")
                results.mutants.append(self.fault(last, case, partial(mutate, *mutant)))
        return results
