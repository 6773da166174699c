//! What recordings and lanes have in common as files.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use suitecut_files::{Input, Place, Result};

/// A 64-bit hash. JSON holds it in hexadecimal, since many of its readers round large numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Hash(pub u64);

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if out.is_human_readable() {
            out.collect_str(&format_args!("{:016x}", self.0))
        } else {
            self.0.to_le_bytes().serialize(out)
        }
    }
}

impl<'de> Deserialize<'de> for Hash {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return Deserialize::deserialize(from).map(u64::from_le_bytes).map(Self);
        }
        u64::from_str_radix(&String::deserialize(from)?, 16).map(Self).map_err(D::Error::custom)
    }
}

/// One kind of file that suitecut writes and reads back.
pub(crate) struct Stored {
    pub noun: &'static str,
    pub version: u64,
    /// How to get a good file.
    pub remedy: &'static str,
}

impl Stored {
    pub fn read<T: DeserializeOwned>(&self, input: &Input) -> Result<T> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let text = input.tool_text()?;
        let invalid = |cause: serde_json::Error| {
            self.damaged(input, &cause.to_string()).at(Place::Line(cause.line().max(1)))
        };
        // Alone first: a later version need not have the fields of this one.
        let Header { version } = serde_json::from_str(&text).map_err(invalid)?;
        self.check(input, version)?;
        serde_json::from_str(&text).map_err(invalid)
    }

    /// Refuses a file from a later release.
    pub fn check(&self, input: &Input, version: u64) -> Result<()> {
        if version <= self.version {
            return Ok(());
        }
        let (noun, known) = (self.noun, self.version);
        let cause = format!(
            "the {noun} has format version {version}, and this suitecut reads up to {known}"
        );
        Err(input.error(cause, "update suitecut"))
    }

    pub fn damaged(&self, input: &Input, cause: &str) -> suitecut_files::Error {
        input.error(format!("this is not a whole {}: {cause}", self.noun), self.remedy)
    }
}

/// `sample` with a few characters replaced by digits or punctuation.
#[cfg(test)]
pub(crate) fn mangled(sample: &str, random: &mut fastrand::Rng) -> String {
    const PIECES: [&str; 8] = ["", "0", "7", "-1", "4294967295", "99999999999999999999", ",", "\""];
    let at = random.usize(..sample.len() - 3);
    [&sample[..at], PIECES[random.usize(..PIECES.len())], &sample[at + random.usize(..3)..]]
        .concat()
}
