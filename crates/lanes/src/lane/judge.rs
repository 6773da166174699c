//! Which tests run when the lane alone decides. Any doubt runs the test.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Lane, OwnInputs};
use crate::affected::Reason;
use crate::runners::{Listed, Listing};
use crate::selection::{Choice, Needs, Reasons};
use crate::source::Checkout;

/// Where the lane has a test, and why that entry may no longer hold.
type Known<'a> = Option<(usize, Option<&'a Arc<Reason>>)>;

impl Lane {
    /// For each test of the lane, whether a file that it reads has changed.
    fn has_other_data(&self, inputs: &OwnInputs, checkout: &Checkout) -> Vec<bool> {
        let differs = self.test_data.is_some_and(|hash| hash != inputs.test_data);
        let mut changed = vec![differs; self.tests.len()];
        let reads = self.reads.par_iter().filter(|(read, seen, _)| {
            *seen != read.state(checkout, &Listing::default(), &self.created)
        });
        for tests in reads.map(|read| &read.2).collect::<Vec<_>>() {
            match tests {
                Some(tests) => tests.iter().for_each(|&at| changed[at] = true),
                None => changed.fill(true),
            }
        }
        changed
    }

    /// Why each listed test runs, if it does.
    pub(crate) fn judge(
        &self,
        listing: &Listing,
        inputs: &OwnInputs,
        checkout: &Checkout,
    ) -> Reasons {
        let [new, named, kept, edited, unjudged, stand_in] = [
            Reason::New,
            Reason::Named,
            Reason::Lane,
            Reason::Edited,
            Reason::Unjudged,
            Reason::StandIn,
        ]
        .map(Arc::new);
        let has_other_data = self.has_other_data(inputs, checkout);
        let doubt = |at: usize, test: &Listed, source: Option<u64>| {
            let entry = &self.tests[at];
            let is_comparable =
                entry.fingerprint.is_some() && !(self.is_version_1 && test.source.is_none());
            let is_same = entry.fingerprint == source
                && entry.call.is_none_or(|call| Some(call) == test.call)
                && !has_other_data[at];
            if is_comparable { (!is_same).then_some(&edited) } else { Some(&unjudged) }
        };
        let known = |(test, &source): (&Listed, _)| {
            self.tests.get_index_of(&test.id).map(|at| (at, doubt(at, test, source)))
        };
        let known: Vec<_> = listing.tests.iter().zip(&inputs.sources).map(known).collect();
        let mut can_stand_in = vec![false; self.tests.len()];
        for (test, (at, doubt)) in
            listing.tests.iter().zip(&known).filter_map(|(test, known)| Some((test, (*known)?)))
        {
            can_stand_in[at] = self.tests[at].kept && doubt.is_none() && !test.will_not_pass;
        }
        let is_whole =
            self.tests.values().zip(&can_stand_in).all(|(entry, &can)| can || !entry.kept);

        let reason = |(test, known): (&Listed, Known)| {
            let Some((at, doubt)) = known else { return Some(new.clone()) };
            let entry = &self.tests[at];
            let is_supported = entry
                .stand_ins
                .as_ref()
                .map_or(is_whole, |all| all.iter().all(|&other| can_stand_in[other]));
            let firm = entry.kept.then_some(&kept).or(test.is_named.then_some(&named));
            firm.or(doubt).or((!is_supported).then_some(&stand_in)).cloned()
        };
        let mut reasons: Reasons = listing.tests.iter().zip(known).map(reason).collect();
        if reasons.iter().all(Option::is_none) {
            // Whoever asks only for dropped tests wants them run.
            reasons.fill(Some(stand_in));
        }
        reasons
    }

    /// Makes the tests run that those at `not_passed` stood in for. Returns their positions.
    pub(crate) fn replace(&self, tests: &mut [Choice], not_passed: &[usize]) -> Vec<usize> {
        let positions = not_passed.iter().filter_map(|&at| self.tests.get_index_of(&tests[at].id));
        let gone: foldhash::HashSet<usize> = positions.filter(|&at| self.tests[at].kept).collect();
        let has_lost_one = |test: &Choice| {
            let stand_ins = self.tests.get(&test.id).and_then(|entry| entry.stand_ins.as_ref());
            stand_ins.map_or(!gone.is_empty(), |all| all.iter().any(|at| gone.contains(at)))
        };
        let mut added = Vec::new();
        // Also those of other shards, which cannot know.
        for (at, test) in tests
            .iter_mut()
            .enumerate()
            .filter(|(_, test)| test.reason.is_none() && has_lost_one(test))
        {
            (test.reason, test.is_elsewhere) = (Some(Reason::StandIn.into()), false);
            added.push(at);
        }
        added
    }

    /// Makes the tests run that it keeps.
    pub(crate) fn add_kept(&self, tests: &mut [Choice]) {
        let reason = Arc::new(Reason::Lane);
        for test in
            tests.iter_mut().filter(|test| self.tests.get(&test.id).is_some_and(|entry| entry.kept))
        {
            test.reason.get_or_insert_with(|| reason.clone());
        }
    }

    /// Adds what it knows of which of `tests` need which.
    pub(crate) fn add_needs(&self, tests: &[Choice], needs: &mut Needs) {
        if self.tests.values().all(|entry| entry.needs.is_empty()) {
            return;
        }
        let mut positions = vec![None; self.tests.len()];
        for (at, test) in tests.iter().enumerate() {
            self.tests.get_index_of(&test.id).into_iter().for_each(|own| positions[own] = Some(at));
        }
        for (entry, at) in
            self.tests.values().zip(&positions).filter(|(entry, _)| !entry.needs.is_empty())
        {
            let needed = entry.needs.iter().filter_map(|&own| positions[own]);
            at.iter().for_each(|&at| needs.entry(at).or_default().extend(needed.clone()));
        }
    }
}
