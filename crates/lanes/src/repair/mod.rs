//! Runs a lane under coverage, and adds tests back until it does what its plan says.
//!
//! A recording credits each test with what it reached in one run, after all the tests before it.
//! Alone, it may reach less or fail. The first such loss is checked against a second run of the
//! whole suite, and each later one against a second run of the lane, which show up chance. What
//! remains is order, and `search` finds the tests that it takes.

mod observed;
mod search;

use std::collections::BTreeSet;

use suitecut_cover::Incidence;
use suitecut_files::Result;
use suitecut_select::matrix::{Hold, Matrix, Outcome, RequirementIndex, TestIndex};
use suitecut_select::plan::Plan;

use self::observed::Observed;
use self::search::Search;
use crate::Stage;

/// If this many repairs are called for, every test is kept.
const ROUNDS: u32 = 6;

/// Runs every test but those with these ids, under coverage.
pub(crate) type Trial<'a> = &'a mut dyn FnMut(&BTreeSet<&str>, Stage) -> Result<Matrix>;

/// A lane that has been run.
#[derive(Debug, Clone)]
pub(crate) struct Repaired {
    /// The plan for the recording as it now is, with the repairs.
    pub plan: Plan,
    /// What one run of some tests covered and another run of them did not.
    pub unstable: BTreeSet<RequirementIndex>,
    /// Tests that passed in one run of the same tests and not in another. They are kept.
    pub flaky: BTreeSet<TestIndex>,
    /// Whether the repairs did not settle, so that every test is kept.
    pub gave_up: bool,
    /// Whether its last run passed, and covered all that it should.
    pub is_verified: bool,
    /// How many runs under coverage it took.
    pub runs: u32,
}

/// Chooses a lane with `solve`, and repairs it. The repairs are noted in `matrix`, so that
/// solving that again gives the same lane.
pub(crate) fn repair(
    trial: Trial<'_>,
    matrix: &mut Matrix,
    solve: &dyn Fn(&Matrix) -> Result<Plan>,
) -> Result<Repaired> {
    let mut trials = Trials { trial, runs: 0, probes: search::PROBES };
    let (unstable, flaky) = Default::default();
    let mut state = Repaired {
        plan: solve(matrix)?,
        unstable,
        flaky,
        gave_up: false,
        is_verified: false,
        runs: 0,
    };
    let mut observed = trials.run_lane(matrix, &state.plan)?;
    for round in 0..=ROUNDS {
        if observed.victims(matrix, &state.plan, &state.unstable).is_empty() {
            break;
        }
        let is_changed = if round == 0 {
            let again = trials.run(matrix, [], Stage::RecordingAgain)?;
            state.keep_what_repeats(matrix, &again);
            true
        } else {
            state.repair(&mut trials, matrix, &observed, round)?
        };
        if !is_changed {
            break;
        }
        if round == ROUNDS {
            state.gave_up = true;
            matrix.tests.iter_mut().for_each(|test| test.hold_for(Hold::Repair));
        }
        state.plan = solve(matrix)?;
        observed = trials.run_lane(matrix, &state.plan)?;
    }
    let is_verified = observed.victims(matrix, &state.plan, &state.unstable).is_empty();
    Ok(Repaired { runs: trials.runs, is_verified, ..state })
}

/// Runs parts of the suite under coverage.
struct Trials<'a> {
    trial: Trial<'a>,
    runs: u32,
    /// How many more runs searches may take.
    probes: u32,
}

impl Trials<'_> {
    fn run(
        &mut self,
        matrix: &Matrix,
        left_out: impl IntoIterator<Item = TestIndex>,
        stage: Stage,
    ) -> Result<Observed> {
        self.runs += 1;
        let ids = left_out.into_iter().map(|test| &*matrix.tests[test as usize].id);
        Ok(Observed::new(matrix, &(self.trial)(&ids.collect(), stage)?))
    }

    fn run_lane(&mut self, matrix: &Matrix, plan: &Plan) -> Result<Observed> {
        self.run(matrix, plan.dropped(), Stage::Verifying)
    }
}

impl Repaired {
    /// Notes in `matrix` what the victims of a run need. Returns whether that changed anything.
    fn repair(
        &mut self,
        trials: &mut Trials<'_>,
        matrix: &mut Matrix,
        first: &Observed,
        round: u32,
    ) -> Result<bool> {
        let flaky_before = self.flaky.len();
        let second = trials.run_lane(matrix, &self.plan)?;
        let missed = [first, &second].map(|run| BTreeSet::from_iter(run.missed(matrix)));
        self.unstable.extend(missed[0].symmetric_difference(&missed[1]));
        self.distrust(matrix, |matrix, test| {
            first.has_broken(matrix, test) != second.has_broken(matrix, test)
        });

        let victims = second.victims(matrix, &self.plan, &self.unstable);
        let causes =
            Search { trials, matrix, plan: &self.plan }.causes(&victims, &second, round)?;
        let found_any = causes.iter().any(Option::is_some);
        for (victim, needs) in victims.iter().zip(causes) {
            match needs {
                Some(needs) => note_needs(matrix, victim.test, needs),
                None if victim.failed => self.distrust(matrix, |_, test| test == victim.test),
                None => self.unstable.extend(&victim.lost),
            }
        }
        Ok(found_any || self.flaky.len() > flaky_before)
    }

    /// Treats the tests that `is_flaky` picks as failed: kept, but not relied on.
    fn distrust(&mut self, matrix: &mut Matrix, is_flaky: impl Fn(&Matrix, TestIndex) -> bool) {
        for test in 0..matrix.tests.len() as TestIndex {
            if is_flaky(matrix, test) {
                matrix.tests[test as usize].outcome = Some(Outcome::Failed);
                self.flaky.insert(test);
            }
        }
    }

    /// Where some tests covered a requirement in both runs of the suite, only they are credited.
    fn keep_what_repeats(&mut self, matrix: &mut Matrix, again: &Observed) {
        self.distrust(matrix, |matrix, test| again.has_broken(matrix, test));
        self.unstable.extend(again.missed(matrix));

        let repeats = again.repeats(matrix);
        let lists = (0..matrix.tests.len() as TestIndex).map(|test| {
            let stays = |&each: &RequirementIndex| {
                !again.passed(test) || !repeats[each as usize] || again.credits(test, each)
            };
            Vec::from_iter(matrix.covered_by(test).iter().copied().filter(stays))
        });
        matrix.incidence = Incidence::from_sets(lists.collect(), matrix.requirements.len());
    }
}

fn note_needs(matrix: &mut Matrix, test: TestIndex, needs: Vec<TestIndex>) {
    needs.iter().for_each(|&needed| matrix.tests[needed as usize].hold_for(Hold::Repair));
    matrix.tests[test as usize].needs.extend(needs);
}

#[cfg(test)]
mod tests;
