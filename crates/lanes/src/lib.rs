//! Answers one question: is it safe to leave this test out?
//!
//! [`record()`] notes what each test depends on. [`run()`] runs the tests that a change can affect,
//! and [`select()`] only lists them. [`build()`] chooses and verifies a lane: the cheapest tests
//! that keep the suite's coverage.

mod affected;
mod build;
pub mod lane;
mod leftovers;
mod record;
pub mod recording;
mod repair;
mod run;
mod runners;
mod selection;
mod source;
mod stored;

pub use self::affected::Reason;
pub use self::build::{Built, Doubt, NO_COVERAGE, Verification, WallTime, build};
pub use self::record::{RecordOptions, Recorded, record};
pub use self::run::{Only, RunOptions, run, select};
pub use self::runners::{Failure, Job, Templates};
pub use self::selection::{Choice, Selection};

/// What is being done, for a progress line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The suite runs under coverage.
    Recording,
    /// The lane does.
    Verifying,
    /// The suite does, a second time.
    RecordingAgain,
    /// The lane does, with some dropped tests.
    Searching,
    /// The lane runs without coverage.
    TimingLane,
    /// The suite does.
    TimingSuite,
}
