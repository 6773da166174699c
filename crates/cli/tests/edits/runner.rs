//! What the table needs to know of a test runner.

use std::collections::BTreeSet;
use std::process::Command;

use crate::case::Case;

pub trait Runner: Sync {
    /// The folder that holds its cases.
    fn name(&self) -> &'static str;

    /// The test command, which must print what [`Runner::outcomes`] reads.
    fn command(&self) -> &'static str;

    /// Files that every project has, unless its case gives its own.
    fn files(&self) -> &'static [(&'static str, &'static str)];

    /// The versions of the interpreter or compiler on which to try a case, the main one first.
    fn toolchains(&self, case: &Case) -> Vec<String>;

    /// Sets the environment in which the test command finds this toolchain.
    fn prepare(&self, command: &mut Command, toolchain: &str);

    fn outcomes(&self, stdout: &str) -> Outcomes;
}

/// Tests by the ids that suitecut gives them.
#[derive(Default)]
pub struct Outcomes {
    pub ran: BTreeSet<String>,
    pub failed: BTreeSet<String>,
}
