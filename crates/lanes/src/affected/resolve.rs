//! Follows a dotted name through imports, to what it stands for.

use super::program::Version;
use super::spread::Spread;
use crate::recording::{FileIndex, Place};
use crate::source::{Name, Purpose, stem};

/// Imports that lead on further than this go round in a circle.
const MAX_HOPS: u32 = 16;

/// What the start of a path stands for.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Definition(Place),
    /// A name that this module of the project does not bind.
    Unbound(FileIndex),
    /// Something of this package, which is not the project's.
    Library(Name),
}

/// A target, and the members that follow it.
pub(super) type Found<'n> = (Target, &'n [Name]);

impl Spread<'_, '_> {
    /// What `path`, as written in `file`, may stand for. Nothing, if it is built in.
    pub fn resolve<'n>(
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
                            .then(|| (Target::Library(Name::of(import.package())), rest)),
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
                found.extend(
                    sources.is_empty().then(|| (Target::Library(Name::of(import.package())), rest)),
                );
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
}
