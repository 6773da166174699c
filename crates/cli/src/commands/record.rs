//! `suitecut record`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde::Serialize;
use suitecut_files::{Error, Input, Result, counted, grouped};
use suitecut_lanes::lane::Shard;
use suitecut_lanes::recording::Recording;
use suitecut_lanes::{Failure, RecordOptions, Recorded, Stage};
use suitecut_select::matrix::Outcome;

use crate::config::{self, Config};
use crate::lane::{self, LANE, RECORDING, RunnerArgs, SourceArgs};
use crate::output::{self, JsonArgs};
use crate::{CHECK_FAILED, console, interrupt};

/// Record what each test depends on, with its coverage, time and outcome
///
/// `run`, `minimize`, `check` and `explain` read the recording. If the runner fails, the recording
/// is still written, and the exit status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  suitecut record -- pytest
  suitecut record --update -- pytest
  suitecut record --source src/shop -- uv run pytest -n 4
  suitecut record --shard 2/3 --out part-2.recording -- cargo test")]
pub struct Args {
    /// Run only the tests that are new or affected, and keep what the recording says of the rest
    #[arg(long)]
    update: bool,
    /// Where to write the recording [default: .suitecut/recording, or .suitecut/shard-K-of-N]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Record only the K-th of N parts of the suite; `minimize` merges the parts
    #[arg(long, value_name = "K/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    /// Where each test gets its own process, how many run at once [default: the cores]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    output: JsonArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    runner: RunnerArgs,
}

#[derive(Serialize)]
struct Json {
    version: u32,
    recording: String,
    tests: usize,
    /// How many of them were run this time.
    ran: usize,
    failed: usize,
    skipped: usize,
    requirements: usize,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let config = Config::load()?;
    let threads = config.threads(args.threads);
    let path = args.path()?;
    let options = RecordOptions {
        update: if args.update { earlier(&path) } else { None },
        ignore: config.ignore.clone(),
        shard: args.shard,
        lane: lane::previous(Path::new(LANE)),
    };
    interrupt::with_children(|| {
        args.runner.with_job(&args.source, &config, threads, |job, status| {
            // Whatever needs the folder says so itself, if it cannot be made.
            let _ = lane::make_work_folder(&job.work);
            status.show(Some(Stage::Recording));
            let recorded = suitecut_lanes::record(job, &options)?;
            status.show(None);
            recorded.not_updated.iter().for_each(|cause| {
                console::note(&format!("suitecut: recorded all tests, because {cause}"))
            });
            if let Some(Failure { cause, output }) = &recorded.failure {
                console::note(output.trim_end());
                cause.iter().for_each(|cause| console::note(&format!("suitecut: {cause}")));
                if recorded.ran == 0 && cause.is_some() {
                    console::note("suitecut: no test ran, so any earlier recording is unchanged");
                    return Ok(CHECK_FAILED.into());
                }
            }
            lane::warn_of(&recorded);
            if recorded.recording.matrix.requirements.is_empty() && args.shard.is_none() {
                let (cause, remedy) = suitecut_lanes::NO_COVERAGE;
                console::warn(&format!("{cause}\n  try: {remedy}"));
            }
            output::write_file(&path, |out| recorded.recording.write(out))?;
            let json = Json::new(&recorded, &path);
            args.output.print(&json, || json.summary(args))?;
            Ok(if recorded.failure.is_some() { CHECK_FAILED.into() } else { ExitCode::SUCCESS })
        })
    })
}

/// The recording to update. Without one, all tests are recorded.
fn earlier(path: &Path) -> Option<Recording> {
    let read = path.exists().then(|| Recording::read(&Input::new(path)))?;
    read.map_err(|error| console::warn(&format!("recording all tests\n{error}"))).ok()
}

impl Args {
    /// Checked before the tests are run, which may take an hour.
    fn path(&self) -> Result<PathBuf> {
        match (&self.out, self.shard) {
            (None, None) => Ok(RECORDING.into()),
            (None, Some(shard)) => {
                Ok(Path::new(RECORDING)
                    .with_file_name(format!("shard-{shard}").replace('/', "-of-")))
            }
            (Some(path), _) => {
                let folder = path.parent().filter(|folder| {
                    *folder != "" && Some(*folder) != Path::new(RECORDING).parent()
                });
                if path.is_dir() || folder.is_some_and(|folder| !folder.is_dir()) {
                    let remedy = "name a file in a folder that exists";
                    return Err(
                        Error::new("the recording cannot be written there", remedy).in_file(path)
                    );
                }
                if path.file_name().is_some_and(|name| name == LANE || name == config::FILE) {
                    let remedy = "give the recording a name of its own";
                    return Err(Error::new("the output is also an input", remedy).in_file(path));
                }
                Ok(path.clone())
            }
        }
    }
}

impl Json {
    fn new(recorded: &Recorded, path: &Path) -> Self {
        let matrix = &recorded.recording.matrix;
        let count =
            |outcome| matrix.tests.iter().filter(|test| test.outcome == Some(outcome)).count();
        Self {
            version: 1,
            recording: path.display().to_string(),
            tests: matrix.tests.len(),
            ran: recorded.ran,
            failed: count(Outcome::Failed),
            skipped: count(Outcome::Skipped) + count(Outcome::ExpectedFailure),
            requirements: matrix.requirements.len(),
        }
    }

    fn summary(&self, args: &Args) -> String {
        let Self { recording, failed, skipped, .. } = self;
        let (tests, requirements) =
            (counted(self.tests, "test"), counted(self.requirements, "requirement"));
        let ran = args.update.then(|| format!(" {} of them had to run.", grouped(self.ran)));
        let next = match args.shard {
            Some(_) => "gather every shard's file in a folder, and name it with --recording",
            None => {
                "after a change, `suitecut run -- TEST COMMAND` runs the tests that it can affect"
            }
        };
        format!(
            "Recorded {tests} ({failed} failed, {skipped} skipped), which cover {requirements}.{}\n\
             Wrote {recording}\n\
             Next: {next}.\n",
            ran.unwrap_or_default()
        )
    }
}
