//! What importing really left in the variables of modules, against what it left in the recording.
//! This finds the effects that the source does not show, whichever way they came about.

use std::collections::BTreeMap;

use super::Search;
use super::program::Version;
use super::reason::Reason;
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place};
use crate::source::{Name, Scope, Verb, conventions::MODULE_NAME};

/// The keys that `then` and `now` do not have the same value for.
fn differing<'k>(
    then: &'k BTreeMap<String, u32>,
    now: &'k BTreeMap<String, u32>,
) -> impl Iterator<Item = &'k String> {
    let changed = then.iter().filter(|&(key, value)| now.get(key) != Some(value));
    changed.map(|each| each.0).chain(now.keys().filter(|key| !then.contains_key(*key)))
}

impl Search<'_, '_, '_> {
    pub(super) fn values(&mut self) {
        self.names_of_modules();
        // Otherwise a value differs by chance, as a random key does, or by what is collected.
        if self.spread.acts_at_import {
            self.state_of_process();
            self.own_values();
            self.values_of_libraries();
        }
    }

    /// An `__init__.py` that comes or goes gives the files beside it other names, and puts another
    /// folder on the import path.
    fn names_of_modules(&mut self) {
        let (then, now) = (&self.evidence().surroundings.values, &self.listing.values);
        let is_renamed = |(file, then): &(&String, &BTreeMap<String, u32>)| {
            now.variables
                .get(*file)
                .is_some_and(|now| now.get(MODULE_NAME) != then.get(MODULE_NAME))
        };
        if let Some((file, _)) = then.variables.iter().find(is_renamed) {
            self.spread.is_everything = true;
            self.credit(|| Reason::Value { file: file.clone(), name: MODULE_NAME.into() });
        }
    }

    fn state_of_process(&mut self) {
        let then = &self.evidence().surroundings.values.process;
        if let Some(name) = differing(then, &self.listing.values.process).next() {
            self.spread.is_everything = true;
            self.credit(|| Reason::State { name: name.clone() });
        }
    }

    fn own_values(&mut self) {
        let (evidence, now) = (self.evidence(), &self.listing.values.variables);
        for (file, path) in (0..).zip(evidence.files.iter().map(|file| &file.name)) {
            let then = evidence.surroundings.values.variables.get(path);
            let Some((then, now)) = then.zip(now.get(path)) else { continue };
            for name in differing(then, now) {
                self.spread.add_value(file, name);
                self.credit(|| Reason::Value { file: path.clone(), name: name.clone() });
            }
        }
    }

    /// A library that a changed statement calls may have kept something of it, for all its users.
    fn values_of_libraries(&mut self) {
        let (program, now) = (self.spread.program, &self.listing.values.libraries);
        for (module, then) in &self.evidence().surroundings.values.libraries {
            let package = module.split('.').next().unwrap_or(module);
            if now.get(module).is_some_and(|now| now != then)
                && self.spread.called_libraries.remove(&Name::of(package))
            {
                for (place, _) in program.uses(Name::of(package)) {
                    let import = program.at(place).import.as_ref();
                    if import.is_some_and(|import| import.package() == package) {
                        self.spread.add_statement(place, Depth::Members);
                    }
                }
                self.credit(|| Reason::State { name: package.to_owned() });
            }
        }
    }
}

impl Spread<'_, '_> {
    /// `variable` has another value. It is a name of `file`, or a member of a class: `Cart.limit`.
    fn add_value(&mut self, file: FileIndex, variable: &str) {
        let program = self.program;
        let (name, member) = variable.split_once('.').unwrap_or((variable, variable));
        let counts = |&(file, at): &Place| {
            let outline = program.outline(Version::Recorded, file);
            let function = outline.inside(Some(outline.function_around(at)));
            let mut actions = function.flat_map(|inner| &outline.at(inner).actions);
            actions.any(|it| it.verb == Verb::Counts && it.path.last() == Some(&Name::of(member)))
        };
        let users = program.uses(Name::of(member)).map(|each| each.0);
        let users = users.filter(|&place| program.at(place).scope == Scope::Function);
        let (counting, others): (Vec<Place>, Vec<Place>) = users.partition(counts);
        // The numbers that a test is handed already differ from one selection to another.
        if !counting.is_empty() {
            return others.into_iter().for_each(|place| self.add_statement(place, Depth::Identity));
        }
        if name == variable {
            return self.add_name(file, Name::of(name), Depth::Identity);
        }
        self.add_name(file, Name::of(name), Depth::Members);
        // Others get the class from where it has registered.
        for &class in program.binders(Version::Recorded, file, Name::of(name)) {
            self.add_statement((file, class), Depth::Members);
        }
    }
}
