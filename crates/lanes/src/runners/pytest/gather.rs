//! Joins the journals of one run into a matrix and a trace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;
use suitecut_cover::{Incidence, Lists};
use suitecut_files::Result;
use suitecut_select::matrix::{Hold, Matrix, MatrixBuilder, Outcome, Requirement};

use super::journal::{self, ReadKind};
use super::project::Project;
use super::replay::{Children, Replay};
use crate::runners::{
    Callback, Filler, Line, Listed, Read, Trace, TracedFile, TracedSetUp, Unit, Units,
};
use crate::source::{Name, is_litter};

/// While tests may still be added, set-ups are numbered from here.
pub(super) const SESSION: Unit = 1 << 30;

/// A file's number, with a line and 0, or with the two ends of an arc.
type Point = (u32, i32, i32);

/// Most lines of an import call nothing, and never become a unit.
#[derive(Clone, Copy)]
pub(super) enum Actor {
    Unit(Unit),
    Load(Line),
}

pub(super) struct Gathered<'p> {
    project: &'p Project,
    builder: MatrixBuilder,
    tests: u32,
    pub trace: Trace,
    pub children: Children,
    files: HashMap<String, u32>,
    names: HashMap<String, u32>,
    /// Who ran each point, with repeats.
    points: IndexMap<Point, Vec<Unit>, foldhash::fast::RandomState>,
    /// The lines that each test or fixture ran by importing their file.
    imports: Vec<(Line, Unit)>,
    /// The arcs that the line they end on stands for.
    pub implied: BTreeSet<Point>,
    loads: HashMap<Line, Unit>,
    /// The shared units whose coverage counts for their users.
    fixtures: HashSet<Unit>,
    /// By a library's function: what was read through it, and who has called it since.
    libraries: BTreeMap<String, (BTreeSet<Read>, Units)>,
    pub fills_by_library: BTreeSet<(String, Filler)>,
    /// Each function of the project, who first ran it, and through which functions of libraries.
    pub callbacks: Vec<(Line, Unit, Vec<String>)>,
    last_writers: HashMap<String, Option<Unit>>,
}

/// What the journals say of the run as a whole.
#[derive(Default)]
pub(super) struct Ending {
    pub has_journal: bool,
    /// Some process of pytest's own did not reach its end.
    pub is_cut_short: bool,
    /// The test that it was running.
    pub last_test: Option<String>,
    pub has_collection_error: bool,
    /// Every process has said which modules it imported.
    pub knows_modules: bool,
}

pub(super) fn gather(
    project: &Project,
    chosen: &[&Listed],
    all: &[Listed],
    folder: &Path,
) -> Result<(Matrix, Trace, Ending)> {
    let mut gathered = Gathered::new(project);
    chosen.iter().for_each(|test| _ = gathered.test(&test.id));
    let mut ending = Ending { knows_modules: true, ..Ending::default() };
    let mut parents = HashMap::default();
    for (name, parts) in journal::journals(folder)? {
        let mut replay = Replay::new(&mut gathered, &parents);
        journal::read(&parts, |entry| replay.visit(&name, entry))?;
        ending.has_journal = true;
        ending.knows_modules &= replay.has_listed_libraries;
        ending.has_collection_error |= replay.has_collection_error;
        ending.is_cut_short |= !replay.is_child() && !replay.has_ended;
        let (open, own, process) = (replay.open_test(), replay.own, replay.process);
        gathered.trace.processes.extend((process.turns.len() > 1).then_some(process));
        if let Some(test) = open.filter(|&unit| unit < SESSION) {
            let test = gathered.builder.test_mut(test);
            (test.outcome, ending.last_test) = (Some(Outcome::Failed), Some(test.id.clone()));
        }
        parents.insert(name, own);
    }
    let (matrix, trace) = gathered.finish_all(all);
    Ok((matrix, trace, ending))
}

impl<'p> Gathered<'p> {
    fn new(project: &'p Project) -> Self {
        let trace =
            Trace { set_ups: vec![TracedSetUp::Session], sees_reads: true, ..Trace::default() };
        let (builder, tests, children, files, names, points) = Default::default();
        let (imports, implied, loads, fixtures, libraries, fills_by_library, last_writers) =
            Default::default();
        Self {
            project,
            builder,
            tests,
            trace,
            children,
            files,
            names,
            points,
            imports,
            implied,
            loads,
            fixtures,
            libraries,
            fills_by_library,
            callbacks: Vec::new(),
            last_writers,
        }
    }

    pub fn test(&mut self, id: &str) -> Unit {
        let test = self.builder.test(id);
        self.tests = self.tests.max(test + 1);
        test
    }

    pub fn finish(&mut self, unit: Unit, outcomes: &[Outcome], micros: u64, shares: &[Unit]) {
        if unit < SESSION {
            let test = self.builder.test_mut(unit);
            test.outcome = test.outcome.max(outcomes.iter().max().copied());
            test.micros = test.micros.max(Some(micros));
            shares.iter().for_each(|&shared| self.share(shared, unit));
        }
    }

    fn add_set_up(&mut self, set_up: TracedSetUp) -> Unit {
        self.trace.set_ups.push(set_up);
        SESSION + self.trace.set_ups.len() as Unit - 1
    }

    pub fn new_shared(&mut self, is_fixture: bool) -> Unit {
        let unit = self.add_set_up(TracedSetUp::Shared(Units::new()));
        self.fixtures.extend(is_fixture.then_some(unit));
        unit
    }

    pub fn share(&mut self, shared: Unit, user: Unit) {
        if let TracedSetUp::Shared(users) = &mut self.trace.set_ups[(shared - SESSION) as usize] {
            users.insert(user);
        }
    }

    pub fn unit(&mut self, actor: Actor) -> Unit {
        match actor {
            Actor::Unit(unit) => unit,
            Actor::Load(line) => self.loads.get(&line).copied().unwrap_or_else(|| {
                let unit = self.add_set_up(TracedSetUp::Load(line));
                self.loads.insert(line, unit);
                unit
            }),
        }
    }

    /// The number of the file that Python loaded from `path`. Two paths may be one file.
    pub fn file(&mut self, path: &str) -> u32 {
        if let Some(&number) = self.files.get(path) {
            return number;
        }
        let (name, files) = (self.project.name(path), &mut self.trace.files);
        let number = *self.names.entry(name.clone()).or_insert_with(|| {
            files.push(TracedFile { name, ..TracedFile::default() });
            files.len() as u32 - 1
        });
        self.files.insert(path.to_owned(), number);
        number
    }

    pub fn hit(&mut self, point: Point, units: &[Unit]) {
        self.points.entry(point).or_default().extend_from_slice(units);
    }

    pub fn load(&mut self, line: Line, within: Option<Unit>) {
        self.trace.files[line.0 as usize].loaded_lines.insert(line.1);
        self.imports.extend(within.map(|unit| (line, unit)));
    }

    pub fn library_call(&mut self, function: &str, units: &[Unit]) {
        if let Some((_, callers)) = self.libraries.get_mut(function) {
            callers.extend(units);
        }
    }

    /// From now on, the callers of a library's `function` may get what it has kept.
    pub fn watch(&mut self, function: String, units: &[Unit]) {
        self.libraries.entry(function).or_default().1.extend(units);
    }

    /// Notes a read or a write by `units`, during `test`.
    pub fn read(
        &mut self,
        kind: ReadKind,
        name: Option<String>,
        through: &[String],
        units: &[Unit],
        test: Option<Unit>,
    ) -> Option<Read> {
        let read = match (kind, name) {
            (ReadKind::Anything, _) => Read::Anything,
            (ReadKind::Process, _) => Read::Process,
            (ReadKind::Docs, None) => Read::Docs,
            (ReadKind::Docs, Some(_)) => Read::DocsForLibrary,
            (ReadKind::Annotations, None) => Read::Annotations,
            (ReadKind::Annotations, Some(_)) => Read::AnnotationsForLibrary,
            (ReadKind::Instructions, _) => Read::Instructions,
            (ReadKind::Rewritten, _) => Read::Rewritten,
            (ReadKind::Subclasses, _) => Read::Subclasses,
            (ReadKind::Members, _) => Read::Members,
            (_, None) => Read::Environment,
            (ReadKind::Variable, Some(name)) => Read::Variable(name),
            (ReadKind::Metadata, Some(name)) => Read::Metadata(super::packages::normalised(&name)),
            (ReadKind::Attribute, Some(path)) => {
                let (module, name) = path.rsplit_once('.')?;
                Read::Attribute(module.to_owned(), (name != "__dict__").then(|| Name::of(name)))
            }
            (ReadKind::Module, Some(name)) if through.is_empty() => Read::Module(name),
            (ReadKind::Module, Some(name)) => Read::ModuleForLibrary(name),
            (_, Some(path)) => self.read_path(kind, &path, test.filter(|&unit| unit < SESSION))?,
        };
        // Native code runs for every test, without a trace, once it is loaded.
        let units = if kind == ReadKind::Native { &[SESSION] } else { units };
        self.trace.reads.entry(read.clone()).or_default().extend(units);
        for library in through {
            self.libraries.entry(library.clone()).or_default().0.insert(read.clone());
        }
        Some(read)
    }

    fn read_path(&mut self, kind: ReadKind, path: &str, test: Option<Unit>) -> Option<Read> {
        let name = Some(self.project.name_of_data(path)).filter(|name| !is_litter(name))?;
        let file = Read::File(name.clone());
        if matches!(kind, ReadKind::Written | ReadKind::Database) {
            let was_read = kind == ReadKind::Database
                || [&file, &Read::Exists(name.clone())]
                    .iter()
                    .any(|read| self.trace.reads.contains_key(read));
            self.trace.written.entry(name.clone()).or_insert(was_read);
        }
        match kind {
            ReadKind::Written => drop(self.last_writers.insert(name, test)),
            ReadKind::Folder => return Some(Read::Folder(name)),
            ReadKind::Exists => return Some(Read::Exists(name)),
            ReadKind::Native if Path::new(path).is_file() => {
                let is_own = !name.starts_with(['/', '.'])
                    || super::project::installed_as(path.as_ref()).is_some();
                self.builder.unmeasured.extend(is_own.then_some(name));
            }
            ReadKind::Native => return None,
            _ => {
                let writer = self.last_writers.get(&name).copied().flatten();
                if let Some((reader, writer)) = test.zip(writer).filter(|(a, b)| a != b) {
                    let needs = &mut self.builder.test_mut(reader).needs;
                    needs.extend((!needs.contains(&writer)).then_some(writer));
                    self.builder.test_mut(writer).hold_for(Hold::DependedOn);
                }
            }
        }
        (kind != ReadKind::Written).then_some(file)
    }

    /// Gives the set-ups their final numbers, and the tests their coverage.
    fn finish_all(mut self, listed: &[Listed]) -> (Matrix, Trace) {
        self.trace.reads.entry(Read::Anything).or_default().extend(self.children.unfollowed());
        // A library may have kept what it read, for all who called it later.
        for (reads, callers) in self.libraries.values() {
            reads
                .iter()
                .for_each(|read| *self.trace.reads.entry(read.clone()).or_default() |= callers);
        }
        for (library, filler) in &self.fills_by_library {
            let reads = self.libraries.get(library).into_iter().flat_map(|library| &library.0);
            self.trace.fills.entry(filler.clone()).or_default().reads.extend(reads.cloned());
        }
        for (function, first, through) in std::mem::take(&mut self.callbacks) {
            let callers = through.iter().map(|library| &self.libraries[library].1);
            let mut later = callers.fold(Units::new(), |all, units| all | units);
            later.remove(SESSION);
            self.trace.callbacks.push(Callback { function, first, later });
        }
        for (filler, fill) in &mut self.trace.fills {
            if let Filler::Library(function) = filler {
                fill.callers = self.libraries.remove(function).unwrap_or_default().1;
                fill.callers.remove(SESSION);
            }
        }
        for (file, from, to) in std::mem::take(&mut self.implied) {
            if let Some(units) = self.points.get(&(file, to, 0)).cloned() {
                self.hit((file, from, to), &units);
            }
        }
        self.points.values_mut().for_each(|units| {
            units.sort_unstable();
            units.dedup();
        });
        let matrix = self.matrix(listed);

        let tests = self.tests;
        let number = move |unit: Unit| if unit < SESSION { unit } else { unit - SESSION + tests };
        let renumber = |units: &mut Units| *units = units.iter().map(number).collect();
        let mut trace = self.trace;
        for ((file, line, _), units) in
            self.points.into_iter().filter(|((_, line, to), _)| *to == 0 && *line > 0)
        {
            let units = Units::from_sorted_iter(units.into_iter().map(number)).unwrap_or_default();
            trace.files[file as usize].lines.insert(line as u32, units);
        }
        trace
            .files
            .iter_mut()
            .flat_map(|file| [&mut file.loaders, &mut file.runners])
            .for_each(renumber);
        trace.reads.values_mut().for_each(renumber);
        trace.fills.values_mut().for_each(|fill| renumber(&mut fill.callers));
        for callback in &mut trace.callbacks {
            callback.first = number(callback.first);
            renumber(&mut callback.later);
        }
        let turns = trace.processes.iter_mut().flat_map(|process| &mut process.turns);
        turns.for_each(|unit| *unit = number(*unit));
        for set_up in &mut trace.set_ups {
            if let TracedSetUp::Shared(users) = set_up {
                renumber(users);
            }
        }
        (matrix, trace)
    }

    /// The tests that are credited with what `units` ran.
    fn tests_of(&self, units: &[Unit]) -> Vec<u32> {
        let (tests, set_ups) = units.split_at(units.partition_point(|&unit| unit < SESSION));
        let mut tests = tests.to_vec();
        for unit in set_ups.iter().filter(|unit| self.fixtures.contains(unit)) {
            if let TracedSetUp::Shared(users) = &self.trace.set_ups[(unit - SESSION) as usize] {
                tests.extend(users.iter().filter(|&user| user < SESSION));
            }
        }
        if !set_ups.is_empty() {
            tests.sort_unstable();
            tests.dedup();
        }
        tests
    }

    fn matrix(&mut self, listed: &[Listed]) -> Matrix {
        let test_files: HashSet<&str> = listed
            .iter()
            .filter(|test| test.is_defined_there)
            .filter_map(|test| test.file.as_deref())
            .collect();
        let is_measured = |file: &TracedFile| {
            self.project.is_measured(&file.name, test_files.contains(&*file.name))
        };
        let measured: Vec<bool> = self.trace.files.iter().map(is_measured).collect();
        let mut imported: BTreeMap<Point, BTreeSet<Unit>> = BTreeMap::new();
        for &((file, line), unit) in &self.imports {
            imported.entry((file, line as i32, 0)).or_default().insert(unit);
        }
        for (point, units) in &mut imported {
            units.extend(self.points.get(point).into_iter().flatten());
        }
        let imported: BTreeMap<Point, Vec<Unit>> =
            imported.into_iter().map(|(point, units)| (point, Vec::from_iter(units))).collect();
        let points =
            self.points.iter().filter(|(point, _)| !imported.contains_key(point)).chain(&imported);
        let mut points: Vec<_> = points.filter(|(point, _)| measured[point.0 as usize]).collect();
        // The order must not depend on which test ran first.
        points.sort_unstable_by_key(|((file, from, to), _)| {
            (&self.trace.files[*file as usize].name, *from, *to)
        });
        let covering: Vec<Vec<u32>> =
            points.par_iter().map(|(_, units)| self.tests_of(units)).collect();
        let opaque = self.tests_of(&Vec::from_iter(&self.trace.reads[&Read::Anything]));

        let (mut builder, mut lists) = (std::mem::take(&mut self.builder), Lists::default());
        builder.knows_every_test = true;
        opaque.into_iter().for_each(|test| builder.test_mut(test).hold_for(Hold::ChildProcess));
        for ((&(file, from, to), _), tests) in
            points.into_iter().zip(covering).filter(|each| !each.1.is_empty())
        {
            let file = builder.text(&self.trace.files[file as usize].name);
            builder.requirement(if to == 0 {
                Requirement::line(file, from)
            } else {
                Requirement::arc(file, from, to)
            });
            lists.push(tests);
        }
        Matrix {
            incidence: Incidence::from_elements(lists, self.tests as usize),
            ..builder.finish()
        }
    }
}
