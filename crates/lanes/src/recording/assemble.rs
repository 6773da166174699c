//! Turns what a runner saw, line by line, into evidence about statements.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use suitecut_select::matrix::{Matrix, Outcome};

use super::evidence::{DraftFile, Evidence, RecordedTest, Seen, SetUp, Surroundings};
use super::{Recording, caches, first_use, templates};
use crate::runners::{Listed, Listing, Read, Trace, TracedFile, TracedSetUp, Unit};
use crate::source::{Checkout, Kind, Modules, Outline, Snapshot, has_parser, stem};
use crate::stored::Hash;

/// What happened to the project's files during a run.
struct Writes<'a> {
    before: &'a Checkout,
    after: Snapshot,
    /// See [`Trace::written`].
    by_run: &'a BTreeMap<String, bool>,
    /// Listed files that were written, added or removed.
    touched: HashSet<String>,
}

impl<'a> Writes<'a> {
    fn new(before: &'a Checkout, by_run: &'a BTreeMap<String, bool>) -> Self {
        let after = Snapshot::take(&before.root, &before.snapshot);
        let touched = before.snapshot.written_by(&after).chain(before.snapshot.changes(&after));
        Self { before, touched: touched.map(Into::into).collect(), after, by_run }
    }

    /// Whether the run made the file, or replaced it without reading it first.
    fn is_output(&self, name: &str) -> bool {
        let is_folder = || self.before.root.join(name).is_dir();
        self.by_run
            .get(name)
            .is_some_and(|&was_read| !((was_read || is_folder()) && self.before.had(name)))
    }

    /// Whether it is a temporary file outside the project, or lies in a folder that the run made.
    fn is_scratch(&self, name: &str) -> bool {
        let path = self.before.root.join(name);
        let is_outside =
            name.starts_with("../") || name == ".." || std::path::Path::new(name).is_absolute();
        let is_temporary = || {
            path.exists()
                || self.before.root.starts_with(std::env::temp_dir())
                || path.starts_with(std::env::temp_dir())
        };
        let mut folders = name.match_indices('/').map(|(slash, _)| &name[..slash]);
        (is_outside && !self.before.is_older(name) && is_temporary())
            || folders.any(|folder| self.is_output(folder))
    }

    /// Whether the content that the run saw is unknown.
    fn is_unsteady(&self, name: &str) -> bool {
        if self.before.snapshot.get(name).is_some() || self.after.get(name).is_some() {
            self.touched.contains(name) && !self.by_run.contains_key(name)
        } else {
            self.before.root.join(name).is_file() && !self.before.is_older(name)
        }
    }

    /// Whether something other than the run added or removed the file at `name`, or one in it.
    fn has_come_or_gone(&self, name: &str) -> bool {
        let mut moved = self.touched.iter().filter(|file| {
            self.before.snapshot.get(file).is_some() != self.after.get(file).is_some()
                && !self.by_run.contains_key(*file)
        });
        moved.any(|file| {
            file == name || file.rsplit_once('/').map_or("", |(folder, _)| folder) == name
        })
    }
}

/// The recording of a run that started on `before`. A `flaw` makes it vouch for no test.
pub(crate) fn assemble(
    before: &Checkout,
    listing: &Listing,
    matrix: Matrix,
    trace: Trace,
    mut flaw: Option<String>,
) -> Recording {
    let writes = Writes::new(before, &trace.written);
    let is_made = |name: &str| {
        writes.is_scratch(name)
            || (writes.is_output(name) && before.snapshot.get(name) != writes.after.get(name))
            || (writes.is_output(name) && !before.had(name))
    };
    if let Some(file) =
        trace.files.iter().find(|file| !is_made(&file.name) && writes.is_unsteady(&file.name))
    {
        flaw.get_or_insert(format!("{} changed while it was being made", file.name));
    }
    let collected: HashMap<&str, u32> =
        listing.loaded.iter().map(String::as_str).zip(0..).collect();
    let draft = |traced: &TracedFile| {
        let hash =
            before.snapshot.hash(&before.root, &traced.name).filter(|_| !is_made(&traced.name));
        let file = if has_parser(&traced.name) {
            by_statements(traced, hash, before)
        } else {
            by_lines(traced, hash, before)
        };
        DraftFile { collected: collected.get(&*traced.name).copied(), ..file }
    };
    let mut files: Vec<DraftFile> = trace.files.par_iter().map(draft).collect();

    add_aliases(&mut files, &trace.files, matrix.tests.len() as Unit);

    let set_up = |traced| match traced {
        TracedSetUp::Session => SetUp::Session,
        TracedSetUp::Shared(users) => SetUp::Shared(users),
        TracedSetUp::Load((file, line)) => SetUp::Load(file, line),
    };
    let mut set_ups: Vec<SetUp> = trace.set_ups.into_iter().map(set_up).collect();
    let (mut reads, test_count) = (trace.reads, matrix.tests.len() as Unit);
    let caches = caches::of_files(&files);
    let sharers =
        first_use::sharers(&files, &caches, &trace.processes, &trace.callbacks, test_count);
    first_use::add_set_ups(sharers, &mut files, &mut reads, &mut set_ups, test_count);
    let first_cache = test_count + set_ups.len() as Unit;
    let was_watched = |name: &str| before.snapshot.get(name).is_some();
    set_ups.extend(caches::add_units(
        &mut files,
        &caches,
        &mut reads,
        &trace.fills,
        was_watched,
        first_cache,
    ));

    templates::add_words(&before.root, &mut reads);

    let is_inside = |name: &&String| !writes.is_scratch(name) || writes.after.holds(name);
    let created: BTreeSet<String> = trace
        .written
        .keys()
        .filter(|name| writes.is_output(name))
        .filter(is_inside)
        .cloned()
        .collect();
    // A file that is written only if it is missing, as a snapshot is, is read by later runs.
    let is_kept = |name: &str| {
        trace.written.get(name) == Some(&true)
            && !writes.is_scratch(name)
            && before.root.join(name).is_file()
    };
    for name in created.iter().filter(|name| is_kept(name)) {
        let lookers = reads.get(&Read::Exists(name.clone())).cloned().unwrap_or_default();
        *reads.entry(Read::File(name.clone())).or_default() |= lookers;
    }
    let seen = |read: &Read| match read {
        Read::File(name) if created.contains(name) && is_kept(name) => {
            Some(read.state(before, listing, &created))
        }
        _ if read.path().is_some_and(|name| writes.is_scratch(name) || writes.is_output(name)) => {
            None
        }
        Read::File(name) if writes.is_unsteady(name) => Some(Seen::Unsteady),
        Read::Folder(name) | Read::Exists(name) if writes.has_come_or_gone(name) => {
            Some(Seen::Unsteady)
        }
        _ => Some(read.state(before, listing, &created)),
    };
    let reads = reads.into_par_iter().filter_map(|(read, units)| Some((seen(&read)?, read, units)));
    let reads = reads.map(|(seen, read, units)| (read, (seen, units))).collect();

    let covered: HashSet<&str> =
        matrix.requirements.iter().map(|each| &matrix.texts[each.file]).collect();
    let measured = files.iter().filter(|file| covered.contains(&*file.name));
    let sources = measured.filter_map(|file| Some((file.name.clone(), file.hash?))).collect();
    let mut snapshot = before.snapshot.clone();
    if !trace.sees_reads {
        // A build may leave files that later ones depend on, such as a lock file.
        snapshot.add_new(&writes.after);
    }
    let surroundings = Surroundings {
        flaw,
        sees_reads: trace.sees_reads,
        conditions: listing.conditions.clone(),
        import_folders: listing.import_folders.clone(),
        values: listing.values.clone(),
        unused_packages: trace.unused_packages,
        modules: trace.modules,
        library_names: Vec::from_iter(trace.library_names),
        snapshot,
        created,
    };
    let evidence =
        Evidence::new(tests(&matrix, listing, &files), set_ups, files, reads, surroundings);
    Recording { matrix, shard: None, sources, evidence: Some(evidence) }
}

fn tests(matrix: &Matrix, listing: &Listing, files: &[DraftFile]) -> Vec<RecordedTest> {
    let numbers: HashMap<&str, u32> = files.iter().map(|file| &*file.name).zip(0..).collect();
    let listed: HashMap<&str, &Listed> =
        listing.tests.iter().map(|test| (&*test.id, test)).collect();
    let recorded = |test: &suitecut_select::matrix::Test| {
        let listed = listed.get(&*test.id);
        RecordedTest {
            id: test.id.clone(),
            passed: test.outcome == Some(Outcome::Passed),
            call: listed.and_then(|test| test.call.or(test.source)).map(Hash),
            has_hidden_values: listed.is_some_and(|test| test.has_hidden_values),
            file: listed.and_then(|test| numbers.get(test.file.as_deref()?).copied()),
            needs: test.needs.clone(),
        }
    };
    matrix.tests.iter().map(recorded).collect()
}

fn by_statements(traced: &TracedFile, hash: Option<Hash>, before: &Checkout) -> DraftFile {
    let outline = before.outline(&traced.name).unwrap_or_default().into_owned();
    let mut file = DraftFile::new(traced.name.clone(), hash, outline);
    for (&line, units) in &traced.lines {
        file.outline.on_line(line).for_each(|at| file.ran[at as usize] |= units);
    }
    for &line in &traced.loaded_lines {
        file.outline.on_line(line).for_each(|at| file.loaded[at as usize] = true);
    }
    file.last_import = traced.last_import.and_then(|line| file.outline.on_line(line).next());
    // Whoever ran a statement ran those around it, up to its function.
    for (at, statement) in (0..file.ran.len()).zip(&file.outline.statements).rev() {
        if let Some(parent) = statement.parent.map(|parent| parent as usize) {
            file.loaded[parent] |= file.loaded[at];
            if statement.kind != Kind::Function {
                let (outer, inner) = file.ran.split_at_mut(at);
                outer[parent] |= &inner[0];
            }
        }
    }
    DraftFile { loaders: traced.loaders.clone(), runners: traced.runners.clone(), ..file }
}

/// A build or a loader may import a file under a name that its path does not spell.
fn add_aliases(files: &mut [DraftFile], traced: &[TracedFile], session: Unit) {
    let modules = Modules::new((0..).zip(traced.iter().map(|file| &*file.name)));
    for ((number, file), traced) in (0..).zip(files).zip(traced) {
        for name in traced.modules.iter().filter(|name| modules.find(name).all(|it| it != number)) {
            file.aliases.insert(name.clone());
            // Those who use a module are found by its last name.
            if name.rsplit('.').next() != Some(stem(&file.name)) {
                file.runners.insert(session);
            }
        }
    }
}

/// With no outline, a test that ran any of a file counts as having run every line.
fn by_lines(traced: &TracedFile, hash: Option<Hash>, before: &Checkout) -> DraftFile {
    let shared = &traced.shared_lines;
    // So is a function's first line: what is added before it is outside.
    let is_shared = |line: u32, _: &str| {
        let next = shared.partition_point(|&(_, last)| last.saturating_add(1) < line);
        line == 1 || shared.get(next).is_some_and(|&(first, _)| first <= line)
    };
    let content = std::fs::read(before.root.join(&traced.name)).unwrap_or_default();
    let file = DraftFile::new(traced.name.clone(), hash, Outline::of_lines(&content, is_shared));
    DraftFile { loaders: traced.loaders.clone(), ..file }
}
