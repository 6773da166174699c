//! Changes that reach only some of those who hold a class or a function: a method that few call,
//! docs and annotations that few read, a cache that few share.

use std::rc::Rc;

use indexmap::IndexSet;

use super::program::{Place, Version};
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, SetUp};
use crate::runners::{Read, Unit, Units};
use crate::source::{
    Cache, Kind, Name, Owner, Purpose, Readers, Role, Scope, Statement, Use, wildcard,
};

/// Something about a definition that running it does not look at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Metadata {
    Docs,
    Annotations,
}

impl<'p, 'a> Spread<'p, 'a> {
    /// The class at the top of its file that holds the member at `place`.
    pub fn class_of(&self, (file, at): Place) -> Place {
        (file, self.program.evidence.body(file).outline.top_level(at))
    }

    /// A spread that works something out for this one. If this one is nested already, it gives up
    /// at once, and counts as reaching everything.
    fn nested(&self) -> Self {
        let mut nested = Self::new(self.program);
        (nested.is_nested, nested.is_everything) = (true, self.is_nested);
        nested
    }

    /// All that the definitions at `places` could reach if they were quite different.
    fn reach_of(&self, places: impl IntoIterator<Item = Place>) -> Self {
        let mut reach = self.nested();
        places
            .into_iter()
            .for_each(|place| reach.add_statement(self.class_of(place), Depth::Members));
        reach.settle();
        reach
    }

    /// Who can hold the class at `class`, or an instance of it.
    fn holders_of(&mut self, class: Place) -> Rc<Self> {
        if !self.holders.contains_key(&class) {
            self.holders.insert(class, Rc::new(self.reach_of([class])));
        }
        Rc::clone(&self.holders[&class])
    }

    fn add_units_within(&mut self, units: &Units, reach: &Self) {
        self.add_units(&if reach.is_everything { units.clone() } else { units & &reach.units });
    }

    fn add_statement_within(&mut self, place: Place, reach: &Self) {
        self.add_units_within(self.program.ran(place), reach);
        let is_reached = reach.has_definition(place) || reach.has_definition(self.class_of(place));
        if self.program.at(place).scope != Scope::Function && is_reached {
            self.add_statement(place, Depth::Identity);
        }
    }

    fn add_readers_within(&mut self, read: &Read, reach: &Self) {
        if let Some(readers) = self.program.evidence.readers(read) {
            self.add_units_within(readers, reach);
        }
    }

    /// The definitions at `places` have other docs or annotations.
    pub fn add_metadata(&mut self, metadata: Metadata, places: Vec<Place>) {
        let (read, name) = match metadata {
            Metadata::Docs => (Read::Docs, wildcard::DOCS),
            Metadata::Annotations => (Read::Annotations, wildcard::ANNOTATIONS),
        };
        let (program, reach) = (self.program, self.reach_of(places));
        self.add_readers_within(&read, &reach);
        let in_words = if read == Read::Docs { "__doc__" } else { "__annotations__" };
        self.add_readers_within(&Read::Word(Name::of(in_words)), &reach);
        program
            .uses(Name::of(name))
            .for_each(|(place, _)| self.add_statement_within(place, &reach));
    }

    /// Follows all that has been added, also through annotations that someone reads.
    pub fn settle_fully(&mut self) {
        self.settle();
        let mut seen = foldhash::HashSet::default();
        while !self.is_everything {
            let places: Vec<Place> =
                self.annotated.drain(..).filter(|&place| seen.insert(place)).collect();
            if places.is_empty() {
                break;
            }
            self.add_metadata(Metadata::Annotations, places);
            self.settle();
        }
    }

    /// A member uses something that has changed, as a default value or in its body.
    pub fn follow_member(&mut self, place: Place) {
        let (member, callers) = (self.program.at(place), self.program.ran(place));
        let is_plain = member.kind == Kind::Function
            && (!member.is_decorated || member.purpose == Purpose::Test);
        self.add_units(callers);
        // A test that passed without being called has a wrapper that decides for it.
        if !is_plain
            || (member.purpose == Purpose::Test && member.is_decorated && callers.is_empty())
        {
            self.add_statement(self.class_of(place), Depth::Members);
        }
    }

    /// `member` has come to `class`, has left it, or has another signature.
    pub fn add_member(&mut self, class: Place, member: &Statement) {
        self.files_to_import.insert(class.0);
        if member.purpose == Purpose::Test || member.kind == Kind::Cases {
            return;
        }
        match member.binds.first().filter(|name| self.is_found_only_by_name(class, member, name)) {
            Some(name) => {
                let holders = self.holders_of(class);
                self.add_member_users(name, &holders);
                self.add_readers_within(&Read::Members, &holders);
                // Whoever called a method of that name may now get this one.
                let others = self
                    .program
                    .uses(Name::of(name))
                    .filter(|(_, used)| used.role == Role::Defines);
                for (place, _) in Vec::from_iter(others) {
                    self.add_units_within(self.program.ran(place), &holders);
                }
            }
            None => self.add_statement(class, Depth::Members),
        }
    }

    /// Whether a method matters only to the project's code that names it.
    fn is_found_only_by_name(&self, class: Place, member: &Statement, name: &str) -> bool {
        let program = self.program;
        let is_required = |(place, used): (Place, Use)| {
            let other = program.at(place);
            let is_of_interface = other
                .parent
                .is_some_and(|at| program.at((place.0, at)).purpose == Purpose::Interface);
            used.role == Role::Defines && (is_of_interface || other.is_decorated)
        };
        let is_known = |name: &str| program.evidence.is_known_to_libraries(name);
        // A library's base class may compute the name: `"visit_" + kind`.
        let may_be_computed = || {
            prefixes(name).any(|prefix| prefix.len() > 2 && is_known(prefix))
                && self.is_mixed_with_library(class)
        };
        (member.kind, member.purpose, member.is_decorated) == (Kind::Function, Purpose::None, false)
            && !is_known(name)
            && !may_be_computed()
            && !program.uses(Name::of(name)).any(is_required)
            // A metaclass or a decorator of the project's may look through its members.
            && program.loads(class).iter().all(|&unit| !program.evidence.has_run_code(unit))
    }

    /// Whether `class`, or a class that may inherit from it, inherits from a class of a library.
    fn is_mixed_with_library(&self, class: Place) -> bool {
        let (program, mut family) = (self.program, IndexSet::from([class]));
        let mut next = 0;
        while let Some(&place) = family.get_index(next) {
            let uses = program.at(place).binds.iter().flat_map(|name| program.uses(Name::of(name)));
            family.extend(
                uses.filter(|(_, used)| matches!(used.role, Role::Extends | Role::Imports))
                    .map(|each| each.0),
            );
            next += 1;
        }
        family.into_iter().any(|place| self.has_library_base(Version::Recorded, place, 0))
    }

    /// Those among `holders` who use a member called `name`, or one whose name they compute.
    fn add_member_users(&mut self, name: &str, holders: &Self) {
        let program = self.program;
        let computed = prefixes(name).chain([""]).map(Name::members_from);
        for (place, used) in computed.chain([Name::of(name)]).flat_map(|each| program.uses(each)) {
            let is_member = used.owner != Owner::File || program.at(place).scope == Scope::Class;
            if is_member
                && !matches!(
                    used.role,
                    Role::Defines | Role::AsksFor | Role::Imports | Role::Annotates
                )
            {
                self.add_statement_within(place, holders);
            }
        }
        self.add_readers_within(&Read::Word(Name::of(name)), holders);
    }

    /// What a cache holds may differ. `unit` stands for what filled it.
    pub fn follow_cache(&mut self, file: FileIndex, cache: &Cache, unit: Unit) {
        let place = (file, cache.function);
        let function = self.program.at(place);
        match (cache.readers, function.scope) {
            (Readers::Guard(guard), _) => {
                let readers = self.program.ran((file, guard));
                match cache.member {
                    Some(member) => {
                        let setters = self
                            .program
                            .uses_in(file, member)
                            .filter(|(place, used)| used.role == Role::Assigns && place.1 != guard);
                        let setters = setters
                            .fold(Units::new(), |all, (place, _)| all | self.program.ran(place));
                        self.add_sharers(readers, setters, place, unit);
                    }
                    None => self.add_units(readers),
                }
            }
            // Whoever defined the function has handed it on.
            (_, Scope::Function) => self.add_units(self.program.ran(place)),
            // It stands for any name of its module.
            (_, Scope::File) if function.purpose == Purpose::Unknown => {
                let module = self.program.as_module(file);
                module.askers.iter().for_each(|askers| self.add_units(askers));
                for place in self.program.importers(file).chain(module.holders.iter().copied()) {
                    self.add_statement(place, Depth::Identity);
                }
            }
            (_, Scope::File) => function
                .binds
                .iter()
                .for_each(|name| self.add_name(file, Name::of(name), Depth::Members)),
            (Readers::Callers, Scope::Class) if function.kind == Kind::Function => {
                let holders = self.holders_of(self.class_of(place));
                match cache.member {
                    Some(member) => {
                        let is_read = |used: &Use| {
                            used.owner != Owner::File
                                && matches!(
                                    used.role,
                                    Role::Reads | Role::Calls | Role::Qualifies | Role::Mentions
                                )
                        };
                        let reads = self.program.uses(member).filter(|(_, used)| is_read(used));
                        let readers = reads
                            .fold(Units::new(), |all, (place, _)| all | self.program.ran(place));
                        let readers =
                            if holders.is_everything { readers } else { readers & &holders.units };
                        self.add_sharers(&readers, self.program.ran(place).clone(), place, unit);
                    }
                    None => self.add_member_users(&function.binds[0], &holders),
                }
            }
            _ => self.add_statement(self.class_of(place), Depth::Members),
        }
    }

    /// Those `readers` of a member that each object fills for itself, who may get an object that
    /// was filled for another: they set the member in none themselves, or hold one that is shared.
    fn add_sharers(&mut self, readers: &Units, mut setters: Units, method: Place, own_unit: Unit) {
        let (program, tests) = (self.program, self.program.evidence.tests.len() as Unit);
        setters.remove(own_unit);
        let others = readers - &setters;
        // A cache that uses an object is filled for some unit, which answers for it.
        let is_cache =
            |unit: &Unit| matches!(program.evidence.set_up(*unit), Some(SetUp::Cache(..)));
        self.add_units(&others.iter().filter(|unit| !is_cache(unit)).collect());

        let names = program.at(self.class_of(method)).binds.iter();
        let made = names
            .flat_map(|name| program.uses(Name::of(name)))
            .filter(|(_, used)| used.role == Role::Calls);
        let (inside, at_import): (Vec<Place>, Vec<Place>) =
            made.map(|each| each.0).partition(|&place| program.at(place).scope == Scope::Function);
        let mut makers = inside.into_iter().fold(setters, |all, place| all | program.ran(place));
        makers.remove_range(..tests);
        makers.remove(own_unit);
        let is_made = !makers.is_empty() || !at_import.is_empty();
        if is_made && !readers.is_subset(&self.units) {
            let mut shared = self.nested();
            shared.add_units(&makers);
            at_import.into_iter().for_each(|place| shared.add_statement(place, Depth::Members));
            shared.settle();
            self.add_units_within(readers, &shared);
        }
    }
}

/// `visit_` and `visit_for_` for `visit_for_loop`.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('_').map(|(at, _)| &name[..=at])
}
