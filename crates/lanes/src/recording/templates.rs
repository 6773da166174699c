//! A text file may be filled in with `str.format`, which looks members up without running any code.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::runners::{Read, Units};
use crate::source::{Name, has_parser, members_in_fields};

/// A larger file is data.
const MAX_BYTES: u64 = 1 << 18;

/// Makes the readers of a file that holds `{order.total}` users of the word `total`.
pub(super) fn add_words(root: &Path, reads: &mut BTreeMap<Read, Units>) {
    let words_of = |(read, readers): (&Read, &Units)| {
        let Read::File(name) = read else { return None };
        let path = Some(root.join(name)).filter(|_| !has_parser(name))?;
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
        let text = fs::read_to_string(path).ok()?;
        Some((Vec::from_iter(members_in_fields(&text).map(Name::of)), readers.clone()))
    };
    for (words, readers) in reads.par_iter().filter_map(words_of).collect::<Vec<_>>() {
        words.into_iter().for_each(|word| *reads.entry(Read::Word(word)).or_default() |= &readers);
    }
}
