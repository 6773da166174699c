//! Who sees it when the contents of an object are altered, under any of its names.

use foldhash::HashSet;

use super::program::Version;
use super::resolve::Target;
use super::spread::{Depth, Spread};
use crate::recording::Place;
use crate::source::{Action, Kind, Name, Owner, Purpose, Role, Verb};

impl Spread<'_, '_> {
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
        // The object may be a library's, and tell it.
        let makers = definition.actions.iter().filter(|each| each.verb == Verb::Calls);
        for (target, _) in
            Vec::from_iter(makers.flat_map(|it| self.resolve(version, file, &it.path, 0)))
        {
            if let Target::Library(package) = target {
                self.called_libraries.insert(package);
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
                            && self.program.statement(version, whole).kind == Kind::Class;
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
                    && self.program.statement(version, part).kind != Kind::Function
                {
                    self.alter(version, part, false);
                }
            }
        }
    }

    /// In the body of a class, `name` may be a variable that the body has bound already.
    pub fn alter_class_variable(&mut self, version: Version, (file, at): Place, name: Name) {
        let outline = self.program.outline(version, file);
        for earlier in outline.children(outline.at(at).parent).filter(|&earlier| earlier < at) {
            let each = outline.at(earlier);
            if each.kind == Kind::Plain && each.binds.iter().any(|bound| Name::of(bound) == name) {
                self.alter(version, (file, earlier), true);
            }
        }
    }

    pub fn alter_what_is_read(&mut self, version: Version, (file, at): Place) {
        let uses = self.program.statement(version, (file, at)).uses.iter();
        for used in uses.filter(|used| (used.owner, used.role) == (Owner::File, Role::Reads)) {
            for (target, _) in self.resolve(version, file, &[used.name], 0) {
                if let Target::Definition(read @ (file, at)) = target
                    && self.program.statement(version, (file, at)).purpose
                        == Purpose::AlteredByReading
                {
                    self.alter(version, read, false);
                }
            }
        }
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
                        match (self.program.statement(version, (file, at)), rest.first()) {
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
    pub fn add_counted(&mut self, counter: &[Name]) {
        let program = self.program;
        let users = program.uses(counter[counter.len() - 1]).map(|each| each.0);
        let counts =
            |place: &Place| program.at(*place).actions.iter().any(|it| it.verb == Verb::Counts);
        let units = program.ran_any(users.filter(counts));
        self.add_units(&program.evidence.loads_among(&units).collect());
    }

    pub fn alter_member(&mut self, name: Name) {
        for (place, used) in self.program.uses(name) {
            if used.owner != Owner::File && used.role != Role::Defines {
                self.add_statement(place, Depth::Members);
            }
        }
    }
}
