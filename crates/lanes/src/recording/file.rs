//! A recording as a file. `docs/formats/lane.md` describes it.
//!
//! A line of JSON says what it is. Two sections follow, each with its length and a checksum: the
//! evidence, which is all that `run` reads, and the coverage.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};

use indexmap::IndexSet;
use rayon::prelude::*;
use roaring::RoaringBitmap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use suitecut_cover::{Incidence, Lists};
use suitecut_files::{Input, Result};
use suitecut_select::matrix::{Hold, Kind, Matrix, MatrixBuilder, Outcome, Requirement, TestIndex};
use xxhash_rust::xxh3::xxh3_64;

use super::{Evidence, Recording, version_1};
use crate::lane::Shard;
use crate::stored::{Hash, Stored};

pub(super) const MARK: &str = "suitecut-recording";
pub(super) const FORMAT: Stored =
    Stored { noun: "recording", version: 2, remedy: "make it again with `suitecut record`" };
/// The first line is far shorter. All of a version 1 file may be on one.
const MAX_HEADER_BYTES: u64 = 200;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
}

#[derive(Serialize, Deserialize)]
struct Coverage {
    sources: BTreeMap<String, Hash>,
    unmeasured: Vec<String>,
    tests: Vec<StoredTest>,
    texts: Vec<String>,
    /// Kind, file, from, to and label, and a position in `sets`. The file and the label are
    /// positions in `texts`.
    requirements: Vec<(Kind, usize, i32, i32, usize, usize)>,
    /// The tests that cover a requirement.
    sets: Vec<RoaringBitmap>,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    id: String,
    micros: Option<u64>,
    outcome: Option<Outcome>,
    hold: Option<Hold>,
    source: Option<Hash>,
    needs: Vec<TestIndex>,
}

pub(super) fn write(recording: &Recording, out: &mut dyn Write) -> io::Result<()> {
    let header = Header { format: MARK.into(), version: FORMAT.version, shard: recording.shard };
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    let sections = rayon::join(
        || postcard::to_stdvec(&recording.evidence),
        || postcard::to_stdvec(&coverage(recording)),
    );
    for section in [sections.0, sections.1] {
        let section = section.map_err(io::Error::other)?;
        out.write_all(
            &[(section.len() as u64).to_le_bytes(), xxh3_64(&section).to_le_bytes()].concat(),
        )?;
        out.write_all(&section)?;
    }
    Ok(())
}

fn coverage(recording: &Recording) -> Coverage {
    let matrix = &recording.matrix;
    let (mut texts, mut sets) =
        (IndexSet::new(), IndexSet::<_, foldhash::fast::FixedState>::default());
    let mut text = |text| texts.insert_full(&matrix.texts[text]).0;
    let requirement = |(own, tests): (&Requirement, _)| {
        (own.kind, text(own.file), own.from, own.to, text(own.label), sets.insert_full(tests).0)
    };
    let requirements = matrix
        .requirements
        .iter()
        .zip(matrix.incidence.by_element().iter())
        .map(requirement)
        .collect();
    let set = |tests: &&[u32]| {
        let mut set =
            RoaringBitmap::from_sorted_iter(tests.iter().copied()).expect("the lists rise");
        set.optimize();
        set
    };
    let test = |test: &suitecut_select::matrix::Test| StoredTest {
        id: test.id.clone(),
        micros: test.micros,
        outcome: test.outcome,
        hold: test.hold,
        source: test.fingerprint.map(Hash),
        needs: test.needs.clone(),
    };
    Coverage {
        sources: recording.sources.clone(),
        unmeasured: matrix.unmeasured.clone(),
        tests: matrix.tests.iter().map(test).collect(),
        requirements,
        texts: texts.into_iter().map(Into::into).collect(),
        sets: Vec::from_iter(sets).par_iter().map(set).collect(),
    }
}

/// A file whose header has been read.
struct Opened<'a> {
    input: &'a Input,
    rest: BufReader<Box<dyn Read + Send + 'a>>,
    shard: Option<Shard>,
}

impl<'a> Opened<'a> {
    /// `None` unless it has a header, which version 1 lacks.
    fn new(input: &'a Input) -> Result<Option<Self>> {
        let (mut rest, mut line) = (BufReader::new(input.stream()?), Vec::new());
        let read = rest.by_ref().take(MAX_HEADER_BYTES).read_until(b'\n', &mut line);
        read.map_err(|cause| FORMAT.damaged(input, &cause.to_string()))?;
        match serde_json::from_slice(&line) {
            Ok(Header { version, shard, .. }) if version > 1 => {
                FORMAT.check(input, version).map(|()| Some(Self { input, rest, shard }))
            }
            _ => Ok(None),
        }
    }

    fn section<T: DeserializeOwned>(&mut self) -> Result<T> {
        let (mut length, mut checksum, mut bytes) = ([0; 8], [0; 8], Vec::new());
        let rest = &mut self.rest;
        let read = rest.read_exact(&mut length).and_then(|()| rest.read_exact(&mut checksum));
        let read =
            read.and_then(|()| rest.take(u64::from_le_bytes(length)).read_to_end(&mut bytes));
        let is_whole = read.is_ok() && xxh3_64(&bytes) == u64::from_le_bytes(checksum);
        let section = is_whole.then(|| postcard::from_bytes(&bytes).ok()).flatten();
        section.ok_or_else(|| FORMAT.damaged(self.input, "it is cut short or altered"))
    }
}

/// Reads only the evidence; `None` if the recording is of version 1.
pub(crate) fn read_evidence(input: &Input) -> Result<Option<Evidence>> {
    Opened::new(input)?
        .map_or_else(|| version_1::read(input).map(|_| None), |mut file| file.section())
}

pub(super) fn read(input: &Input) -> Result<Recording> {
    let Some(mut file) = Opened::new(input)? else { return version_1::read(input) };
    let (evidence, coverage) = (file.section()?, file.section::<Coverage>()?);
    check_size(
        input,
        coverage
            .requirements
            .iter()
            .filter_map(|each| coverage.sets.get(each.5))
            .map(RoaringBitmap::len)
            .sum(),
    )?;
    let matrix = matrix(&coverage)
        .ok_or_else(|| FORMAT.damaged(input, "it refers to something that it does not list"))?;
    Ok(Recording { matrix, shard: file.shard, sources: coverage.sources, evidence })
}

/// Each pair of a test and a requirement takes 4 bytes in memory. A few bytes could claim very many.
pub(super) fn check_size(input: &Input, pairs: u64) -> Result<()> {
    if pairs <= 1 << 29 {
        return Ok(());
    }
    let cause = "it holds more than the limit of 2^29 pairs of a test and a requirement";
    Err(input.error(cause, "measure less source, with --source"))
}

fn matrix(coverage: &Coverage) -> Option<Matrix> {
    let mut builder = MatrixBuilder::default();
    builder.knows_every_test = true;
    builder.unmeasured.extend(coverage.unmeasured.iter().cloned());
    for stored in &coverage.tests {
        let index = builder.test(&stored.id);
        let test = builder.test_mut(index);
        (test.micros, test.outcome, test.hold) = (stored.micros, stored.outcome, stored.hold);
        (test.fingerprint, test.needs) = (stored.source.map(|hash| hash.0), stored.needs.clone());
    }
    let texts: Vec<_> = coverage.texts.iter().map(|text| builder.text(text)).collect();
    let mut lists = Lists::default();
    for &(kind, file, from, to, label, set) in &coverage.requirements {
        builder.requirement(Requirement {
            kind,
            file: *texts.get(file)?,
            from,
            to,
            label: *texts.get(label)?,
        });
        lists.push(coverage.sets.get(set)?);
    }
    Some(Matrix {
        incidence: Incidence::from_elements(lists, coverage.tests.len()),
        ..builder.finish()
    })
}
