//! What a statement that runs at import does besides binding names: it may register something in
//! a table of the project's, or alter the whole process.

use super::program::Version;
use super::resolve::{Found, Target};
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place};
use crate::runners::Read;
use crate::source::{
    Action, Kind, Name, Owner, Purpose, Role, Scope, Statement, Verb, conventions, wildcard,
};

/// `Base = declarative_base()`, or `users = Table(...)`
fn is_like_a_class(variable: &Statement) -> bool {
    let is_named_so =
        |name: &String| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    variable.binds.iter().any(is_named_so)
        || variable
            .uses
            .iter()
            .any(|used| (used.name, used.role) == (Name::of(conventions::TABLE), Role::Calls))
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

    /// Adds the statements that it may call to `called`.
    fn act(&mut self, version: Version, (file, at): Place, called: &mut Vec<Place>) {
        let statement = self.program.statement(version, (file, at));
        self.acts_at_import |= statement.computes();
        if statement.scope == Scope::Class && statement.kind == Kind::Plain {
            self.alter_related_classes(version, (file, at));
        }
        if statement.uses.iter().any(|used| used.role == Role::Extends) {
            self.add_listers_of_subclasses();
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
        actor: Place,
        verb: Verb,
        (target, members): Found<'_>,
        called: &mut Vec<Place>,
    ) {
        let defined @ (file, _) = match target {
            Target::Definition(defined) => defined,
            Target::Library(package) => return self.act_on_library(version, actor, verb, package),
            Target::Unbound(file) if verb == Verb::Alters => {
                return self.add_name(file, members[0], Depth::Identity);
            }
            Target::Unbound(_) => return,
        };
        let (actor, definition) =
            (self.program.statement(version, actor), self.program.statement(version, defined));
        let member = members.last().copied();
        match verb {
            Verb::Passes => self.pass(version, actor, (defined, member), called),
            // A constant has no contents to alter, so it is being replaced.
            Verb::Alters if definition.purpose == Purpose::Constant => {
                self.add_name(file, Name::of(&definition.binds[0]), Depth::Identity)
            }
            // A class makes a new object, of which it is no part.
            Verb::AltersPartOf if definition.kind == Kind::Class && member.is_some() => {}
            Verb::Alters | Verb::AltersPartOf => self.alter(version, defined, true),
            Verb::Extends => self.extend(version, defined, called),
            _ => {
                called.extend(self.run_by_calling(version, defined, member));
                let is_definition = matches!(definition.kind, Kind::Function | Kind::Class);
                // A method of an object may alter it, even if its result is used.
                let is_method = definition.kind == Kind::Plain
                    && member.is_some()
                    && actor.scope != Scope::Function;
                if is_method
                    || (verb == Verb::CallsForEffect && (member.is_some() || !is_definition))
                {
                    self.alter(version, defined, true);
                }
            }
        }
    }

    fn act_on_library(&mut self, version: Version, place: Place, verb: Verb, package: Name) {
        let actor = self.program.statement(version, place);
        match verb {
            // A library's decorator on a method tells at most the class about it.
            Verb::CallsForEffect if actor.kind != Kind::Plain && actor.scope != Scope::File => {}
            Verb::CallsForEffect if actor.kind != Kind::Plain => self.add_reach_of(place.0),
            // A class that nothing names is there for the library to find.
            Verb::Extends if version == Version::Recorded && self.is_unnamed(place) => {
                self.add_reach_of(place.0)
            }
            Verb::Alters | Verb::CallsForEffect => self.is_everything = true,
            Verb::Calls if actor.scope != Scope::Class => _ = self.called_libraries.insert(package),
            _ => {}
        }
    }

    /// `actor` hands what is `defined`, or a `member` of it, to a call which may alter it.
    fn pass(
        &mut self,
        version: Version,
        actor: &Statement,
        (defined, member): (Place, Option<Name>),
        called: &mut Vec<Place>,
    ) {
        let (definition, is_at_top) =
            (self.program.statement(version, defined), actor.scope == Scope::File);
        let is_altered = match (definition.kind, member) {
            // As an ORM's `Index("name", User.name)` does.
            (Kind::Class, _) if is_at_top && self.has_library_base(version, defined) => {
                // What it registered with its base class is altered with it.
                called.push(defined);
                true
            }
            (Kind::Plain, Some(_)) => is_like_a_class(definition),
            (_, Some(_)) => false,
            // `admin_view = with_permission(view)` may mark the original.
            (Kind::Function | Kind::Class, None) if self.sets_a_member(version, called) => true,
            (Kind::Function, None) => false,
            (Kind::Class, None) => is_at_top && actor.binds.is_empty(),
            (_, None) => true,
        };
        if is_altered {
            self.alter(version, defined, false);
        }
    }

    /// The statements that may run when what is `defined` is called, or a `method` of it.
    fn run_by_calling(&self, version: Version, defined: Place, method: Option<Name>) -> Vec<Place> {
        let ((file, at), outline) = (defined, self.program.outline(version, defined.0));
        match (outline.at(at).kind, method) {
            (Kind::Function, None) => outline.inside(Some(at)).map(|inner| (file, inner)).collect(),
            (Kind::Class, None) => {
                self.methods(version, file, Some(at), &conventions::CONSTRUCTORS.map(Name::of))
            }
            (kind, _) => {
                let names = [method.unwrap_or(Name::of("__call__"))];
                let mut found =
                    self.methods(version, file, (kind == Kind::Class).then_some(at), &names);
                if method.is_none() {
                    found.extend(self.closures_of(version, defined));
                }
                for (file, base) in self.ancestors(version, defined) {
                    found.extend(self.methods(version, file, Some(base), &names));
                }
                found
            }
        }
    }

    /// For `variable = make()`, the statements of the functions that `make` defines.
    fn closures_of(&self, version: Version, (file, at): Place) -> Vec<Place> {
        let origins = self.program.statement(version, (file, at)).actions.iter();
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
            .flat_map(|&(file, at)| &self.program.statement(version, (file, at)).uses);
        uses.any(|used| used.role == Role::Assigns && used.owner != own)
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
}
