//! What an adapter tells the engine.

use std::path::Path;
use std::process::Command;

use suitecut_files::Result;
use suitecut_select::matrix::{Hold, Outcome};

use super::catalogue::Catalogue;
use crate::runners::process::{Captured, Ended};
use crate::runners::{Choose, Job, Listed, Listing, Output};

/// A test command that has been recognised.
pub(super) trait Tool {
    /// See [`crate::runners::Runner::list`].
    fn cases(&self, job: &Job) -> Result<Vec<Case>>;

    /// Builds the tests with coverage, and lists them.
    fn instrument(&self, job: &Job) -> Result<Box<dyn Suite>>;

    /// See [`crate::runners::Runner::run`].
    fn run(&self, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32>;
}

/// One test that the user's command selects.
#[derive(Debug, Clone, Default)]
pub(super) struct Case {
    /// Unique in the suite.
    pub id: String,
    /// What its own binary or package calls it.
    pub name: String,
    /// The position of that binary or package.
    pub unit: usize,
    pub fingerprint: Option<u64>,
    /// A test that is [`Hold::Unmeasurable`] is not run at all while recording.
    pub hold: Option<Hold>,
    /// It must not run beside another test.
    pub exclusive: bool,
    /// It may stop a function halfway, which some coverage tools cannot see.
    pub may_be_cut_short: bool,
    /// The ids of the tests that must run before it.
    pub needs: Vec<String>,
}

/// What a lane needs to know of `cases`.
pub(super) fn listing(cases: &[Case]) -> Listing {
    let listed =
        |case: &Case| Listed { id: case.id.clone(), source: case.fingerprint, ..Listed::default() };
    Listing { tests: cases.iter().map(listed).collect(), ..Listing::default() }
}

/// Asks `choose` about `cases`, and gives those that run and those that do not.
pub(super) fn partition<'c>(
    cases: &'c [Case],
    choose: Choose<'_>,
) -> Result<(Vec<&'c Case>, Vec<&'c Case>)> {
    let mut runs = choose.choose(listing(cases))?.into_iter();
    Ok(cases.iter().partition(|_| runs.next().unwrap_or(true)))
}

/// Something that a process reached, in the adapter's own numbering.
pub(super) type Point = u32;

/// What a process and its children reached.
#[derive(Debug, Default)]
pub(super) struct Coverage {
    pub points: Vec<Point>,
    /// Some process was seen to start, but did not write its coverage.
    pub incomplete: bool,
}

/// Tests that are built and ready to run under coverage.
pub(super) trait Suite: Sync {
    /// In the order that the runner takes them, each unit's together.
    fn cases(&self) -> &[Case];

    /// Whether the user's command runs all the tests of a unit in one process.
    fn shares_processes(&self) -> bool {
        false
    }

    /// Runs `cases` and writes their coverage into `folder`. There are several only if the suite
    /// shares processes, and then all are of one unit.
    fn command(&self, cases: &[&Case], folder: &Path) -> Command;

    /// The tests that the output of such a command names as failed or skipped.
    fn unsuccessful(&self, _ran: &Captured) -> Vec<(String, Outcome)> {
        Vec::new()
    }

    /// Reads what such a command wrote.
    fn read(&self, job: &Job, folder: &Path) -> Result<Coverage>;

    /// What to try if no test covers anything.
    fn remedy(&self) -> &'static str;

    /// The requirements met so far.
    fn catalogue(&self) -> &Catalogue;

    /// Turns the points of each of `cases` into positions in the catalogue, where the two differ.
    fn settle(&self, _cases: &[&Case], _points: &mut [Vec<Point>]) {}

    /// Called after each recording, to remove what the tests left behind.
    fn tidy(&self) {}
}

/// Whether a command ended well.
pub(super) fn succeeded(ran: &Captured) -> bool {
    ran.ended == Ended::Exited(0)
}
