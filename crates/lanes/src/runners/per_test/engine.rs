//! Runs each test in a process of its own, several at once, and gathers what they cover.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use rayon::prelude::*;
use suitecut_files::{Error, Result};
use suitecut_select::matrix::{Hold, Matrix, MatrixBuilder, Outcome};

use super::suite::{Case, Coverage, Point, Suite, succeeded};
use super::{commands, shared_state};
use crate::runners::process::{self, Captured, Ended};
use crate::runners::{Failure, Job, Read, Recorded, Trace, TracedFile, Units};

/// What one process did.
pub(super) struct Attempt {
    pub ran: Captured,
    pub took: Duration,
    /// Its points rise.
    pub coverage: Coverage,
    /// The tests that it named as failed or skipped.
    pub unsuccessful: HashMap<String, Outcome>,
}

/// What is known of one test.
pub(super) struct Measured<'s> {
    pub case: &'s Case,
    /// Unknown if it was not run.
    pub outcome: Option<Outcome>,
    pub took: Option<Duration>,
    pub timed_out: bool,
    pub hold: Option<Hold>,
    /// In rising order.
    pub points: Vec<Point>,
    /// The end of its output, if it covered nothing.
    said: String,
}

/// See [`crate::runners::Runner::record`]. Recordings after the first only verify a lane.
pub(super) fn record(
    job: &Job,
    suite: &dyn Suite,
    cases: Vec<&Case>,
    is_first: bool,
) -> Result<Recorded> {
    let is_whole = cases.len() == suite.cases().len();
    let measured = measure_all(job, suite, cases).and_then(|mut tests| {
        if suite.shares_processes() {
            shared_state::reconcile(job, suite, &mut tests, is_first)?;
        }
        Ok(tests)
    });
    suite.tidy();
    let tests = measured?;
    if is_whole {
        require_coverage(suite, &tests)?;
    }
    Ok(gather(suite, tests))
}

fn measure_all<'s>(
    job: &Job,
    suite: &dyn Suite,
    cases: Vec<&'s Case>,
) -> Result<Vec<Measured<'s>>> {
    let finished = AtomicUsize::new(0);
    let first_try = |case: &'s Case| {
        let measured = measure(job, suite, case);
        (job.progress)(finished.fetch_add(1, Ordering::Relaxed) + 1, cases.len());
        measured
    };
    (job.progress)(0, cases.len());
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(job.threads).build().map_err(|cause| {
            Error::new(format!("cannot start threads: {cause}"), "ask for fewer with --threads")
        })?;
    let side_by_side = cases.par_iter().with_max_len(1);
    let side_by_side =
        side_by_side.map(|case| (!case.exclusive).then(|| first_try(case)).transpose());
    let early: Vec<Option<Measured>> = pool.install(|| side_by_side.collect::<Result<_>>())?;

    // A lock within the process no longer guards a file or a port, so a failure may be our doing.
    let crowded = |test: &Measured| {
        job.threads > 1 && test.outcome == Some(Outcome::Failed) && !test.timed_out
    };
    let finish = |(case, early): (&&'s Case, Option<Measured<'s>>)| match early {
        None => first_try(case),
        Some(test) if crowded(&test) => measure(job, suite, case),
        Some(test) => Ok(test),
    };
    cases.iter().zip(early).map(finish).collect()
}

fn measure<'s>(job: &Job, suite: &dyn Suite, case: &'s Case) -> Result<Measured<'s>> {
    let (outcome, took, timed_out, points, said) = Default::default();
    let mut test = Measured { case, hold: case.hold, outcome, took, timed_out, points, said };
    if case.hold == Some(Hold::Unmeasurable) {
        return Ok(test);
    }
    let Attempt { ran, took, coverage, unsuccessful } =
        attempt(job, suite, &[case], job.test_timeout)?;
    let named = unsuccessful.get(&case.name).copied().unwrap_or(Outcome::Passed);
    test.outcome = Some(if succeeded(&ran) { named } else { Outcome::Failed });
    test.took = Some(took);
    test.timed_out = ran.ended == Ended::TimedOut;
    if coverage.incomplete {
        test.hold = test.hold.or(Some(Hold::ChildProcess));
    }
    if coverage.points.is_empty() {
        test.said = process::tail(&[ran.stdout, ran.stderr].concat());
    }
    test.points = coverage.points;
    Ok(test)
}

/// Runs `cases` in one process.
pub(super) fn attempt(
    job: &Job,
    suite: &dyn Suite,
    cases: &[&Case],
    timeout: Duration,
) -> Result<Attempt> {
    if job.stop.load(Ordering::Relaxed) {
        return Err(process::interrupted());
    }
    let folder = commands::scratch(job)?;
    let command = suite.command(cases, folder.path());
    let start = Instant::now();
    let ran = process::capture(command, job.stop, Some(timeout))?;
    let took = start.elapsed();
    let mut coverage = match suite.read(job, folder.path()) {
        Ok(coverage) => coverage,
        // A test that crashed or was killed may leave half a report.
        Err(_) if !succeeded(&ran) => Coverage::default(),
        Err(error) => return Err(error),
    };
    coverage.points.sort_unstable();
    coverage.points.dedup();
    let unsuccessful = suite.unsuccessful(&ran).into_iter().collect();
    Ok(Attempt { ran, took, coverage, unsuccessful })
}

fn require_coverage(suite: &dyn Suite, tests: &[Measured]) -> Result<()> {
    let Some(first) = tests.first() else {
        let remedy = "check its filters, and the folder that it runs in";
        return Err(Error::new("the command selects no test that can be recorded", remedy));
    };
    if tests.iter().any(|test| !test.points.is_empty()) {
        return Ok(());
    }
    let mut cause = "no test covered any of the project's source".to_owned();
    if !first.said.is_empty() {
        cause += &format!("; `{}` said:{}", first.case.id, first.said);
    }
    Err(Error::new(cause, suite.remedy()))
}

fn gather(suite: &dyn Suite, mut tests: Vec<Measured>) -> Recorded {
    let mut builder = MatrixBuilder::default();
    builder.knows_every_test = true;
    let index_of: HashMap<&str, _> =
        tests.iter().map(|test| (test.case.id.as_str(), builder.test(&test.case.id))).collect();
    let mut covers: Vec<_> =
        tests.iter_mut().map(|test| std::mem::take(&mut test.points)).collect();
    suite.settle(&tests.iter().map(|test| test.case).collect::<Vec<_>>(), &mut covers);
    suite.catalogue().renumber(&mut covers, &mut builder);
    for (measured, covered) in tests.iter().zip(covers) {
        let index = index_of[measured.case.id.as_str()];
        builder.cover(index, covered);
        let test = builder.test_mut(index);
        test.outcome = measured.outcome;
        test.micros = measured.took.map(|took| took.as_micros() as u64);
        test.hold = measured.hold;
        test.fingerprint = measured.case.fingerprint;
        let needs = measured.case.needs.iter();
        test.needs = needs.filter_map(|id| index_of.get(id.as_str()).copied()).collect();
    }
    let matrix = builder.finish();
    let has_failed = tests.iter().any(|test| test.outcome == Some(Outcome::Failed));
    let failure = has_failed.then_some(Failure { cause: None, output: String::new() });
    Recorded { trace: trace(&matrix, suite.catalogue().files()), matrix, failure }
}

/// By whole files: a test that covers any of a file counts as running all its lines.
fn trace(matrix: &Matrix, mut files: Vec<TracedFile>) -> Trace {
    let mut covering: HashMap<&str, Units> = HashMap::default();
    for (index, requirement) in (0..).zip(&matrix.requirements) {
        let tests = covering.entry(&matrix.texts[requirement.file]).or_default();
        tests.extend(matrix.covering(index));
    }
    for file in &mut files {
        file.loaders = covering.remove(file.name.as_str()).unwrap_or_default();
    }
    let held = (0..).zip(matrix.holds()).filter(|(_, hold)| hold.is_some());
    let reads = [(Read::Anything, held.map(|(test, _)| test).collect())].into();
    Trace { files, reads, ..Trace::default() }
}
