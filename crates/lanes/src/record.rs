//! Records a suite, or only the tests that an earlier recording no longer vouches for.

use suitecut_files::Result;

use crate::affected::{Changes, Ignored};
use crate::lane::{Lane, OwnInputs, Shard};
use crate::recording::{self, Evidence, Recording};
use crate::runners::{Chooser, Failure, Job, Listing, Runner, Watch, runner_for};
use crate::selection::{self, Choice};
use crate::source::{Checkout, Snapshot};

/// What to record.
#[derive(Default)]
pub struct RecordOptions {
    /// A recording to keep what still holds of.
    pub update: Option<Recording>,
    /// With `update`: patterns for files that affect no test unless one ran or read them.
    pub ignore: Vec<String>,
    /// The part of the suite to record.
    pub shard: Option<Shard>,
    /// It gives the durations by which shards are evened out.
    pub lane: Lane,
}

/// What came of recording.
pub struct Recorded {
    /// With the tests that were kept from an earlier one.
    pub recording: Recording,
    /// How many tests were run.
    pub ran: usize,
    /// Set if the runner failed.
    pub failure: Option<Failure>,
    /// Why `run` will not rely on the recording, if so.
    pub flaw: Option<String>,
    /// Why the earlier recording could not be updated, if so.
    pub not_updated: Option<String>,
}

/// Runs the tests under coverage. A failing test is no error.
///
/// # Errors
/// If the tests cannot be built, listed or measured.
pub fn record(job: &Job<'_>, options: &RecordOptions) -> Result<Recorded> {
    record_with(&mut *runner_for(job)?, job, options).map(|(recorded, _)| recorded)
}

/// Also gives the project as it was before the run.
pub(crate) fn record_with(
    runner: &mut dyn Runner,
    job: &Job<'_>,
    options: &RecordOptions,
) -> Result<(Recorded, Checkout)> {
    let usable = options.update.as_ref().map(|old| Evidence::usable(old.evidence.as_ref()));
    let earlier = usable.clone().and_then(Result::ok);
    let checkout = Checkout::take(
        job.root.clone(),
        earlier.map_or(&Snapshot::default(), |it| &it.surroundings.snapshot),
    );
    let ignored = Ignored::new(&options.ignore, &[])?;
    let (listing, is_kept) = Default::default();
    let mut chooser =
        RecordChooser { options, earlier, checkout: &checkout, ignored, listing, is_kept };
    let recorded = runner.record(&mut chooser)?;
    let RecordChooser { listing, is_kept, .. } = chooser;

    let (ran, failure) = (
        recorded.matrix.tests.iter().filter(|test| test.outcome.is_some()).count(),
        recorded.failure,
    );
    let cause = failure.as_ref().and_then(|failure| failure.cause.as_ref());
    let flaw = cause.map(|cause| format!("{cause} while it was being made"));
    let (mut recording, inputs) = rayon::join(
        || recording::assemble(&checkout, &listing, recorded.matrix, recorded.trace, flaw),
        || OwnInputs::of(&checkout, &listing.tests),
    );
    if let Some(old) = &options.update {
        recording = recording::update(old, recording, &checkout, &listing, &is_kept);
    }
    let sources: foldhash::HashMap<&str, _> =
        listing.tests.iter().map(|test| &*test.id).zip(inputs.sources).collect();
    for test in &mut recording.matrix.tests {
        test.fingerprint = sources.get(&*test.id).copied().flatten();
    }
    recording.shard = options.shard;
    let flaw = Evidence::usable(recording.evidence.as_ref()).err();
    Ok((
        Recorded { recording, ran, failure, flaw, not_updated: usable.and_then(Result::err) },
        checkout,
    ))
}

struct RecordChooser<'a> {
    options: &'a RecordOptions,
    earlier: Option<&'a Evidence>,
    checkout: &'a Checkout,
    ignored: Ignored,
    listing: Listing,
    /// For each listed test, whether what the earlier recording says of it still holds.
    is_kept: Vec<bool>,
}

impl Chooser for RecordChooser<'_> {
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>> {
        let (reasons, needs) = match self.earlier {
            Some(evidence) => {
                let changes = Changes::find(evidence, self.checkout, None, &self.ignored);
                selection::by_recordings(&[(evidence, &changes)], self.checkout, &listing)
            }
            None => selection::by_recordings(&[], self.checkout, &listing),
        };
        let choice = |(test, reason): (&crate::runners::Listed, _)| Choice {
            id: test.id.clone(),
            reason,
            is_elsewhere: false,
        };
        let mut tests: Vec<Choice> = listing.tests.iter().zip(reasons).map(choice).collect();
        self.options
            .shard
            .iter()
            .for_each(|&shard| self.options.lane.keep_shard(&mut tests, shard));
        selection::add_needed(&mut tests, &needs);
        self.is_kept =
            tests.iter().map(|test| test.reason.is_none() && !test.is_elsewhere).collect();
        self.listing = listing;
        Ok(tests.iter().map(Choice::runs).collect())
    }

    fn caches(&self) -> Vec<Watch> {
        let recorded = self.earlier.iter().flat_map(|evidence| &evidence.files);
        let unchanged = recorded.filter(|file| {
            file.hash.is_some() && file.hash == self.checkout.snapshot.get(&file.name)
        });
        let known: foldhash::HashMap<&str, _> = unchanged.map(|file| (&*file.name, file)).collect();
        recording::watches(
            self.checkout.parse(|_| true, |name| Some(known.get(name)?.body.outline.clone())),
        )
    }
}
