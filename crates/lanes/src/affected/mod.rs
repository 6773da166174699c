//! From what has changed since a recording to the tests that it can affect, each with its reason.

mod altering;
mod caches;
mod code;
mod effects;
mod git;
mod ignore;
mod inheritance;
mod members;
mod modules;
mod order;
mod program;
mod reason;
mod resolve;
mod spread;
mod unseen;
mod values;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::code::Edit;
pub(crate) use self::git::Base;
pub(crate) use self::ignore::Ignored;
use self::program::Program;
pub use self::reason::Reason;
use self::spread::{Depth, Spread};
use crate::recording::{Evidence, FileIndex, Seen};
use crate::runners::{Condition, Listing, Read, Unit, Units};
use crate::source::{Checkout, Comparison, Difference, Outline, Scope, has_parser, outline_of};

/// How a checkout differs from a recording, as far as the files alone can tell.
pub(crate) struct Changes {
    /// For today's files, and then for those of the base revision.
    edits: [Vec<Edit>; 2],
    /// The files and folders that were read, and are not as they were.
    reads: Vec<Read>,
    /// Every other file that differs, has come or has gone.
    others: Vec<String>,
}

impl Changes {
    /// What differs from `base` counts as changed too.
    pub fn find(
        evidence: &Evidence,
        checkout: &Checkout,
        base: Option<&Base<'_>>,
        ignored: &Ignored,
    ) -> Self {
        let edit = |file: FileIndex, outline: Option<Outline>| {
            let (is_gone, outline) = (outline.is_none(), outline.unwrap_or_default());
            let differences = Comparison::of(&evidence.body(file).outline, &outline).differences;
            Edit { file, is_gone, outline, differences }
        };
        let files = evidence.files.par_iter().enumerate().filter(|(_, file)| file.hash.is_some());
        let changed = files
            .clone()
            .filter(|(_, file)| file.hash != checkout.snapshot.hash(&checkout.root, &file.name));
        let now = changed
            .map(|(at, file)| edit(at as u32, checkout.outline(&file.name).map(Cow::into_owned)));
        let then = files.filter_map(|(at, file)| {
            let content = base?.content(&file.name)?;
            Some(edit(at as u32, content.map(|content| outline_of(&file.name, &content))))
        });

        let created = &evidence.surroundings.created;
        let is_changed = |(read, (seen, _)): &(&Read, &(Seen, _))| {
            read.path().is_some()
                && (*seen != read.state(checkout, &Listing::default(), created)
                    || base.is_some_and(|base| base.changes(read)))
        };
        let reads =
            evidence.reads.par_iter().filter(is_changed).map(|(read, _)| read.clone()).collect();

        let known: HashSet<&str> = evidence.files.iter().map(|file| &*file.name).collect();
        let is_created = |name: &str| {
            name.match_indices('/')
                .map(|(slash, _)| &name[..slash])
                .chain([name])
                .any(|part| created.contains(part))
        };
        let differing = evidence
            .surroundings
            .snapshot
            .changes(&checkout.snapshot)
            .chain(base.into_iter().flat_map(Base::names));
        let others: BTreeSet<&str> = differing
            .filter(|name| !(known.contains(name) || is_created(name) || ignored.matches(name)))
            .collect();
        Self {
            edits: [now.collect(), then.collect()],
            reads,
            others: others.into_iter().map(Into::into).collect(),
        }
    }
}

/// For each recorded test, why it is affected, if it is.
pub(crate) struct Affected {
    /// Each test's is the position of its reason.
    positions: Vec<Option<u32>>,
    reasons: Vec<Arc<Reason>>,
    reached: Units,
}

impl Affected {
    pub fn reason(&self, test: Unit) -> Option<&Arc<Reason>> {
        Some(&self.reasons[self.positions[test as usize]? as usize])
    }

    /// Gives `reason` to the tests that `spread` has reached since the last call.
    fn credit(&mut self, spread: &mut Spread<'_, '_>, reason: impl FnOnce() -> Reason) {
        spread.settle_fully();
        let tests = self.positions.len() as Unit;
        if spread.is_everything {
            spread.units.insert_range(0..tests);
        }
        let new = &spread.units - &self.reached;
        if new.min().is_some_and(|first| first < tests) {
            new.range(..tests)
                .for_each(|test| self.positions[test as usize] = Some(self.reasons.len() as u32));
            self.reasons.push(reason().into());
        }
        self.reached |= new;
    }

    pub fn by(
        evidence: &Evidence,
        changes: &Changes,
        checkout: &Checkout,
        listing: &Listing,
    ) -> Self {
        let positions = vec![None; evidence.tests.len()];
        let mut affected = Self { positions, reasons: Vec::new(), reached: Units::new() };
        let known: HashSet<&str> = evidence.files.iter().map(|file| &*file.name).collect();
        // What was imported before the recording began is among its reads instead.
        let is_added = |name: &&String| {
            has_parser(name)
                && !known.contains(name.as_str())
                && evidence
                    .readers(&Read::File((*name).clone()))
                    .is_none_or(|readers| !readers.contains(evidence.tests.len() as Unit))
        };
        let added: BTreeSet<&String> = listing.loaded.iter().filter(is_added).collect();
        let added: Vec<(&str, Outline)> = added
            .into_par_iter()
            .map(|name| (&**name, checkout.outline(name).unwrap_or_default().into_owned()))
            .collect();

        for (edits, is_today) in changes.edits.iter().zip([true, false]) {
            let current = edits.iter().map(|edit| (edit.file, &edit.outline)).collect();
            let program = Program::new(evidence, current, if is_today { &added } else { &[] });
            let mut search =
                Search { spread: Spread::new(&program), affected: &mut affected, changes, listing };
            if is_today {
                search.conditions();
                search.reads(checkout);
            }
            search.edits(edits, checkout);
            if is_today {
                search.other_files(checkout);
                search.import_folders(&checkout.snapshot);
                search.modules_loaded_or_not();
                search.order_of_files();
                search.values();
                search.untraced();
            }
            search.imports();
            if changes.edits[1].is_empty() {
                break;
            }
        }
        affected
    }
}

/// Goes through each kind of change.
struct Search<'s, 'p, 'a> {
    spread: Spread<'p, 'a>,
    affected: &'s mut Affected,
    changes: &'s Changes,
    listing: &'s Listing,
}

impl<'a> Search<'_, '_, 'a> {
    fn evidence(&self) -> &'a Evidence {
        self.spread.program.evidence
    }

    fn credit(&mut self, reason: impl FnOnce() -> Reason) {
        self.affected.credit(&mut self.spread, reason);
    }

    fn differing_conditions(&self) -> Vec<&Condition> {
        let (then, now) = (&self.evidence().surroundings.conditions, &self.listing.conditions);
        then.keys().chain(now.keys()).filter(|key| then.get(key) != now.get(key)).collect()
    }

    fn conditions(&mut self) {
        let surroundings = &self.evidence().surroundings;
        // Another version of a package that nothing imports is no change. A new one may be.
        let is_unused = |condition: &&Condition| matches!(condition, Condition::Package(name) if surroundings.unused_packages.contains(name));
        if let Some(reason) =
            self.differing_conditions().into_iter().find(|each| !is_unused(each)).map(Reason::from)
        {
            self.spread.is_everything = true;
            self.credit(|| reason);
        }
    }

    fn reads(&mut self, checkout: &Checkout) {
        let evidence = self.evidence();
        let is_changed = |(read, (seen, _)): &(&Read, &(Seen, _))| {
            read.path().is_none()
                && *seen != read.state(checkout, self.listing, &evidence.surroundings.created)
        };
        let variables: Vec<&Read> =
            evidence.reads.iter().filter(is_changed).map(|each| each.0).collect();
        for read in self.changes.reads.iter().chain(variables) {
            self.spread.add_readers(read);
            self.credit(|| read.into());
        }
    }

    fn edits(&mut self, edits: &[Edit], checkout: &Checkout) {
        let evidence = self.evidence();
        let reason = |edit: &Edit, difference| {
            edit.reason(
                &evidence.body(edit.file).outline,
                &evidence.files[edit.file as usize].name,
                difference,
            )
        };
        let (mut metadata, mut first_reason) = (Vec::new(), None);
        for edit in edits {
            // What is inserted comes first, since its line is one of today's.
            let (inserted, others): (Vec<_>, Vec<_>) = edit
                .differences
                .iter()
                .partition(|each| matches!(each, Difference::Inserted { .. }));
            for difference in inserted.into_iter().chain(others) {
                self.spread.add_difference(edit, difference, &mut metadata);
                self.credit(|| reason(edit, difference));
                first_reason =
                    first_reason.or_else(|| metadata.first().map(|_| reason(edit, difference)));
            }
            if edit.is_gone {
                let path = &evidence.files[edit.file as usize].name;
                self.module_comes_or_goes(path);
                self.folders_come_or_go(path, &checkout.snapshot, &mut HashSet::default());
                self.credit(|| Reason::File { path: path.clone() });
            }
        }
        metadata.sort_unstable();
        for same in metadata.chunk_by(|a, b| a.0 == b.0) {
            self.spread.add_metadata(same[0].0, same.iter().map(|each| each.1).collect());
        }
        first_reason.into_iter().for_each(|reason| self.credit(|| reason));
    }

    /// Files that no test was seen to run or to read.
    fn other_files(&mut self, checkout: &Checkout) {
        let (evidence, mut folders) = (self.evidence(), HashSet::default());
        for path in &self.changes.others {
            self.spread.is_everything |= !evidence.surroundings.sees_reads;
            self.path_comes_or_goes(path, checkout, &mut folders);
            if !has_parser(path) {
                self.spread.add_unseen_readers(path);
            }
            self.credit(|| Reason::File { path: path.clone() });
        }
    }

    fn order_of_files(&mut self) {
        // With no change, it is only that other tests are collected.
        let has_changed = !(self.changes.edits[0].is_empty() && self.changes.others.is_empty());
        if has_changed && let Some(file) = self.spread.add_order_of_files(&self.listing.loaded) {
            let file = self.spread.program.names[file as usize].to_owned();
            self.credit(|| Reason::Order { file });
        }
    }

    fn untraced(&mut self) {
        let Changes { edits, reads, others } = self.changes;
        let has_changed =
            edits.iter().any(|edits| !edits.is_empty()) || !reads.is_empty() || !others.is_empty();
        if has_changed
            || !self.differing_conditions().is_empty()
            || !self.affected.reasons.is_empty()
        {
            self.spread.add_readers(&Read::Anything);
            self.credit(|| Reason::Untraced);
        }
    }

    /// A changed file must be imported, by collecting the tests or by one of them.
    fn imports(&mut self) {
        let program = self.spread.program;
        let loaded: HashSet<&str> = self.listing.loaded.iter().map(String::as_str).collect();
        // Whether it fails at the top may depend on what was imported before it.
        while let Some(file) = self.spread.files_to_import.pop_first() {
            // It may be missing because it now fails, and someone has caught that.
            for missing in program.with_importers(&[file], |name| !loaded.contains(name)) {
                program.as_module(missing).askers.iter().for_each(|it| self.spread.add_units(it));
                for place in program.importers(missing) {
                    if program.is_guarded(place) || program.at(place).scope == Scope::Function {
                        self.spread.add_statement(place, Depth::Identity);
                    }
                }
            }
            self.spread.add_units(&program.importing_tests(file, &loaded));
            self.credit(|| Reason::Import { file: program.names[file as usize].to_owned() });
        }
        let Changes { edits, reads, others } = self.changes;
        let is_only_change = edits.iter().flatten().count() + reads.len() + others.len() == 1;
        let listed = std::cell::LazyCell::new(|| {
            HashSet::from_iter(self.listing.tests.iter().map(|test| &*test.id))
        });
        for file in std::mem::take(&mut self.spread.files_to_compile) {
            let importers = program.importing_tests(file, &loaded).into_iter();
            let importers = importers
                .filter(|&test| listed.contains(&*program.evidence.tests[test as usize].id));
            let (affected, others): (Vec<_>, Vec<_>) =
                importers.partition(|&test| self.spread.units.contains(test));
            // Another change may lead an affected test elsewhere before it gets there.
            if affected.is_empty() || !is_only_change {
                self.spread.add_units(&others.into_iter().take(1).collect());
                self.affected.credit(&mut self.spread, || Reason::Import {
                    file: program.names[file as usize].to_owned(),
                });
            }
        }
    }
}

/// For each file or folder that was read, the tests that depend on it.
pub(crate) fn readers_of_files(evidence: &Evidence) -> Vec<(Read, Units)> {
    let program = Program::new(evidence, HashMap::default(), &[]);
    let tests = evidence.tests.len() as Unit;
    let mut by_set_ups: HashMap<Vec<Unit>, Units> = HashMap::default();
    let mut reach = |readers: &Units| {
        let shared =
            by_set_ups.entry(readers.range(tests..).collect()).or_insert_with_key(|set_ups| {
                let mut spread = Spread::new(&program);
                spread.add_units(&set_ups.iter().collect());
                spread.settle();
                if spread.is_everything { Units::from_iter(0..tests) } else { spread.units }
            });
        (readers | &*shared).range(..tests).collect()
    };
    let mut found: Vec<(Read, Units)> = Vec::new();
    for (read, (_, readers)) in &evidence.reads {
        match read {
            // Test code that is found by its name, such as a framework's settings.
            Read::Module(name) | Read::ModuleForLibrary(name) => {
                let files = program.modules.find(name).map(|file| program.names[file as usize]);
                found.extend(
                    files
                        .filter(|file| suitecut_select::is_test_code(file))
                        .map(|file| (Read::File(file.into()), reach(readers))),
                );
            }
            _ => found.extend(read.path().map(|_| (read.clone(), reach(readers)))),
        }
    }
    found
}
