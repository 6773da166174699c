//! Changes that reach only some of those who hold a class or a function: a method that few call,
//! docs and annotations that few read.

use std::rc::Rc;

use indexmap::IndexSet;

use super::program::Version;
use super::spread::{Depth, Spread};
use crate::recording::Place;
use crate::runners::{Read, Unit, Units};
use crate::source::{
    Kind, Name, Owner, Purpose, Role, Scope, Statement, Use, conventions, wildcard,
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
    pub fn nested(&self) -> Self {
        let mut nested = Self::new(self.program);
        (nested.nesting, nested.is_everything) = (self.nesting + 1, self.nesting > 0);
        nested
    }

    /// All that the definitions at `places` could reach if they were quite different.
    fn reach_of(&self, places: impl IntoIterator<Item = Place>) -> Self {
        let mut reach = self.nested();
        places
            .into_iter()
            .for_each(|place| reach.add_statement(self.class_of(place), Depth::Members));
        reach.settle();
        // Whoever reads an annotation gets what it names.
        while !reach.annotated.is_empty() && !reach.is_everything && self.are_annotations_used() {
            for place in std::mem::take(&mut reach.annotated) {
                reach.add_statement(self.class_of(place), Depth::Members);
            }
            reach.settle();
        }
        reach
    }

    /// Whether anything but the standard library, which only keeps them, reads any annotations.
    fn are_annotations_used(&self) -> bool {
        let program = self.program;
        program.evidence.readers(&Read::AnnotationsForLibrary).is_some()
            || program.uses_any(&conventions::ANNOTATION_READERS)
    }

    /// Who can hold the class at `class`, or an instance of it.
    pub fn holders_of(&mut self, class: Place) -> Rc<Self> {
        if !self.holders.contains_key(&class) {
            self.holders.insert(class, Rc::new(self.reach_of([class])));
        }
        Rc::clone(&self.holders[&class])
    }

    pub fn add_units_within(&mut self, units: &Units, reach: &Self) {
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
        let evidence = self.program.evidence;
        let Some(readers) = evidence.readers(read) else { return };
        // What any test can get from a library, the session or an import still has to name.
        // Otherwise every dataclass would count as reading its annotations.
        let session = evidence.tests.len() as Unit;
        let strangers = evidence.loads_among(readers).chain([session]);
        let strangers = strangers.filter(|&unit| reach.nesting == 1 && !reach.units.contains(unit));
        self.add_units_within(&(readers - Units::from_iter(strangers)), reach);
    }

    /// The definitions at `places` have other docs or annotations.
    pub fn add_metadata(&mut self, metadata: Metadata, places: Vec<Place>) {
        let (read, by_library, name) = match metadata {
            Metadata::Docs => (Read::Docs, Read::DocsForLibrary, wildcard::DOCS),
            Metadata::Annotations => {
                (Read::Annotations, Read::AnnotationsForLibrary, wildcard::ANNOTATIONS)
            }
        };
        let (program, reach) = (self.program, self.reach_of(places.iter().copied()));
        // What a library has read for one test, the others get without reading.
        let is_kept = program.evidence.readers(&by_library).is_some_and(|readers| {
            let readers =
                if reach.is_everything { readers.clone() } else { readers & &reach.units };
            readers.len() > program.evidence.loads_among(&readers).count() as u64
        });
        for place in places {
            if is_kept || (metadata == Metadata::Annotations && self.are_annotations_code(place)) {
                self.add_statement(self.class_of(place), Depth::Members);
            }
        }
        self.add_readers_within(&read, &reach);
        let in_words = if read == Read::Docs { "__doc__" } else { "__annotations__" };
        self.add_readers_within(&Read::Word(Name::of(in_words)), &reach);
        program
            .uses(Name::of(name))
            .for_each(|(place, _)| self.add_statement_within(place, &reach));
    }

    /// Whether the annotations at `place` may be acted on without anyone being seen to read them: by
    /// a loader, or by a library's base class in native code.
    fn are_annotations_code(&self, place: Place) -> bool {
        self.program.is_rewritten()
            || (self.program.at(place).kind != Kind::Function
                && self.has_library_base(Version::Recorded, self.class_of(place)))
    }

    /// A copy of the functions around `place` may have run without a trace, for whoever holds them.
    pub fn add_copies(&mut self, (file, at): Place) {
        let program = self.program;
        if !program.reads_instructions() {
            return;
        }
        for place in program.evidence.body(file).outline.outwards(at).map(|outer| (file, outer)) {
            let function = program.at(place);
            match function.scope {
                _ if function.kind != Kind::Function => {}
                Scope::Function => self.add_units(program.ran(place)),
                // Another process imports it, and a compiler leaves no function as it was.
                _ if !function.is_decorated
                    && !program.evidence.body(file).ran(place.1).is_empty() => {}
                Scope::Class => self.add_statement(self.class_of(place), Depth::Members),
                Scope::File => self.add_name(file, Name::of(&function.binds[0]), Depth::Members),
            }
        }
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
        self.add_import_of(class.0, member);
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
            && program.at(class).purpose != Purpose::Interface
            && !is_known(name)
            && !may_be_computed()
            && !program.uses(Name::of(name)).any(is_required)
            && !self.is_inspected(class)
    }

    /// Whether a metaclass or a decorator of the project's may look through its members.
    fn is_inspected(&self, class: Place) -> bool {
        self.program.loads(class).iter().any(|&unit| self.program.evidence.has_run_code(unit))
    }

    /// The members of `class` stand in another order, which only shows in a list of them.
    pub fn add_order_of_members(&mut self, class: Place) {
        if self.is_inspected(class) {
            return self.add_statement(class, Depth::Members);
        }
        let holders = self.holders_of(class);
        self.add_member_users("", &holders);
        self.add_readers_within(&Read::Members, &holders);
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
        family.into_iter().any(|place| self.has_library_base(Version::Recorded, place))
    }

    /// Those among `holders` who use a member called `name`, or one whose name they compute.
    pub fn add_member_users(&mut self, name: &str, holders: &Self) {
        let program = self.program;
        let computed = prefixes(name).chain([""]).map(Name::members_from);
        for (place, used) in computed.chain([Name::of(name)]).flat_map(|each| program.uses(each)) {
            let is_member = used.owner != Owner::File || program.at(place).scope == Scope::Class;
            if is_member
                && !matches!(
                    used.role,
                    Role::Defines
                        | Role::AsksFor
                        | Role::Imports
                        | Role::Annotates
                        | Role::Declares
                )
            {
                self.add_statement_within(place, holders);
            }
        }
        self.add_readers_within(&Read::Word(Name::of(name)), holders);
    }
}

/// `visit_` and `visit_for_` for `visit_for_loop`.
fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('_').map(|(at, _)| &name[..=at])
}
