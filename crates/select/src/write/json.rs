//! The fields of `minimize --json`, which every lane file also has.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Number;

use crate::matrix::{Hold, Matrix, TestIndex};
use crate::plan::{Plan, Unit, Verdict};

/// A selection, ready to serialise.
#[derive(Debug, Clone, Serialize)]
pub struct Report<'a> {
    version: u32,
    tests: usize,
    requirements: usize,
    covered: usize,
    kept: Vec<&'a str>,
    dropped: Vec<&'a str>,
    cost: Number,
    lower_bound: Number,
    optimal: bool,
    suite_cost: Number,
    unit: &'static str,
    algorithm: &'static str,
    #[serde(flatten)]
    budget: Option<Budget>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    kept_by_rule: BTreeMap<&'static str, Vec<&'a str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uncovered: Vec<String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unmeasured: &'a [String],
}

#[derive(Debug, Clone, Serialize)]
struct Budget {
    budget: Number,
    cheapest_cover: Number,
    covered_upper_bound: usize,
    lost: Vec<String>,
}

impl<'a> Report<'a> {
    /// Lists tests in the input's order.
    pub fn new(matrix: &'a Matrix, plan: &Plan) -> Self {
        let id = |test: TestIndex| matrix.tests[test as usize].id.as_str();
        let mut kept_by_rule: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for test in plan.kept() {
            if let Verdict::Held(hold) = plan.verdicts[test as usize] {
                kept_by_rule.entry(rule_name(hold)).or_default().push(id(test));
            }
        }
        let (uncovered, lost) = plan.gaps(matrix);
        let names = |gaps: Vec<u32>| {
            gaps.into_iter()
                .map(|gap| matrix.requirements[gap as usize].describe(&matrix.texts))
                .collect()
        };
        Self {
            version: 1,
            tests: matrix.tests.len(),
            requirements: matrix.requirements.len(),
            covered: plan.covered,
            kept: plan.kept().map(id).collect(),
            dropped: plan.dropped().map(id).collect(),
            cost: plan.number(plan.cost),
            lower_bound: plan.number(plan.lower_bound),
            optimal: plan.is_optimal(),
            suite_cost: plan.number(plan.suite_cost()),
            unit: unit_name(plan.unit),
            algorithm: plan.heuristic.unwrap_or("exact"),
            budget: plan.budget.map(|budget| Budget {
                budget: plan.number(budget.limit),
                cheapest_cover: plan.number(budget.cheapest_cover),
                covered_upper_bound: budget.most_covered,
                lost: names(lost),
            }),
            kept_by_rule,
            uncovered: names(uncovered),
            unmeasured: &matrix.unmeasured,
        }
    }

    /// For a file that has a format version of its own.
    #[must_use]
    pub fn with_version(self, version: u32) -> Self {
        Self { version, ..self }
    }

    /// Lists tests by id instead, for a file that is kept under version control.
    #[must_use]
    pub fn sorted(mut self) -> Self {
        let lists = self.kept_by_rule.values_mut().chain([&mut self.kept, &mut self.dropped]);
        lists.for_each(|list| list.sort_unstable());
        self
    }
}

pub(super) fn unit_name(unit: Unit) -> &'static str {
    match unit {
        Unit::Tests => "tests",
        Unit::Micros => "microseconds",
        Unit::Steps => "steps",
        Unit::Given => "given",
    }
}

pub(super) fn rule_name(hold: Hold) -> &'static str {
    match hold {
        Hold::Failed => "failed",
        Hold::Skipped => "skipped",
        Hold::ExpectedFailure => "expected_failure",
        Hold::Unmeasurable => "unmeasurable",
        Hold::NoCoverage => "no_coverage",
        Hold::ChildProcess => "child_process",
        Hold::UnnamedKill => "unnamed_kill",
        Hold::DependedOn => "depended_on",
        Hold::Pinned => "pinned",
        Hold::Repair => "repair",
    }
}
