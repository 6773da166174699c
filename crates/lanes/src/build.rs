//! From a test command to a lane: record, choose, verify, repair and time.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::time::Instant;

use serde::Serialize;
use suitecut_files::{Error, Result};
use suitecut_select::matrix::Matrix;
use suitecut_select::plan::{Plan, places};

use crate::Stage;
use crate::lane::Lane;
use crate::leftovers::Leftovers;
use crate::record::{RecordOptions, Recorded, record_with};
use crate::recording::Recording;
use crate::repair::repair;
use crate::runners::process::{interrupted, tail};
use crate::runners::{Job, Listing, Output, Runner, runner_for};

/// What to say of a recording that covers nothing, and its remedy.
pub const NO_COVERAGE: (&str, &str) = (
    "no test ran any of the project's source",
    "run suitecut from the project's root, or name the source with --source; \
     if the project is installed, install it again or in editable mode",
);

/// A lane that has been run.
pub struct Built {
    /// With the repairs, so that choosing from it again gives the same lane.
    pub recording: Recording,
    /// The lane.
    pub plan: Plan,
    /// What running it showed.
    pub verification: Verification,
}

/// What running a lane showed. It is not in the lane's file, whose bytes should not vary.
#[derive(Debug, Serialize)]
pub struct Verification {
    /// Whether the lane, run alone, passed and covered all that it should.
    pub verified: bool,
    /// Why not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<Doubt>,
    /// Runs under coverage, after the first.
    pub runs: u32,
    /// The lines that one run of some tests covered, and another run of them did not.
    pub unstable: Vec<String>,
    /// The tests that passed in one such run and not in the other. They are kept.
    pub flaky: Vec<String>,
    /// Whether the repairs did not settle, so that every test is kept.
    #[serde(skip)]
    pub gave_up: bool,
    /// Unless it was not asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wall_time: Option<WallTime>,
}

/// Why a lane is not verified.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// Its last run failed or lost coverage, and no repair helped.
    Differs,
    /// Without coverage it failed, and the whole suite passed.
    FailsPlainly,
    /// The source changed during the runs.
    SourceChanged,
}

/// Microseconds, without coverage.
#[derive(Debug, Serialize)]
#[allow(missing_docs, reason = "the fields' names say all")]
pub struct WallTime {
    pub lane: u64,
    pub suite: u64,
}

/// Builds a lane with `solve`. Tests keep the durations that they have in the `previous` lane,
/// unless those have clearly changed. `on_recorded` is called before any choosing, so that a
/// mistake in its options does not waste the run.
///
/// # Errors
/// If the runner cannot record the whole suite, or a callback fails.
pub fn build(
    job: &Job<'_>,
    previous: &Lane,
    solve: &dyn Fn(&Matrix) -> Result<Plan>,
    on_recorded: &dyn Fn(&Recorded) -> Result<()>,
    stage: &dyn Fn(Stage),
    is_timed: bool,
) -> Result<Built> {
    let mut runner = runner_for(job)?;
    stage(Stage::Recording);
    let (mut recorded, before) = record_with(&mut *runner, job, &RecordOptions::default())?;
    if let Some((cause, output)) =
        recorded.failure.as_ref().and_then(|it| Some((it.cause.as_ref()?, &it.output)))
    {
        let remedy = "make the same command work without suitecut first";
        return Err(Error::new(format!("{cause}{}", tail(output.as_bytes())), remedy));
    }
    if recorded.recording.matrix.requirements.is_empty() {
        return Err(Error::new(NO_COVERAGE.0, NO_COVERAGE.1));
    }
    previous.lend_durations(&mut recorded.recording.matrix);
    on_recorded(&recorded)?;

    let mut recording = recorded.recording;
    let mut leftovers = Leftovers::new(&before, recording.evidence.as_ref(), job.work.clone());
    let mut trial = |left_out: &BTreeSet<&str>, doing| {
        stage(doing);
        leftovers.move_aside()?;
        Ok(runner.record(&mut without(left_out))?.matrix)
    };
    let repaired = repair(&mut trial, &mut recording.matrix, solve)?;
    recording.adopt_repairs();
    let (matrix, plan) = (&recording.matrix, repaired.plan);

    let dropped = plan.dropped().map(|test| &*matrix.tests[test as usize].id).collect();
    let timed = is_timed.then(|| time(&mut *runner, &dropped, &mut leftovers, stage));
    if job.stop.load(Ordering::Relaxed) {
        return Err(interrupted());
    }
    // The lane is good whether or not it can be timed.
    let timed = timed.and_then(Result::ok);
    let doubt = match timed {
        _ if recorded.flaw.is_some() => Some(Doubt::SourceChanged),
        _ if !repaired.is_verified => Some(Doubt::Differs),
        Some([(_, lane), (_, 0)]) if lane != 0 => Some(Doubt::FailsPlainly),
        _ => None,
    };
    let verification = Verification {
        verified: doubt.is_none(),
        doubt,
        runs: repaired.runs,
        unstable: places(matrix, &Vec::from_iter(repaired.unstable)),
        flaky: repaired.flaky.iter().map(|&test| matrix.tests[test as usize].id.clone()).collect(),
        gave_up: repaired.gave_up,
        wall_time: timed.map(|[(lane, _), (suite, _)]| WallTime { lane, suite }),
    };
    Ok(Built { recording, plan, verification })
}

fn without(left_out: &BTreeSet<&str>) -> impl FnMut(Listing) -> Result<Vec<bool>> + Send {
    |listing| Ok(listing.tests.iter().map(|test| !left_out.contains(&*test.id)).collect())
}

/// Runs the user's command with the lane and without. Gives microseconds and the exit status.
fn time(
    runner: &mut dyn Runner,
    dropped: &BTreeSet<&str>,
    leftovers: &mut Leftovers<'_>,
    stage: &dyn Fn(Stage),
) -> Result<[(u64, i32); 2]> {
    stage(Stage::TimingLane);
    leftovers.move_aside()?;
    // Listing builds the tests, which neither run should pay for.
    runner.list()?;
    let mut timed = |left_out: &BTreeSet<&str>| {
        let started = Instant::now();
        runner
            .run(&mut without(left_out), Output::Hidden)
            .map(|status| (started.elapsed().as_micros() as u64, status))
    };
    let lane = timed(dropped)?;
    stage(Stage::TimingSuite);
    Ok([lane, timed(&BTreeSet::new())?])
}
