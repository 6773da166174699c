//! Finds caches of any shape by what they do: the first unit to get to some place runs the code
//! after it, and later ones do not.
//!
//! An ordinary branch can look the same, if the first of `n` units happens to be the rare one that
//! takes it. That has a chance of about 1 in `n` and ties `n` units to it, so it costs little.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::evidence::{DraftFile, FileIndex, SetUp};
use crate::runners::{Read, TracedProcess, Unit, Units};
use crate::source::{
    Action, Cache, Kind, Name, Outline, Purpose, Readers, Scope, Statement, StatementIndex, Verb,
};

/// A table may be filled once for each key. Code that more units run is an ordinary branch.
const MAX_FILLERS: u64 = 4;

type Place = (FileIndex, StatementIndex);

/// By each unit that may have filled a cache other than the `known` ones, who may have read it.
pub(super) fn sharers(
    files: &[DraftFile],
    known: &[Vec<Cache>],
    processes: &[TracedProcess],
    set_ups: &[SetUp],
    tests: Unit,
) -> BTreeMap<Unit, Units> {
    let mut finder = Finder::new(files, known, set_ups, tests);
    processes.iter().for_each(|process| finder.search(process));
    finder.readers
}

/// Adds a set-up for each filler, which its `sharers` share. What went into the cache is not known,
/// so the set-up counts as having run and read all that the filler did.
pub(super) fn add_set_ups(
    sharers: BTreeMap<Unit, Units>,
    files: &mut [DraftFile],
    reads: &mut BTreeMap<Read, Units>,
    set_ups: &mut Vec<SetUp>,
    tests: Unit,
) {
    let mut copies = HashMap::default();
    for (filler, readers) in sharers {
        copies.insert(filler, tests + set_ups.len() as Unit);
        set_ups.push(SetUp::Shared(readers));
    }
    let fillers: Units = copies.keys().collect();
    let copy = |units: &mut Units| {
        let found = &*units & &fillers;
        units.extend(found.iter().map(|filler| copies[&filler]));
    };
    for DraftFile { outline, ran, .. } in files {
        let shared = (0..).zip(ran).filter(|(at, _)| !is_in_test(outline, *at));
        shared.for_each(|(_, units)| copy(units));
    }
    reads.values_mut().for_each(copy);
}

fn is_in_test(outline: &Outline, at: StatementIndex) -> bool {
    outline.outwards(at).any(|outer| outline.at(outer).purpose == Purpose::Test)
}

struct Finder<'a> {
    files: &'a [DraftFile],
    known: &'a [Vec<Cache>],
    /// Each function's name, with its place if no other has that name.
    functions: HashMap<Name, Option<Place>>,
    /// The units that may have left something behind in memory.
    leavers: Units,
    readers: BTreeMap<Unit, Units>,
}

impl<'a> Finder<'a> {
    fn new(
        files: &'a [DraftFile],
        known: &'a [Vec<Cache>],
        set_ups: &[SetUp],
        tests: Unit,
    ) -> Self {
        let statements = (0..).zip(files).flat_map(|(number, file)| {
            file.outline.indexed().map(move |(at, statement)| ((number, at), statement))
        });
        let (mut functions, mut variables) = (HashMap::default(), HashSet::default());
        for (place, statement) in statements.clone() {
            for name in statement.binds.iter().map(|name| Name::of(name)) {
                match (statement.kind, statement.purpose) {
                    (Kind::Function, _) => {
                        functions.entry(name).and_modify(|it| *it = None).or_insert(Some(place));
                    }
                    (Kind::Plain, Purpose::None) => _ = variables.insert(name),
                    _ => {}
                }
            }
        }
        let may_leave_something = |Action { verb, path }: &Action| match verb {
            Verb::Alters | Verb::AltersPartOf | Verb::AltersMember => true,
            Verb::CallsForEffect if path.len() > 1 && !functions.contains_key(&path[1]) => true,
            _ => path.iter().any(|name| variables.contains(name)),
        };
        let (mut leavers, mut busy) = (Units::new(), Units::new());
        for ((file, at), statement) in statements.filter(|it| it.1.scope == Scope::Function) {
            let units = &files[file as usize].ran[at as usize];
            busy.extend(units.range(tests..));
            if statement.actions.iter().any(may_leave_something) {
                leavers |= units;
            }
        }
        // What a fixture has made outlives those who share it.
        for unit in busy {
            if let SetUp::Shared(users) = &set_ups[(unit - tests) as usize] {
                leavers |= users;
            }
        }
        Self { files, known, functions, leavers, readers: BTreeMap::new() }
    }

    fn outline(&self, file: FileIndex) -> &'a Outline {
        &self.files[file as usize].outline
    }

    /// The turn in which `process` first got to each statement, or to one inside it.
    fn first_turns(&self, process: &TracedProcess) -> HashMap<Place, u32> {
        let mut turns: HashMap<Place, u32> = HashMap::default();
        for (&(file, line), &turn) in &process.first_turns {
            let outline = self.outline(file);
            for at in outline.on_line(line) {
                for outer in outline.outwards(at) {
                    let known = turns.entry((file, outer)).or_insert(turn);
                    *known = turn.min(*known);
                    if outline.at(outer).kind == Kind::Function {
                        break;
                    }
                }
            }
        }
        turns
    }

    fn search(&mut self, process: &TracedProcess) {
        let turns = self.first_turns(process);
        for (&place @ (file, at), turn) in &turns {
            let (outline, statement) = (self.outline(file), self.outline(file).at(at));
            if statement.scope != Scope::Function || is_in_test(outline, at) {
                continue;
            }
            let guard = way_in(outline, at).map(|guard| ((file, guard), place));
            // `table.get(key) or build(key)` has its branch within one statement.
            let callees = self.callees(statement).map(|function| (place, function));
            for (guard, fill) in Vec::from_iter(guard.into_iter().chain(callees)) {
                if turns.get(&guard) == Some(turn) && turns.get(&fill) == Some(turn) {
                    self.weigh(guard, fill, &process.units);
                }
            }
        }
    }

    fn callees(&self, statement: &Statement) -> impl Iterator<Item = Place> {
        statement.uses.iter().filter_map(|used| *self.functions.get(&used.name)?)
    }

    /// Among `units`, the first to run `guard` also ran `fill`.
    fn weigh(&mut self, guard: Place, fill: Place, units: &Units) {
        let ran = |(file, at): Place| &self.files[file as usize].ran[at as usize];
        if ran(fill).intersection_len(units) > MAX_FILLERS {
            return;
        }
        let (fillers, readers) = (ran(fill) & units, ran(guard) & units);
        if !readers.is_subset(&fillers) && !self.fills_known_cache(fill) {
            for filler in fillers & &self.leavers {
                *self.readers.entry(filler).or_default() |= &readers;
            }
        }
    }

    fn fills_known_cache(&self, (file, at): Place) -> bool {
        let line = self.outline(file).at(at).lines.0;
        self.known[file as usize].iter().any(|cache| match cache.readers {
            Readers::Guard(_) => (cache.lines.0..=cache.lines.1).contains(&line),
            Readers::Callers | Readers::Class => cache.function == at,
        })
    }
}

/// The statement that all who ran the one at `at` came from: the one before it, or around it.
fn way_in(outline: &Outline, at: StatementIndex) -> Option<StatementIndex> {
    let parent = outline.at(at).parent;
    let before = outline.outwards(at.checked_sub(1)?).find(|&it| outline.at(it).parent == parent);
    outline.witness(before.or(parent)?)
}
