//! Follows a change through the recorded program, to every unit that it can reach.
//!
//! A statement inside a function reaches whoever ran it. A statement that runs at import belongs
//! to no test: it reaches the statements that use the names it binds, and so on. A set-up reaches
//! those who share it.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::program::{Program, Version};
use crate::recording::{FileIndex, Place, SetUp};
use crate::runners::{Read, Unit, Units};
use crate::source::{Kind, Name, Owner, Purpose, Role, Scope, Statement, Use, stem, wildcard};

/// How much of what a name stands for may differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Depth {
    /// Only what it has registered. Its subclasses are as they were.
    Registry,
    /// Its members or its contents. It is still the same type, so `isinstance` is unmoved.
    Members,
    /// It is something else.
    Identity,
}

enum Work {
    Definition(Place, Depth),
    Name(FileIndex, Name, Depth),
    SetUp(Unit),
}

pub(super) struct Spread<'p, 'a> {
    pub program: &'p Program<'a>,
    pub units: Units,
    pub is_everything: bool,
    /// The files whose import may now fail.
    pub files_to_import: BTreeSet<FileIndex>,
    /// The files that may no longer compile.
    pub files_to_compile: BTreeSet<FileIndex>,
    /// The definitions whose annotations name something that has changed.
    pub annotated: Vec<Place>,
    /// Whether something that runs at import may do more than bind other names than it did.
    pub acts_at_import: bool,
    /// The packages that it may call then, outside of any class.
    pub called_libraries: foldhash::HashSet<Name>,
    /// What has changed may lie behind a test's plain values, as a file does behind its name.
    pub reaches_every_case: bool,
    /// Above 0, it only works out who can hold something, on behalf of another spread.
    pub nesting: u8,
    /// By class, who can hold it or one of its instances.
    pub holders: HashMap<Place, std::rc::Rc<Spread<'p, 'a>>>,
    definitions: HashMap<Place, Depth>,
    names: HashMap<(FileIndex, Name), Depth>,
    pub followed: foldhash::HashSet<(Version, Place)>,
    pub altered: foldhash::HashSet<(Version, Place, bool)>,
    work: Vec<Work>,
}

/// Notes that `key` is reached at `depth`, and says whether that is news.
fn deepens<K: std::hash::Hash + Eq>(seen: &mut HashMap<K, Depth>, key: K, depth: Depth) -> bool {
    let is_new = seen.get(&key).is_none_or(|&known| known < depth);
    if is_new {
        seen.insert(key, depth);
    }
    is_new
}

impl<'p, 'a> Spread<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        let (units, is_everything, files_to_import, files_to_compile, annotated, nesting) =
            Default::default();
        let (holders, definitions, names, followed, altered, work) = Default::default();
        Self {
            program,
            acts_at_import: false,
            reaches_every_case: false,
            called_libraries: Default::default(),
            units,
            is_everything,
            files_to_import,
            files_to_compile,
            annotated,
            nesting,
            holders,
            definitions,
            names,
            followed,
            altered,
            work,
        }
    }

    /// Follows all that has been added, to the end.
    pub fn settle(&mut self) {
        // Which imports a nested one reaches matters even if it reaches every test.
        while let Some(work) = self.work.pop().filter(|_| !self.is_everything || self.nesting == 1)
        {
            match work {
                Work::Definition(place, depth) => self.follow_definition(place, depth),
                Work::Name(file, name, depth) => self.follow_name(file, name, depth),
                Work::SetUp(unit) => self.follow_set_up(unit),
            }
        }
    }

    pub fn add_units(&mut self, units: &Units) {
        let new = units - &self.units;
        let set_ups = new.range(self.program.evidence.tests.len() as Unit..);
        self.work.extend(set_ups.map(Work::SetUp));
        self.units |= new;
    }

    pub fn add_readers(&mut self, read: &Read) {
        if let Some(readers) = self.program.evidence.readers(read) {
            self.add_units(readers);
        }
    }

    /// The recorded statement at `place` may now do something else.
    pub fn add_statement(&mut self, place: Place, depth: Depth) {
        self.add_units(self.program.ran(place));
        let (file, at) = place;
        let statement = self.program.at(place);
        if statement.scope != Scope::Function {
            let body = self.program.evidence.body(file);
            self.add_units(&body.runners);
            if body.was_loaded(Some(at)) {
                self.add_definition(place, depth);
            }
        } else {
            self.add_copies(place);
        }
    }

    /// The same for a statement that runs at import, whether or not it did.
    pub fn add_definition(&mut self, place: Place, depth: Depth) {
        if deepens(&mut self.definitions, place, depth) {
            self.work.push(Work::Definition(place, depth));
        }
    }

    pub fn has_definition(&self, place: Place) -> bool {
        self.is_everything || self.has_reached(place)
    }

    /// Whether names lead to the statement at `place`, which runs at import.
    pub fn has_reached(&self, place: Place) -> bool {
        self.definitions.contains_key(&place)
    }

    /// What `name` stands for in `file` may differ.
    pub fn add_name(&mut self, file: FileIndex, name: Name, depth: Depth) {
        if self.program.is_recorded(file) && deepens(&mut self.names, (file, name), depth) {
            self.work.push(Work::Name(file, name, depth));
        }
    }

    fn follow_set_up(&mut self, unit: Unit) {
        match self.program.evidence.set_up(unit) {
            Some(SetUp::Session) => self.is_everything = true,
            Some(SetUp::Shared(users) | SetUp::FirstUse(users)) => self.add_units(users),
            Some(&SetUp::Load(file, line)) => {
                self.acts_at_import = true;
                self.is_everything |= self
                    .program
                    .evidence
                    .readers(&Read::Process)
                    .is_some_and(|all| all.contains(unit));
                for at in self.program.evidence.body(file).outline.loaded_at(line) {
                    let is_class = self.program.at((file, at)).kind == Kind::Class;
                    self.add_definition(
                        (file, at),
                        if is_class { Depth::Members } else { Depth::Identity },
                    );
                }
                for &place in self.program.evidence.actions_of(unit) {
                    self.add_own_effects(Version::Recorded, place);
                }
            }
            Some(&SetUp::Cache(file, cache)) => self.follow_cache(file, &cache),
            None => {}
        }
    }

    fn follow_definition(&mut self, place @ (file, at): Place, depth: Depth) {
        let (program, statement) = (self.program, self.program.at(place));
        let outline = &program.evidence.body(file).outline;
        self.files_to_import.insert(file);
        if statement.kind == Kind::Cases {
            self.acts_at_import |= statement.computes();
            return self.add_cases(place);
        }
        if statement.scope == Scope::Class {
            return self.follow_member(place);
        }
        // In a loop or a `try`, each statement may decide what the others do.
        let regions =
            outline.outwards(at).skip(1).filter(|&outer| outline.at(outer).kind == Kind::Region);
        regions
            .last()
            .into_iter()
            .for_each(|region| self.add_definition((file, region), Depth::Identity));
        match statement.kind {
            Kind::Branch | Kind::Region => {
                outline
                    .children(Some(at))
                    .for_each(|inner| self.add_definition((file, inner), Depth::Identity));
            }
            Kind::Class => {
                let methods = outline
                    .inside(Some(at))
                    .filter(|&inner| outline.at(inner).scope == Scope::Class);
                methods.for_each(|method| self.add_units(program.evidence.body(file).ran(method)));
            }
            _ => self.add_units(program.evidence.body(file).ran(at)),
        }
        self.add_units(&program.loads(place).iter().collect());
        self.add_bindings(Version::Recorded, place, depth);
    }

    /// What a statement at the top of a file binds, and what else it does, in either version.
    pub fn add_bindings(&mut self, version: Version, (file, at): Place, depth: Depth) {
        let statement = self.program.statement(version, (file, at));
        self.add_import_of(file, statement);
        let depth = if statement.purpose == Purpose::Interface { Depth::Identity } else { depth };
        statement.binds.iter().for_each(|name| self.add_name(file, Name::of(name), depth));
        match statement.purpose {
            _ if statement.is_fixture() && !self.program.is_recorded(file) => {
                statement.binds.iter().for_each(|name| self.add_fixture(Name::of(name)));
            }
            Purpose::Unknown => self.is_everything = true,
            Purpose::Hook => self.add_reach_of(file),
            Purpose::Exports => self
                .star_importers(file)
                .into_iter()
                .for_each(|importer| self.add_all_names(importer.0)),
            _ => {}
        }
        if statement.import.as_ref().is_some_and(|import| import.name == "*") {
            self.add_all_names(file);
        }
        self.add_effects(version, (file, at));
    }

    /// `statement` is new to `file`, or has changed, so importing the file may now fail.
    pub fn add_import_of(&mut self, file: FileIndex, statement: &Statement) {
        let program = self.program;
        if !program.is_recorded(file) {
            return;
        }
        let is_caught = || {
            let files = program.with_importers(&[file], |_| true).into_iter();
            files.flat_map(|file| program.importers(file)).any(|place| program.is_guarded(place))
        };
        let is_annotated = statement.uses.iter().any(|used| used.role == Role::Annotates);
        // A plain definition fails for all who import it or for none, so one of them is enough.
        if statement.kind == Kind::Function
            && !statement.computes()
            && !(is_annotated && is_caught())
        {
            self.files_to_compile.insert(file);
        } else {
            self.files_to_import.insert(file);
        }
    }

    /// The tests of a file that holds some; for any other file, all tests.
    pub fn add_reach_of(&mut self, file: FileIndex) {
        let tests = self.program.tests_of(file);
        let name = self.program.names[file as usize];
        let is_of_new_tests = !self.program.is_recorded(file)
            && suitecut_select::is_test_code(name.rsplit('/').next().unwrap_or(name))
            && !name.ends_with("conftest.py");
        self.is_everything |= tests.is_empty() && !is_of_new_tests;
        self.add_units(&tests.iter().collect());
    }

    /// Any name that `file` does not define itself may now stand for something else.
    fn add_all_names(&mut self, file: FileIndex) {
        if !self.program.is_recorded(file) {
            return;
        }
        let program = self.program;
        let outline = &program.evidence.body(file).outline;
        let used = outline
            .statements
            .iter()
            .flat_map(|each| &each.uses)
            .filter(|each| each.owner == Owner::File);
        used.for_each(|each| self.add_name(file, each.name, Depth::Identity));
        for version in [Version::Recorded, Version::Current] {
            let stars = program
                .outline(version, file)
                .statements
                .iter()
                .filter_map(|each| each.import.as_ref());
            for source in stars
                .filter(|import| import.name == "*")
                .flat_map(|import| program.modules.find(&import.module))
            {
                let offered = program
                    .outline(version, source)
                    .statements
                    .iter()
                    .filter(|each| each.scope == Scope::File);
                offered
                    .flat_map(|each| &each.binds)
                    .for_each(|name| self.add_name(file, Name::of(name), Depth::Identity));
            }
        }
    }

    fn star_importers(&self, file: FileIndex) -> Vec<Place> {
        let program = self.program;
        let is_of_file = |place: &Place| {
            program.at(*place).import.as_ref().is_some_and(|it| program.is_module(&it.module, file))
        };
        program.uses(Name::of(wildcard::IMPORTED)).map(|each| each.0).filter(is_of_file).collect()
    }

    /// A test's plain values are compared one by one, so only those with others need to run.
    pub fn add_cases(&mut self, (file, at): Place) {
        let (evidence, body) = (self.program.evidence, self.program.evidence.body(file));
        let function = (at..body.outline.statements.len() as u32)
            .find(|&next| body.outline.at(next).kind != Kind::Cases);
        let callers = function.into_iter().flat_map(|function| body.ran(function));
        let is_reached = |&unit: &Unit| {
            let test = evidence.tests.get(unit as usize);
            test.is_some_and(|test| test.has_hidden_values || self.reaches_every_case)
        };
        self.add_units(&callers.filter(is_reached).collect());
    }

    fn follow_name(&mut self, file: FileIndex, name: Name, depth: Depth) {
        let program = self.program;
        let module = program.as_module(file);
        let binders = [Version::Recorded, Version::Current].into_iter().flat_map(|version| {
            program
                .binders(version, file, name)
                .iter()
                .map(move |&at| program.statement(version, (file, at)))
        });
        if binders.clone().any(Statement::is_fixture) {
            self.add_fixture(name);
        }
        let is_of_library = [Version::Recorded, Version::Current].into_iter().any(|version| {
            let mut binders = program.binders(version, file, name).iter();
            binders.any(|&at| self.has_library_base(version, (file, at)))
        });
        // A package may import its modules on demand, and offer their names as its own.
        let packages =
            program.names[file as usize].split('/').filter(|_| !module.askers[0].is_empty());
        let owners: Vec<Name> =
            packages.map(Name::of).chain(module.aliases.iter().copied()).collect();
        let foreign = program.foreign_uses(name);
        let modules = owners.iter().map(|&owner| Some(owner)).chain([None]);
        let foreign = modules.filter_map(|module| foreign.get(&module)).flatten().copied();
        let own = program.uses_in(file, name);
        for (place, used) in own.filter(|(_, used)| used.owner == Owner::File).chain(foreign) {
            let is_meant = match (used.role, used.owner) {
                (Role::Defines | Role::AsksFor | Role::Mentions, _) => false,
                (Role::Imports, _) => program.at(place).import.as_ref().is_some_and(|import| {
                    let is_from_package = !module.askers[0].is_empty()
                        && owners.contains(&Name::of(stem(&import.module.replace('.', "/"))));
                    import.member.as_deref().map(Name::of) == Some(name)
                        && (program.is_module(&import.module, file) || is_from_package)
                }),
                (_, Owner::File) => place.0 == file,
                (_, Owner::Named(owner)) => owners.contains(&owner),
                (_, Owner::Unknown | Owner::Module) => program.at(place).kind == Kind::Unparsed,
            };
            if is_meant {
                self.add_use(place, used, depth);
            }
        }
        self.star_importers(file)
            .into_iter()
            .for_each(|importer| self.add_name(importer.0, name, depth));
        if let Some(tests) = program.tests_named(file, name) {
            self.add_units(tests);
        }
        // A plugin may read a variable of the file that a test is in.
        if binders.clone().any(|each| {
            each.kind == Kind::Plain
                && each.binds.iter().any(|name| {
                    program.evidence.is_known_to_libraries(name) && !name.starts_with("__")
                })
        }) {
            self.add_units(&program.tests_of(file).iter().collect());
        }
        self.add_readers(&Read::Word(name));

        self.add_holders_of_file(file);
        module.readers.get(&Some(name)).into_iter().for_each(|readers| self.add_units(readers));
        if is_of_library {
            // A framework may import a module only so that its classes register themselves.
            self.add_units(&module.askers[1]);
            self.add_users_by_registry(file, name, depth);
        }
    }

    /// Whoever asks for a fixture by a string. The fixtures that a test declares are part of its call.
    fn add_fixture(&mut self, name: Name) {
        for place in self.mentions([name, Name::of(wildcard::FIXTURES)]) {
            self.add_statement(place, Depth::Identity);
        }
    }

    /// Whoever holds the whole module may look at any of its names.
    pub fn add_holders_of_file(&mut self, file: FileIndex) {
        let (program, module) = (self.program, self.program.as_module(file));
        let own = program.uses_in(file, Name::of(wildcard::OWN_FILE));
        let any = program.uses(Name::of(wildcard::ANY_FILE));
        for place in own.chain(any).map(|each| each.0).chain(module.holders.iter().copied()) {
            self.add_statement(place, Depth::Identity);
        }
        self.add_units(&module.askers[0]);
        module.readers.get(&None).into_iter().for_each(|readers| self.add_units(readers));
    }

    pub fn add_use(&mut self, place: Place, used: Use, depth: Depth) {
        let scope = self.program.at(place).scope;
        match used.role {
            Role::ChecksType if depth < Depth::Identity => {}
            Role::Extends if depth < Depth::Members => {}
            Role::Declares if !self.program.is_rewritten() => {}
            Role::Annotates if scope == Scope::Function && depth < Depth::Identity => {}
            Role::Annotates if scope != Scope::Function => {
                self.files_to_import.insert(place.0);
                self.annotated.push(place);
            }
            _ => self.add_statement(place, depth),
        }
    }
}
