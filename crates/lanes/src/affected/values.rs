//! What importing really left in the variables of modules, against what it left in the recording.
//! This finds the effects that the source does not show, whichever way they came about.

use std::collections::BTreeMap;

use super::program::Version;
use super::reason::Reason;
use super::resolve::Target;
use super::spread::Depth;
use super::Search;
use crate::recording::FileIndex;
use crate::source::{Kind, Name};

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
        // Otherwise a value differs by chance, as a random key does, or by what is collected.
        if self.spread.acts_at_import {
            self.state_of_process();
            self.own_values();
            self.values_of_libraries();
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
                self.spread.add_name(file, Name::of(name), self.depth_of(file, Name::of(name)));
                self.credit(|| Reason::Value { file: path.clone(), name: name.clone() });
            }
        }
    }

    /// A class with other variables is still the same type.
    fn depth_of(&self, file: FileIndex, name: Name) -> Depth {
        let program = self.spread.program;
        match self.spread.resolve(Version::Recorded, file, &[name], 0)[..] {
            [(Target::Definition(place), _)] if program.at(place).kind == Kind::Class => {
                Depth::Members
            }
            _ => Depth::Identity,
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
