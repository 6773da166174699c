//! The result of a selection, as plain data.

mod evidence;
mod places;
mod rank;

pub use evidence::{Evidence, Reason, stand_ins};
pub use places::places;
pub use rank::{Worth, rank};
use suitecut_cover::Lists;
use suitecut_files::counted;

use crate::matrix::{Hold, Kind, Matrix, RequirementIndex, TestIndex};
use crate::time;

/// What costs are counted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Each test costs 1.
    Tests,
    /// Microseconds.
    Micros,
    /// The steps that a tester performs.
    Steps,
    /// The input's own costs.
    Given,
}

/// What becomes of one test, and why.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// A rule keeps it.
    Held(Hold),
    /// It is kept for what it covers.
    Chosen,
    /// It is kept because the budget had room.
    Extra,
    /// It does not run in the lane.
    Dropped,
}

impl Verdict {
    /// Whether the test runs in the lane.
    pub fn is_kept(self) -> bool {
        self != Self::Dropped
    }

    /// Whether the lane may count on the test's coverage.
    pub fn is_relied_on(self) -> bool {
        self != Self::Dropped && !matches!(self, Self::Held(hold) if hold.did_not_pass())
    }
}

/// A selection from one matrix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plan {
    /// One per test.
    pub verdicts: Vec<Verdict>,
    /// One per test, after floors and defaults.
    pub costs: Vec<u64>,
    /// What all costs here are counted in.
    pub unit: Unit,
    /// How many of a given cost's digits come after the decimal point.
    pub decimals: u8,
    /// What the kept tests cost together.
    pub cost: u64,
    /// No selection that obeys the rules and covers everything costs less.
    pub lower_bound: u64,
    /// How many requirements the kept tests cover.
    pub covered: usize,
    /// The name of the heuristic that chose, if the exact algorithm did not.
    pub heuristic: Option<&'static str>,
    /// The budget, if one was set.
    pub budget: Option<Budget>,
    /// What the user should know of how the costs were found.
    pub warnings: Vec<String>,
}

/// A budget, and what it allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// What the lane may cost.
    pub limit: u64,
    /// What the cheapest cover that was found costs.
    pub cheapest_cover: u64,
    /// How many requirements the whole suite covers.
    pub coverable: usize,
    /// No selection within the limit covers more.
    pub most_covered: usize,
}

/// How a lane does on one kind of requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tally {
    /// The kind.
    pub kind: Kind,
    /// How many of them the whole suite covers.
    pub coverable: usize,
    /// How many of them the lane covers.
    pub covered: usize,
}

impl Plan {
    /// Whether the lane is proven to be the cheapest that covers everything.
    pub fn is_optimal(&self) -> bool {
        self.cost == self.lower_bound && !self.loses_coverage()
    }

    /// Whether a budget has left out something that the suite covers.
    pub fn loses_coverage(&self) -> bool {
        self.covered < self.coverable()
    }

    /// How many requirements the whole suite covers.
    pub fn coverable(&self) -> usize {
        self.budget.map_or(self.covered, |budget| budget.coverable)
    }

    /// What the whole suite costs.
    pub fn suite_cost(&self) -> u64 {
        self.costs.iter().sum()
    }

    /// A cost in this plan's unit, in words.
    pub fn describe(&self, cost: u64) -> String {
        match self.unit {
            Unit::Tests => counted(cost as usize, "test"),
            Unit::Steps => counted(cost as usize, "step"),
            Unit::Micros => time::describe(cost),
            Unit::Given => self.number(cost).to_string(),
        }
    }

    /// A cost as a number: whole, unless the input's costs have decimals.
    pub fn number(&self, cost: u64) -> serde_json::Number {
        let scale = 10_u64.pow(self.decimals.into());
        let fraction = serde_json::Number::from_f64(cost as f64 / scale as f64);
        fraction.filter(|_| !cost.is_multiple_of(scale)).unwrap_or_else(|| (cost / scale).into())
    }

    /// What each kept test covers, in the order of [`Self::kept`], without turning the whole
    /// matrix round.
    pub(crate) fn kept_coverage(&self, matrix: &Matrix) -> Lists {
        if let Some(by_test) = matrix.incidence.by_set_if_built() {
            return self.kept().map(|test| by_test.get(test).iter().copied()).collect();
        }
        let mut positions = vec![None; self.verdicts.len()];
        (0..)
            .zip(self.kept())
            .for_each(|(position, test)| positions[test as usize] = Some(position));
        let by_requirement = matrix.incidence.by_element().iter();
        let kept: Lists = by_requirement
            .map(|tests| tests.iter().filter_map(|&test| positions[test as usize]))
            .collect();
        kept.transposed(self.kept().count())
    }

    /// For each requirement, whether the lane covers it. A failed or skipped test counts only for
    /// what no dropped test covers.
    fn coverage(&self, matrix: &Matrix) -> Vec<bool> {
        let is_kept = |&test: &TestIndex| self.verdicts[test as usize].is_kept();
        let mut covered = vec![false; matrix.requirements.len()];
        for (test, covers) in self.kept().zip(self.kept_coverage(matrix).iter()) {
            let is_relied_on = self.verdicts[test as usize].is_relied_on();
            for &requirement in covers {
                let covered = &mut covered[requirement as usize];
                *covered =
                    *covered || is_relied_on || matrix.covering(requirement).iter().all(is_kept);
            }
        }
        covered
    }

    /// What the lane does not cover: first what no test does, then what a budget has lost.
    pub fn gaps(&self, matrix: &Matrix) -> (Vec<RequirementIndex>, Vec<RequirementIndex>) {
        if self.covered == matrix.requirements.len() {
            return Default::default();
        }
        let coverable = matrix.coverable();
        let gaps = (0..).zip(self.coverage(matrix)).filter(|gap| !gap.1).map(|gap| gap.0);
        gaps.partition(|&requirement| !coverable[requirement as usize])
    }

    /// Brings `cost` and `covered` into line with the verdicts.
    pub(crate) fn recount(&mut self, matrix: &Matrix) {
        self.cost = self.kept().map(|test| self.costs[test as usize]).sum();
        self.covered = self.coverage(matrix).into_iter().filter(|&covered| covered).count();
    }

    /// A tally for each kind of requirement that the suite covers.
    pub fn covered_by_kind(&self, matrix: &Matrix) -> Vec<Tally> {
        let mut tallies = std::collections::BTreeMap::new();
        let coverable = matrix.coverable();
        let covered = if self.loses_coverage() { self.coverage(matrix) } else { coverable.clone() };
        let states = coverable.into_iter().zip(covered);
        for (requirement, (coverable, covered)) in matrix.requirements.iter().zip(states) {
            if coverable {
                let kind = requirement.kind;
                let tally = tallies.entry(kind).or_insert(Tally { kind, coverable: 0, covered: 0 });
                tally.coverable += 1;
                tally.covered += usize::from(covered);
            }
        }
        tallies.into_values().collect()
    }

    /// The tests that run in the lane.
    pub fn kept(&self) -> impl Iterator<Item = TestIndex> {
        (0..).zip(&self.verdicts).filter(|(_, verdict)| verdict.is_kept()).map(|(test, _)| test)
    }

    /// The tests that do not.
    pub fn dropped(&self) -> impl Iterator<Item = TestIndex> {
        (0..).zip(&self.verdicts).filter(|(_, verdict)| !verdict.is_kept()).map(|(test, _)| test)
    }
}
