//! The recorded source and its changed files, with the look-ups that following a change needs.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::recording::{Evidence, FileIndex, Place, SetUp};
use crate::runners::{Read, Unit, Units};
use crate::source::{
    Import, Kind, Modules, Name, Outline, Owner, Role, Scope, Statement, StatementIndex, Use,
    conventions, stem,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Version {
    Recorded,
    Current,
}

/// What is worked out of one file, when it is first needed.
#[derive(Default)]
struct Index {
    /// Sorted.
    uses: OnceCell<Vec<(Use, StatementIndex)>>,
    /// For each version, the statements that bind each name.
    binders: [OnceCell<HashMap<Name, Vec<StatementIndex>>>; 2],
    loads: OnceCell<HashMap<StatementIndex, Vec<Unit>>>,
    /// The tests that were collected from it, by the first part of their names.
    tests: OnceCell<HashMap<Name, Units>>,
    as_module: OnceCell<AsModule>,
}

/// How others get at a file's names.
#[derive(Default)]
pub(super) struct AsModule {
    /// The names under which it is known: `shop` in `shop.total`.
    pub aliases: Vec<Name>,
    /// The statements that hand the whole module on, as in `dir(shop)`.
    pub holders: Vec<Place>,
    /// Who asked for it by name, and who did so through a library.
    pub askers: [Units; 2],
    /// Who read each of its names through a library; with no name, all of them.
    pub readers: HashMap<Option<Name>, Units>,
}

/// By the last name of the module that they take the name from, if they tell.
pub(super) type ForeignUses = HashMap<Option<Name>, Vec<(Place, Use)>>;

pub(super) struct Program<'a> {
    pub evidence: &'a Evidence,
    /// The recorded files, and then those that are imported only now.
    pub names: Vec<&'a str>,
    /// The outlines of those that differ from the recording.
    current: HashMap<FileIndex, &'a Outline>,
    pub modules: Modules,
    indexes: Vec<Index>,
    tests_by_file: OnceCell<HashMap<FileIndex, Vec<Unit>>>,
    loads_by_file: OnceCell<HashMap<FileIndex, Vec<(Unit, u32)>>>,
    foreign_uses: RefCell<HashMap<Name, Rc<ForeignUses>>>,
    reads_instructions: OnceCell<bool>,
    /// For the set-ups that it was asked of: whether what they made may outlive a test.
    pub lasting: RefCell<HashMap<Unit, bool>>,
}

impl<'a> Program<'a> {
    pub fn new(
        evidence: &'a Evidence,
        mut current: HashMap<FileIndex, &'a Outline>,
        added: &'a [(&'a str, Outline)],
    ) -> Self {
        let mut names: Vec<&str> = evidence.files.iter().map(|file| &*file.name).collect();
        for (name, outline) in added {
            current.insert(names.len() as FileIndex, outline);
            names.push(name);
        }
        let mut modules = Modules::new((0..).zip(names.iter().copied()));
        for (number, file) in (0..).zip(&evidence.files) {
            file.aliases.iter().for_each(|alias| modules.add_alias(number, alias));
        }
        let indexes = names.iter().map(|_| Index::default()).collect();
        let (tests_by_file, loads_by_file, foreign_uses, lasting) = Default::default();
        Self {
            evidence,
            names,
            current,
            modules,
            indexes,
            tests_by_file,
            loads_by_file,
            foreign_uses,
            reads_instructions: OnceCell::new(),
            lasting,
        }
    }

    pub fn is_recorded(&self, file: FileIndex) -> bool {
        (file as usize) < self.evidence.files.len()
    }

    pub fn outline(&self, version: Version, file: FileIndex) -> &'a Outline {
        match self.current.get(&file) {
            Some(outline) if version == Version::Current || !self.is_recorded(file) => outline,
            _ => &self.evidence.body(file).outline,
        }
    }

    pub fn at(&self, (file, statement): Place) -> &'a Statement {
        self.evidence.body(file).outline.at(statement)
    }

    pub fn statement(&self, version: Version, (file, at): Place) -> &'a Statement {
        self.outline(version, file).at(at)
    }

    /// Who ran a statement, or may have done so without a trace.
    pub fn ran(&self, (file, statement): Place) -> &'a Units {
        let body = self.evidence.body(file);
        body.ran(
            body.outline
                .witness(statement)
                .filter(|_| self.at((file, statement)).scope != Scope::Class)
                .unwrap_or(statement),
        )
    }

    pub fn ran_any(&self, places: impl IntoIterator<Item = Place>) -> Units {
        places.into_iter().fold(Units::new(), |all, place| all | self.ran(place))
    }

    pub fn uses_in(&self, file: FileIndex, name: Name) -> impl Iterator<Item = (Place, Use)> {
        let uses = self.indexes[file as usize].uses.get_or_init(|| {
            let statements = self.evidence.body(file).outline.indexed();
            let mut uses: Vec<_> = statements
                .flat_map(|(at, each)| each.uses.iter().map(move |&one| (one, at)))
                .collect();
            uses.sort_unstable();
            uses
        });
        let from = &uses[uses.partition_point(|each| each.0.name < name)..];
        from.iter()
            .take_while(move |each| each.0.name == name)
            .map(move |&(one, at)| ((file, at), one))
    }

    /// Every recorded statement that uses `name` in any way.
    pub fn uses(&self, name: Name) -> impl Iterator<Item = (Place, Use)> {
        self.evidence.files_that_use(name).flat_map(move |file| self.uses_in(file, name))
    }

    pub fn uses_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.evidence.files_that_use(Name::of(name)).next().is_some())
    }

    /// Whether a loader may have made checks of the project's annotations.
    pub fn is_rewritten(&self) -> bool {
        self.evidence.readers(&Read::Rewritten).is_some()
    }

    /// Whether anything looks into the bodies of functions, other than by calling them.
    pub fn reads_instructions(&self) -> bool {
        *self.reads_instructions.get_or_init(|| {
            self.evidence.readers(&Read::Instructions).is_some()
                || self.uses_any(&conventions::INSTRUCTIONS)
        })
    }

    /// The uses of `name` that may mean another file's. Many files can have the same name, and each
    /// is asked about, so they are sorted by where they look.
    pub fn foreign_uses(&self, name: Name) -> Rc<ForeignUses> {
        let sort = || {
            let mut sorted = ForeignUses::default();
            for (place, used) in self.uses(name) {
                let module = match (used.role, used.owner, &self.at(place).import) {
                    (Role::Imports, _, Some(import)) => {
                        import.module.rsplit('.').next().map(Name::of)
                    }
                    (_, Owner::Named(owner), _) => Some(owner),
                    (Role::Defines | Role::AsksFor, ..) | (_, Owner::File, _) => continue,
                    _ => None,
                };
                sorted.entry(module).or_default().push((place, used));
            }
            Rc::new(sorted)
        };
        Rc::clone(self.foreign_uses.borrow_mut().entry(name).or_insert_with(sort))
    }

    pub fn classes_named(&self, name: Name) -> impl Iterator<Item = Place> {
        let definitions = self.uses(name).filter(|(_, used)| used.role == Role::Defines);
        definitions.map(|each| each.0).filter(|&place| self.at(place).kind == Kind::Class)
    }

    /// The statements that bind `name` for the whole file. A function's imports count too.
    pub fn binders(&self, version: Version, file: FileIndex, name: Name) -> &[StatementIndex] {
        let binders = self.indexes[file as usize].binders[version as usize].get_or_init(|| {
            let mut binders: HashMap<Name, Vec<_>> = HashMap::default();
            for (at, statement) in self.outline(version, file).indexed() {
                let names = statement
                    .binds
                    .iter()
                    .map(String::as_str)
                    .filter(|_| statement.scope == Scope::File);
                let local = statement
                    .import
                    .as_ref()
                    .filter(|_| statement.scope != Scope::File)
                    .map(|it| &*it.name);
                names
                    .chain(local)
                    .for_each(|name| binders.entry(Name::of(name)).or_default().push(at));
            }
            binders
        });
        binders.get(&name).map_or(&[], Vec::as_slice)
    }

    /// The units of what a statement called as its file was imported.
    pub fn loads(&self, (file, statement): Place) -> &[Unit] {
        let by_file = self.loads_by_file.get_or_init(|| {
            let mut by_file: HashMap<_, Vec<_>> = HashMap::default();
            for (unit, set_up) in self.evidence.numbered_set_ups() {
                if let SetUp::Load(file, line) = *set_up {
                    by_file.entry(file).or_default().push((unit, line));
                }
            }
            by_file
        });
        let loads = self.indexes[file as usize].loads.get_or_init(|| {
            let mut loads: HashMap<_, Vec<_>> = HashMap::default();
            for &(unit, line) in by_file.get(&file).into_iter().flatten() {
                let statements = self.evidence.body(file).outline.loaded_at(line);
                statements.into_iter().for_each(|at| loads.entry(at).or_default().push(unit));
            }
            loads
        });
        loads.get(&statement).map_or(&[], Vec::as_slice)
    }

    /// The tests that were collected from `file`.
    pub fn tests_of(&self, file: FileIndex) -> &[Unit] {
        let by_file = self.tests_by_file.get_or_init(|| {
            let mut by_file: HashMap<_, Vec<_>> = HashMap::default();
            for (unit, test) in (0..).zip(&self.evidence.tests) {
                test.file.into_iter().for_each(|file| by_file.entry(file).or_default().push(unit));
            }
            by_file
        });
        by_file.get(&file).map_or(&[], Vec::as_slice)
    }

    /// Those of them that are the function `name`, or are in the class `name`.
    pub fn tests_named(&self, file: FileIndex, name: Name) -> Option<&Units> {
        let by_name = self.indexes[file as usize].tests.get_or_init(|| {
            let mut by_name: HashMap<Name, Units> = HashMap::default();
            for &unit in self.tests_of(file) {
                let first =
                    crate::source::names_in_id(&self.evidence.tests[unit as usize].id).next();
                by_name.entry(Name::of(first.unwrap_or_default())).or_default().insert(unit);
            }
            by_name
        });
        by_name.get(&name)
    }

    /// Whether `module`, a dotted name, may be `file`.
    pub fn is_module(&self, module: &str, file: FileIndex) -> bool {
        self.modules.find(module).any(|found| found == file)
    }

    /// The import statements that load `file`, if only as the package of something else.
    pub fn importers(&self, file: FileIndex) -> impl Iterator<Item = Place> {
        let loads_it = move |place: &Place| {
            let import = self.at(*place).import.as_ref();
            import.is_some_and(|import| {
                self.modules.find_with_packages(&import.path()).contains(&file)
            })
        };
        self.uses(Name::of(stem(self.names[file as usize])))
            .map(|(place, _)| place)
            .filter(loads_it)
    }

    /// `files`, and the files that import them as they are imported, as far as they are `is_wanted`.
    pub fn with_importers(
        &self,
        files: &[FileIndex],
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<FileIndex> {
        let (mut found, mut waiting) = (IndexSet::new(), files.to_vec());
        while let Some(file) = waiting.pop() {
            if is_wanted(self.names[file as usize]) && found.insert(file) {
                let at_import =
                    self.importers(file).filter(|&it| self.at(it).scope != Scope::Function);
                waiting.extend(at_import.map(|place| place.0));
            }
        }
        Vec::from_iter(found)
    }

    /// Whether a statement is in a `try` or the like, which may carry on if it fails.
    pub fn is_guarded(&self, (file, at): Place) -> bool {
        let outline = &self.evidence.body(file).outline;
        outline.outwards(at).any(|outer| outline.at(outer).kind == Kind::Region)
    }

    /// The tests that import `file`, unless it is among the `loaded` ones that collecting imports.
    pub fn importing_tests(&self, file: FileIndex, loaded: &HashSet<&str>) -> Units {
        let mut units = Units::new();
        for file in self.with_importers(&[file], |name| !loaded.contains(name)) {
            let body = self.evidence.body(file);
            units |= self.ran_any(self.importers(file)) | &body.loaders | &body.runners;
        }
        let tests = self.evidence.tests.len() as Unit;
        for unit in Vec::from_iter(units.range(tests..)) {
            if let Some(SetUp::Shared(users)) = self.evidence.set_up(unit) {
                units |= users;
            }
        }
        units.range(..tests).collect()
    }

    /// After `from .table import table` in a package, `package.table` is no longer the module.
    fn is_hidden_in_package(&self, file: FileIndex) -> bool {
        let path = self.names[file as usize];
        let package = format!("{}__init__.py", path.trim_end_matches(|c| c != '/'));
        self.importers(file).any(|place| {
            let (statement, own) = (self.at(place), stem(path));
            let is_from_it = |it: &Import| it.name == own && self.is_module(&it.module, file);
            self.names[place.0 as usize] == package
                && statement.parent.is_none()
                && statement.import.as_ref().is_some_and(|it| it.member.is_some() && is_from_it(it))
        })
    }

    pub fn as_module(&self, file: FileIndex) -> &AsModule {
        self.indexes[file as usize].as_module.get_or_init(|| {
            let path = self.names[file as usize];
            let own = Name::of(stem(path));
            let mut module = AsModule { aliases: vec![own], ..AsModule::default() };
            // `request.module`
            module.aliases.extend((!self.tests_of(file).is_empty()).then(|| Name::of("module")));
            let is_in_package = !self.is_hidden_in_package(file);
            for (importer, at) in self.importers(file).filter(|_| is_in_package) {
                let statement = self.at((importer, at));
                let Some(import) =
                    statement.import.as_ref().filter(|it| self.is_module(&it.target(), file))
                else {
                    continue;
                };
                let alias = Name::of(&import.name);
                module.aliases.extend(
                    (statement.kind == Kind::Import && statement.scope == Scope::File)
                        .then_some(alias),
                );
                let holds =
                    |each: &(Place, Use)| each.1.owner == Owner::File && each.1.role == Role::Reads;
                module
                    .holders
                    .extend(self.uses_in(importer, alias).filter(holds).map(|each| each.0));
            }
            // `package.module` as a value or in a string, and `sys.modules["module"]`.
            let package =
                path.strip_suffix("/__init__.py").unwrap_or(path).rsplit('/').nth(1).map(Name::of);
            let holds = |each: &(Place, Use)| {
                each.1.role == Role::Reads
                    && [Owner::Module]
                        .into_iter()
                        .chain(package.filter(|_| is_in_package).map(Owner::Named))
                        .any(|owner| owner == each.1.owner)
            };
            module.holders.extend(self.uses(own).filter(holds).map(|each| each.0));
            module.holders.sort_unstable();
            module.holders.dedup();
            module.aliases.sort_unstable();
            module.aliases.dedup();

            let from = self.evidence.reads.range(Read::Module(String::new())..Read::Word(Name(0)));
            for (read, (_, units)) in from {
                match read {
                    Read::Module(name) if self.is_module(name, file) => {
                        module.askers[0] |= &**units
                    }
                    Read::ModuleForLibrary(name) if self.is_module(name, file) => {
                        module.askers[1] |= &**units
                    }
                    Read::Attribute(own, name) if self.is_module(own, file) => {
                        *module.readers.entry(*name).or_default() |= &**units
                    }
                    _ => {}
                }
            }
            module.askers[0].extend(self.evidence.readers(&Read::Word(own)).into_iter().flatten());
            module
        })
    }
}
