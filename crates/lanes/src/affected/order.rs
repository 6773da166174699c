//! Statements that run at import in another order than they did. That matters where one has an
//! effect on what another uses: a registry, a patched name, an environment variable.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use super::program::Version;
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place};
use crate::runners::{Read, Units};
use crate::source::{Kind, Outline, Scope, StatementIndex};

fn hashes_before(outline: &Outline, end: Option<StatementIndex>) -> HashSet<u64> {
    (0..end.unwrap_or(0)).map(|at| outline.at(at).hash).collect()
}

impl Spread<'_, '_> {
    /// Compares the order in which files are `loaded` now with the recording's. Gives one that has
    /// moved forward, if any has.
    pub fn add_order_of_files(&mut self, loaded: &[String]) -> Option<FileIndex> {
        let files = self.program.evidence.files.iter().zip(0..);
        let positions: HashMap<&str, (u32, FileIndex)> =
            files.filter_map(|(file, at)| Some((&*file.name, (file.collected?, at)))).collect();
        // Of a file that is loaded under two names, the last counts.
        let backwards = loaded.iter().rev().filter_map(|name| positions.get(&**name).copied());
        let backwards: IndexSet<(u32, FileIndex)> = backwards.collect();
        let (mut least, mut most) = (u32::MAX, 0);
        let mut earlier = Vec::new();
        for &(then, file) in &backwards {
            earlier.extend((then > least).then_some(file));
            least = least.min(then);
        }
        let mut later = Vec::new();
        for &(then, file) in backwards.iter().rev() {
            later.extend((then < most).then_some(file));
            most = most.max(then);
        }
        let first = *earlier.last()?;
        // A file that was not done yet may have had its effects already.
        let moved = [&*earlier, &*later].concat();
        let importers = self.program.with_importers(&moved, |_| true).into_iter();
        let around: Vec<Place> = importers.flat_map(|file| self.among_imports(file)).collect();
        self.add_reached(&self.loaded_statements(moved), &around);

        let (earlier, later) = (self.loaded_statements(earlier), self.loaded_statements(later));
        self.add_reached(&earlier, &later);
        self.add_reached(&later, &earlier);
        Some(first)
    }

    /// An import in `file` has moved or gone, or is `inserted` in today's version. What `file` loads
    /// may have passed those of its own statements that stand among the imports.
    pub fn add_order_in_file(&mut self, file: FileIndex, inserted: Option<StatementIndex>) {
        let (evidence, mut own) = (self.program.evidence, self.among_imports(file));
        let passed = hashes_before(self.program.outline(Version::Current, file), inserted);
        own.retain(|&place| !passed.contains(&self.program.at(place).hash));
        if !own.is_empty() {
            let end = |file: FileIndex| evidence.files[file as usize].collected.unwrap_or(u32::MAX);
            // Files are numbered as their imports start.
            let inner =
                (file + 1..evidence.files.len() as FileIndex).filter(|&it| end(it) <= end(file));
            self.add_reached(&own, &self.loaded_statements(inner));
            // They stand there because the order matters.
            own.into_iter().for_each(|place| self.add_effects(Version::Recorded, place));
        }
    }

    /// The other statements of `file` that ran before an import, or stand before one today.
    fn among_imports(&self, file: FileIndex) -> Vec<Place> {
        let (evidence, now) = (self.program.evidence, self.program.outline(Version::Current, file));
        let imports =
            now.indexed().filter(|(_, it)| (it.kind, it.scope) == (Kind::Import, Scope::File));
        let today = hashes_before(now, imports.last().map(|it| it.0));
        let mut found = self.loaded_statements([file]);
        found.retain(|&place| {
            let statement = self.program.at(place);
            statement.kind != Kind::Import
                && (Some(place.1) < evidence.body(file).last_import
                    || today.contains(&statement.hash))
        });
        found
    }

    pub fn loaded_statements(&self, files: impl IntoIterator<Item = FileIndex>) -> Vec<Place> {
        let of_file = |file| {
            let body = self.program.evidence.body(file);
            let top = body.outline.indexed().filter(|(_, each)| each.scope == Scope::File);
            top.filter(|(at, _)| body.was_loaded(Some(*at))).map(move |(at, _)| (file, at))
        };
        files.into_iter().filter(|&file| self.program.is_recorded(file)).flat_map(of_file).collect()
    }

    /// Adds those `statements` that the effects of `others` can reach.
    fn add_reached(&mut self, statements: &[Place], others: &[Place]) {
        let (evidence, mut reach) = (self.program.evidence, self.nested());
        others.iter().for_each(|&place| reach.add_effects(Version::Recorded, place));
        reach.settle();
        let is_of_process =
            |read: &Read| matches!(read, Read::Variable(_) | Read::Environment | Read::Process);
        let reads = evidence.reads.iter().filter(|(read, _)| is_of_process(read));
        let exposed = reads.fold(Units::new(), |all, (_, (_, units))| all | &**units);
        for &place in statements {
            let is_exposed = self.program.loads(place).iter().any(|&unit| exposed.contains(unit));
            if reach.has_reached(place) || (reach.is_everything && is_exposed) {
                self.add_statement(place, Depth::Identity);
            }
        }
    }
}
