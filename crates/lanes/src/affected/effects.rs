//! What a statement that runs at import does besides binding names: it may register something in
//! a table of the project's, or alter the whole process.

use super::program::{Place, Version};
use super::spread::{Depth, Spread};
use crate::recording::FileIndex;
use crate::source::{
    Action, Kind, Name, Owner, Purpose, Role, Scope, Statement, Verb, stem, wildcard,
};

/// Imports that lead on further than this go round in a circle.
const MAX_HOPS: u32 = 16;
const CONSTRUCTORS: [&str; 4] = ["__new__", "__init__", "__post_init__", "__call__"];
const ON_SUBCLASS: [&str; 1] = ["__init_subclass__"];

/// What the start of a path stands for.
#[derive(Clone, Copy)]
enum Target {
    Definition(Place),
    /// A name that this module of the project does not bind.
    Unbound(FileIndex),
    /// Something outside the project.
    Library,
}

/// A target, and the members that follow it.
type Found<'n> = (Target, &'n [Name]);

/// `Base = declarative_base()`
fn is_named_as_class(variable: &Statement) -> bool {
    variable
        .binds
        .iter()
        .any(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))
}

impl Spread<'_, '_> {
    /// What `path`, as written in `file`, may stand for. Nothing, if it is built in.
    fn resolve<'n>(
        &self,
        version: Version,
        file: FileIndex,
        path: &'n [Name],
        hops: u32,
    ) -> Vec<Found<'n>> {
        let (program, mut found) = (self.program, Vec::new());
        let (Some((&first, rest)), true) = (path.split_first(), hops < MAX_HOPS) else {
            return found;
        };
        let outline = program.outline(version, file);
        let binders = program.binders(version, file, first);
        for &at in binders {
            match &outline.at(at).import {
                Some(import) => {
                    let member = import.member.as_deref().map(Name::of);
                    let as_module: Vec<_> = program.modules.find(&import.target()).collect();
                    let sources: Vec<_> = member
                        .map(|_| program.modules.find(&import.module))
                        .into_iter()
                        .flatten()
                        .collect();
                    found.extend(
                        (as_module.is_empty() && sources.is_empty())
                            .then_some((Target::Library, rest)),
                    );
                    as_module.into_iter().for_each(|module| {
                        found.extend(self.resolve_in(version, module, rest, hops))
                    });
                    for (source, member) in sources.into_iter().zip(member.into_iter().cycle()) {
                        let longer = [&[member], rest].concat();
                        let inner = self.resolve(version, source, &longer, hops + 1).into_iter();
                        found.extend(inner.map(|(target, left)| {
                            (target, &rest[rest.len() - left.len().min(rest.len())..])
                        }));
                    }
                }
                // An entry of `__all__` counts as binding its name, and defines nothing.
                None if outline.at(at).purpose == Purpose::Special => {}
                None => found.push((Target::Definition((file, at)), rest)),
            }
        }
        let stars = outline
            .statements
            .iter()
            .filter_map(|each| each.import.as_ref())
            .filter(|import| import.name == "*");
        if found.is_empty() {
            for import in stars {
                let sources: Vec<_> = program.modules.find(&import.module).collect();
                found.extend(sources.is_empty().then_some((Target::Library, rest)));
                sources
                    .into_iter()
                    .for_each(|source| found.extend(self.resolve(version, source, path, hops + 4)));
            }
        }
        found
    }

    /// The same for `path` as members of `module`, which may be a package.
    fn resolve_in<'n>(
        &self,
        version: Version,
        module: FileIndex,
        path: &'n [Name],
        hops: u32,
    ) -> Vec<Found<'n>> {
        let names = &self.program.names;
        let mut found = self.resolve(version, module, path, hops + 1);
        if let (Some(folder), Some((first, rest))) =
            (names[module as usize].strip_suffix("__init__.py"), path.split_first())
        {
            let below = (0..).zip(names).filter(|(number, name)| {
                *number != module && name.starts_with(folder) && Name::of(stem(name)) == *first
            });
            below.for_each(|(number, _)| {
                found.extend(self.resolve_in(version, number, rest, hops + 1))
            });
        }
        found.extend(
            (found.is_empty() && !path.is_empty()).then_some((Target::Unbound(module), path)),
        );
        found
    }

    /// The effects of a statement at the top of a file, with those of all that it may call.
    pub fn add_effects(&mut self, version: Version, (file, at): Place) {
        let outline = self.program.outline(version, file);
        let members =
            outline.inside(Some(at)).filter(|&inner| outline.at(inner).scope == Scope::Class);
        let mut waiting: Vec<Place> =
            [at].into_iter().chain(members).map(|at| (file, at)).collect();
        while let Some(place) = waiting.pop() {
            if self.followed.insert((version, place)) {
                self.act(version, place, &mut waiting);
            }
        }
    }

    /// The effects of one statement, without those of what it calls.
    pub fn add_own_effects(&mut self, version: Version, place: Place) {
        self.act(version, place, &mut Vec::new());
    }

    /// Adds the statements that it may call to `called`.
    fn act(&mut self, version: Version, (file, at): Place, called: &mut Vec<Place>) {
        let statement = self.program.outline(version, file).at(at);
        for Action { verb, path } in &statement.actions {
            match verb {
                Verb::Aliases | Verb::DerivesFrom | Verb::HandsOn => {}
                Verb::AltersMember => {
                    let uses = self.program.uses(path[0]).filter(|(_, used)| {
                        used.owner != Owner::File && used.role != Role::Defines
                    });
                    Vec::from_iter(uses)
                        .into_iter()
                        .for_each(|(place, _)| self.add_statement(place, Depth::Members));
                }
                Verb::CallsMember => called.extend(self.methods(version, file, None, path)),
                _ => {
                    // A function's `global` may be all that brings a name into being.
                    if *verb == Verb::Alters
                        && self.program.binders(version, file, path[0]).is_empty()
                    {
                        self.add_name(file, path[0], Depth::Identity);
                    }
                    if statement.scope == Scope::Class
                        && matches!(verb, Verb::Alters | Verb::CallsForEffect)
                    {
                        self.alter_class_variable(version, (file, at), path[0]);
                    }
                    for found in self.resolve(version, file, path, 0) {
                        self.act_on(version, (file, at), *verb, found, called);
                    }
                }
            }
        }
    }

    fn act_on(
        &mut self,
        version: Version,
        place: Place,
        verb: Verb,
        (target, rest): Found<'_>,
        called: &mut Vec<Place>,
    ) {
        let actor = self.program.outline(version, place.0).at(place.1);
        let (defined @ (file, at), definition) = match (target, verb) {
            (Target::Definition(defined), _) => {
                (defined, self.program.outline(version, defined.0).at(defined.1))
            }
            (Target::Unbound(file), Verb::Alters) => {
                return self.add_name(file, rest[0], Depth::Identity);
            }
            // A library's decorator on a method tells at most the class about it.
            (Target::Library, Verb::CallsForEffect)
                if actor.kind != Kind::Plain && actor.scope != Scope::File =>
            {
                return;
            }
            (Target::Library, Verb::CallsForEffect) if actor.kind != Kind::Plain => {
                return self.add_reach_of(place.0);
            }
            (Target::Library, Verb::Alters | Verb::CallsForEffect) => {
                return self.is_everything = true;
            }
            _ => return,
        };
        let outline = self.program.outline(version, file);
        match (verb, definition.kind, rest.last()) {
            // As an ORM's `Index("name", User.name)` does.
            (Verb::Passes, Kind::Class, _)
                if actor.scope == Scope::File && self.has_library_base(version, defined, 0) =>
            {
                self.alter(version, defined, false);
                // What it registered with its base class is altered with it.
                called.push(defined);
            }
            (Verb::Passes, Kind::Plain, Some(_)) if is_named_as_class(definition) => {
                self.alter(version, defined, false)
            }
            (Verb::Passes, Kind::Function, _) | (Verb::Passes, _, Some(_)) => {}
            (Verb::Passes, Kind::Class, _)
                if !actor.binds.is_empty() || actor.scope != Scope::File => {}
            (Verb::Passes, ..) => self.alter(version, defined, false),
            // A constant has no contents to alter, so it is being replaced.
            (Verb::Alters, ..) if definition.purpose == Purpose::Constant => {
                self.add_name(file, Name::of(&definition.binds[0]), Depth::Identity)
            }
            (Verb::Alters, ..) => self.alter(version, defined, true),
            // A class makes a new object, of which it is no part.
            (Verb::AltersPartOf, Kind::Class, Some(_)) => {}
            (Verb::AltersPartOf, ..) => self.alter(version, defined, true),
            (Verb::Extends, ..) => self.extend(version, defined, called, 0),
            (_, Kind::Function, None) => {
                called.extend(outline.inside(Some(at)).map(|inner| (file, inner)))
            }
            (_, Kind::Class, None) => {
                called.extend(self.methods(version, file, Some(at), &CONSTRUCTORS.map(Name::of)))
            }
            (_, kind, method) => {
                let class = (kind == Kind::Class).then_some(at);
                let names = Vec::from_iter(method.copied());
                called.extend(self.methods(version, file, class, &names));
                for (file, base) in self.ancestors(version, defined) {
                    called.extend(self.methods(version, file, Some(base), &names));
                }
                // A method of an object may alter it, even if its result is used.
                let is_method =
                    kind == Kind::Plain && method.is_some() && actor.scope != Scope::Function;
                if verb == Verb::CallsForEffect || is_method {
                    self.alter(version, defined, true);
                }
            }
        }
    }

    /// In the body of a class, `name` may be a variable that the body has bound already.
    fn alter_class_variable(&mut self, version: Version, (file, at): Place, name: Name) {
        let outline = self.program.outline(version, file);
        for earlier in outline.children(outline.at(at).parent).filter(|&earlier| earlier < at) {
            let each = outline.at(earlier);
            if each.kind == Kind::Plain && each.binds.iter().any(|bound| Name::of(bound) == name) {
                self.alter(version, (file, earlier), true);
            }
        }
    }

    /// What the bases that a class names may stand for.
    fn bases(&self, version: Version, (file, at): Place) -> Vec<Target> {
        let actions = self.program.outline(version, file).at(at).actions.iter();
        let bases = actions.filter(|each| each.verb == Verb::Extends);
        bases
            .flat_map(|base| self.resolve(version, file, &base.path, 0))
            .map(|found| found.0)
            .collect()
    }

    /// The project's classes that `class` inherits from.
    fn ancestors(&self, version: Version, class: Place) -> Vec<Place> {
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

    /// The statements of the methods called one of `names`, in `class` or anywhere in `file`.
    fn methods(
        &self,
        version: Version,
        file: FileIndex,
        class: Option<u32>,
        names: &[Name],
    ) -> Vec<Place> {
        let outline = self.program.outline(version, file);
        let is_wanted = |&at: &u32| {
            let each = outline.at(at);
            (each.kind, each.scope) == (Kind::Function, Scope::Class)
                && names.contains(&Name::of(&each.binds[0]))
        };
        outline
            .inside(class)
            .filter(is_wanted)
            .flat_map(|method| outline.inside(Some(method)))
            .map(|at| (file, at))
            .collect()
    }

    /// The object that is defined at `defined` has other contents, and so has what it is part of.
    /// If the change is `to_a_part` of it, that may be any object that it was made of.
    fn alter(&mut self, version: Version, defined @ (file, at): Place, to_a_part: bool) {
        let outline = self.program.outline(version, file);
        let definition = outline.at(at);
        if definition.purpose == Purpose::Constant
            || !self.altered.insert((version, defined, to_a_part))
        {
            return;
        }
        definition
            .binds
            .iter()
            .for_each(|name| self.add_name(file, Name::of(name), Depth::Identity));
        // A class shares its variables with its bases.
        if to_a_part {
            self.ancestors(version, defined)
                .into_iter()
                .for_each(|base| self.alter(version, base, false));
        }
        let is_function = definition.kind == Kind::Function;
        for origin in definition
            .actions
            .iter()
            .filter(|each| matches!(each.verb, Verb::Aliases | Verb::DerivesFrom))
        {
            for (target, rest) in self.resolve(version, file, &origin.path, 0) {
                match target {
                    Target::Definition(whole) => {
                        let is_made = origin.verb == Verb::DerivesFrom
                            && !rest.is_empty()
                            && self.program.outline(version, whole.0).at(whole.1).kind
                                == Kind::Class;
                        if !is_made {
                            self.alter(version, whole, true);
                        }
                    }
                    _ => self.is_everything |= origin.verb == Verb::Aliases,
                }
            }
        }
        // What a function gives may be any variable that it reads.
        let parts = if is_function {
            outline.inside(Some(at))
        } else {
            at..at + u32::from(to_a_part && definition.kind == Kind::Plain)
        };
        let used = parts.flat_map(|inner| &outline.at(inner).uses).filter(|used| {
            used.owner == Owner::File
                && (used.role == Role::Reads || (is_function && used.role == Role::Qualifies))
        });
        for used in used {
            for (target, _) in self.resolve(version, file, &[used.name], 0) {
                if let Target::Definition(part) = target
                    && self.program.outline(version, part.0).at(part.1).kind != Kind::Function
                {
                    self.alter(version, part, false);
                }
            }
        }
    }

    /// Whether the class at `place` inherits from a class of a library.
    pub fn has_library_base(&self, version: Version, place: Place, hops: u32) -> bool {
        hops < MAX_HOPS
            && self.bases(version, place).into_iter().any(|target| match target {
                Target::Definition(base) => {
                    self.program.outline(version, base.0).at(base.1).kind != Kind::Class
                        || self.has_library_base(version, base, hops + 1)
                }
                _ => true,
            })
    }

    /// The class at `base` gains or loses a subclass, of which it or its metaclass may take note.
    fn extend(&mut self, version: Version, (file, at): Place, called: &mut Vec<Place>, hops: u32) {
        let program = self.program;
        let base = program.outline(version, file).at(at);
        program
            .uses(Name::of(wildcard::SUBCLASSES))
            .for_each(|(place, _)| self.add_statement(place, Depth::Members));
        called.extend(self.methods(version, file, Some(at), &ON_SUBCLASS.map(Name::of)));
        if base.uses.iter().any(|used| {
            used.role == Role::Extends
                && [Name::of("type"), Name::of("ABCMeta")].contains(&used.name)
        }) {
            called.extend(self.methods(version, file, Some(at), &CONSTRUCTORS.map(Name::of)[..2]));
        }
        let mut is_of_library = base.kind != Kind::Class;
        if hops < MAX_HOPS {
            for target in self.bases(version, (file, at)) {
                match target {
                    Target::Definition(outer) => self.extend(version, outer, called, hops + 1),
                    _ => is_of_library = true,
                }
            }
        }
        // As the base of an ORM's models does.
        if is_of_library && program.tests_of(file).is_empty() {
            base.binds.iter().for_each(|name| self.add_name(file, Name::of(name), Depth::Registry));
        }
    }
}
