//! pytest, through a plugin that is unpacked for each run. Nothing is installed.

mod gather;
mod journal;
mod listing;
mod packages;
mod project;
mod replay;
mod session;

use std::ffi::OsString;
use std::path::Path;

use suitecut_files::{Error, Result};
use suitecut_select::matrix::{Matrix, Outcome};

use self::gather::Ending;
use self::project::Project;
use self::session::{Mode, Ran};
use super::process::tail;
use super::{Choose, Failure, Job, Listing, Output, Recorded, Runner};

/// pytest's exit status when it has run every test, and some have failed.
const TESTS_FAILED: i32 = 1;
/// Its exit status when it was stopped, as by a file that cannot be collected.
const INTERRUPTED: i32 = 2;
/// Its exit status when it has run no test.
const NO_TESTS: i32 = 5;

/// Whether `command` starts pytest, directly or through something like `uv run` or `python -m`.
pub(crate) fn is_pytest(command: &[OsString]) -> bool {
    let names_it = |word: &str| {
        let name = Path::new(word).file_name().unwrap_or_default().to_string_lossy();
        let name = name.trim_end_matches(".exe");
        matches!(name, "pytest" | "pytest-3" | "py.test" | "-mpytest")
    };
    command.iter().any(|argument| argument.to_string_lossy().split_whitespace().any(names_it))
}

pub(crate) struct Pytest<'a> {
    job: Job<'a>,
    project: Project,
    recordings: u32,
}

impl<'a> Pytest<'a> {
    pub fn new(job: &Job<'a>) -> Self {
        Self { job: job.clone(), project: Project::new(job), recordings: 0 }
    }

    fn session(&self, mode: Mode, choose: Choose<'_>, output: Output) -> Result<Ran> {
        let mut ran = session::run(&self.job, &self.project, mode, choose, output)?;
        if ran.status == NO_TESTS && ran.asked.has_nothing_to_run() {
            ran.status = 0;
        }
        Ok(ran)
    }
}

impl Runner for Pytest<'_> {
    fn record(&mut self, choose: Choose<'_>) -> Result<Recorded> {
        // Another order for sets in each recording shows up coverage that depends on it, and the
        // same sequence of seeds makes a rebuilt lane the same.
        self.recordings += 1;
        let ran = self.session(Mode::Record(self.recordings), choose, Output::Hidden)?;
        let (listed, runs) = (&ran.asked.tests, &ran.asked.runs);
        let chosen: Vec<_> =
            listed.iter().zip(runs).filter(|each| *each.1).map(|each| each.0).collect();
        let (matrix, mut trace, ending) =
            gather::gather(&self.project, &chosen, listed, ran.folder.path())?;
        if !ending.has_journal && ran.status == 0 {
            let remedy = "use a command that runs pytest here, and passes PYTHONPATH and PYTEST_ADDOPTS on to it";
            return Err(Error::new("the command did not load suitecut's pytest plugin", remedy));
        }
        let has_run = matrix.tests.iter().any(|test| test.outcome.is_some());
        let has_failed = ending.has_journal
            && (matches!(ran.status, TESTS_FAILED | INTERRUPTED) || ending.is_cut_short);
        if !(has_run || has_failed || ran.status == 0 && ran.asked.has_nothing_to_run()) {
            return Err(unfinished(ran.status, &ran.output));
        }
        if ending.knows_modules {
            let installed = packages::installed(&self.project, &ran.asked.import_path).into_iter();
            let unused = installed.filter(|package| package.is_unused(&trace.modules));
            trace.unused_packages = unused.map(|package| package.name).collect();
        }
        let cause = cause_of_failure(ran.status, &matrix, &ending);
        let output = String::from_utf8_lossy(&ran.output).into_owned();
        let failure = (ran.status != 0 || cause.is_some()).then_some(Failure { cause, output });
        Ok(Recorded { matrix, trace, failure })
    }

    fn run(&mut self, choose: Choose<'_>, output: Output) -> Result<i32> {
        Ok(self.session(Mode::Run, choose, output)?.status)
    }

    fn list(&mut self) -> Result<Listing> {
        let mut listing = None;
        let mut none = |listed: Listing| Ok(vec![false; listing.insert(listed).tests.len()]);
        let ran = self.session(Mode::Run, &mut none, Output::Hidden)?;
        listing.filter(|_| ran.status == 0).ok_or_else(|| unfinished(ran.status, &ran.output))
    }
}

/// What went wrong, if more than that some tests failed.
fn cause_of_failure(status: i32, matrix: &Matrix, ending: &Ending) -> Option<String> {
    let count = |outcome| matrix.tests.iter().filter(|test| test.outcome == outcome).count();
    let how = match status {
        129.. => format!(" of signal {}", status - 128),
        _ => String::new(),
    };
    if ending.is_cut_short {
        let test = ending.last_test.as_ref().map_or(String::new(), |id| format!(" in {id}"));
        Some(format!("pytest died{how}{test}"))
    } else if ending.has_collection_error {
        Some("pytest could not collect every file".into())
    } else if count(None) > 0 {
        Some(format!("pytest stopped before {} of its tests had run", count(None)))
    } else {
        let is_explained =
            status == 0 || (status == TESTS_FAILED && count(Some(Outcome::Failed)) > 0);
        (!is_explained)
            .then(|| format!("pytest exited with {status}, which no failing test explains"))
    }
}

fn unfinished(status: i32, output: &[u8]) -> Error {
    let cause = format!("pytest did not run its tests (exit status {status}){}", tail(output));
    Error::new(cause, "make the same command work without suitecut first")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognises_the_ways_to_start_pytest() {
        let starts = |line: &str| {
            is_pytest(&shlex::split(line).unwrap().into_iter().map(Into::into).collect::<Vec<_>>())
        };
        for line in ["pytest", ".venv/bin/pytest -q", "python -m pytest", "uv run pytest"] {
            assert!(starts(line), "{line}");
        }
        assert!(starts("sh -c 'cd app && pytest'"));
        assert!(!starts("python -m unittest pytest_helpers"));
    }
}
