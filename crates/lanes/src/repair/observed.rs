//! A later run, in the terms of the first recording.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use suitecut_select::matrix::{Matrix, Outcome, Requirement, RequirementIndex, TestIndex};
use suitecut_select::plan::Plan;

pub(super) struct Observed {
    /// By test; `None` for one that did not run.
    outcomes: Vec<Option<Outcome>>,
    /// What each test covered, in rising order, if it passed.
    covers: Vec<Vec<RequirementIndex>>,
    /// By requirement, whether any test did so, one with a new id included.
    covered: Vec<bool>,
}

/// A kept test that did not do in the lane what it did in the suite.
pub(super) struct Victim {
    pub test: TestIndex,
    pub failed: bool,
    /// What the lane counted on it for, and did not cover.
    pub lost: Vec<RequirementIndex>,
}

impl Observed {
    pub fn new(first: &Matrix, later: &Matrix) -> Self {
        fn key<'a>(matrix: &'a Matrix, of: &Requirement) -> impl Eq + std::hash::Hash + use<'a> {
            (of.kind, &matrix.texts[of.file], of.from, of.to, &matrix.texts[of.label])
        }
        let known: HashMap<_, RequirementIndex> =
            first.requirements.iter().map(|each| key(first, each)).zip(0..).collect();
        let requirements: Vec<_> =
            later.requirements.iter().map(|each| known.get(&key(later, each)).copied()).collect();
        let tests: HashMap<&str, usize> =
            first.tests.iter().map(|test| &*test.id).zip(0..).collect();

        let mut observed = Self {
            outcomes: vec![None; first.tests.len()],
            covers: vec![Vec::new(); first.tests.len()],
            covered: vec![false; first.requirements.len()],
        };
        for (index, test) in (0..).zip(&later.tests) {
            // A test that was listed and has no outcome took its process down.
            let outcome = test.outcome.unwrap_or(Outcome::Failed);
            let counted = if outcome == Outcome::Passed { later.covered_by(index) } else { &[] };
            let mut covers: Vec<_> =
                counted.iter().filter_map(|&each| requirements[each as usize]).collect();
            covers.sort_unstable();
            covers.iter().for_each(|&each| observed.covered[each as usize] = true);
            if let Some(&at) = tests.get(&*test.id) {
                (observed.outcomes[at], observed.covers[at]) = (Some(outcome), covers);
            }
        }
        observed
    }

    pub fn passed(&self, test: TestIndex) -> bool {
        self.outcomes[test as usize] == Some(Outcome::Passed)
    }

    /// Whether `test` passed at first, and now ran and did not.
    pub fn has_broken(&self, first: &Matrix, test: TestIndex) -> bool {
        passed_in(first, test) && self.outcomes[test as usize].is_some() && !self.passed(test)
    }

    pub fn credits(&self, test: TestIndex, requirement: RequirementIndex) -> bool {
        self.covers[test as usize].binary_search(&requirement).is_ok()
    }

    /// By requirement, whether some test passed and covered it both at first and now.
    pub fn repeats(&self, first: &Matrix) -> Vec<bool> {
        let twice = |each| {
            first
                .covering(each)
                .iter()
                .any(|&test| passed_in(first, test) && self.credits(test, each))
        };
        (0..first.requirements.len() as RequirementIndex).map(twice).collect()
    }

    /// What `test` covers now and did not at first.
    pub fn gained(
        &self,
        first: &Matrix,
        test: TestIndex,
    ) -> impl Iterator<Item = RequirementIndex> {
        let before = first.covered_by(test);
        self.covers[test as usize]
            .iter()
            .copied()
            .filter(|each| before.binary_search(each).is_err())
    }

    /// What passing tests covered at first, and none does now.
    pub fn missed(&self, first: &Matrix) -> impl Iterator<Item = RequirementIndex> {
        let missed =
            (0..).zip(&self.covered).filter(|(_, covered)| !**covered).map(|(each, _)| each);
        missed.filter(|&each| first.covering(each).iter().any(|&test| passed_in(first, test)))
    }

    /// The victims of a run of `plan`, in the suite's order.
    pub fn victims(
        &self,
        first: &Matrix,
        plan: &Plan,
        unstable: &BTreeSet<RequirementIndex>,
    ) -> Vec<Victim> {
        let mut lost: BTreeMap<TestIndex, Vec<RequirementIndex>> = plan
            .kept()
            .filter(|&test| self.has_broken(first, test))
            .map(|test| (test, Vec::new()))
            .collect();
        let is_relied_on = |test: &&TestIndex| {
            plan.verdicts[**test as usize].is_kept() && passed_in(first, **test)
        };
        for requirement in self.missed(first).filter(|each| !unstable.contains(each)) {
            // With none, a budget has given it up.
            if let Some(&test) = first.covering(requirement).iter().find(is_relied_on) {
                lost.entry(test).or_default().push(requirement);
            }
        }
        lost.into_iter()
            .map(|(test, lost)| Victim { test, failed: self.has_broken(first, test), lost })
            .collect()
    }

    /// Whether `victim` does here all that it should. For one that failed, passing is enough:
    /// what it still misses then shows in the next round.
    pub fn cures(&self, victim: &Victim) -> bool {
        if victim.failed {
            return self.passed(victim.test);
        }
        victim.lost.iter().all(|&each| self.covered[each as usize])
    }
}

fn passed_in(matrix: &Matrix, test: TestIndex) -> bool {
    matrix.tests[test as usize].outcome == Some(Outcome::Passed)
}
