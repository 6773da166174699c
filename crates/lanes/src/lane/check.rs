//! Confirms that a lane still covers an input. Nothing here comes from the solver.

use std::collections::BTreeSet;

use serde::Deserialize;
use suitecut_files::{Error, Input, Result};

use suitecut_select::matrix::{Hold, Matrix, RequirementIndex, TestIndex};

/// The fields that every lane has, whether `minimize --json` printed it or `--out` wrote it.
#[derive(Debug, Clone, Deserialize)]
pub struct Selection {
    tests: Option<usize>,
    kept: BTreeSet<String>,
    /// The tests that do not run.
    pub dropped: BTreeSet<String>,
}

impl Selection {
    /// Reads a lane file.
    ///
    /// # Errors
    /// If it is no lane, or is from a later release.
    pub fn read(input: &Input) -> Result<Self> {
        crate::lane::FORMAT.read(input)
    }
}

/// What a check found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Findings {
    /// How many requirements the input's tests cover.
    pub coverable: usize,
    /// Those that the lane no longer covers, each with a test that would.
    pub lost: Vec<(RequirementIndex, TestIndex)>,
    /// Dropped tests that a rule would now keep.
    pub wrongly_dropped: Vec<(TestIndex, Hold)>,
    /// Tests that the lane does not know. They run.
    pub new: Vec<TestIndex>,
    /// Kept tests that the input does not have.
    pub gone: Vec<String>,
}

impl Findings {
    /// Whether the lane must be chosen again.
    pub fn is_stale(&self) -> bool {
        !self.lost.is_empty() || !self.wrongly_dropped.is_empty()
    }
}

/// Compares a lane with today's coverage.
///
/// # Errors
/// If the input holds no coverage, or none of the lane's tests: any lane would pass such a check.
pub fn check(selection: &Selection, matrix: &Matrix) -> Result<Findings> {
    let is_known = |id: &String| selection.kept.contains(id) || selection.dropped.contains(id);
    if matrix.requirements.is_empty() || !matrix.tests.iter().any(|test| is_known(&test.id)) {
        let cause = "the input holds no coverage of any test in this lane";
        return Err(Error::new(
            cause,
            "give per-test coverage of the suite that the lane was chosen from",
        ));
    }
    // A lane that no longer lists as many tests as it counts was edited, and vouches for no others.
    let is_whole =
        selection.tests.is_none_or(|tests| tests == selection.kept.len() + selection.dropped.len());
    let holds = matrix.holds();
    let (mut runs, mut new, mut wrongly_dropped) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (test, hold)) in (0..).zip(matrix.tests.iter().zip(&holds)) {
        let (kept, dropped) =
            (selection.kept.contains(&test.id), selection.dropped.contains(&test.id));
        runs.push(!dropped && (kept || is_whole));
        new.extend((!kept && !dropped && is_whole).then_some(index));
        wrongly_dropped.extend(hold.filter(|_| dropped).map(|hold| (index, hold)));
    }

    let passed = |test: &TestIndex| !holds[*test as usize].is_some_and(Hold::did_not_pass);
    let (mut coverable, mut lost) = (0, Vec::new());
    for (requirement, tests) in (0..).zip(matrix.incidence.by_element().iter()) {
        // A failed test counts only for what no passing test covers.
        let any_passed = tests.iter().any(passed);
        let mut counting = tests.iter().filter(|test| !any_passed || passed(test));
        if let Some(&first) = counting.clone().next() {
            coverable += 1;
            if !counting.any(|&test| runs[test as usize]) {
                lost.push((requirement, first));
            }
        }
    }

    let present: BTreeSet<&str> = matrix.tests.iter().map(|test| test.id.as_str()).collect();
    let gone = selection.kept.iter().filter(|id| !present.contains(id.as_str())).cloned().collect();
    Ok(Findings { coverable, lost, wrongly_dropped, new, gone })
}
