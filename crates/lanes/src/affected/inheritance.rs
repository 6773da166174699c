//! What a class inherits from, and what that may do with its subclasses.

use super::program::Version;
use super::resolve::Target;
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place};
use crate::runners::Read;
use crate::source::{
    Action, Kind, Name, Owner, Purpose, Role, Scope, Statement, Verb, conventions, wildcard,
};

fn base_paths(class: &Statement) -> impl Iterator<Item = &[Name]> {
    class.actions.iter().filter(|each| each.verb == Verb::Extends).map(|each| &*each.path)
}

impl Spread<'_, '_> {
    /// What the bases that a class names may stand for.
    fn bases(&self, version: Version, (file, at): Place) -> Vec<Target> {
        let paths = base_paths(self.program.statement(version, (file, at)));
        paths.flat_map(|path| self.resolve(version, file, path, 0)).map(|found| found.0).collect()
    }

    /// The project's definitions that `class` inherits from.
    pub fn ancestors(&self, version: Version, class: Place) -> Vec<Place> {
        let (mut found, mut waiting) = (Vec::new(), vec![class]);
        while let Some(class) = waiting.pop() {
            for target in self.bases(version, class) {
                if let Target::Definition(base) = target
                    && !found.contains(&base)
                {
                    found.push(base);
                    waiting.push(base);
                }
            }
        }
        found
    }

    fn with_ancestors(&self, version: Version, class: Place) -> Vec<Place> {
        [vec![class], self.ancestors(version, class)].concat()
    }

    /// Whether it names a base that is a library's, or that something has made.
    fn names_library_base(&self, version: Version, class: Place) -> bool {
        self.bases(version, class).into_iter().any(|target| match target {
            Target::Definition((file, at)) => {
                self.program.statement(version, (file, at)).kind != Kind::Class
            }
            _ => true,
        })
    }

    /// Whether the class at `class` inherits from a class of a library.
    pub fn has_library_base(&self, version: Version, class: Place) -> bool {
        let family = self.with_ancestors(version, class);
        family.into_iter().any(|each| self.names_library_base(version, each))
    }

    /// The last names of the libraries' classes that `class` inherits from.
    fn library_bases(&self, version: Version, class: Place) -> Vec<Name> {
        let mut family = self.with_ancestors(version, class);
        family.retain(|&each| self.names_library_base(version, each));
        let classes = family.iter().map(|&(file, at)| self.program.statement(version, (file, at)));
        classes.flat_map(base_paths).filter_map(|path| path.last().copied()).collect()
    }

    /// Whoever lists the subclasses of any class, even a library's, may get one that has changed.
    pub fn add_listers_of_subclasses(&mut self) {
        let listers = self.program.uses(Name::of(wildcard::SUBCLASSES));
        listers.for_each(|(place, _)| self.add_statement(place, Depth::Members));
        // At import, libraries only look through their own.
        let evidence = self.program.evidence;
        if let Some(units) = evidence.readers(&Read::Subclasses) {
            self.add_units(&units.range(..evidence.tests.len() as u32).collect());
        }
    }

    /// The class at `base` gains or loses a subclass, of which it or its metaclass may take note.
    pub fn extend(&mut self, version: Version, base: Place, called: &mut Vec<Place>) {
        let program = self.program;
        for (file, at) in self.with_ancestors(version, base) {
            let class = program.statement(version, (file, at));
            called.extend(self.methods(version, file, Some(at), &[Name::of("__init_subclass__")]));
            let is_metaclass = class.uses.iter().any(|used| {
                used.role == Role::Extends
                    && conventions::METACLASSES.map(Name::of).contains(&used.name)
            });
            if is_metaclass {
                let constructors = &conventions::CONSTRUCTORS.map(Name::of)[..2];
                called.extend(self.methods(version, file, Some(at), constructors));
            }
            // As the base of an ORM's models does.
            let is_of_library =
                class.kind != Kind::Class || self.names_library_base(version, (file, at));
            if is_of_library && program.tests_of(file).is_empty() {
                let names = class.binds.iter().map(|name| Name::of(name));
                names.for_each(|name| self.add_name(file, name, Depth::Registry));
            }
        }
    }

    /// A library may hand out its subclasses by name: `relationship("Order")`, or `func.as_utc()`.
    /// That is the class's own `name`, or one that it states.
    pub fn add_users_by_registry(&mut self, file: FileIndex, name: Name, depth: Depth) {
        let (program, mut stated) = (self.program, Vec::new());
        for version in [Version::Recorded, Version::Current] {
            let outline = program.outline(version, file);
            let classes = program.binders(version, file, name).iter();
            let members =
                classes.flat_map(|&at| outline.children(Some(at))).map(|at| outline.at(at));
            let labels = members.filter(|each| {
                each.purpose == Purpose::Constant
                    && each.binds.iter().any(|it| conventions::is_label(it))
            });
            let words = labels.flat_map(|each| &each.uses).filter(|it| it.role == Role::Mentions);
            stated.extend(words.map(|used| used.name));
        }
        let by_name = program.uses(name).filter(|(_, used)| {
            used.owner != Owner::File
                && matches!(used.role, Role::Mentions | Role::Calls | Role::Reads)
        });
        let by_label = stated.into_iter().flat_map(|label| program.uses(label));
        let by_label = by_label.filter(|(_, it)| it.owner != Owner::File && it.role == Role::Calls);
        by_name.chain(by_label).for_each(|(place, used)| self.add_use(place, used, depth));
    }

    /// A field may add to another class that has the same base in a library, as an ORM's
    /// `relationship("User", backref="orders")` does.
    pub fn alter_related_classes(&mut self, version: Version, (file, at): Place) {
        let (program, outline) = (self.program, self.program.outline(version, file));
        let field = outline.at(at);
        if !field.actions.iter().any(|Action { verb, .. }| *verb == Verb::Calls) {
            return;
        }
        let own = (file, outline.top_level(at));
        let bases = self.library_bases(version, own);
        if field.uses.iter().any(|used| conventions::RELATIONS.map(Name::of).contains(&used.name)) {
            for (class, used) in bases.iter().flat_map(|&base| program.uses(base)) {
                if used.role == Role::Extends {
                    self.add_statement(class, Depth::Members);
                }
            }
        }
        let named = field.uses.iter().filter(|used| {
            !bases.is_empty() && matches!(used.role, Role::Mentions | Role::Reads | Role::Annotates)
        });
        for class in named.flat_map(|used| program.classes_named(used.name)) {
            let others = self.library_bases(Version::Recorded, class);
            if program.at(class).scope == Scope::File && others.iter().any(|it| bases.contains(it))
            {
                self.alter(Version::Recorded, class, false);
            }
        }
    }
}
