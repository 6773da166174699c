//! Writes a lane, with the hashes by which it can tell later that a test has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use suitecut_files::{Input, Result};
use suitecut_select::matrix::{Matrix, TestIndex};
use suitecut_select::plan::{Plan, stand_ins};
use suitecut_select::write::Report;

use super::OwnInputs;
use super::file::{Details, FORMAT, StoredRead, What, short_name};
use crate::affected::readers_of_files;
use crate::recording::{self, Evidence, Recording, Seen};
use crate::runners::{Listed, Read};
use crate::source::{Checkout, Snapshot, has_parser};
use crate::stored::Hash;

const INFALLIBLE: &str = "strings and numbers always serialise";
/// A checkout writes its files within this time of each other.
const CHECKOUT_TIME: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct Written<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    /// Serialised already, so that each takes one line.
    details: BTreeMap<&'a str, Box<RawValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reads: Vec<Box<RawValue>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    created: Vec<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    test_data: Option<Hash>,
}

/// What a lane knows of its tests' own inputs, beyond what a matrix holds.
#[derive(Default)]
pub struct Basis {
    calls: HashMap<String, Hash>,
    /// With the short names of the tests that depend on each.
    reads: BTreeMap<Read, (Seen, BTreeSet<u32>)>,
    created: BTreeSet<String>,
    /// For tests that another tool measured; `None` for one whose source has changed since.
    sources: HashMap<String, Option<u64>>,
    test_data: Option<Hash>,
}

impl Basis {
    /// For a lane that is chosen from `recording`.
    pub fn of_recording(recording: &Recording) -> Self {
        let mut basis = Self::default();
        recording.evidence.iter().for_each(|evidence| basis.add(evidence));
        basis
    }

    /// For a lane that is chosen from `matrix`, which was read from `inputs`. What they do not say
    /// of a Python test is taken from its source below `root`, unless that is newer than they are.
    ///
    /// # Errors
    /// If a recording is damaged.
    pub fn of_inputs(matrix: &Matrix, inputs: &[Input], root: &Path) -> Result<Self> {
        let mut basis = Self::default();
        if matrix.readings.iter().any(|reading| reading.format == recording::NAME) {
            for input in inputs.iter().filter(|input| recording::detect(input)) {
                recording::read_evidence(input)?.iter().for_each(|evidence| basis.add(evidence));
            }
        }
        let listed = |id: &String| {
            let file = id.split_once("::").map(|(file, _)| file).filter(|file| has_parser(file))?;
            Some(Listed { id: id.clone(), file: Some(file.into()), ..Listed::default() })
        };
        let ids =
            matrix.tests.iter().map(|test| &test.id).filter(|id| !basis.calls.contains_key(*id));
        let tests: Vec<Listed> = ids.filter_map(listed).collect();
        let files: HashSet<&str> = tests.iter().filter_map(|test| test.file.as_deref()).collect();
        if files.iter().any(|file| root.join(file).is_file()) {
            let checkout = Checkout::take(root.to_owned(), &Snapshot::default());
            let own = OwnInputs::of(&checkout, &tests);
            let written = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
            let measured = inputs
                .iter()
                .filter_map(|input| written(input.path()))
                .min()
                .unwrap_or(SystemTime::now());
            let is_newer = |name: &str| {
                written(&root.join(name)).is_some_and(|time| time > measured + CHECKOUT_TIME)
            };
            let newer: HashSet<&str> =
                own.files.iter().map(String::as_str).filter(|name| is_newer(name)).collect();
            let is_shared_newer = newer.iter().any(|name| !files.contains(name));
            for (test, source) in tests.iter().zip(own.sources) {
                let is_stale = is_shared_newer
                    || test.file.as_deref().is_some_and(|file| newer.contains(file));
                basis.sources.insert(test.id.clone(), source.filter(|_| !is_stale));
            }
            basis.test_data = Some(own.test_data);
        }
        Ok(basis)
    }

    /// How many tests have been edited since they were measured. The lane will run them.
    pub fn edited_tests(&self) -> usize {
        self.sources.values().filter(|source| source.is_none()).count()
    }

    fn add(&mut self, evidence: &Evidence) {
        if !evidence.surroundings.sees_reads {
            return;
        }
        self.calls
            .extend(evidence.tests.iter().filter_map(|test| Some((test.id.clone(), test.call?))));
        self.created.extend(evidence.surroundings.created.iter().cloned());
        let names: Vec<u32> = evidence.tests.iter().map(|test| short_name(&test.id)).collect();
        // A committed lane says nothing of the machine that it was made on.
        let is_portable = |read: &Read| {
            read.path().is_some_and(|path| Path::new(path).is_relative() && !path.ends_with(".."))
        };
        for (read, tests) in
            readers_of_files(evidence).into_iter().filter(|(read, _)| is_portable(read))
        {
            let listed = || {
                read.path()
                    .and_then(|name| evidence.surroundings.snapshot.get(name))
                    .map(Seen::Hash)
            };
            let seen =
                evidence.reads.get(&read).map(|it| it.0).or_else(listed).unwrap_or(Seen::Unsteady);
            self.reads
                .entry(read)
                .or_insert((seen, BTreeSet::new()))
                .1
                .extend(tests.iter().map(|test| names[test as usize]));
        }
    }

    /// The file of the lane that `plan` describes.
    pub fn text(&self, matrix: &Matrix, plan: &Plan) -> String {
        let id = |test: &TestIndex| matrix.tests[*test as usize].id.as_str();
        let spelled = |names: &BTreeSet<u32>| {
            Vec::from_iter(names.iter().map(|name| format!("{name:08x}"))).join(" ")
        };
        let mut details = BTreeMap::new();
        for ((test, verdict), stand_ins) in
            matrix.tests.iter().zip(&plan.verdicts).zip(stand_ins(matrix, plan))
        {
            let own = Details {
                micros: test.micros,
                source: self.sources.get(&test.id).copied().unwrap_or(test.fingerprint).map(Hash),
                call: self.calls.get(&test.id).copied(),
                stand_ins: (!verdict.is_kept())
                    .then(|| spelled(&stand_ins.iter().map(id).map(short_name).collect())),
                needs: test.needs.iter().map(id).map(Into::into).collect(),
            };
            details.insert(test.id.as_str(), to_raw_value(&own).expect(INFALLIBLE));
        }
        let stored = |(read, (seen, tests)): (&Read, &(Seen, BTreeSet<u32>))| {
            let what = match read.clone() {
                Read::File(name) => What::File(name),
                Read::Folder(name) => What::Folder(name),
                Read::Exists(name) => What::Exists(name),
                _ => return None,
            };
            let hash = match seen {
                Seen::Nothing => None,
                Seen::Hash(hash) => Some(*hash),
                Seen::Unsteady => Some(Hash(u64::MAX)),
            };
            let names = (2 * tests.len() <= matrix.tests.len() || tests.len() < 100)
                .then(|| spelled(tests));
            (!tests.is_empty())
                .then(|| to_raw_value(&StoredRead { what, hash, tests: names }).expect(INFALLIBLE))
        };
        let is_listed = |name: &&String| {
            self.reads
                .contains_key(&Read::Folder(name.rsplit_once('/').map_or("", |it| it.0).into()))
        };
        let file = Written {
            report: Report::new(matrix, plan).sorted().with_version(FORMAT.version as u32),
            details,
            reads: self.reads.iter().filter_map(stored).collect(),
            created: self.created.iter().filter(is_listed).collect(),
            test_data: self.test_data,
        };
        serde_json::to_string_pretty(&file).expect(INFALLIBLE) + "\n"
    }
}
