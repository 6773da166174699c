//! Joins a recording of some tests with what an earlier one says of the others.
//!
//! Those others are unaffected by all that has changed, so they would run the same statements
//! today. Only the numbers of the lines, the statements and the units have moved.

use std::collections::BTreeMap;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use suitecut_select::matrix::{Matrix, MatrixBuilder, Requirement};

use super::Recording;
use super::evidence::{DraftFile, Evidence, FileIndex, RecordedTest, SetUp};
use crate::runners::{Listing, Unit, Units};
use crate::source::{Cache, Checkout, Comparison, Outline, Readers, StatementIndex, has_parser};

/// One of the two recordings, with where its parts stand in the joined one.
struct Part<'a> {
    matrix: &'a Matrix,
    evidence: &'a Evidence,
    /// By file: its new number, and that of each of its statements.
    files: Vec<Option<(FileIndex, Vec<Option<StatementIndex>>)>>,
    /// `None` for a test that the other recording speaks for.
    units: Vec<Option<Unit>>,
    /// By test, whichever recording speaks for it.
    positions: Vec<Option<Unit>>,
}

/// What makes two set-ups of different runs the same.
#[derive(PartialEq, Eq, Hash)]
enum SetUpKey {
    Session,
    Shared(usize),
    Load(FileIndex, u32),
    Cache(FileIndex, Cache),
    FirstUse(usize),
}

/// `fresh` was recorded on `checkout`. Of `old`, the tests are taken that are listed and that
/// `is_kept` by their position in the listing.
pub(crate) fn update(
    old: &Recording,
    fresh: Recording,
    checkout: &Checkout,
    listing: &Listing,
    is_kept: &[bool],
) -> Recording {
    let (Some(earlier), Some(later)) = (&old.evidence, &fresh.evidence) else { return fresh };
    let kept = listing.tests.iter().zip(is_kept).filter(|each| *each.1);
    let kept: IndexSet<&str> = kept.map(|(test, _)| &*test.id).collect();
    if kept.is_empty() {
        return fresh;
    }
    let ids =
        listing.tests.iter().map(|test| &*test.id).chain(later.tests.iter().map(|test| &*test.id));
    let ran: IndexSet<&str> = later.tests.iter().map(|test| &*test.id).collect();
    let ids: IndexSet<&str> = ids.filter(|id| kept.contains(id) || ran.contains(id)).collect();

    let mut files = IndexMap::new();
    let number = |id: &str| ids.get_index_of(id).map(|at| at as Unit);
    let mut parts = [
        Part::new(&fresh.matrix, later, checkout, &mut files, number),
        Part::new(&old.matrix, earlier, checkout, &mut files, number),
    ];
    for (unit, test) in parts[1].units.iter_mut().zip(&earlier.tests) {
        unit.take_if(|_| ran.contains(&*test.id));
    }
    let mut files: Vec<DraftFile> = files.into_values().collect();
    let mut keys = IndexSet::new();
    parts[0].number_set_ups(&files, &mut keys, ids.len());
    let run_again: Units = (ids.len() as Unit..)
        .zip(&keys)
        .filter(|(_, key)| !matches!(key, SetUpKey::Cache(..)))
        .map(|each| each.0)
        .collect();
    parts[1].number_set_ups(&files, &mut keys, ids.len());

    let mut set_ups: Vec<SetUp> = keys.iter().map(SetUp::from).collect();
    let mut tests = vec![None; ids.len()];
    parts.iter().for_each(|part| part.add_to(&mut tests, &mut set_ups, &mut files));

    let mut surroundings = later.surroundings.clone();
    surroundings.unused_packages.retain(|name| earlier.surroundings.unused_packages.contains(name));
    surroundings.modules.extend(earlier.surroundings.modules.iter().cloned());
    surroundings.created.extend(earlier.surroundings.created.iter().cloned());
    surroundings.library_names.extend(&earlier.surroundings.library_names);
    surroundings.library_names.sort_unstable();
    surroundings.library_names.dedup();

    let renumbered = |(read, (seen, units)): (&_, &(_, super::lazy::Lazy<Units>))| {
        (Clone::clone(read), (*seen, parts[0].renumber(units)))
    };
    let mut reads: BTreeMap<_, _> = later.reads.iter().map(renumbered).collect();
    for (read, (seen, units)) in &earlier.reads {
        // All who relied on something that has changed were recorded again.
        if *seen == read.state(checkout, listing, &earlier.surroundings.created) {
            let now = read.state(checkout, listing, &surroundings.created);
            reads.entry(read.clone()).or_insert((now, Units::new())).1 |=
                parts[1].renumber(units) - &run_again;
        }
    }

    let matrix = matrix(&parts, &ids, &files);
    let is_measured =
        |name: &String| fresh.sources.contains_key(name) || old.sources.contains_key(name);
    let measured = files.iter().filter(|file| is_measured(&file.name));
    let sources = measured.filter_map(|file| Some((file.name.clone(), file.hash?))).collect();
    let evidence =
        Evidence::new(tests.into_iter().flatten().collect(), set_ups, files, reads, surroundings);
    Recording { matrix, shard: fresh.shard, sources, evidence: Some(evidence) }
}

impl From<&SetUpKey> for SetUp {
    fn from(key: &SetUpKey) -> Self {
        match *key {
            SetUpKey::Session => Self::Session,
            SetUpKey::Shared(_) => Self::Shared(Units::new()),
            SetUpKey::FirstUse(_) => Self::FirstUse(Units::new()),
            SetUpKey::Load(file, line) => Self::Load(file, line),
            SetUpKey::Cache(file, cache) => Self::Cache(file, cache),
        }
    }
}

impl<'a> Part<'a> {
    /// Adds its files to `files`, as they are today, unless they are there or gone.
    fn new(
        matrix: &'a Matrix,
        evidence: &'a Evidence,
        checkout: &Checkout,
        files: &mut IndexMap<String, DraftFile>,
        number: impl Fn(&str) -> Option<Unit>,
    ) -> Self {
        let place = |recorded: &super::RecordedFile| {
            let (name, outline) = (&recorded.name, &recorded.body.outline);
            if !files.contains_key(name) {
                let hash = recorded.hash.and(checkout.snapshot.hash(&checkout.root, name));
                let draft = if hash == recorded.hash {
                    DraftFile::new(name.clone(), recorded.hash, outline.clone())
                } else {
                    // Without an outline, all who ran a changed file were recorded again.
                    DraftFile::new(
                        name.clone(),
                        hash,
                        checkout.outline(name).filter(|_| has_parser(name))?.into_owned(),
                    )
                };
                files.insert(name.clone(), DraftFile { collected: recorded.collected, ..draft });
            }
            let (at, _, file) = files.get_full(name)?;
            Some((at as FileIndex, Comparison::of(outline, &file.outline).matches))
        };
        let files = evidence.files.iter().map(place).collect();
        let positions: Vec<_> = evidence.tests.iter().map(|test| number(&test.id)).collect();
        Self { matrix, evidence, files, units: positions.clone(), positions }
    }

    fn renumber(&self, units: &Units) -> Units {
        units.iter().filter_map(|unit| *self.units.get(unit as usize)?).collect()
    }

    /// Where a line has got to, if its statement is still there.
    fn line(&self, file: FileIndex, line: u32, drafts: &[DraftFile]) -> Option<(FileIndex, u32)> {
        let (number, matches) = self.files[file as usize].as_ref()?;
        let (draft, old) = (&drafts[*number as usize], &self.evidence.body(file).outline);
        if draft.hash == self.evidence.files[file as usize].hash {
            return Some((*number, line));
        }
        let at = old.on_line(line).next()?;
        let (first, last) = draft.outline.at(matches[at as usize]?).lines;
        Some((*number, last.min(first + line - old.at(at).lines.0)))
    }

    fn cache(&self, file: FileIndex, cache: &Cache, drafts: &[DraftFile]) -> Option<SetUpKey> {
        let (number, matches) = self.files[file as usize].as_ref()?;
        let outline: &Outline = &drafts[*number as usize].outline;
        let function = matches[cache.function as usize]?;
        let readers = match cache.readers {
            Readers::Guard(guard) => Readers::Guard(matches[guard as usize]?),
            other => other,
        };
        let same = outline
            .caches
            .iter()
            .find(|it| (it.function, it.readers, it.member) == (function, readers, cache.member));
        Some(SetUpKey::Cache(
            *number,
            same.copied().unwrap_or(Cache { function, readers, ..*cache }),
        ))
    }

    fn number_set_ups(
        &mut self,
        drafts: &[DraftFile],
        keys: &mut IndexSet<SetUpKey>,
        tests: usize,
    ) {
        let first_set_up = self.evidence.tests.len() as Unit;
        for set_up in &self.evidence.set_ups {
            let is_used = |users: &Units| {
                users.iter().any(|user| user >= first_set_up || self.units[user as usize].is_some())
            };
            let key = match set_up {
                SetUp::Session => Some(SetUpKey::Session),
                SetUp::Shared(users) => is_used(users).then_some(SetUpKey::Shared(keys.len())),
                SetUp::FirstUse(users) => is_used(users).then_some(SetUpKey::FirstUse(keys.len())),
                SetUp::Load(file, line) => {
                    self.line(*file, *line, drafts).map(|(file, line)| SetUpKey::Load(file, line))
                }
                SetUp::Cache(file, cache) => self.cache(*file, cache, drafts),
            };
            self.units.push(key.map(|key| (tests + keys.insert_full(key).0) as Unit));
        }
    }

    fn add_to(
        &self,
        tests: &mut [Option<RecordedTest>],
        set_ups: &mut [SetUp],
        drafts: &mut [DraftFile],
    ) {
        for (test, unit) in self.evidence.tests.iter().zip(&self.units) {
            if let Some(unit) = unit {
                let file = test.file.and_then(|file| Some(self.files[file as usize].as_ref()?.0));
                tests[*unit as usize] =
                    Some(RecordedTest { file, needs: self.needs(&test.needs), ..test.clone() });
            }
        }
        for (unit, set_up) in self.evidence.numbered_set_ups() {
            if let Some(unit) = self.units[unit as usize]
                && let SetUp::Shared(old) | SetUp::FirstUse(old) = set_up
                && let SetUp::Shared(new) | SetUp::FirstUse(new) =
                    &mut set_ups[unit as usize - tests.len()]
            {
                *new = self.renumber(old);
            }
        }
        for (recorded, place) in self.evidence.files.iter().zip(&self.files) {
            if let Some((number, matches)) = place {
                drafts[*number as usize].absorb(recorded, matches, |units| self.renumber(units));
            }
        }
    }

    fn needs(&self, needs: &[Unit]) -> Vec<Unit> {
        needs.iter().filter_map(|&needed| self.positions[needed as usize]).collect()
    }
}

fn matrix(parts: &[Part<'_>], ids: &IndexSet<&str>, drafts: &[DraftFile]) -> Matrix {
    let mut builder = MatrixBuilder::default();
    builder.knows_every_test = true;
    ids.iter().for_each(|id| _ = builder.test(id));
    for part in parts {
        let (matrix, texts) = (part.matrix, &part.matrix.texts);
        builder.unmeasured.extend(matrix.unmeasured.iter().cloned());
        let files: HashMap<&str, FileIndex> =
            part.evidence.files.iter().map(|file| &*file.name).zip(0..).collect();
        let mut moved = |(index, own): (u32, &Requirement)| {
            matrix.covering(index).iter().find_map(|&test| part.units[test as usize])?;
            let file = *files.get(&texts[own.file])?;
            // An arc's negative end is the first line of its function.
            let line = |line: i32| {
                Some(part.line(file, line.unsigned_abs(), drafts)?.1 as i32 * line.signum())
            };
            let (from, to) = (line(own.from)?, line(own.to)?);
            let (file, label) = (builder.text(&texts[own.file]), builder.text(&texts[own.label]));
            Some(builder.requirement(Requirement { file, label, from, to, ..*own }))
        };
        let requirements: Vec<Option<u32>> =
            (0..).zip(&matrix.requirements).map(&mut moved).collect();
        for ((index, test), unit) in (0..).zip(&matrix.tests).zip(&part.units) {
            if let Some(unit) = *unit {
                *builder.test_mut(unit) = suitecut_select::matrix::Test {
                    needs: part.needs(&test.needs),
                    ..test.clone()
                };
                builder.cover(
                    unit,
                    matrix.covered_by(index).iter().filter_map(|&at| requirements[at as usize]),
                );
            }
        }
    }
    builder.finish()
}
