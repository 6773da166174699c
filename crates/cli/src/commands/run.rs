//! `suitecut run`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use suitecut_files::{Error, Input, Result};
use suitecut_lanes::lane::{Lane, Shard};
use suitecut_lanes::{Only, Reason, RunOptions, Selection};

use crate::config::Config;
use crate::lane::{LANE, RECORDING, RunnerArgs, SourceArgs, summary};
use crate::output::OutputArgs;
use crate::{console, interrupt};

/// Run every test that a change can affect, and the lane
///
/// It compares the project with the recording that `record` or `minimize` made, and fails whenever
/// the whole suite would. With no recording it runs every test. The output and the exit status are
/// the runner's own.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  suitecut run -- pytest
  suitecut run --only affected --dry-run -- pytest
  suitecut run --only lane --rotate $BUILD_NUMBER/7 --shard 2/4 -- cargo nextest run")]
pub struct Args {
    /// Run only the tests that a change can affect; or only the lane and edited tests, which can
    /// miss a failure
    #[arg(long, value_parser = PossibleValuesParser::new(["affected", "lane"])
        .map(|half| if half == "lane" { Only::Lane } else { Only::Affected }))]
    only: Option<Only>,
    /// Run nothing, and list the tests that would run, each with its reason
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run, print one JSON object instead of the list
    #[arg(long, requires = "dry_run")]
    json: bool,
    /// With --json, add the seconds spent reading the recording and choosing
    #[arg(long, requires = "json")]
    timings: bool,
    /// The lane that `minimize` wrote [default: suitecut.json, if there is one]
    #[arg(long, value_name = "FILE")]
    lane: Option<PathBuf>,
    /// The recording, or a folder of its shards; may be repeated
    #[arg(long, value_name = "FILE", default_value = RECORDING)]
    recording: Vec<PathBuf>,
    /// Also count as changed what differs from the merge base with this git revision
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// Files that affect no test unless one ran or read them, such as `docs`; may be repeated
    #[arg(long, value_name = "PATTERN")]
    ignore: Vec<String>,
    /// Add the K-th of N slices of the other tests; with K the build's number, every test runs
    /// within N builds
    #[arg(long, value_name = "K/N", value_parser = Shard::rotation)]
    rotate: Option<Shard>,
    /// Run only the K-th of N parts
    #[arg(long, value_name = "K/N", value_parser = Shard::parse)]
    shard: Option<Shard>,
    #[command(flatten)]
    runner: RunnerArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    version: u32,
    tests: usize,
    selected: Vec<Selected<'a>>,
}

#[derive(Serialize)]
struct Selected<'a> {
    id: &'a str,
    reason: &'a Reason,
    why: String,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    // The source is not measured here, so it need not exist.
    let mut config = Config::load()?;
    config.source.clear();
    interrupt::with_children(|| {
        args.runner.with_job(&SourceArgs::default(), &config, config.threads(None), |job, _| {
            let options = args.options(&config, &job.root)?;
            if args.dry_run {
                let selection = suitecut_lanes::select(job, &options)?;
                return list(&selection, args).map(|()| ExitCode::SUCCESS);
            }
            let (status, selection) = suitecut_lanes::run(job, &options)?;
            if selection.tests.is_empty() && status == 0 {
                console::warn("the command listed no tests, so none was left out");
            }
            report(&selection);
            Ok(u8::try_from(status).unwrap_or(u8::MAX).into())
        })
    })
}

impl Args {
    fn options(&self, config: &Config, root: &Path) -> Result<RunOptions> {
        let path = self.lane.clone().unwrap_or(LANE.into());
        let lane = if path.exists() {
            Lane::read(&Input::new(&path), root)?
        } else if self.lane.is_some() || self.only == Some(Only::Lane) {
            let remedy =
                "make one with `suitecut minimize -- TEST COMMAND`, or name it with --lane";
            return Err(Error::new("there is no lane", remedy).in_file(path));
        } else {
            Lane::default()
        };
        if self.changed.is_some() && self.only == Some(Only::Lane) {
            let problem = "--only lane would leave out the tests that --changed asks for";
            return Err(Error::new(problem, "leave one of them out"));
        }
        Ok(RunOptions {
            only: self.only,
            lane,
            recordings: self.recording.clone(),
            changed: self.changed.clone(),
            ignore: [config.ignore.as_slice(), &self.ignore].concat(),
            own_files: vec![path],
            rotate: self.rotate,
            shard: self.shard,
        })
    }
}

fn report(selection: &Selection) {
    selection.warnings.iter().for_each(|warning| console::warn(warning));
    if selection.tests.is_empty() {
        return;
    }
    summary::lines(selection).iter().for_each(|line| console::note(&format!("suitecut: {line}")));
    if selection.tests.iter().all(|test| test.reason.as_deref() == Some(&Reason::New)) {
        console::warn(
            "none of these tests is known; were they recorded with this command, in this folder?",
        );
    }
}

fn list(selection: &Selection, args: &Args) -> Result<()> {
    let running = selection.tests.iter().filter(|test| test.runs());
    let selected = running.filter_map(|test| {
        let reason = test.reason.as_deref()?;
        Some(Selected { id: &test.id, reason, why: reason.to_string() })
    });
    let all = Json { version: 1, tests: selection.tests.len(), selected: selected.collect() };
    let text =
        || all.selected.iter().map(|test| format!("{}  ({})\n", test.id, test.why)).collect();
    let output = OutputArgs { json: args.json, out: Vec::new(), timings: args.timings };
    output.print::<(), _>(
        &[],
        || output.timed(&all, selection.reading_time, selection.choosing_time),
        text,
    )?;
    report(selection);
    Ok(())
}
