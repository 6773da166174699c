//! Runs the tests that a change can affect, and the lane.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use suitecut_files::{Input, Result};

use crate::affected::{Base, Changes, Ignored, Reason};
use crate::lane::{Lane, OwnInputs, Shard};
use crate::recording::{Evidence, read_evidence};
use crate::runners::{Chooser, Job, Listing, Output, runner_for};
use crate::selection::{self, Choice, Needs, Reasons, Selection};
use crate::source::{Checkout, Snapshot, relative};

/// One half of what [`run`] runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Only {
    /// The tests that a change can affect.
    Affected,
    /// The lane, and the tests whose own inputs have changed.
    Lane,
}

/// How to choose the tests of a run.
#[derive(Debug, Clone, Default)]
pub struct RunOptions {
    /// Leaves out the other half.
    pub only: Option<Only>,
    /// The default lane keeps no test.
    pub lane: Lane,
    /// A recording, its shards, or folders of them.
    pub recordings: Vec<PathBuf>,
    /// What differs from the merge base with this git revision counts as changed too.
    pub changed: Option<String>,
    /// Patterns, as in `.gitignore`, for files that affect no test unless one ran or read them.
    pub ignore: Vec<String>,
    /// Other files that affect no test, such as the lane.
    pub own_files: Vec<PathBuf>,
    /// The slice of the other tests to add.
    pub rotate: Option<Shard>,
    /// The part of all that to run.
    pub shard: Option<Shard>,
}

/// Runs the chosen tests, with the runner's own output. Returns its exit status.
///
/// # Errors
/// If the command cannot be started, or a pattern is malformed.
pub fn run(job: &Job<'_>, options: &RunOptions) -> Result<(i32, Selection)> {
    let mut runner = runner_for(job)?;
    with_chooser(job, options, |chooser| {
        let mut status = runner.run(chooser, Output::Shown)?;
        // Some runners cannot take on tests once they have started.
        let late: foldhash::HashSet<&str> =
            chooser.late.iter().map(|&at| &*chooser.selection.tests[at].id).collect();
        if status == 0 && !late.is_empty() {
            let mut only_late = |listing: Listing| {
                Ok(listing.tests.iter().map(|test| late.contains(&*test.id)).collect())
            };
            status = runner.run(&mut only_late, Output::Shown)?;
        }
        Ok((status, std::mem::take(&mut chooser.selection)))
    })
}

/// The tests that [`run`] would run. None of them runs.
///
/// # Errors
/// As [`run`], and if the tests cannot be listed.
pub fn select(job: &Job<'_>, options: &RunOptions) -> Result<Selection> {
    let mut runner = runner_for(job)?;
    with_chooser(job, options, |chooser| {
        chooser.choose(runner.list()?)?;
        Ok(std::mem::take(&mut chooser.selection))
    })
}

/// What the files tell, before the runner has listed its tests.
struct Prepared {
    checkout: Checkout,
    /// The usable recordings; or else why there is none.
    recordings: Result<Vec<(Evidence, Changes)>, String>,
    warnings: Vec<String>,
    took: Duration,
}

/// Compares the files with the recording while the runner starts.
fn with_chooser<T>(
    job: &Job<'_>,
    options: &RunOptions,
    work: impl FnOnce(&mut RunChooser<'_>) -> Result<T>,
) -> Result<T> {
    let own_files = options.recordings.iter().chain(&options.own_files);
    let own_files: Vec<String> =
        own_files.map(|path| relative(&job.root.join(path), &job.root)).collect();
    let ignored = Ignored::new(&options.ignore, &own_files)?;
    let cell = OnceLock::new();
    let prepared = || cell.get_or_init(|| prepare(job, options, &ignored));
    std::thread::scope(|scope| {
        scope.spawn(prepared);
        let (selection, needs, late) = Default::default();
        work(&mut RunChooser { options, prepared: &prepared, selection, needs, late })
    })
}

fn prepare(job: &Job<'_>, options: &RunOptions, ignored: &Ignored) -> Prepared {
    let started = Instant::now();
    if options.only == Some(Only::Lane) {
        let checkout = Checkout::take(job.root.clone(), &Snapshot::default());
        checkout.parse(suitecut_select::is_test_code, |_| None);
        return Prepared {
            checkout,
            recordings: Ok(Vec::new()),
            warnings: Vec::new(),
            took: started.elapsed(),
        };
    }
    let mut warnings = Vec::new();
    let evidence = read_all(&options.recordings, &mut warnings);
    let (none, first) = (Snapshot::default(), evidence.iter().flatten().next());
    let checkout =
        Checkout::take(job.root.clone(), first.map_or(&none, |it| &it.surroundings.snapshot));
    let base = options.changed.as_ref().filter(|_| first.is_some()).and_then(|revision| {
        let base = Base::open(&job.root, revision, job.stop);
        base.map_err(|cause| warnings.push(format!("{cause}. The recording alone decides"))).ok()
    });
    let with_changes = |evidence| {
        let changes = Changes::find(&evidence, &checkout, base.as_ref(), ignored);
        (evidence, changes)
    };
    let recordings = evidence.map(|all| all.into_iter().map(with_changes).collect());
    Prepared { checkout, recordings, warnings, took: started.elapsed() }
}

fn read_all(paths: &[PathBuf], warnings: &mut Vec<String>) -> Result<Vec<Evidence>, String> {
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        return Err(format!("there is no recording at {}", missing.display()));
    }
    let read = Input::expand(paths)
        .and_then(|inputs| inputs.iter().map(read_evidence).collect::<Result<Vec<_>>>());
    let all = read.map_err(|error| {
        warnings.push(error.to_string().trim_start_matches("error: ").to_owned());
        "the recording cannot be read"
    })?;
    all.iter().try_for_each(|evidence| Evidence::usable(evidence.as_ref()).map(drop))?;
    Ok(all.into_iter().flatten().collect())
}

struct RunChooser<'a> {
    options: &'a RunOptions,
    prepared: &'a (dyn Fn() -> &'a Prepared + Sync),
    selection: Selection,
    needs: Needs,
    /// The tests that must run in a second start of the runner.
    late: Vec<usize>,
}

impl RunChooser<'_> {
    fn reasons(&self, listing: &Listing) -> (Reasons, Needs) {
        let (Prepared { checkout, recordings, .. }, lane) = ((self.prepared)(), &self.options.lane);
        match recordings {
            _ if self.options.only == Some(Only::Lane) => (
                lane.judge(listing, &OwnInputs::of(checkout, &listing.tests), checkout),
                Needs::new(),
            ),
            Ok(recordings) => {
                let recordings: Vec<_> =
                    recordings.iter().map(|(evidence, changes)| (evidence, changes)).collect();
                selection::by_recordings(&recordings, checkout, listing)
            }
            Err(cause) => {
                let reason = Arc::new(Reason::NoRecording { cause: cause.clone() });
                (vec![Some(reason); listing.tests.len()], Needs::new())
            }
        }
    }
}

impl Chooser for RunChooser<'_> {
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>> {
        let RunOptions { only, lane, rotate, shard, .. } = self.options;
        let Prepared { warnings, took, .. } = (self.prepared)();
        let started = Instant::now();
        let (reasons, needs) = self.reasons(&listing);
        let choice = |(test, reason): (crate::runners::Listed, _)| Choice {
            id: test.id,
            reason,
            is_elsewhere: false,
        };
        let mut tests: Vec<Choice> = listing.tests.into_iter().zip(reasons).map(choice).collect();
        if only.is_none() {
            lane.add_kept(&mut tests);
        }
        rotate.iter().for_each(|&slice| lane.add_slice(&mut tests, slice));
        shard.iter().for_each(|&shard| lane.keep_shard(&mut tests, shard));
        self.needs = needs;
        lane.add_needs(&tests, &mut self.needs);
        selection::add_needed(&mut tests, &self.needs);
        self.selection = Selection {
            tests,
            warnings: warnings.clone(),
            reading_time: *took,
            choosing_time: started.elapsed(),
        };
        Ok(self.selection.tests.iter().map(Choice::runs).collect())
    }

    fn wants_outcomes(&self) -> bool {
        self.options.only == Some(Only::Lane)
    }

    fn replace(&mut self, not_passed: &[usize], can_add: bool) -> Vec<usize> {
        let tests = &mut self.selection.tests;
        let mut added = self.options.lane.replace(tests, not_passed);
        added.extend(selection::add_needed(tests, &self.needs));
        added.sort_unstable();
        if can_add {
            return added;
        }
        let needed = added.iter().filter_map(|at| self.needs.get(at)).flatten();
        self.late.extend(needed.chain(&added));
        Vec::new()
    }
}
