//! Reads a recording of format version 1, which is gzipped JSON. It holds coverage, but not what
//! else the tests depended on.

use std::collections::BTreeMap;

use serde::Deserialize;
use suitecut_files::{Input, Result};
use suitecut_select::matrix::{Hold, Kind, Matrix, MatrixBuilder, Outcome, Requirement, TestIndex};

use super::Recording;
use super::file::{FORMAT, check_size};
use crate::lane::Shard;
use crate::stored::Hash;

#[derive(Deserialize)]
struct SourceFile {
    hash: Hash,
    measured: bool,
}

#[derive(Deserialize)]
struct File {
    shard: Option<Shard>,
    files: BTreeMap<String, SourceFile>,
    texts: Vec<String>,
    /// Kind, file, from, to and label. The file and the label are positions in `texts`.
    requirements: Vec<(Kind, usize, i32, i32, usize)>,
    tests: Vec<StoredTest>,
}

#[derive(Deserialize)]
struct StoredTest {
    id: String,
    micros: Option<u64>,
    outcome: Option<Outcome>,
    hold: Option<Hold>,
    source: Option<Hash>,
    #[serde(default)]
    needs: Vec<TestIndex>,
    /// Stretches of requirements: in turn, how many it does not cover and how many it does.
    covers: Vec<u32>,
}

pub(super) fn read(input: &Input) -> Result<Recording> {
    let file: File = FORMAT.read(input)?;
    let lengths = file.tests.iter().flat_map(|test| test.covers.iter().skip(1).step_by(2));
    check_size(input, lengths.map(|&length| u64::from(length)).sum())?;
    let matrix = matrix(&file)
        .ok_or_else(|| FORMAT.damaged(input, "it refers to something that it does not list"))?;
    let measured = file.files.into_iter().filter(|(_, file)| file.measured);
    let sources = measured.map(|(name, file)| (name, file.hash)).collect();
    Ok(Recording { matrix, shard: file.shard, sources, evidence: None })
}

fn matrix(file: &File) -> Option<Matrix> {
    let mut builder = MatrixBuilder::default();
    builder.knows_every_test = true;
    let texts: Vec<_> = file.texts.iter().map(|text| builder.text(text)).collect();
    let mut requirements = Vec::with_capacity(file.requirements.len());
    for &(kind, file, from, to, label) in &file.requirements {
        let (file, label) = (*texts.get(file)?, *texts.get(label)?);
        requirements.push(builder.requirement(Requirement { kind, file, from, to, label }));
    }
    let tests: Vec<TestIndex> = file.tests.iter().map(|test| builder.test(&test.id)).collect();
    for (stored, &index) in file.tests.iter().zip(&tests) {
        let test = builder.test_mut(index);
        (test.micros, test.outcome, test.hold) = (stored.micros, stored.outcome, stored.hold);
        test.fingerprint = stored.source.map(|hash| hash.0);
        test.needs = stored
            .needs
            .iter()
            .map(|&at| tests.get(at as usize).copied())
            .collect::<Option<_>>()?;
        let mut rest = requirements.as_slice();
        for stretch in stored.covers.chunks(2) {
            let covered;
            (covered, rest) =
                rest.get(stretch[0] as usize..)?.split_at_checked(*stretch.get(1)? as usize)?;
            builder.cover(index, covered.iter().copied());
        }
    }
    Some(builder.finish())
}
