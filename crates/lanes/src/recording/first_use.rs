//! Finds caches of any shape by what they do: the first unit to get to some place runs the code
//! after it, and later ones do not.
//!
//! An ordinary branch can look the same, if the first of `n` units happens to be the rare one that
//! takes it. That has a chance of about 1 in `n` and ties `n` units to it, so it costs little.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::evidence::{DraftFile, FileIndex, Place, SetUp};
use super::lasting::Lasting;
use crate::runners::{Callback, Read, TracedProcess, Unit, Units};
use crate::source::{Cache, Kind, Name, Outline, Purpose, Scope, Statement, StatementIndex};

/// A table may be filled once for each key. Code that more units run is an ordinary branch.
const MAX_FILLERS: u64 = 4;

/// By each unit that may have filled a cache other than the `known` ones, who may have read it.
pub(super) fn sharers(
    files: &[DraftFile],
    known: &[Vec<Cache>],
    processes: &[TracedProcess],
    callbacks: &[Callback],
    tests: Unit,
) -> BTreeMap<Unit, Units> {
    let mut finder = Finder::new(files, known, tests);
    processes.iter().for_each(|process| finder.search(process));
    callbacks.iter().for_each(|callback| finder.add_callback(callback));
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
        set_ups.push(SetUp::FirstUse(readers));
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
    lasting: Lasting,
    readers: BTreeMap<Unit, Units>,
}

impl<'a> Finder<'a> {
    fn new(files: &'a [DraftFile], known: &'a [Vec<Cache>], tests: Unit) -> Self {
        let mut functions = HashMap::default();
        for (number, file) in (0..).zip(files) {
            for (at, function) in file.outline.indexed().filter(|it| it.1.kind == Kind::Function) {
                for name in function.binds.iter().map(|name| Name::of(name)) {
                    functions.entry(name).and_modify(|it| *it = None).or_insert(Some((number, at)));
                }
            }
        }
        let lasting = Lasting::new(files, tests);
        Self { files, known, functions, lasting, readers: BTreeMap::new() }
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
        let (turns, mut found) = (self.first_turns(process), BTreeMap::<Unit, Units>::new());
        let units: Units = process.turns.iter().collect();
        for (&place @ (file, at), turn) in &turns {
            let (outline, statement) = (self.outline(file), self.outline(file).at(at));
            if statement.scope != Scope::Function || is_in_test(outline, at) {
                continue;
            }
            let guard = way_in(outline, at).map(|guard| ((file, guard), place));
            // `table.get(key) or build(key)` has its branch within one statement.
            let callees = self.callees(statement).map(|function| (place, function));
            for (guard, fill) in guard.into_iter().chain(callees) {
                if turns.get(&guard) == Some(turn)
                    && turns.get(&fill) == Some(turn)
                    && let Some((fillers, readers)) = self.as_cache(guard, fill, &units)
                {
                    fillers.iter().for_each(|filler| *found.entry(filler).or_default() |= &readers);
                }
            }
        }
        // Nobody reads what is filled after their last turn.
        let last_turns: HashMap<Unit, usize> = process.turns.iter().copied().zip(0..).collect();
        for (turn, filler) in process.turns.iter().enumerate() {
            let readers = found.remove(filler).into_iter().flatten();
            let mut later = readers.filter(|it| it != filler && last_turns[it] > turn).peekable();
            if later.peek().is_some() {
                self.readers.entry(*filler).or_default().extend(later);
            }
        }
    }

    /// The place that all get to may be in a library, which keeps what a callback gave it.
    fn add_callback(&mut self, Callback { function: (file, line), first, later }: &Callback) {
        let DraftFile { outline, ran, .. } = &self.files[*file as usize];
        for at in outline.on_line(*line).filter(|&at| !is_in_test(outline, at)) {
            let fillers = &ran[at as usize];
            if fillers.len() <= MAX_FILLERS && !later.is_subset(fillers) {
                *self.readers.entry(*first).or_default() |= later - fillers;
            }
        }
    }

    fn callees(&self, statement: &Statement) -> impl Iterator<Item = Place> {
        statement.uses.iter().filter_map(|used| *self.functions.get(&used.name)?)
    }

    /// Among `units`, the first to run `guard` also ran `fill`. If that may be a cache, gives those
    /// who filled it and those who looked.
    fn as_cache(&self, guard: Place, fill: Place, units: &Units) -> Option<(Units, Units)> {
        let ran = |(file, at): Place| &self.files[file as usize].ran[at as usize];
        if ran(fill).intersection_len(units) > MAX_FILLERS {
            return None;
        }
        let (fillers, readers) = (ran(fill) & units, ran(guard) & units);
        let (lasting, file) = (&self.lasting, &self.files[guard.0 as usize]);
        // The more units have run it, the likelier that the first is among them by chance.
        let is_cache = !readers.is_subset(&fillers)
            && !self.fills_known_cache(fill)
            && (lasting.is_seen_at(&file.outline, guard.1)
                || (fillers.len() == 1 && lasting.may_be_seen_at(file, guard.1)));
        is_cache.then_some((fillers, readers))
    }

    fn fills_known_cache(&self, (file, at): Place) -> bool {
        let line = self.outline(file).at(at).lines.0;
        self.known[file as usize]
            .iter()
            .any(|cache| (cache.lines.0..=cache.lines.1).contains(&line))
    }
}

/// The statement that all who ran the one at `at` came from: the one before it, or around it.
fn way_in(outline: &Outline, at: StatementIndex) -> Option<StatementIndex> {
    let parent = outline.at(at).parent;
    let before = |at: &StatementIndex| {
        outline.outwards(at.checked_sub(1)?).find(|&it| outline.at(it).parent == parent)
    };
    // A definition counts as run by all who call what it defines.
    let mut earlier = std::iter::successors(before(&at), before).map(|it| (it, outline.at(it)));
    let found =
        earlier.find(|(_, it)| !it.is_silent && !matches!(it.kind, Kind::Function | Kind::Class));
    found.map(|it| it.0).or_else(|| outline.witness_within(parent?))
}
