//! Reads what the plugin's `journal.py` writes: for each process, some files of tagged entries.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use suitecut_files::Result;
use suitecut_select::matrix::Outcome;

use super::session::{files_in, unusable_folder};

/// A piece of code's number, and the first of the lines in it that fill a cache.
pub(super) type FillName = (u32, u32);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Note {
    /// The first entry. A process whose `clock` is not its own name is a child.
    Start {
        pid: u32,
        clock: String,
        script: String,
        forked_from: Option<(String, usize)>,
    },
    /// Gives a number to a function or a module of the project, or to a function of a library.
    Code {
        number: u32,
        file: Option<String>,
        #[serde(default)]
        line: u32,
        /// The name that a module is imported under.
        module: Option<String>,
        library: Option<String>,
    },
    /// A file that was imported before recording began.
    ImportedEarlier(String),

    // Each of these ends a segment, and moves the clock on.
    Test(String),
    Fixture(u32),
    Collector(u32),
    Leave,
    Import(u32),
    ImportLine(u32, u32),
    Imported(u32),
    End,

    /// In a child: what its parent's clock shows.
    Time(u32),
    /// The module with this number runs other than by being imported for the first time.
    RunsWhole(u32),
    CollectionError,
    Finished {
        outcomes: Vec<Outcome>,
        micros: u64,
        shares: Vec<u32>,
    },
    Read {
        kind: ReadKind,
        name: Option<String>,
        /// The functions of libraries that were between the project and the read.
        through: Vec<String>,
        #[serde(rename = "for")]
        fills: Vec<FillName>,
    },
    /// The names in some code that has no file.
    Words {
        names: Vec<String>,
        #[serde(rename = "for")]
        fills: Vec<FillName>,
    },
    /// Whoever ran the line that this arc ends on took the arc, reported or not.
    Implied(u32, i32, i32),
    CalledForCache(FillName, u32),
    /// This code's first call came through these functions of libraries, in their first test.
    Callback(u32, Vec<String>),
    /// `program` is empty for a shell.
    Child {
        pid: u32,
        program: String,
        #[serde(rename = "for")]
        fills: Vec<FillName>,
    },
    /// The children that ran during the test that is ending.
    Running(Vec<u32>),
    /// Some child has ended that was not seen to start.
    ChildEnded,
    /// Something ran that could not be followed.
    Untraced,
    Libraries {
        names: Vec<String>,
        modules: Vec<String>,
    },
}

#[derive(Deserialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(super) enum ReadKind {
    File,
    Folder,
    Exists,
    Written,
    /// It is read, and may be written.
    Database,
    Native,
    /// With no name, all of them.
    Variable,
    Module,
    /// That of an installed package.
    Metadata,
    /// A dotted name, of a module and something in it.
    Attribute,
    /// An import has altered the environment or the current folder.
    Process,
    /// These two have a name if a library is the reader.
    Docs,
    Annotations,
    Members,
    Subclasses,
    Instructions,
    Rewritten,
    /// A program was started in a way that cannot be followed.
    Anything,
}

pub(super) enum Entry<'a> {
    Note(Note),
    /// In turn a code's number and a line.
    Lines(&'a [i32]),
    /// In turn a code's number and the two ends of an arc.
    Arcs(&'a [i32]),
}

/// Each process's name and files, parents before their children.
pub(super) fn journals(folder: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut journals: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in files_in(folder, "journal")? {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file.split('.').next().unwrap_or_default().to_owned();
        journals.entry(name).or_default().push(path);
    }
    Ok(journals)
}

/// Hands each entry to `visit`, in order.
pub(super) fn read(parts: &[PathBuf], mut visit: impl FnMut(Entry<'_>)) -> Result<()> {
    parts.iter().try_for_each(|part| read_part(part, &mut visit)).map_err(unusable_folder)
}

fn read_part(path: &Path, visit: &mut impl FnMut(Entry<'_>)) -> io::Result<()> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let (mut header, mut content, mut numbers) = ([0; 5], Vec::new(), Vec::new());
    // The rest of a file is zeros.
    while file.read_exact(&mut header).is_ok() && header[0] != 0 {
        let [tag, length @ ..] = header;
        content.clear();
        file.by_ref().take(u32::from_ne_bytes(length).into()).read_to_end(&mut content)?;
        if tag == b'N' {
            // A process that is killed as it writes leaves half an entry.
            visit(Entry::Note(serde_json::from_slice(&content).unwrap_or(Note::Untraced)));
        } else {
            numbers.clear();
            numbers.extend(content.as_chunks().0.iter().map(|&bytes| i32::from_ne_bytes(bytes)));
            visit(if tag == b'L' { Entry::Lines(&numbers) } else { Entry::Arcs(&numbers) });
        }
    }
    Ok(())
}
