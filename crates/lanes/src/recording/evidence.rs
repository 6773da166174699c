//! What each test depends on, arranged to answer: who ran this statement, or read that file?

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::lazy::Lazy;
use crate::runners::{Condition, Listing, Read, Unit, Units, Values};
use crate::source::{
    Cache, Checkout, Name, Outline, Scope, Snapshot, StatementIndex, Verb, folder_hash, kind_hash,
};
use crate::stored::Hash;

/// A position in [`Evidence::files`].
pub(crate) type FileIndex = u32;
/// A statement of a recorded file.
pub(crate) type Place = (FileIndex, StatementIndex);

#[derive(Serialize, Deserialize)]
pub(crate) struct Evidence {
    pub tests: Vec<RecordedTest>,
    /// The units after the tests.
    pub set_ups: Vec<SetUp>,
    pub files: Vec<RecordedFile>,
    /// Sorted. Each name, with each file that uses it.
    users: Lazy<Vec<(Name, FileIndex)>>,
    /// By the unit of a line that ran at import: the statements that it called and that alter something.
    actions: Lazy<BTreeMap<Unit, Vec<Place>>>,
    /// Those units that ran any statement.
    busy_loads: Units,
    pub reads: BTreeMap<Read, (Seen, Lazy<Units>)>,
    pub surroundings: Surroundings,
}

/// What is known of the run as a whole.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Surroundings {
    /// Why it vouches for no test, if so.
    pub flaw: Option<String>,
    /// Whether the files that tests read are known. If not, any file may have been read.
    pub sees_reads: bool,
    pub conditions: BTreeMap<Condition, u64>,
    pub import_folders: BTreeSet<String>,
    pub values: Values,
    pub unused_packages: BTreeSet<String>,
    /// The top-level modules that were imported.
    pub modules: BTreeSet<String>,
    /// Sorted. Every name that the code of libraries mentions.
    pub library_names: Vec<Name>,
    /// The project before the run.
    pub snapshot: Snapshot,
    /// The files and folders that the run made, which are no test's inputs.
    pub created: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordedTest {
    pub id: String,
    pub passed: bool,
    /// As it was listed.
    pub call: Option<Hash>,
    pub has_hidden_values: bool,
    /// Where it was collected from.
    pub file: Option<FileIndex>,
    /// The tests that must run before it.
    pub needs: Vec<Unit>,
}

/// Code that runs once, for the sake of several tests.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum SetUp {
    /// What the runner did on behalf of all tests.
    Session,
    /// A fixture that outlives a test, or the like, with the units that share it.
    Shared(Units),
    /// All that this line of a file called as the file was imported.
    Load(FileIndex, u32),
    /// All that filled a cache.
    Cache(FileIndex, Cache),
    /// All that may have filled a library's cache, or one of no known shape, with who may read that.
    FirstUse(Units),
}

/// The state of something that was read.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Seen {
    /// It did not exist, or has no state of its own.
    Nothing,
    Hash(Hash),
    /// It changed during the run.
    Unsteady,
}

impl Read {
    /// Its state now, as `listing` and `checkout` show it. What is `created` does not count.
    pub fn state(
        &self,
        checkout: &Checkout,
        listing: &Listing,
        created: &BTreeSet<String>,
    ) -> Seen {
        let Checkout { root, snapshot, .. } = checkout;
        let hash = match self {
            Self::File(name) => snapshot.hash(root, name),
            Self::Folder(name) => folder_hash(root, name, created),
            Self::Exists(name) => kind_hash(&root.join(name)),
            Self::Variable(name) => listing.variables.get(name).copied().map(Hash),
            Self::Metadata(name) => listing.metadata.get(name).copied().map(Hash),
            Self::Environment => Some(Hash(xxh3_64(format!("{:?}", listing.variables).as_bytes()))),
            _ => None,
        };
        hash.map_or(Seen::Nothing, Seen::Hash)
    }

    /// The file or folder that it is about.
    pub fn path(&self) -> Option<&str> {
        match self {
            Self::File(name) | Self::Folder(name) | Self::Exists(name) => Some(name),
            _ => None,
        }
    }
}

/// A source file that ran.
#[derive(Serialize, Deserialize)]
pub(crate) struct RecordedFile {
    pub name: String,
    /// `None` for a file that the run made.
    pub hash: Option<Hash>,
    /// If it was imported in order to find the tests: how many others were done before it.
    pub collected: Option<u32>,
    /// The dotted names that it was imported under, and that its path does not spell.
    pub aliases: BTreeSet<String>,
    pub body: Lazy<Body>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub outline: Outline,
    /// For each statement, a position in `sets`. Most share theirs with their neighbours.
    ran: Vec<u32>,
    sets: Vec<Lazy<Units>>,
    /// For each statement, whether it ran as the file was imported.
    loaded: Vec<bool>,
    /// The last of those during which another file was imported.
    pub last_import: Option<StatementIndex>,
    /// The tests and fixtures during which the file was imported.
    pub loaders: Units,
    /// Who ran the whole file other than by importing it first, as a script or by reloading it.
    pub runners: Units,
}

impl Body {
    /// Who ran a statement, other than by importing its file. For a function: who called it.
    pub fn ran(&self, statement: StatementIndex) -> &Units {
        &self.sets[self.ran[statement as usize] as usize]
    }

    /// Whether importing the file got to a statement. `None` stands for the top of the file.
    pub fn was_loaded(&self, statement: Option<StatementIndex>) -> bool {
        match statement.and_then(|at| self.outline.witness(self.outline.top_level(at))) {
            Some(witness) => self.loaded[witness as usize],
            None => {
                self.loaded.is_empty()
                    || self.loaded.contains(&true)
                    || self.outline.statements.iter().all(|each| each.is_silent)
            }
        }
    }
}

/// A [`RecordedFile`] that can still be added to.
pub(crate) struct DraftFile {
    pub name: String,
    pub hash: Option<Hash>,
    pub collected: Option<u32>,
    pub aliases: BTreeSet<String>,
    pub outline: Outline,
    pub ran: Vec<Units>,
    pub loaded: Vec<bool>,
    pub last_import: Option<StatementIndex>,
    pub loaders: Units,
    pub runners: Units,
}

impl DraftFile {
    pub fn new(name: String, hash: Option<Hash>, outline: Outline) -> Self {
        let count = outline.statements.len();
        let (ran, loaded) = (vec![Units::new(); count], vec![false; count]);
        Self {
            name,
            hash,
            collected: None,
            aliases: BTreeSet::new(),
            outline,
            ran,
            loaded,
            last_import: None,
            loaders: Units::new(),
            runners: Units::new(),
        }
    }

    /// Adds what `other` knows, given where its statements and units have got to.
    pub fn absorb(
        &mut self,
        other: &RecordedFile,
        matches: &[Option<StatementIndex>],
        renumber: impl Fn(&Units) -> Units,
    ) {
        let body = &*other.body;
        let sets: Vec<Units> = body.sets.iter().map(|set| renumber(set)).collect();
        for (old, new) in
            matches.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)? as usize)))
        {
            self.ran[new] |= &sets[body.ran[old] as usize];
            self.loaded[new] |= body.loaded[old];
        }
        self.last_import =
            self.last_import.max(body.last_import.and_then(|at| matches[at as usize]));
        self.aliases.extend(other.aliases.iter().cloned());
        self.loaders |= renumber(&body.loaders);
        self.runners |= renumber(&body.runners);
    }

    fn finish(self) -> RecordedFile {
        let (mut sets, mut known) = (Vec::<Lazy<Units>>::new(), HashMap::<_, Vec<u32>>::default());
        let position = |mut units: Units| {
            let alike = known.entry((units.len(), units.min(), units.max())).or_default();
            alike
                .iter()
                .rev()
                .take(16)
                .copied()
                .find(|&at| *sets[at as usize] == units)
                .unwrap_or_else(|| {
                    units.optimize();
                    sets.push(Lazy::new(units));
                    alike.push(sets.len() as u32 - 1);
                    sets.len() as u32 - 1
                })
        };
        let ran = self.ran.into_iter().map(position).collect();
        let body = Body {
            outline: self.outline,
            ran,
            sets,
            loaded: self.loaded,
            last_import: self.last_import,
            loaders: self.loaders,
            runners: self.runners,
        };
        RecordedFile {
            name: self.name,
            hash: self.hash,
            collected: self.collected,
            aliases: self.aliases,
            body: Lazy::new(body),
        }
    }
}

impl Evidence {
    pub fn new(
        tests: Vec<RecordedTest>,
        set_ups: Vec<SetUp>,
        files: Vec<DraftFile>,
        reads: BTreeMap<Read, (Seen, Units)>,
        surroundings: Surroundings,
    ) -> Self {
        let numbered = (tests.len() as Unit..).zip(&set_ups);
        let loads: Units = numbered
            .filter(|(_, each)| matches!(each, SetUp::Load(..)))
            .map(|(unit, _)| unit)
            .collect();
        let (mut users, mut actions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (number, file) in (0..).zip(&files) {
            for (at, statement) in file.outline.indexed() {
                users.extend(statement.uses.iter().map(|each| (each.name, number)));
                let alters = statement.actions.iter().any(|each| {
                    !matches!(
                        each.verb,
                        Verb::Calls
                            | Verb::CallsMember
                            | Verb::Aliases
                            | Verb::DerivesFrom
                            | Verb::HandsOn
                    )
                });
                if alters && statement.scope == Scope::Function {
                    (&file.ran[at as usize] & &loads)
                        .iter()
                        .for_each(|unit| actions.entry(unit).or_default().push((number, at)));
                }
            }
        }
        let sets =
            files.iter().flat_map(|file| &file.ran).filter(|units| units.max() >= loads.min());
        let busy_loads = sets.fold(Units::new(), |all, units| all | (units & &loads));
        users.par_sort_unstable();
        users.dedup();
        let stored = |(read, (seen, mut units)): (Read, (Seen, Units))| {
            units.optimize();
            (read, (seen, Lazy::new(units)))
        };
        let reads =
            reads.into_iter().filter(|(_, (_, units))| !units.is_empty()).map(stored).collect();
        let files = files.into_par_iter().map(DraftFile::finish).collect();
        Self {
            tests,
            set_ups,
            files,
            users: Lazy::new(users),
            actions: Lazy::new(actions),
            busy_loads,
            reads,
            surroundings,
        }
    }

    /// A recording's evidence if it can be relied on, or else why not.
    pub fn usable(evidence: Option<&Self>) -> Result<&Self, String> {
        let evidence = evidence
            .ok_or("the recording is from an earlier release, and does not say what tests read")?;
        match &evidence.surroundings.flaw {
            Some(flaw) => Err(format!("the recording vouches for nothing: {flaw}")),
            None => Ok(evidence),
        }
    }

    pub fn set_up(&self, unit: Unit) -> Option<&SetUp> {
        self.set_ups.get((unit as usize).checked_sub(self.tests.len())?)
    }

    pub fn numbered_set_ups(&self) -> impl Iterator<Item = (Unit, &SetUp)> {
        (self.tests.len() as Unit..).zip(&self.set_ups)
    }

    pub fn loads_among(&self, units: &Units) -> impl Iterator<Item = Unit> {
        let set_ups = units.range(self.tests.len() as Unit..);
        set_ups.filter(|&unit| matches!(self.set_up(unit), Some(SetUp::Load(..))))
    }

    pub fn body(&self, file: FileIndex) -> &Body {
        &self.files[file as usize].body
    }

    pub fn files_that_use(&self, name: Name) -> impl Iterator<Item = FileIndex> {
        let users = &self.users[self.users.partition_point(|user| user.0 < name)..];
        users.iter().take_while(move |user| user.0 == name).map(|user| user.1)
    }

    pub fn actions_of(&self, load: Unit) -> &[Place] {
        self.actions.get(&load).map_or(&[], Vec::as_slice)
    }

    pub fn has_run_code(&self, load: Unit) -> bool {
        self.busy_loads.contains(load)
    }

    pub fn readers(&self, read: &Read) -> Option<&Units> {
        self.reads.get(read).map(|(_, units)| &**units)
    }

    pub fn is_known_to_libraries(&self, name: &str) -> bool {
        self.surroundings.library_names.binary_search(&Name::of(name)).is_ok()
    }
}
