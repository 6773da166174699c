//! `cargo test` and `go test` run all the tests of a binary in one process, where they can share
//! state that a process for each test hides. So each binary is also run whole, and that run has
//! the last word on what passes and on what is reached.

use std::time::Duration;

use foldhash::{HashMap, HashSet};
use suitecut_files::Result;
use suitecut_select::matrix::{Hold, Outcome};

use super::commands;
use super::engine::{self, Measured};
use super::suite::{Case, Point, Suite, succeeded};
use crate::runners::Job;

/// The search for the tests that need each other may run each test about this often.
const SEARCH_EFFORT: usize = 16;

/// What some tests did when run together.
#[derive(Default)]
struct Together {
    points: HashSet<Point>,
    unsuccessful: HashMap<String, Outcome>,
    /// A process failed without naming a test, so nothing above is complete.
    crashed: bool,
}

/// The tests of one binary.
struct Unit<'u> {
    job: &'u Job<'u>,
    suite: &'u dyn Suite,
    timeout: Duration,
}

/// Corrects `tests` by what they do together. If `search` is set, also holds a small set of them
/// that achieves what none does alone.
pub(super) fn reconcile(
    job: &Job,
    suite: &dyn Suite,
    tests: &mut [Measured],
    search: bool,
) -> Result<()> {
    let passed = tests.iter().filter(|test| test.outcome == Some(Outcome::Passed));
    let reached_alone: HashSet<Point> = passed.flat_map(|test| &test.points).copied().collect();
    for tests in tests.chunk_by_mut(|one, next| one.case.unit == next.case.unit) {
        let finished = |test: &&mut Measured| test.outcome.is_some() && !test.timed_out;
        let mut tests: Vec<&mut Measured> = tests.iter_mut().filter(finished).collect();
        if tests.len() < 2 {
            continue;
        }
        let alone: Duration = tests.iter().filter_map(|test| test.took).sum();
        let unit = Unit { job, suite, timeout: job.test_timeout.saturating_add(2 * alone) };
        let cases: Vec<&Case> = tests.iter().map(|test| test.case).collect();
        let together = unit.run(&cases)?;
        let dependent = correct(&mut tests, &together);
        if search && !together.crashed {
            let extra = together.points.difference(&reached_alone).copied().collect();
            let held = unit.needed_for(cases, &together, &dependent, extra)?;
            for test in tests.iter_mut().filter(|test| held.contains(test.case.name.as_str())) {
                test.hold = test.hold.or(Some(Hold::Repair));
            }
        }
    }
    Ok(())
}

/// Gives each test its outcome among the others. Returns those that pass only there.
fn correct<'s>(tests: &mut [&mut Measured<'s>], together: &Together) -> HashSet<&'s str> {
    let mut dependent = HashSet::default();
    if together.crashed {
        // Unless a test that fails alone explains the crash, any of them may be the cause.
        if tests.iter().all(|test| test.outcome != Some(Outcome::Failed)) {
            tests.iter_mut().for_each(|test| test.outcome = Some(Outcome::Failed));
        }
        return dependent;
    }
    for test in tests {
        let outcome = together.unsuccessful.get(&test.case.name).copied();
        if outcome.is_none() && test.outcome != Some(Outcome::Passed) {
            dependent.insert(test.case.name.as_str());
            test.hold = test.hold.or(Some(Hold::Repair));
        }
        test.outcome = outcome.or(Some(Outcome::Passed));
        test.points.retain(|point| together.points.contains(point));
    }
    dependent
}

impl Unit<'_> {
    fn run(&self, cases: &[&Case]) -> Result<Together> {
        let mut together = Together::default();
        for batch in commands::batches(cases, |case| &case.name) {
            let attempt = engine::attempt(self.job, self.suite, batch, self.timeout)?;
            let named = attempt.unsuccessful.values().any(|&outcome| outcome == Outcome::Failed);
            let explained = named && !attempt.coverage.points.is_empty();
            together.crashed |= !succeeded(&attempt.ran) && !explained;
            together.points.extend(attempt.coverage.points);
            together.unsuccessful.extend(attempt.unsuccessful);
        }
        Ok(together)
    }

    /// The names of a few of `cases` among which every `dependent` test passes, and which reach
    /// the `extra` points that only the whole unit reached.
    fn needed_for<'s>(
        &self,
        mut cases: Vec<&'s Case>,
        whole: &Together,
        dependent: &HashSet<&str>,
        mut extra: Vec<Point>,
    ) -> Result<HashSet<&'s str>> {
        // What a failing test reaches is not ours to keep, nor is what comes and goes by chance.
        cases.retain(|case| !whole.unsuccessful.contains_key(&case.name));
        for _ in 0..2 {
            if !extra.is_empty() && !cases.is_empty() {
                let again = self.run(&cases)?;
                extra.retain(|point| again.points.contains(point));
            }
        }
        if extra.is_empty() && dependent.is_empty() {
            return Ok(HashSet::default());
        }
        let suffices = |cases: &[&Case]| {
            let ran = self.run(cases)?;
            Ok(!ran.crashed
                && ran.unsuccessful.is_empty()
                && extra.iter().all(|point| ran.points.contains(point)))
        };
        let needed = shrink(cases, |case| dependent.contains(case.name.as_str()), suffices)?;
        Ok(needed.iter().map(|case| case.name.as_str()).collect())
    }
}

/// Removes ever smaller runs of `items`, the `fixed` ones aside, for as long as the rest `suffice`
/// and the effort lasts.
fn shrink<T: Copy>(
    mut items: Vec<T>,
    fixed: impl Fn(&T) -> bool,
    mut suffice: impl FnMut(&[T]) -> Result<bool>,
) -> Result<Vec<T>> {
    let mut effort = SEARCH_EFFORT * items.len().max(SEARCH_EFFORT);
    let mut width = items.len();
    while width > 1 {
        width = width.div_ceil(2);
        let mut start = 0;
        while start < items.len() && effort >= items.len() {
            let end = items.len().min(start + width);
            let spared: Vec<T> = items[start..end].iter().copied().filter(&fixed).collect();
            let rest = [&items[..start], &spared, &items[end..]].concat();
            let worth_trying = !rest.is_empty() && rest.len() < items.len();
            effort -= if worth_trying { rest.len() } else { 0 };
            if worth_trying && suffice(&rest)? {
                items = rest;
                start += spared.len();
            } else {
                start = end;
            }
        }
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinking_finds_any_pair_and_spares_the_fixed() {
        for (first, second) in [(0, 1), (0, 999), (499, 500), (123, 877)] {
            let suffice = |items: &[u32]| Ok(items.contains(&first) && items.contains(&second));
            let mut expected = vec![first, second, 300];
            expected.sort_unstable();
            assert_eq!(shrink((0..1000).collect(), |&item| item == 300, suffice), Ok(expected));
        }
    }

    #[test]
    fn shrinking_gives_up_when_everything_is_needed() {
        let mut tried = 0;
        let never = |items: &[u32]| {
            tried += items.len();
            Ok(false)
        };
        assert_eq!(shrink((0..1000).collect(), |_| false, never).unwrap().len(), 1000);
        assert!(tried <= SEARCH_EFFORT * 1000);
    }
}
