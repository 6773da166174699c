//! `suitecut minimize`.

use std::cell::Cell;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde::Serialize;
use suitecut_files::{Error, Reading, Result, counted};
use suitecut_lanes::lane::Basis;
use suitecut_lanes::{Built, Recorded, Verification, recording};
use suitecut_select::matrix::{Kind, Matrix};
use suitecut_select::plan::Plan;
use suitecut_select::write::{self, Ranking, Report, TraceReport, Writer};
use suitecut_select::{Algorithm, Options};

use crate::choosing::{self, ChoosingArgs};
use crate::config::Config;
use crate::coverage::CoverageArgs;
use crate::lane::{self, LANE, RECORDING, RunnerArgs, SourceArgs, verification};
use crate::output::{self, Format, OutputArgs, Target};
use crate::{console, interrupt};

/// Choose the cheapest tests that cover all that the suite covers
///
/// Given a test command, it records the suite, chooses, runs the choice to verify it, adds back
/// what proves necessary, and writes the lane to suitecut.json.
#[derive(clap::Args)]
#[command(after_help = "Formats for --out:
  .json (the lane), .html (a report), .md (the summary), .csv (every test with its reason),
  .txt or drop: (ids to exclude), keep: (ids to run), files:, go-skip:, ctest:, ctest-regex:,
  surefire:, name-filter:

Examples:
  suitecut minimize -- pytest
  suitecut minimize .coverage junit.xml --out suitecut.json --out report.html
  suitecut minimize matrix.xlsx --out selection.csv
  suitecut minimize .suitecut/recording --budget 2x --keep 'tests/smoke/*'")]
pub struct Args {
    #[command(flatten)]
    choosing: ChoosingArgs,
    /// With --algorithm pmmts, show each rule applied and the final matrix
    #[arg(long)]
    trace: bool,
    /// List the kept tests by new coverage per cost
    #[arg(long)]
    rank: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten, next_help_heading = None)]
    coverage: CoverageArgs,
    #[command(flatten)]
    source: SourceArgs,
    /// Do not run the lane and the suite once more to measure their wall time
    #[arg(long)]
    no_wall_time: bool,
    #[command(flatten)]
    runner: RunnerArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(flatten)]
    extras: &'a Extras<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verification: Option<&'a Verification>,
}

/// What is shown only on request.
#[derive(Serialize)]
struct Extras<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<TraceReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rank: Option<Ranking<'a>>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let config = Config::load()?;
    let options = args.choosing.options(&config);
    if args.trace && options.algorithm != Algorithm::Pmmts {
        return Err(Error::new("only pmmts has a trace", "add --algorithm pmmts"));
    }
    let has_inputs = !args.coverage.inputs.paths.is_empty();
    let is_for_command = args.runner.are_given() || args.source.are_given();
    if has_inputs && is_for_command {
        let cause = "input files are named, and so is a test command or an option for one";
        Err(Error::new(cause, "give either files that hold coverage, or `-- TEST COMMAND`"))
    } else if has_inputs {
        from_files(args, &options)
    } else if is_for_command || config.test_command.is_some() {
        interrupt::with_children(|| from_command(args, &config, &options))
    } else {
        let remedy = "name files that hold coverage, or give a test command, as in `suitecut minimize -- pytest`";
        Err(Error::new("no input is named", remedy))
    }
}

fn from_files(args: &Args, options: &Options<'_>) -> Result<ExitCode> {
    let started = Instant::now();
    let inputs = args.coverage.inputs.open()?;
    let targets = args.output.targets(&formats(), &inputs)?;
    let mut matrix = args.coverage.matrix(&inputs)?;
    let basis = lane_path(&targets).map(|_| Basis::of_inputs(&matrix, &inputs, &lane::root()?));
    let basis = basis.transpose()?.unwrap_or_default();
    if basis.edited_tests() > 0 {
        let tests = counted(basis.edited_tests(), "test");
        console::warn(&format!(
            "the source of {tests} is missing or newer than the coverage, so the lane will not leave them out"
        ));
    }
    drop(inputs);
    if let Some(path) = lane_path(&targets)
        && matrix.readings.iter().any(|reading| reading.format == recording::NAME)
    {
        lane::previous(path).lend_durations(&mut matrix);
    }
    let read = started.elapsed();

    let (plan, solve) = choosing::choose(&matrix, options)?;
    let extras = args.extras(&matrix, &plan, options)?;
    write_files(&targets, &matrix, &plan, &basis)?;
    let json = || Json { report: Report::new(&matrix, &plan), extras: &extras, verification: None };
    let summary = || {
        let next = if targets.is_empty() { next_step(&matrix, &plan) } else { "" };
        summary(&matrix, &plan, &extras) + next
    };
    args.output.print(&targets, || args.output.timed(json(), read, solve), summary)?;
    Ok(ExitCode::SUCCESS)
}

fn from_command(args: &Args, config: &Config, options: &Options<'_>) -> Result<ExitCode> {
    let mut targets = args.output.targets(&formats(), &[])?;
    if lane_path(&targets).is_none() {
        targets.insert(0, Target::parse(LANE, &formats())?);
    }
    let previous = lane_path(&targets).map(lane::previous).unwrap_or_default();
    let (started, recording_time, solving_time) =
        (Instant::now(), Cell::new(Duration::ZERO), Cell::new(Duration::ZERO));
    let built =
        args.runner.with_job(&args.source, config, options.search.threads, |job, status| {
            let _ = lane::make_work_folder(&job.work);
            let solve = |matrix: &Matrix| {
                status.show(None);
                let (plan, took) = choosing::choose(matrix, options)?;
                solving_time.update(|sum| sum + took);
                Ok(plan)
            };
            let on_recorded = |recorded: &Recorded| {
                recording_time.set(started.elapsed());
                status.show(None);
                lane::warn_of(recorded);
                save(&recorded.recording)
            };
            let is_timed = args.runner.has_command() && !args.no_wall_time;
            suitecut_lanes::build(
                job,
                &previous,
                &solve,
                &on_recorded,
                &|stage| status.show(Some(stage)),
                is_timed,
            )
        })?;
    let Built { recording, plan, verification } = &built;
    if verification.gave_up {
        console::warn("the tests depend on each other too much to be repaired, so all are kept");
    }
    if verification.runs > 1 {
        save(recording)?;
    }
    let matrix = &recording.matrix;
    let extras = args.extras(matrix, plan, options)?;

    write_files(&targets, matrix, plan, &Basis::of_recording(recording))?;
    let json = || {
        let report = Report::new(matrix, plan).sorted();
        let json = Json { report, extras: &extras, verification: Some(verification) };
        args.output.timed(json, recording_time.get(), solving_time.get())
    };
    args.output.print(&targets, json, || {
        summary(matrix, plan, &extras) + &verification::summary(verification)
    })?;
    Ok(ExitCode::SUCCESS)
}

fn save(recording: &recording::Recording) -> Result<()> {
    output::write_file(Path::new(RECORDING), |out| recording.write(out))
}

/// The lane has no writer here, since it needs more than a matrix and a plan.
fn formats() -> Vec<Format<Option<Writer>>> {
    let others =
        write::FORMATS.iter().map(|&(writer, name, extensions)| (Some(writer), name, extensions));
    [(None, "json", &["json"][..])].into_iter().chain(others).collect()
}

impl Args {
    fn extras<'a>(
        &self,
        matrix: &'a Matrix,
        plan: &Plan,
        options: &Options<'_>,
    ) -> Result<Extras<'a>> {
        let trace =
            self.trace.then(|| suitecut_select::trace_pmmts(matrix, options)).transpose()?;
        Ok(Extras {
            trace: trace.map(|trace| TraceReport::new(matrix, &trace)),
            rank: self.rank.then(|| Ranking::new(matrix, plan)),
        })
    }
}

fn lane_path(targets: &[Target<Option<Writer>>]) -> Option<&Path> {
    let lane = targets.iter().find(|target| target.format.is_none());
    lane.map(|target| target.path.as_path())
}

/// Makes every text before writing any, so that a refusal leaves all the files as they were.
fn write_files(
    targets: &[Target<Option<Writer>>],
    matrix: &Matrix,
    plan: &Plan,
    basis: &Basis,
) -> Result<()> {
    plan.warnings.iter().for_each(|warning| console::warn(warning));
    let text = |target: &Target<Option<Writer>>| {
        target.format.map_or_else(|| Ok(basis.text(matrix, plan)), |writer| writer(matrix, plan))
    };
    let texts = targets.iter().map(text).collect::<Result<Vec<_>>>()?;
    targets
        .iter()
        .zip(texts)
        .try_for_each(|(target, text)| target.write(|out| out.write_all(text.as_bytes())))
}

fn summary(matrix: &Matrix, plan: &Plan, extras: &Extras<'_>) -> String {
    let trace = extras.trace.as_ref().map(TraceReport::text);
    let rank = extras.rank.as_ref().map(Ranking::text);
    // A suite's layout is guessed, so its reader must be able to see what was made of it.
    let guessed = matrix.readings.iter().filter(|_| matrix.costs_are_steps);
    let read = guessed.flat_map(Reading::brief).map(|line| line + "\n");
    read.chain(trace).chain(rank).chain([write::summary(matrix, plan)]).collect()
}

fn next_step(matrix: &Matrix, plan: &Plan) -> &'static str {
    let has_runner_ids =
        |reading: &Reading| ["coverage-py", recording::NAME].contains(&reading.format);
    if plan.dropped().next().is_none() {
        ""
    } else if matrix.readings.iter().any(has_runner_ids) {
        "Next: save the lane with --out suitecut.json, and use it with `suitecut run --only lane -- TEST COMMAND`.\n"
    } else if matrix.requirements.iter().any(|requirement| requirement.kind != Kind::Named) {
        "Next: write the tests to exclude with --out drop.txt, or in your runner's own form (see --help).\n"
    } else {
        "Next: save each test's verdict and reason with --out selection.csv or --out report.html.\n"
    }
}
