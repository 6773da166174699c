//! What is known of one test, apart from its coverage.

use serde::{Deserialize, Serialize};

use super::TestIndex;

/// How a test ended. Where runs disagree, the greater outcome stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It passed.
    Passed,
    /// It was skipped.
    Skipped,
    /// It was expected to fail, whether or not it did.
    ExpectedFailure,
    /// It failed, crashed or timed out.
    Failed,
}

/// A rule that keeps a test whatever it costs. Where several apply, the least is named.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    /// It failed, so its coverage is not relied on.
    Failed,
    /// It was skipped, so its coverage is not relied on.
    Skipped,
    /// It was expected to fail, so its coverage is not relied on.
    ExpectedFailure,
    /// Its coverage cannot be measured, as with a doctest in Rust.
    Unmeasurable,
    /// Nothing was recorded for it, so nothing shows that it is redundant.
    NoCoverage,
    /// It starts a process whose coverage was not collected.
    ChildProcess,
    /// It covers a mutant that was detected with no named killer.
    UnnamedKill,
    /// Another test declares that it depends on this one.
    DependedOn,
    /// The user pinned it.
    Pinned,
    /// Without it, running the lane lost coverage or failed.
    Repair,
}

impl Hold {
    /// Whether the test did not pass, so that it stands in for no other.
    pub fn did_not_pass(self) -> bool {
        self <= Self::ExpectedFailure
    }

    /// The reason, worded to follow a number of tests or the word "it".
    pub fn words(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Skipped => "got skipped",
            Self::ExpectedFailure => "had a mark to expect failure",
            Self::Unmeasurable => "cannot be measured",
            Self::NoCoverage => "left no coverage",
            Self::ChildProcess => "started a process that was not measured",
            Self::UnnamedKill => "may have killed a mutant that has no named killer",
            Self::DependedOn => "must run before another test",
            Self::Pinned => "matched --keep",
            Self::Repair => "proved necessary when the lane was run",
        }
    }
}

/// One test.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Test {
    /// The id that the user's runner uses.
    pub id: String,
    /// A cost that the input states, in the input's own unit.
    pub cost: Option<u64>,
    /// How many of that cost's digits come after the decimal point.
    pub cost_decimals: u8,
    /// Its duration in microseconds, as measured.
    pub micros: Option<u64>,
    /// Unknown unless an input says.
    pub outcome: Option<Outcome>,
    /// A rule that a reader or a runner found to apply. Outcomes and missing coverage need none.
    pub hold: Option<Hold>,
    /// An input lists what it covers, so that covering nothing is a fact and not a gap.
    /// Readers of code coverage leave this unset.
    pub declared: bool,
    /// A hash of its own source.
    pub fingerprint: Option<u64>,
    /// The tests that must run for it to pass, or to reach what it covers.
    pub needs: Vec<TestIndex>,
}

impl Test {
    /// A test of which only the id is known.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Applies a rule, unless a weightier one applies already.
    pub fn hold_for(&mut self, hold: Hold) {
        self.hold = Some(self.hold.map_or(hold, |held| held.min(hold)));
    }

    /// Adds what another input says of the same test, taking the safer of two claims.
    pub(super) fn merge(&mut self, other: &Self) {
        let scaled = |a: &Self, b: &Self| {
            a.cost.map(|cost| u128::from(cost) * 10_u128.pow(b.cost_decimals.into()))
        };
        if scaled(other, self) > scaled(self, other) {
            (self.cost, self.cost_decimals) = (other.cost, other.cost_decimals);
        }
        self.micros = self.micros.max(other.micros);
        self.outcome = self.outcome.max(other.outcome);
        self.declared |= other.declared;
        self.fingerprint = self.fingerprint.or(other.fingerprint);
        if let Some(hold) = other.hold {
            self.hold_for(hold);
        }
    }
}

/// Sorts ids as people expect: `t2` before `t10`.
pub(crate) fn natural_order(id: &str) -> (&str, usize, &str) {
    (id.trim_end_matches(|c: char| c.is_ascii_digit()), id.len(), id)
}
