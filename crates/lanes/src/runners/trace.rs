//! What a runner saw of one run, by lines and names, before any of it is judged.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::source::Name;

/// Something that runs code: a test, or a set-up that tests rely on. The tests are numbered first,
/// as in the matrix.
pub(crate) type Unit = u32;
pub(crate) type Units = RoaringBitmap;

/// A file's position in [`Trace::files`], and a line of it.
pub(crate) type Line = (u32, u32);

#[derive(Debug, Default)]
pub(crate) struct Trace {
    /// The project's source files that ran.
    pub files: Vec<TracedFile>,
    /// The units after the tests.
    pub set_ups: Vec<TracedSetUp>,
    /// Those that worked for several units in turn.
    pub processes: Vec<TracedProcess>,
    pub reads: BTreeMap<Read, Units>,
    /// Whether `reads` is known. If not, any file may have been read.
    pub sees_reads: bool,
    /// The files and folders that the run wrote, and for each whether it had looked for it before.
    pub written: BTreeMap<String, bool>,
    /// What happened while each cache was filled.
    pub fills: BTreeMap<Filler, Fill>,
    pub callbacks: Vec<Callback>,
    /// Every name that the code of libraries mentions.
    pub library_names: BTreeSet<Name>,
    /// The top-level modules that were imported.
    pub modules: BTreeSet<String>,
    /// The installed packages of which nothing was imported.
    pub unused_packages: BTreeSet<String>,
}

#[derive(Debug, Default)]
pub(crate) struct TracedFile {
    pub name: String,
    /// The dotted names that it was imported under.
    pub modules: BTreeSet<String>,
    /// Who ran each line, other than by importing the file.
    pub lines: BTreeMap<u32, Units>,
    /// The lines that ran as it was imported.
    pub loaded_lines: BTreeSet<u32>,
    /// The last of them during which another of the project's files was imported.
    pub last_import: Option<u32>,
    /// The tests and fixtures during which it was imported. Without an outline: all that ran any of it.
    pub loaders: Units,
    /// Who ran the whole file other than by importing it first, as a script or by reloading it.
    pub runners: Units,
    /// For a language without an outline: the stretches of lines that no test owns.
    pub shared_lines: Vec<(u32, u32)>,
}

/// The units of one process share its memory.
#[derive(Debug, Default)]
pub(crate) struct TracedProcess {
    /// Who was at work in each turn. A turn lasts until another unit is.
    pub turns: Vec<Unit>,
    /// The turn in which each line first ran.
    pub first_turns: HashMap<Line, u32>,
}

#[derive(Debug)]
pub(crate) enum TracedSetUp {
    /// What the runner did on behalf of all tests.
    Session,
    /// A fixture that outlives a test, or the like, with the tests that share it.
    Shared(Units),
    /// All that one line of a file called as the file was imported.
    Load(Line),
}

/// Something other than its own statements that a unit depends on.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Read {
    /// A file's content.
    File(String),
    /// The names in a folder.
    Folder(String),
    /// Whether something is at a path.
    Exists(String),
    Variable(String),
    /// Every environment variable.
    Environment,
    /// What an installed package says of itself, such as its version.
    Metadata(String),
    /// A module that the project asked for by its dotted name, and may use in any way.
    Module(String),
    /// The same, asked for by a library, such as a framework's settings.
    ModuleForLibrary(String),
    /// What a library read of such a module; with no name, all of it.
    Attribute(String, Option<Name>),
    /// A name in code that has no file, such as a doctest.
    Word(Name),
    /// The docs of whatever it holds.
    Docs,
    /// The annotations and signatures of whatever it holds.
    Annotations,
    /// Besides one of those two: a library read them, and may keep them for later units.
    DocsForLibrary,
    AnnotationsForLibrary,
    /// A function's instructions, as a compiler does or a library that sends it to another process.
    /// The copy then runs without a trace.
    Instructions,
    /// It imported a module through a loader that may make checks of its annotations.
    Rewritten,
    /// The list of members of whatever it holds.
    Members,
    /// The subclasses of some class, through a library.
    Subclasses,
    /// Not a read: it has altered the process for all that come after it.
    Process,
    /// Anything at all: it started a process that could not be followed.
    Anything,
}

/// Lines that fill a cache. A runner notes what is called and read while they run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Watch {
    pub file: String,
    /// The first line of the function that they are in.
    pub function: u32,
    pub lines: (u32, u32),
    /// They set one member of an object, and so run once for each.
    pub is_for_each_object: bool,
}

/// A function of the project that was first called by a library, as that was first used.
#[derive(Debug)]
pub(crate) struct Callback {
    pub function: Line,
    pub first: Unit,
    /// Who used the same functions of the library from then on.
    pub later: Units,
}

/// Code that fills a cache.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Filler {
    /// The line that a [`Watch`] starts on.
    Own(Line),
    /// A function of a library, which may keep what the project's callbacks give it.
    Library(String),
}

#[derive(Debug, Default)]
pub(crate) struct Fill {
    /// For a library's cache: all who called its function.
    pub callers: Units,
    /// The first line of each function that was called.
    pub functions: BTreeSet<Line>,
    pub reads: BTreeSet<Read>,
}
