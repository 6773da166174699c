//! What a statement that runs at import does besides binding names: it may register something in
//! a table of the project's, or alter the whole process.

use foldhash::HashSet;

use super::program::{Place, Version};
use super::resolve::{Found, Target};
use super::spread::{Depth, Spread};
use crate::recording::FileIndex;
use crate::runners::Read;
use crate::source::{Action, Kind, Name, Owner, Purpose, Role, Scope, Statement, Verb, wildcard};

pub(super) const CONSTRUCTORS: [&str; 4] = ["__new__", "__init__", "__post_init__", "__call__"];

/// `Base = declarative_base()`, or `users = Table(...)`
fn is_like_a_class(variable: &Statement) -> bool {
    let is_named_so =
        |name: &String| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    variable.binds.iter().any(is_named_so)
        || variable
            .uses
            .iter()
            .any(|used| (used.name, used.role) == (Name::of("Table"), Role::Calls))
}

impl Spread<'_, '_> {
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

    /// A statement has come to a function or left it. What the function does to the variables that
    /// it names stays behind for later tests, as when `DEFAULTS.copy()` becomes `DEFAULTS`.
    pub fn add_lasting_effects(&mut self, version: Version, (file, at): Place) {
        let outline = self.program.outline(version, file);
        let changed = (at..outline.at(at).end).flat_map(|inner| &outline.at(inner).actions);
        let named: HashSet<Name> = changed.map(|action| action.path[0]).collect();
        let function = Some(outline.function_around(at));
        let actions = outline.inside(function).flat_map(|inner| &outline.at(inner).actions);
        for Action { verb, path } in actions.filter(|action| named.contains(&action.path[0])) {
            match verb {
                Verb::AltersMember => self.alter_member(path[0]),
                Verb::Alters | Verb::AltersPartOf => {
                    for (target, rest) in self.resolve(version, file, path, 0) {
                        let Target::Definition(place @ (file, at)) = target else { continue };
                        match (self.program.outline(version, file).at(at), rest.first()) {
                            (variable, _) if variable.kind == Kind::Plain => {
                                let names = variable.binds.iter().map(|name| Name::of(name));
                                names.for_each(|name| self.add_name(file, name, Depth::Identity));
                                self.alter(version, place, false);
                            }
                            (_, Some(&member)) if *verb == Verb::Alters => {
                                self.alter_member(member)
                            }
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// What was numbered at import may get another number. What a test counts is left alone: that
    /// already differs from one selection of tests to another.
    fn add_counted(&mut self, counter: &[Name]) {
        let program = self.program;
        let users = program.uses(counter[counter.len() - 1]).map(|each| each.0);
        let counts =
            |place: &Place| program.at(*place).actions.iter().any(|it| it.verb == Verb::Counts);
        let units = program.ran_any(users.filter(counts));
        self.add_units(&program.evidence.loads_among(&units).collect());
    }

    fn alter_member(&mut self, name: Name) {
        for (place, used) in self.program.uses(name) {
            if used.owner != Owner::File && used.role != Role::Defines {
                self.add_statement(place, Depth::Members);
            }
        }
    }

    /// Adds the statements that it may call to `called`.
    fn act(&mut self, version: Version, (file, at): Place, called: &mut Vec<Place>) {
        let statement = self.program.outline(version, file).at(at);
        if statement.scope == Scope::Class && statement.kind == Kind::Plain {
            self.alter_related_classes(version, (file, at));
        }
        if statement.scope != Scope::Function {
            self.alter_what_is_read(version, (file, at));
        }
        for Action { verb, path } in &statement.actions {
            match verb {
                Verb::Aliases | Verb::DerivesFrom | Verb::HandsOn => {}
                Verb::Alters if path[0] == Name::of(wildcard::OWN_FILE) => self.add_reach_of(file),
                Verb::AltersMember => self.alter_member(path[0]),
                Verb::Counts => self.add_counted(path),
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
            // A class that nothing names is there for the library to find.
            (Target::Library, Verb::Extends)
                if version == Version::Recorded && self.is_unnamed(place) =>
            {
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
                if actor.scope == Scope::File && self.has_library_base(version, defined) =>
            {
                self.alter(version, defined, false);
                // What it registered with its base class is altered with it.
                called.push(defined);
            }
            (Verb::Passes, Kind::Plain, Some(_)) if is_like_a_class(definition) => {
                self.alter(version, defined, false)
            }
            // `admin_view = with_permission(view)` may mark the original.
            (Verb::Passes, Kind::Function | Kind::Class, None)
                if self.sets_a_member(version, called) =>
            {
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
            (Verb::Extends, ..) => self.extend(version, defined, called),
            (_, Kind::Function, None) => {
                called.extend(outline.inside(Some(at)).map(|inner| (file, inner)))
            }
            (_, Kind::Class, None) => {
                called.extend(self.methods(version, file, Some(at), &CONSTRUCTORS.map(Name::of)))
            }
            (_, kind, method) => {
                let class = (kind == Kind::Class).then_some(at);
                let names = [method.copied().unwrap_or(Name::of("__call__"))];
                if method.is_none() {
                    called.extend(self.closures_of(version, defined));
                }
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

    /// For `variable = make()`, the statements of the functions that `make` defines.
    fn closures_of(&self, version: Version, (file, at): Place) -> Vec<Place> {
        let origins = self.program.outline(version, file).at(at).actions.iter();
        let origins = origins.filter(|each| each.verb == Verb::DerivesFrom);
        let mut found = Vec::new();
        for (target, _) in origins.flat_map(|each| self.resolve(version, file, &each.path, 0)) {
            let Target::Definition((file, maker)) = target else { continue };
            let outline = self.program.outline(version, file);
            let closures = outline.inside(Some(maker)).filter(|&inner| {
                (outline.at(inner).kind, outline.at(inner).scope)
                    == (Kind::Function, Scope::Function)
            });
            found.extend(closures.flat_map(|it| outline.inside(Some(it))).map(|at| (file, at)));
        }
        found
    }

    /// Whether one of `statements` sets a member of another object than its own.
    fn sets_a_member(&self, version: Version, statements: &[Place]) -> bool {
        let own = Owner::Named(Name::of("self"));
        let mut uses = statements
            .iter()
            .flat_map(|&(file, at)| &self.program.outline(version, file).at(at).uses);
        uses.any(|used| used.role == Role::Assigns && used.owner != own)
    }

    fn alter_what_is_read(&mut self, version: Version, (file, at): Place) {
        let uses = self.program.outline(version, file).at(at).uses.iter();
        for used in uses.filter(|used| (used.owner, used.role) == (Owner::File, Role::Reads)) {
            for (target, _) in self.resolve(version, file, &[used.name], 0) {
                if let Target::Definition(read @ (file, at)) = target
                    && self.program.outline(version, file).at(at).purpose
                        == Purpose::AlteredByReading
                {
                    self.alter(version, read, false);
                }
            }
        }
    }

    fn is_unnamed(&self, class: Place) -> bool {
        let (program, statement) = (self.program, self.program.at(class));
        let is_unused = |name: Name| {
            program.uses(name).all(|(_, used)| used.role == Role::Defines)
                && program.evidence.readers(&Read::Word(name)).is_none()
        };
        statement.scope == Scope::File
            && !suitecut_select::is_test_code(program.names[class.0 as usize])
            && statement.binds.iter().map(|name| Name::of(name)).all(is_unused)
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

    /// The statements of the methods called one of `names`, in `class` or anywhere in `file`.
    pub fn methods(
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
    pub fn alter(&mut self, version: Version, defined @ (file, at): Place, to_a_part: bool) {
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
        // What `@cli.group()` makes is a part of `cli`.
        let decorators = definition.actions.iter().filter(|each| {
            definition.is_decorated && each.verb == Verb::CallsForEffect && each.path.len() > 1
        });
        for found in decorators
            .flat_map(|each| self.resolve(version, file, &each.path, 0))
            .collect::<Vec<_>>()
        {
            if let (Target::Definition(whole), [_, ..]) = found {
                self.alter(version, whole, false);
            }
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
}
