//! Runners that are recorded by one process for each test.
//!
//! `engine` runs the tests and gathers the matrix. An adapter for each tool says how to list its
//! tests, run some of them under coverage, read what they wrote, and leave tests out of a real run.

mod cargo;
mod catalogue;
mod commands;
mod ctest;
mod engine;
mod go;
mod shared_state;
mod sources;
mod suite;
mod syntax;
mod template;

use std::path::Path;

use suitecut_files::Result;

use self::suite::{Suite, Tool};
pub use self::template::Templates;
use crate::runners::{Choose, Chooser, Condition, Job, Listing, Output, Recorded, Runner};

/// The runner for `cargo test`, `cargo nextest run`, `go test` or `ctest`; `None` for any other
/// command.
pub(super) fn runner_for<'a>(job: &Job<'a>) -> Option<Box<dyn Runner + 'a>> {
    let words = job.command.iter().map(|word| word.to_str().map(str::to_owned));
    let words: Vec<String> = words.collect::<Option<_>>()?;
    let tool: Box<dyn Tool> = match Path::new(words.first()?).file_stem()?.to_str()? {
        "cargo" | "cargo-nextest" => Box::new(cargo::Cargo::recognise(&words)?),
        "go" => Box::new(go::Go::recognise(&words)?),
        "ctest" => Box::new(ctest::CTest::new(&words)),
        _ => return None,
    };
    Some(Box::new(PerTest { job: job.clone(), tool, suite: None }))
}

/// The runner that `templates` describe. A lane is run by adding the names of its tests to the
/// job's command or, if that holds `{test}`, by running it once for each.
///
/// # Errors
/// If a template is empty, has an open quote, or lacks a placeholder.
pub(super) fn template_runner<'a>(
    job: &Job<'a>,
    templates: &Templates,
) -> Result<Box<dyn Runner + 'a>> {
    let tool = Box::new(template::Commands::new(templates)?);
    Ok(Box::new(PerTest { job: job.clone(), tool, suite: None }))
}

struct PerTest<'a> {
    job: Job<'a>,
    tool: Box<dyn Tool>,
    /// Built by the first recording.
    suite: Option<Box<dyn Suite>>,
}

impl Runner for PerTest<'_> {
    fn record(&mut self, choose: Choose<'_>) -> Result<Recorded> {
        let is_first = self.suite.is_none();
        let suite = match self.suite.take() {
            Some(suite) => suite,
            None => self.tool.instrument(&self.job)?,
        };
        let suite = &**self.suite.insert(suite);
        let (cases, _) = suite::partition(suite.cases(), &mut Noting(&self.job, choose))?;
        engine::record(&self.job, suite, cases, is_first)
    }

    fn run(&mut self, choose: Choose<'_>, output: Output) -> Result<i32> {
        self.tool.run(&self.job, &mut Noting(&self.job, choose), output)
    }

    fn list(&mut self) -> Result<Listing> {
        Ok(with_command(&self.job, suite::listing(&self.tool.cases(&self.job)?)))
    }
}

/// Adds the job's command to a listing. Which of its arguments only select tests is not known.
fn with_command(job: &Job<'_>, mut listing: Listing) -> Listing {
    let words = job.command.iter().map(|word| word.to_string_lossy());
    // A template's tests are recorded by another command than the one that runs them.
    let command = sources::fingerprint(words.filter(|_| job.templates.is_none()));
    listing.conditions.insert(Condition::Setting("the test command".into()), command);
    listing
}

struct Noting<'a>(&'a Job<'a>, Choose<'a>);

impl Chooser for Noting<'_> {
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>> {
        self.1.choose(with_command(self.0, listing))
    }
}
