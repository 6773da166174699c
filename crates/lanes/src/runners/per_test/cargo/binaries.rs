//! The test binaries that a command builds, and the tests that it selects in each.

use std::collections::BTreeSet;
use std::path::PathBuf;

use foldhash::HashSet;
use rayon::prelude::*;
use suitecut_files::Error;
use suitecut_select::matrix::Hold;

use super::cut_short;
use super::outline::Outline;
use super::relay::Launch;
use super::workspace::{Target, Workspace};
use crate::runners::per_test::suite::Case;
use crate::runners::per_test::syntax;

/// A child that is started in these ways writes no profile where we look. Outside Linux, nor
/// does one that is killed.
const UNMEASURED_CHILDREN: &[&str] = if cfg!(target_os = "linux") {
    &["env_clear", "trybuild"]
} else {
    &["env_clear", "trybuild", ".spawn()"]
};

/// All that a command builds.
pub(super) struct Built {
    pub workspace: Workspace,
    pub binaries: Vec<Binary>,
    /// The other programs and libraries, which tests may start or load.
    pub others: Vec<PathBuf>,
}

pub(super) struct Binary {
    /// As nextest names it.
    pub id: String,
    pub path: PathBuf,
    pub target: Target,
    pub launch: Launch,
    /// The tests that would run; `None` if it has a harness that we cannot ask.
    pub tests: Option<Vec<String>>,
    /// The tests that are marked as ignored and pass the filters, whether or not they would run.
    pub ignored: BTreeSet<String>,
}

/// The error for a relay that Cargo did not start.
pub(super) fn runner_is_taken() -> Error {
    Error::new(
        "Cargo's configuration names a runner for this target, so its tests cannot be recorded",
        "record without that runner, or describe it with --list-command and --test-command",
    )
}

impl Built {
    /// Every test, with the position of its binary as its unit.
    pub fn cases(&self) -> Vec<Case> {
        let units = self.binaries.par_iter().enumerate();
        units.flat_map_iter(|(unit, binary)| binary.cases(unit)).collect()
    }
}

impl Binary {
    fn cases(&self, unit: usize) -> Vec<Case> {
        let Some(tests) = &self.tests else {
            let (id, hold) = (self.id.clone(), Some(Hold::Unmeasurable));
            return vec![Case { id, unit, hold, ..Case::default() }];
        };
        let outline = outline_of(&self.target);
        let functions = outline.test_functions();
        let unmeasured = syntax::reaching(&functions, UNMEASURED_CHILDREN);
        let cut_short = syntax::reaching(&functions, &cut_short::SIGNS);
        let is_among = |name: &str, found: &HashSet<&str>| {
            // A function that a macro defines is called `$` in the outline.
            name.split("::").any(|part| found.contains(part))
                || (found.contains("$") && !outline.defines(name))
        };
        let case = |name: &String| Case {
            id: format!("{} {name}", self.id),
            name: name.clone(),
            unit,
            fingerprint: outline.fingerprint(name),
            hold: is_among(name, &unmeasured).then_some(Hold::ChildProcess),
            may_be_cut_short: is_among(name, &cut_short),
            ..Case::default()
        };
        tests.iter().map(case).collect()
    }
}

/// The source of `target`.
pub(super) fn outline_of(target: &Target) -> Outline {
    Outline::of(&target.src_path, ["test", "bench"].contains(&target.table()))
}
