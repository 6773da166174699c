//! A recording: what each test covered, and the evidence of what else it depends on.

mod assemble;
mod caches;
mod evidence;
mod file;
mod first_use;
mod lasting;
mod lazy;
mod templates;
mod update;
mod version_1;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use rayon::prelude::*;
use suitecut_files::{Input, Result, counted};
use suitecut_select::matrix::{Matrix, Outcome};
use suitecut_select::read::Format;

pub(crate) use self::assemble::assemble;
pub(crate) use self::caches::watches;
pub(crate) use self::evidence::*;
pub(crate) use self::file::read_evidence;
pub(crate) use self::update::update;
use crate::lane::Shard;
use crate::stored::Hash;

/// The format's name, as `--from` takes it.
pub const NAME: &str = "recording";

/// Lets the readers of coverage take recordings.
pub const FORMAT: Format = Format { name: NAME, detect, read: |inputs, _| read_matrix(inputs) };

/// What a run under coverage found.
pub struct Recording {
    /// The tests and what they cover.
    pub matrix: Matrix,
    /// Which part of the suite it holds, if not all.
    pub shard: Option<Shard>,
    /// The hash of each measured file.
    sources: BTreeMap<String, Hash>,
    /// Format version 1 has none.
    pub(crate) evidence: Option<Evidence>,
}

impl Recording {
    /// Reads a recording of any version.
    ///
    /// # Errors
    /// If it is damaged, or from a later release.
    pub fn read(input: &Input) -> Result<Self> {
        let mut recording = file::read(input)?;
        let matrix = &mut recording.matrix;
        let found = [
            counted(matrix.tests.len(), "test"),
            counted(matrix.requirements.len(), "requirement"),
        ];
        matrix.readings.push(input.reading(NAME, found.join(", ")));
        Ok(recording)
    }

    /// Writes it.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        file::write(self, out)
    }

    /// Copies to the evidence what repairing a lane has learnt of the tests.
    pub(crate) fn adopt_repairs(&mut self) {
        let recorded = self.evidence.iter_mut().flat_map(|evidence| &mut evidence.tests);
        for (own, test) in recorded.zip(&self.matrix.tests) {
            own.passed = test.outcome == Some(Outcome::Passed);
            own.needs.clone_from(&test.needs);
        }
    }
}

/// Whether `input` starts as a recording does.
pub fn detect(input: &Input) -> bool {
    let head = input.head_text();
    head.split(|c: char| c.is_whitespace() || "{\":,".contains(c))
        .filter(|word| !word.is_empty())
        .take(2)
        .eq(["format", file::MARK])
}

/// The coverage of one or more recordings, which must have been made on the same source.
fn read_matrix(inputs: &[&Input]) -> Result<Matrix> {
    let parts: Vec<_> = inputs.par_iter().map(|input| Recording::read(input)).collect();
    let parts: Vec<Recording> = parts.into_iter().collect::<Result<_>>()?;
    let mut sources = BTreeMap::new();
    for (part, input) in parts.iter().zip(inputs) {
        for (name, hash) in &part.sources {
            if *sources.entry(name).or_insert(hash) != hash {
                let cause = format!("`{name}` differs from that in an earlier recording");
                return Err(input.error(cause, "record every part at the same revision"));
            }
        }
    }
    let warning = missing_shard(&parts);
    let mut matrix = Matrix::merge(parts.into_iter().map(|part| part.matrix).collect());
    matrix.readings[0].warnings.extend(warning);
    Ok(matrix)
}

fn missing_shard(parts: &[Recording]) -> Option<String> {
    let given: BTreeSet<Shard> = parts.iter().map(|part| part.shard).collect::<Option<_>>()?;
    let of = given.first()?.of;
    let number = (1..=of).find(|&number| !given.contains(&Shard { number, of }))?;
    let shards = counted(of as usize, "shard");
    Some(format!(
        "shard {number} of the {shards} is not among the inputs, so its tests will always run"
    ))
}

#[cfg(test)]
mod tests;
