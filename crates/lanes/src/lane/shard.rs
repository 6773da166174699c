//! `K/N`: one of several parts.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The `number`-th of `of` parts, counted from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl Shard {
    /// Reads `K/N`, with K from 1 to N.
    ///
    /// # Errors
    /// Says what to write instead.
    pub fn parse(text: &str) -> Result<Self, String> {
        match fraction(text) {
            Some((number, of)) if (1..=of.into()).contains(&number) => {
                Ok(Self { number: number as u32, of })
            }
            _ => Err("write K/N with K from 1 to N, such as 2/4".into()),
        }
    }

    /// Reads `K/N`, with K any whole number: after part N comes part 1 again.
    ///
    /// # Errors
    /// Says what to write instead.
    pub fn rotation(text: &str) -> Result<Self, String> {
        let (build, of) =
            fraction(text).ok_or("write K/N with K the build's number, such as 1507/7")?;
        let remainder = (build % u128::from(of)) as u32;
        Ok(Self { number: if remainder == 0 { of } else { remainder }, of })
    }
}

fn fraction(text: &str) -> Option<(u128, u32)> {
    let (above, below) = text.split_once('/')?;
    Some((above.trim().parse().ok()?, below.trim().parse().ok().filter(|&of| of > 0)?))
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl From<Shard> for String {
    fn from(part: Shard) -> Self {
        part.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}
