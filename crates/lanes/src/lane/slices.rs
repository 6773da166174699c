//! Shards and rotations. They depend only on the lane and the tests' ids, so that jobs with
//! different recordings agree.

use std::sync::Arc;

use super::file::short_name;
use super::split::{Loads, Piece};
use super::{Lane, Shard};
use crate::affected::Reason;
use crate::selection::Choice;

/// About what a runner spends on a test beyond its measured time.
const OVERHEAD_MICROS: u64 = 500;

impl Lane {
    /// Makes the tests of one slice run. The dropped ones are dealt by duration, and others by a
    /// hash, so the slices stay put from build to build.
    pub(crate) fn add_slice(&self, tests: &mut [Choice], slice: Shard) {
        let dropped = self.tests.iter().filter(|(_, entry)| !entry.kept).map(|(id, _)| id.as_str());
        let numbers = Loads::new(slice.of, self.tests.len()).deal(self.pieces(dropped));
        let reason = Arc::new(Reason::Rotation);
        for test in tests {
            let number =
                numbers.get(&*test.id).copied().unwrap_or(short_name(&test.id) % slice.of + 1);
            if number == slice.number {
                test.reason.get_or_insert_with(|| reason.clone());
            }
        }
    }

    /// Marks the tests of the other shards, whether or not they run.
    pub(crate) fn keep_shard(&self, tests: &mut [Choice], shard: Shard) {
        let mut is_linked = vec![false; self.tests.len()];
        for (at, entry) in
            self.tests.values().enumerate().filter(|(_, entry)| !entry.needs.is_empty())
        {
            entry.needs.iter().chain([&at]).for_each(|&each| is_linked[each] = true);
        }
        // The kept tests come first, so that they are even by themselves. New ones come last:
        // should their ids differ between jobs, no known test is moved.
        let round = |id: &str| match self.tests.get_full(id) {
            Some((at, _, entry)) => u8::from(!entry.kept && !is_linked[at]),
            None => 2,
        };
        let mut loads = Loads::new(shard.of, tests.len());
        let ids = |wanted| tests.iter().map(|test| &*test.id).filter(move |id| round(id) == wanted);
        let numbers: foldhash::HashMap<&str, u32> =
            (0..3).flat_map(|round| loads.deal(self.pieces(ids(round)))).collect();
        let elsewhere: Vec<bool> =
            tests.iter().map(|test| numbers[&*test.id] != shard.number).collect();
        tests
            .iter_mut()
            .zip(elsewhere)
            .for_each(|(test, is_elsewhere)| test.is_elsewhere = is_elsewhere);
    }

    /// A test whose duration is not known is taken to be average.
    fn pieces<'a>(&'a self, ids: impl Iterator<Item = &'a str>) -> Vec<Piece<'a>> {
        let timed = || self.tests.values().filter_map(|entry| entry.micros);
        let mean = timed().fold(0, u64::saturating_add) / timed().count().max(1) as u64;
        let id_at = |&at: &usize| self.tests.get_index(at).map(|(id, _)| id.as_str());
        let piece = |id| {
            let entry = self.tests.get(id);
            let micros = entry.and_then(|entry| entry.micros).unwrap_or(mean);
            let needs = entry.iter().flat_map(|entry| &entry.needs).filter_map(id_at).collect();
            Piece { id, cost: u128::from(micros) + u128::from(OVERHEAD_MICROS), needs }
        };
        ids.map(piece).collect()
    }
}
