//! Which of the listed tests run, and why. Any doubt runs the test.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashMap;

use crate::affected::{Affected, Changes, Reason};
use crate::recording::Evidence;
use crate::runners::Listing;
use crate::source::Checkout;

/// For each listed test, why it runs; `None` if it does not.
pub(crate) type Reasons = Vec<Option<Arc<Reason>>>;

/// For some of the listed tests, the positions of those that must run before it.
pub(crate) type Needs = BTreeMap<usize, Vec<usize>>;

/// What became of the tests that the command lists.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// In the runner's order.
    pub tests: Vec<Choice>,
    /// What the user should know, such as that git could not be asked.
    pub warnings: Vec<String>,
    /// Spent on reading the recording and comparing the files with it, while the runner started.
    pub reading_time: Duration,
    /// Spent on choosing, once the runner had listed its tests.
    pub choosing_time: Duration,
}

/// What becomes of one test.
#[derive(Debug, Clone)]
pub struct Choice {
    /// As the runner has it.
    pub id: String,
    /// Why it runs, here or in another shard; `None` if it is left out.
    pub reason: Option<Arc<Reason>>,
    /// It belongs to another shard.
    pub is_elsewhere: bool,
}

impl Choice {
    /// Whether this job runs it.
    pub fn runs(&self) -> bool {
        self.reason.is_some() && !self.is_elsewhere
    }
}

/// Judges each test by the recording that knows it. Several recordings are the shards of one.
pub(crate) fn by_recordings(
    recordings: &[(&Evidence, &Changes)],
    checkout: &Checkout,
    listing: &Listing,
) -> (Reasons, Needs) {
    let [new, not_passed, named, call, follows] =
        [Reason::New, Reason::NotPassed, Reason::Named, Reason::Call, Reason::Follows]
            .map(Arc::new);
    let mut positions: HashMap<&str, usize> =
        HashMap::with_capacity_and_hasher(listing.tests.len(), Default::default());
    positions.extend(listing.tests.iter().map(|test| &*test.id).zip(0..));
    let mut reasons: Reasons = vec![Some(new); listing.tests.len()];
    let mut needs = Needs::new();
    for (evidence, changes) in recordings {
        let affected = Affected::by(evidence, changes, checkout, listing);
        for (unit, recorded) in (0..).zip(&evidence.tests) {
            let Some(&at) = positions.get(&*recorded.id) else { continue };
            let listed = &listing.tests[at];
            let needed = recorded
                .needs
                .iter()
                .map(|&unit| positions.get(&*evidence.tests[unit as usize].id).copied());
            let needed: Option<Vec<usize>> = needed.collect();
            reasons[at] = match () {
                () if listed.is_named => Some(&named),
                () if !recorded.passed => Some(&not_passed),
                () if affected.reason(unit).is_some() => affected.reason(unit),
                () if recorded.call.map(|hash| hash.0) != listed.call.or(listed.source) => {
                    Some(&call)
                }
                () => needed.is_none().then_some(&follows),
            }
            .cloned();
            needs.extend(needed.filter(|needed| !needed.is_empty()).map(|needed| (at, needed)));
        }
    }
    // Of two tests with one id, the last has been judged. Their calls may differ.
    for (at, test) in
        listing.tests.iter().enumerate().filter(|_| positions.len() < listing.tests.len())
    {
        let last = positions[&*test.id];
        reasons[at] =
            reasons[last].clone().or((test.call != listing.tests[last].call).then(|| call.clone()));
    }

    let mut followers = Needs::new();
    for (&test, needed) in &needs {
        needed.iter().for_each(|&needed| followers.entry(needed).or_default().push(test));
    }
    let affected: Vec<usize> =
        followers.keys().copied().filter(|&at| reasons[at].is_some()).collect();
    for follower in reachable(&followers, affected) {
        reasons[follower].get_or_insert_with(|| follows.clone());
    }
    (reasons, needs)
}

/// All that `links` lead to from `waiting`, in one step or more.
fn reachable(links: &Needs, mut waiting: Vec<usize>) -> foldhash::HashSet<usize> {
    let mut seen = foldhash::HashSet::default();
    while let Some(at) = waiting.pop() {
        waiting.extend(links.get(&at).into_iter().flatten().filter(|&&next| seen.insert(next)));
    }
    seen
}

/// Makes the tests run here that a running test needs. Returns those that are added.
pub(crate) fn add_needed(tests: &mut [Choice], needs: &Needs) -> Vec<usize> {
    let running = needs.keys().copied().filter(|&at| tests[at].runs()).collect();
    let added: Vec<usize> =
        reachable(needs, running).into_iter().filter(|&at| !tests[at].runs()).collect();
    for &at in &added {
        (tests[at].reason, tests[at].is_elsewhere) = (Some(Reason::Needed.into()), false);
    }
    added
}
