//! The test command and its options, and a progress line for its runs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use indicatif::ProgressBar;
use suitecut_files::{Error, Result, counted, grouped};
use suitecut_lanes::{Job, Stage, Templates};

use crate::choosing::Seconds;
use crate::config::Config;
use crate::{console, interrupt};

const WORK_FOLDER: &str = ".suitecut";
const TEST_TIMEOUT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
#[command(next_help_heading = "Other runners")]
pub struct RunnerArgs {
    /// A command that prints one test's name on each line
    #[arg(long, value_name = "COMMAND")]
    list_command: Option<String>,
    /// A command that runs the test {test}, and writes its coverage into the folder {coverage}
    #[arg(long, value_name = "COMMAND")]
    test_command: Option<String>,
    /// Your usual pytest, cargo test, cargo nextest run, go test or ctest command
    #[arg(last = true, value_name = "TEST COMMAND", help_heading = None)]
    command: Vec<OsString>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Recording")]
pub struct SourceArgs {
    /// Measure this file or folder; may be repeated [default: the project's own source, tests aside]
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// Where each test gets its own process, fail one that takes longer [default: 300]
    #[arg(long, value_name = "SECONDS")]
    test_timeout: Option<Seconds>,
}

impl SourceArgs {
    pub fn are_given(&self) -> bool {
        !self.source.is_empty() || self.test_timeout.is_some()
    }

    /// Relative to `root`, where they are in it.
    fn sources(&self, config: &Config, root: &Path) -> Result<Vec<PathBuf>> {
        let given = if self.source.is_empty() { &config.source } else { &self.source };
        let checked = |source: &PathBuf| {
            let path = root.join(source);
            if !path.exists() {
                let remedy = "give --source a file or a folder, such as src";
                return Err(Error::new("there is no such source", remedy).in_file(source));
            }
            Ok(path.strip_prefix(root).unwrap_or(&path).to_owned())
        };
        given.iter().map(checked).collect()
    }
}

impl RunnerArgs {
    pub fn has_command(&self) -> bool {
        !self.command.is_empty()
    }

    pub fn are_given(&self) -> bool {
        self.has_command() || self.list_command.is_some() || self.test_command.is_some()
    }

    fn templates(&self, config: &Config) -> Result<Option<Templates>> {
        let list = self.list_command.clone().or(config.list_command.clone());
        match (list, self.test_command.clone().or(config.test_command.clone())) {
            (Some(list), Some(run)) => Ok(Some(Templates { list, run })),
            (None, None) if !self.has_command() => Err(Error::new(
                "no test command is given",
                "put yours after `--`, as in `-- pytest`",
            )),
            (None, None) => Ok(None),
            _ => Err(Error::new("--list-command and --test-command go together", "give both")),
        }
    }

    /// Calls `work` with the job for the project in the current folder.
    pub fn with_job<T>(
        &self,
        source: &SourceArgs,
        config: &Config,
        threads: usize,
        work: impl FnOnce(&Job<'_>, &Status) -> Result<T>,
    ) -> Result<T> {
        let root = super::root()?;
        let status = Status::default();
        let job = Job {
            command: self.command.clone(),
            templates: self.templates(config)?,
            work: root.join(WORK_FOLDER),
            sources: source.sources(config, &root)?,
            threads,
            test_timeout: source
                .test_timeout
                .or(config.test_timeout)
                .map_or(TEST_TIMEOUT, |limit| limit.0),
            stop: interrupt::flag(),
            progress: &|done, of| status.count(done, of),
            root,
        };
        work(&job, &status)
    }
}

/// The folder for recordings and builds, which git is told to ignore.
pub fn make_work_folder(folder: &Path) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    let ignore = folder.join(".gitignore");
    if ignore.exists() { Ok(()) } else { fs::write(ignore, "*\n") }
}

/// The progress line, which a runner's threads update.
#[derive(Default)]
pub struct Status(Mutex<Option<(ProgressBar, &'static str)>>);

impl Status {
    /// Says what is being done; `None` clears the line.
    pub fn show(&self, stage: Option<Stage>) {
        let doing = stage.map(|stage| match stage {
            Stage::Recording => "Recording",
            Stage::Verifying => "Verifying the lane",
            Stage::RecordingAgain => "The lane differs; recording again",
            Stage::Searching => "Looking for tests that the lane needs",
            Stage::TimingLane => "Timing the lane",
            Stage::TimingSuite => "Timing the whole suite",
        });
        if let Ok(mut line) = self.0.lock() {
            *line = None;
            *line = doing.map(|doing| (console::progress(doing), doing));
        }
    }

    fn count(&self, done: usize, of: usize) {
        if let Ok(Some((bar, doing))) = self.0.lock().as_deref()
            && of > 0
        {
            bar.set_message(format!("{doing}: {} of {}", grouped(done), counted(of, "test")));
        }
    }
}
