//! What the commands that start a test runner share.

mod runner;
pub mod summary;
pub mod verification;

use std::path::{Path, PathBuf};

pub use runner::{RunnerArgs, SourceArgs, make_work_folder};
use suitecut_files::{Error, Input, Result, counted};
use suitecut_lanes::Recorded;
use suitecut_lanes::lane::Lane;
use suitecut_select::matrix::Outcome;

use crate::console;

pub const LANE: &str = "suitecut.json";
pub const RECORDING: &str = ".suitecut/recording";

/// The current folder, which is the project's root.
pub fn root() -> Result<PathBuf> {
    std::env::current_dir().map_err(|cause| {
        Error::new(format!("the current folder is unusable: {cause}"), "go to the project's root")
    })
}

/// The lane at `path`, for its durations. With no usable lane there, one that knows no test.
pub fn previous(path: &Path) -> Lane {
    let lane = path.is_file().then(|| Lane::read(&Input::new(path), &root()?));
    lane.and_then(Result::ok).unwrap_or_default()
}

/// Warns of the tests that failed while recording, and of a recording that `run` cannot use.
pub fn warn_of(recorded: &Recorded) {
    let tests = recorded.recording.matrix.tests.iter();
    let failed: Vec<_> = tests.filter(|test| test.outcome == Some(Outcome::Failed)).collect();
    if let Some(first) = failed.first() {
        let count = counted(failed.len(), "test");
        console::warn(&format!("{count} failed while recording, such as {}", first.id));
    }
    if let Some(flaw) = &recorded.flaw {
        console::warn(&format!("{flaw}; `run` will run every test until you record again"));
    }
}
