//! A lane as JSON. `docs/formats/lane.md` describes the fields.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use suitecut_files::{Input, Result};

use super::{Entry, Lane};
use crate::recording::Seen;
use crate::runners::{Read, Root};
use crate::stored::{Hash, Stored};

pub(crate) const FORMAT: Stored = Stored {
    noun: "lane",
    version: 2,
    remedy: "restore it from version control, or make it again with `suitecut minimize`",
};

#[derive(Serialize, Deserialize)]
pub(super) struct Details {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Hash>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Hash>,
    /// Short names, between spaces.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stand_ins: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredRead {
    #[serde(flatten)]
    pub what: What,
    /// `None` if nothing was there.
    pub hash: Option<Hash>,
    /// Short names, between spaces. If absent, all tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tests: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum What {
    File(String),
    Folder(String),
    Exists(String),
}

/// Unlike a position, it stays the same when other tests come and go. Where two tests share one,
/// it stands for both.
pub(super) fn short_name(id: &str) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(id.as_bytes());
    crc.sum()
}

#[derive(Deserialize)]
struct File {
    version: u64,
    kept: Vec<String>,
    dropped: Vec<String>,
    #[serde(default)]
    details: BTreeMap<String, Details>,
    #[serde(default)]
    reads: Vec<StoredRead>,
    #[serde(default)]
    created: BTreeSet<String>,
    test_data: Option<Hash>,
}

impl Lane {
    /// Reads a lane for the project at `root`. One that was made from another tool's files may
    /// have the root in its ids.
    ///
    /// # Errors
    /// If the file is missing, damaged, or from a later release.
    pub fn read(input: &Input, root: &Path) -> Result<Self> {
        let root = Root::new(root);
        let respell = |id: &str| root.hide_in(id);
        let file: File = FORMAT.read(input)?;
        let mut lane = Self::default();
        for (ids, kept) in [(&file.kept, true), (&file.dropped, false)] {
            for id in ids {
                let earlier = lane.tests.insert(respell(id), Entry { kept, ..Entry::default() });
                if earlier.is_some_and(|earlier| earlier.kept != kept) {
                    return Err(FORMAT.damaged(input, &format!("`{id}` is both kept and dropped")));
                }
            }
        }
        if file.kept.is_empty() {
            return Err(FORMAT.damaged(input, "it keeps no test"));
        }
        lane.tests.sort_unstable_keys();

        let positions: HashMap<&str, usize> = (file.kept.iter().chain(&file.dropped))
            .filter_map(|id| Some((id.as_str(), lane.tests.get_index_of(&respell(id))?)))
            .collect();
        let mut by_short_name: HashMap<u32, Vec<usize>> = HashMap::default();
        positions
            .iter()
            .for_each(|(id, &at)| by_short_name.entry(short_name(id)).or_default().push(at));
        let named = |name: &str| by_short_name.get(&u32::from_str_radix(name, 16).ok()?);
        let is_kept: Vec<bool> = lane.tests.values().map(|entry| entry.kept).collect();
        for (id, details) in &file.details {
            let Some(&position) = positions.get(&**id) else { continue };
            let entry = &mut lane.tests[position];
            entry.micros = details.micros;
            entry.fingerprint = details.source.map(|hash| hash.0);
            entry.call = details.call.map(|hash| hash.0);
            entry.needs =
                details.needs.iter().filter_map(|id| positions.get(&**id)).copied().collect();
            // A stand-in that was edited out of the lane never runs for certain, like the test itself.
            let stand_ins = |name| {
                let kept: Vec<usize> =
                    named(name).into_iter().flatten().copied().filter(|&at| is_kept[at]).collect();
                if kept.is_empty() { vec![position] } else { kept }
            };
            entry.stand_ins = details
                .stand_ins
                .as_ref()
                .map(|names| names.split_whitespace().flat_map(stand_ins).collect());
        }
        let read = |StoredRead { what, hash, tests }| {
            let read = match what {
                What::File(name) => Read::File(name),
                What::Folder(name) => Read::Folder(name),
                What::Exists(name) => Read::Exists(name),
            };
            let tests = tests.map(|names| {
                names.split_whitespace().filter_map(named).flatten().copied().collect()
            });
            (read, hash.map_or(Seen::Nothing, Seen::Hash), tests)
        };
        let reads = file.reads.into_iter().map(read).collect();
        Ok(Self {
            reads,
            created: file.created,
            test_data: file.test_data,
            is_version_1: file.version == 1,
            ..lane
        })
    }
}
