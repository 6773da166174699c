//! Tests, requirements, and which tests cover which: what every reader produces.

mod builder;
pub(crate) mod jvm;
pub(crate) mod pattern;
mod requirement;
mod test;

pub use builder::MatrixBuilder;
pub use requirement::{Kind, Requirement, Text, Texts};
use suitecut_cover::Incidence;
use suitecut_files::Reading;
pub(crate) use test::natural_order;
pub use test::{Hold, Outcome, Test};

/// A position in [`Matrix::tests`].
pub type TestIndex = u32;
/// A position in [`Matrix::requirements`].
pub type RequirementIndex = u32;

/// All that is known of a suite's coverage.
#[derive(Debug, Clone)]
pub struct Matrix {
    /// In the order first met.
    pub tests: Vec<Test>,
    /// Some may be covered by no test.
    pub requirements: Vec<Requirement>,
    /// The file names and labels that requirements refer to.
    pub texts: Texts,
    /// Tests are its sets, requirements its elements.
    pub incidence: Incidence,
    /// Whether the inputs list every test of the suite, and not only those with coverage.
    pub knows_every_test: bool,
    /// Whether the tests' own costs are numbers of steps.
    pub costs_are_steps: bool,
    /// The project's native extensions that the tests loaded, and whose coverage is not known.
    pub unmeasured: Vec<String>,
    /// What was read.
    pub readings: Vec<Reading>,
}

impl Matrix {
    /// What `test` covers, in rising order.
    pub fn covered_by(&self, test: TestIndex) -> &[RequirementIndex] {
        self.incidence.by_set().get(test)
    }

    /// The tests that cover `requirement`, in rising order.
    pub fn covering(&self, requirement: RequirementIndex) -> &[TestIndex] {
        self.incidence.by_element().get(requirement)
    }

    /// For each requirement, whether any test covers it.
    pub fn coverable(&self) -> Vec<bool> {
        let Some(by_test) = self.incidence.by_set_if_built() else {
            return self.incidence.by_element().iter().map(|tests| !tests.is_empty()).collect();
        };
        let mut coverable = vec![false; self.requirements.len()];
        by_test.iter().flatten().for_each(|&requirement| coverable[requirement as usize] = true);
        coverable
    }

    /// For each test, the weightiest rule that the evidence alone says must keep it.
    pub fn holds(&self) -> Vec<Option<Hold>> {
        let is_code = |requirement: &RequirementIndex| {
            self.requirements[*requirement as usize].kind.is_code()
        };
        let measures_code = self.requirements.iter().any(|requirement| requirement.kind.is_code());
        let hold = |(index, test): (TestIndex, &Test)| {
            let has_evidence = if measures_code {
                self.covered_by(index).iter().any(is_code)
            } else {
                test.declared || !self.covered_by(index).is_empty()
            };
            let by_outcome = match test.outcome {
                Some(Outcome::Failed) => Some(Hold::Failed),
                Some(Outcome::Skipped) => Some(Hold::Skipped),
                Some(Outcome::ExpectedFailure) => Some(Hold::ExpectedFailure),
                Some(Outcome::Passed) | None => None,
            };
            [by_outcome, test.hold, (!has_evidence).then_some(Hold::NoCoverage)]
                .into_iter()
                .flatten()
                .min()
        };
        (0..).zip(&self.tests).map(hold).collect()
    }

    /// One problem from several: tests are matched by id, and requirements by value.
    pub fn merge(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 {
            return parts.remove(0);
        }
        let mut builder = MatrixBuilder::default();
        parts.into_iter().for_each(|part| builder.absorb(part));
        builder.finish()
    }
}
