//! A lane: the tests to leave out, with what it takes to tell when that is no longer safe.

pub mod check;
mod file;
mod judge;
mod own_inputs;
mod shard;
mod slices;
mod split;
mod write;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use suitecut_select::matrix::Matrix;

pub(crate) use self::file::FORMAT;
pub(crate) use self::own_inputs::OwnInputs;
pub use self::shard::Shard;
pub use self::write::Basis;
use crate::recording::Seen;
use crate::runners::Read;
use crate::stored::Hash;

/// A lane, as read from its file. The default knows no test, and so drops none.
#[derive(Debug, Clone, Default)]
pub struct Lane {
    /// Sorted by id.
    tests: IndexMap<String, Entry, foldhash::fast::RandomState>,
    /// The files and folders that tests read, with their state and the positions of those tests.
    /// `None` is all tests.
    reads: Vec<(Read, Seen, Option<Vec<usize>>)>,
    /// What the tests add to those folders.
    created: BTreeSet<String>,
    /// Where the reads are not known: a hash of all that looks like test data.
    test_data: Option<Hash>,
    /// It is of format version 1, which hashed only part of a Python test's own source.
    is_version_1: bool,
}

/// Tests are named by their positions in the lane.
#[derive(Debug, Clone, Default)]
struct Entry {
    kept: bool,
    micros: Option<u64>,
    /// A hash of its own code, with its helpers and fixtures.
    fingerprint: Option<u64>,
    /// A hash of its parameters and marks.
    call: Option<u64>,
    /// `None` if they are not known, so that any kept test may be one.
    stand_ins: Option<Vec<usize>>,
    needs: Vec<usize>,
}

impl Lane {
    /// Gives each unchanged test the duration that it has here, unless the new one clearly
    /// differs. Otherwise noise alone would swap many tests each time a lane is rebuilt.
    pub fn lend_durations(&self, matrix: &mut Matrix) {
        /// A garbage collection or a busy machine adds this much to a test now and then.
        const HICCUP_MICROS: u64 = 100_000;
        let is_close = |a: u64, b: u64| a.abs_diff(b) <= a.min(b).saturating_add(HICCUP_MICROS);
        for test in &mut matrix.tests {
            if let Some(entry) = self.tests.get(&test.id)
                && entry.fingerprint == test.fingerprint
                && entry.micros.zip(test.micros).is_some_and(|(old, new)| is_close(old, new))
            {
                test.micros = entry.micros;
            }
        }
    }
}

#[cfg(test)]
mod tests;
