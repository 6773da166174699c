//! What suitecut needs from a test runner: to list, to record and to run. A runner reports what
//! it sees and does as it is told. Which tests may be left out is decided elsewhere.

mod per_test;
mod portable;
pub(crate) mod process;
mod pytest;
mod trace;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use suitecut_files::{Error, Result};
use suitecut_select::matrix::Matrix;

pub use self::per_test::Templates;
use self::portable::Portable;
pub(crate) use self::portable::Root;
pub(crate) use self::trace::*;

/// The user's test command, and the surroundings to run it in.
#[derive(Clone)]
pub struct Job<'a> {
    /// The program and its arguments, as typed after `--`.
    pub command: Vec<OsString>,
    /// The commands that describe a runner which suitecut does not know.
    pub templates: Option<Templates>,
    /// The project's root, absolute. Recorded file names are relative to it, with `/`.
    pub root: PathBuf,
    /// A folder of our own, for builds and temporary files.
    pub work: PathBuf,
    /// The source to measure, relative to the root; empty for the project's own, tests aside.
    pub sources: Vec<PathBuf>,
    /// How many tests may run at once, where we start them ourselves.
    pub threads: usize,
    /// How long one such test may run before it counts as failed.
    pub test_timeout: Duration,
    /// Set by Ctrl-C: end every child, and return an error.
    pub stop: &'a AtomicBool,
    /// Told how many tests have finished, and of how many.
    pub progress: &'a (dyn Fn(usize, usize) + Sync),
}

/// A test that the user's command would run now.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Listed {
    pub id: String,
    /// The project's file that it was collected from.
    pub file: Option<Arc<str>>,
    /// That file is code which defines it, and not a text or a source file with a doctest.
    pub is_defined_there: bool,
    /// A hash of its own source, from a runner whose language has no outline.
    pub source: Option<u64>,
    /// A hash of how it is called: its parameters, its marks, and which fixtures it gets.
    pub call: Option<u64>,
    /// Some of those values are objects, of which the hash holds only the type.
    pub has_hidden_values: bool,
    /// The command names it by its id.
    pub is_named: bool,
    /// It is known already that it will be skipped, or is expected to fail.
    pub will_not_pass: bool,
}

/// Something about a run that can affect every test.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Condition {
    Interpreter,
    Setting(String),
    Package(String),
}

/// What the user's command would run, and under which conditions.
#[derive(Debug, Clone, Default)]
pub(crate) struct Listing {
    pub tests: Vec<Listed>,
    /// With a hash of each one's value.
    pub conditions: BTreeMap<Condition, u64>,
    /// A short digest of each environment variable.
    pub variables: BTreeMap<String, u64>,
    /// A hash of what each installed package says of itself.
    pub metadata: BTreeMap<String, u64>,
    /// The project's files that were imported to find the tests, in the order that they were done.
    pub loaded: Vec<String>,
    /// The project's folders that modules are then looked for in.
    pub import_folders: BTreeSet<String>,
    pub values: Values,
}

/// Short digests of what the variables of modules hold, once the tests have been found.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Values {
    /// The project's, by file and name. A class has one for each member: `Cart.limit`.
    pub variables: BTreeMap<String, BTreeMap<String, u32>>,
    /// One for all the variables of each module of a library.
    pub libraries: BTreeMap<String, u32>,
    /// The settings of the whole process, such as those of logging.
    pub process: BTreeMap<String, u32>,
}

/// Tells a runner which tests to run.
pub(crate) trait Chooser: Send {
    /// Whether each of the listed tests runs.
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>>;

    /// Whether [`Self::replace`] wants to be called.
    fn wants_outcomes(&self) -> bool {
        false
    }

    /// The positions of the tests that must run as well, since those at `not_passed` were skipped
    /// or expected to fail. Unless the runner `can_add` them, they are kept for another run.
    fn replace(&mut self, _not_passed: &[usize], _can_add: bool) -> Vec<usize> {
        Vec::new()
    }

    /// The caches that a recording should watch. It may take a while to find them.
    fn caches(&self) -> Vec<Watch> {
        Vec::new()
    }
}

impl<F: FnMut(Listing) -> Result<Vec<bool>> + Send> Chooser for F {
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>> {
        self(listing)
    }
}

pub(crate) type Choose<'a> = &'a mut dyn Chooser;

/// One run under coverage.
pub(crate) struct Recorded {
    /// Every test that was chosen, with its outcome and duration, whether or not it covers anything.
    pub matrix: Matrix,
    pub trace: Trace,
    /// Set if the runner failed, as it does when a test fails.
    pub failure: Option<Failure>,
}

/// How a runner failed while it was being recorded.
#[derive(Debug, Clone)]
pub struct Failure {
    /// What happened besides tests failing, such as a crash.
    pub cause: Option<String>,
    /// All that the runner printed.
    pub output: String,
}

/// Where a runner's own output goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    /// To the user, untouched.
    Shown,
    /// Nowhere: the run is only being timed.
    Hidden,
}

/// One kind of test command, bound to a [`Job`].
pub(crate) trait Runner {
    /// Runs the chosen tests under coverage. Later calls reuse the first build. A failing test is
    /// no error.
    fn record(&mut self, choose: Choose<'_>) -> Result<Recorded>;

    /// Runs the user's command without coverage, less the tests that `choose` turns down, and
    /// returns its exit status. A test that cannot be listed or excluded exactly still runs.
    /// Turning every test down is no failure.
    fn run(&mut self, choose: Choose<'_>, output: Output) -> Result<i32>;

    /// The tests that the command would run. None of them runs.
    fn list(&mut self) -> Result<Listing>;
}

/// The runner for `job`. Its test ids are the same in every checkout.
pub(crate) fn runner_for<'a>(job: &Job<'a>) -> Result<Box<dyn Runner + 'a>> {
    let runner = match &job.templates {
        Some(templates) => per_test::template_runner(job, templates)?,
        None => built_in(job).ok_or_else(|| unknown_command(job))?,
    };
    Ok(Box::new(Portable { runner, root: Root::new(&job.root) }))
}

fn built_in<'a>(job: &Job<'a>) -> Option<Box<dyn Runner + 'a>> {
    let pytest = || Box::new(pytest::Pytest::new(job)) as Box<dyn Runner>;
    per_test::runner_for(job).or_else(|| pytest::is_pytest(&job.command).then(pytest))
}

fn unknown_command(job: &Job<'_>) -> Error {
    let words: Vec<_> = job.command.iter().map(|word| word.to_string_lossy()).collect();
    let remedy = "after `--`, give a command for pytest, cargo test, cargo nextest run, go test or ctest; \
        describe any other runner with --list-command and --test-command";
    Error::new(format!("`{}` is not a test command that suitecut knows", words.join(" ")), remedy)
}
