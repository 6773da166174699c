//! Any runner, from one command that lists its tests and one that runs a test under coverage.

use std::path::{Path, PathBuf};
use std::process::Command;

use foldhash::HashSet;
use indexmap::IndexSet;
use suitecut_files::{Error, Result};

use super::catalogue::Catalogue;
use super::commands::{self, command};
use super::sources::{self, Sources};
use super::suite::{self, Case, Coverage, Suite, Tool};
use crate::runners::{Choose, Job, Output};

const TEST: &str = "{test}";
const COVERAGE: &str = "{coverage}";

/// Two commands that describe any runner. Each is split into words once, never through a shell.
#[derive(Debug, Clone)]
pub struct Templates {
    /// Prints one test's name on each line.
    pub list: String,
    /// Runs the test `{test}`, and writes its coverage into the empty folder `{coverage}`.
    pub run: String,
}

/// [`Templates`], split into words.
pub(super) struct Commands {
    list: Vec<String>,
    run: Vec<String>,
}

impl Commands {
    pub fn new(templates: &Templates) -> Result<Self> {
        let split = |text: &str, option: &str| {
            shlex::split(text).ok_or_else(|| {
                Error::new(format!("{option} has a quote that is never closed"), "close it")
            })
        };
        let list = split(&templates.list, "--list-command")?;
        if list.is_empty() {
            let remedy = "give a command that prints one test's name on each line";
            return Err(Error::new("--list-command is empty", remedy));
        }
        Ok(Self { list, run: split(&templates.run, "--test-command")? })
    }
}

/// A name that is the same in every checkout: Jest lists absolute paths.
fn portable(name: &str, root: &Path) -> String {
    let path = Path::new(name);
    if !(path.is_absolute() && path.is_file()) {
        return name.to_owned();
    }
    let inside = sources::resolve(path).starts_with(sources::resolve(root));
    let here = sources::resolve(Path::new("."));
    if inside { sources::relative(&sources::resolve(path), &here) } else { name.to_owned() }
}

/// The file that a test is, or that starts its name, as in `a.js::adds`.
fn file_of(name: &str) -> Option<&Path> {
    [name, name.split("::").next()?].into_iter().map(Path::new).find(|path| path.is_file())
}

/// `words` with their placeholders filled. A name is never searched for placeholders itself.
fn fill(words: &[String], test: &str, coverage: &str) -> Command {
    let fill = |word: &String| {
        let parts = word.split(TEST).map(|part| part.replace(COVERAGE, coverage));
        parts.collect::<Vec<_>>().join(test)
    };
    command(&words.iter().map(fill).collect::<Vec<_>>())
}

impl Tool for Commands {
    fn cases(&self, job: &Job) -> Result<Vec<Case>> {
        let listing = commands::output_of(job, command(&self.list), "list the tests")?;
        let lines = listing.lines().filter(|line| !line.trim().is_empty());
        let names: IndexSet<String> = lines.map(|line| portable(line, &job.root)).collect();
        if names.is_empty() {
            let remedy = "make it print one test's name on each line";
            return Err(Error::new("--list-command printed no tests", remedy));
        }
        let case = |name: String| {
            let text = file_of(&name).and_then(sources::text_of);
            let fingerprint = text.map(|text| sources::fingerprint([text]));
            Case { id: name.clone(), name, fingerprint, ..Case::default() }
        };
        Ok(names.into_iter().map(case).collect())
    }

    fn instrument(&self, job: &Job) -> Result<Box<dyn Suite>> {
        for placeholder in [TEST, COVERAGE] {
            if !self.run.iter().any(|word| word.contains(placeholder)) {
                let remedy = "put {test} where the test's name goes, and {coverage} for the folder \
                              that takes its report";
                return Err(Error::new(format!("--test-command has no {placeholder}"), remedy));
            }
        }
        let cases = self.cases(job)?;
        let test_files = cases.iter().filter_map(|case| file_of(&case.name)).map(sources::resolve);
        Ok(Box::new(Listing {
            run: self.run.clone(),
            test_files: test_files.collect(),
            cases,
            sources: Sources::new(job, Vec::new()),
            catalogue: Catalogue::default(),
        }))
    }

    fn run(&self, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
        if job.command.is_empty() {
            let remedy = "after --, give the command that runs the tests which are named to it";
            return Err(Error::new("there is no test command", remedy));
        }
        let cases = self.cases(job)?;
        let (kept, _) = suite::partition(&cases, choose)?;
        let words: Vec<String> =
            job.command.iter().map(|word| word.display().to_string()).collect();
        let runs: Vec<Command> = if words.iter().any(|word| word.contains(TEST)) {
            kept.iter().map(|case| fill(&words, &case.name, COVERAGE)).collect()
        } else {
            let naming = |batch: &[&Case]| {
                let mut run = command(&job.command);
                run.args(batch.iter().map(|case| &case.name));
                run
            };
            commands::batches(&kept, |case| &case.name).into_iter().map(naming).collect()
        };
        commands::first_failure(runs.into_iter().map(|run| commands::status_of(job, run, output)))
    }
}

/// The tests that the list command printed.
struct Listing {
    run: Vec<String>,
    cases: Vec<Case>,
    test_files: HashSet<PathBuf>,
    sources: Sources,
    catalogue: Catalogue,
}

impl Suite for Listing {
    fn cases(&self) -> &[Case] {
        &self.cases
    }

    fn command(&self, cases: &[&Case], folder: &Path) -> Command {
        fill(&self.run, &cases[0].name, &folder.to_string_lossy())
    }

    fn read(&self, _: &Job, folder: &Path) -> Result<Coverage> {
        let rename = |path: &str| {
            let is_test = self.test_files.contains(&sources::resolve(Path::new(path)));
            self.sources.name_unless_test(Path::new(path)).filter(|_| !is_test)
        };
        Ok(Coverage { points: self.catalogue.read_folder(folder, &rename)?, incomplete: false })
    }

    fn remedy(&self) -> &'static str {
        "make --test-command write a coverage report into the folder {coverage}; if the source is \
         named like a test or lies outside this folder, name it with --source"
    }

    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }
}
