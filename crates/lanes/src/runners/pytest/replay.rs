//! Goes through one process's journal, keeping track of whose turn it is.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::gather::{Actor, Gathered, SESSION};
use super::journal::{Entry, FillName, Note, ReadKind};
use crate::runners::{Filler, Line, Read, TracedProcess, Unit};
use crate::source::Name;

/// What a number in a journal stands for.
#[derive(Clone)]
pub(super) enum Code {
    /// A function or a module of the project, by its first line.
    Own(Line),
    /// A function of a library, by its label.
    Library(String),
}

/// Who is credited with a segment.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// The innermost test, fixture, collector or line of an import.
    actor: Actor,
    /// The test or fixture that an import is part of.
    within: Option<Unit>,
    /// The number of the module that is being imported.
    module: Option<u32>,
}

/// What the journals of a process's children need to know of it.
#[derive(Default)]
pub(super) struct Parent {
    pub codes: Vec<Option<Code>>,
    /// By the time on its clock.
    pub turns: Vec<Turn>,
}

pub(super) struct Replay<'g, 'p> {
    gathered: &'g mut Gathered<'p>,
    parents: &'g HashMap<String, Parent>,
    pub own: Parent,
    /// In a child, the first is its parent's turn.
    stack: Vec<Turn>,
    /// In a child: the name of the process that keeps its clock.
    clock: Option<String>,
    /// In a child: the unit for what it did first, which all who use it rely on; and whether that
    /// is still going on.
    start_up: Option<(Unit, bool)>,
    has_run_code: bool,
    pub process: TracedProcess,
    /// By the plugin's numbers.
    shared: HashMap<u32, Unit>,
    pub has_ended: bool,
    pub has_collection_error: bool,
    pub has_listed_libraries: bool,
}

const SESSION_TURN: Turn = Turn { actor: Actor::Unit(SESSION), within: None, module: None };

impl<'g, 'p> Replay<'g, 'p> {
    pub fn new(gathered: &'g mut Gathered<'p>, parents: &'g HashMap<String, Parent>) -> Self {
        let own = Parent { codes: Vec::new(), turns: vec![SESSION_TURN] };
        Self {
            gathered,
            parents,
            own,
            stack: vec![SESSION_TURN],
            clock: None,
            start_up: Default::default(),
            has_run_code: false,
            process: TracedProcess::default(),
            shared: HashMap::default(),
            has_ended: false,
            has_collection_error: false,
            has_listed_libraries: false,
        }
    }

    pub fn is_child(&self) -> bool {
        self.clock.is_some()
    }

    fn turn(&self) -> Turn {
        self.stack.last().copied().unwrap_or(SESSION_TURN)
    }

    /// The test that was running when the journal ended.
    pub fn open_test(&self) -> Option<Unit> {
        self.stack.iter().find_map(|turn| turn.within.filter(|_| !self.is_child()))
    }

    /// All who depend on what happens now.
    fn credited(&mut self) -> Vec<Unit> {
        let Turn { actor, within, .. } = self.turn();
        let parent = self.is_child().then(|| self.stack[0].actor);
        let mut units: Vec<Unit> =
            [actor].into_iter().chain(parent).map(|it| self.gathered.unit(it)).collect();
        units.extend(within.into_iter().chain(self.start_up.filter(|it| it.1).map(|it| it.0)));
        units.sort_unstable();
        units.dedup();
        units
    }

    fn enter(&mut self, unit: Unit, is_part_of_test: bool) {
        let within = is_part_of_test.then_some(unit);
        self.stack.push(Turn { actor: Actor::Unit(unit), within, module: None });
    }

    fn code(&self, number: u32) -> Option<&Code> {
        self.own.codes.get(number as usize)?.as_ref()
    }

    fn own_code(&self, number: u32) -> Option<Line> {
        if let Code::Own(line) = self.code(number)? { Some(*line) } else { None }
    }

    fn filler(&self, (code, line): FillName) -> Option<Filler> {
        Some(match self.code(code)? {
            Code::Own((file, _)) => Filler::Own((*file, line)),
            Code::Library(function) => Filler::Library(function.clone()),
        })
    }

    pub fn visit(&mut self, name: &str, entry: Entry<'_>) {
        match entry {
            Entry::Note(note) => self.note(name, note),
            Entry::Lines(numbers) => self.hits(numbers, 2),
            Entry::Arcs(numbers) => self.hits(numbers, 3),
        }
    }

    fn hits(&mut self, numbers: &[i32], width: usize) {
        let (units, turn) = (self.credited(), self.turn());
        let owner = turn.within.unwrap_or_else(|| self.gathered.unit(turn.actor));
        let turns = &mut self.process.turns;
        turns.extend((turns.last() != Some(&owner)).then_some(owner));
        let now = turns.len() as u32 - 1;
        for hit in numbers.chunks_exact(width) {
            match self.own.codes.get(hit[0] as usize) {
                Some(Some(Code::Own((file, _)))) => {
                    self.has_run_code = true;
                    if let &[_, line] = hit {
                        self.process.first_turns.entry((*file, line as u32)).or_insert(now);
                    }
                    self.gathered.hit((*file, hit[1], hit.get(2).copied().unwrap_or(0)), &units);
                }
                Some(Some(Code::Library(function))) => self.gathered.library_call(function, &units),
                _ => {}
            }
        }
    }

    fn note(&mut self, name: &str, note: Note) {
        match note {
            Note::Start { pid, clock, script, forked_from } => {
                if let Some((parent, known)) = forked_from {
                    let codes = self.parents.get(&parent).map_or(&[][..], |parent| &parent.codes);
                    self.own.codes = codes[..known.min(codes.len())].to_vec();
                }
                self.gathered.children.announced.insert(pid, script);
                self.clock = (clock != name).then_some(clock);
            }
            Note::Code { number, file, line, module, library } => {
                let code = match file {
                    Some(path) => Code::Own((self.gathered.file(&path), line)),
                    None => Code::Library(library.unwrap_or_default()),
                };
                if let Code::Own((file, _)) = code {
                    self.gathered.trace.files[file as usize].modules.extend(module);
                }
                let codes = &mut self.own.codes;
                codes.resize(codes.len().max(number as usize + 1), None);
                codes[number as usize] = Some(code);
            }
            Note::ImportedEarlier(path) => {
                let units = self.credited();
                self.gathered.read(ReadKind::File, Some(path), &[], &units, None);
            }
            Note::RunsWhole(code) => {
                if let (units, Some((file, _))) = (self.credited(), self.own_code(code)) {
                    self.gathered.trace.files[file as usize].runners.extend(units);
                }
            }
            Note::CollectionError => self.has_collection_error = true,
            Note::Time(time) => self.follow_parent(time),
            Note::Finished { outcomes, micros, shares } => {
                let shares = shares.iter().filter_map(|number| self.shared.get(number).copied());
                if let Some(test) = self.open_test() {
                    self.gathered.finish(test, &outcomes, micros, &Vec::from_iter(shares));
                }
            }
            Note::Read { kind, name, through, fills } => {
                let (units, test) = (self.credited(), self.turn().within);
                if let Some(read) = self.gathered.read(kind, name, &through, &units, test) {
                    self.read_for(&fills, &read);
                }
            }
            Note::Words { names, fills } => {
                let units = self.credited();
                for read in names.iter().map(|name| Read::Word(Name::of(name))) {
                    self.read_for(&fills, &read);
                    self.gathered.trace.reads.entry(read).or_default().extend(&units);
                }
            }
            Note::Implied(code, from, to) => {
                let file = self.own_code(code).map(|(file, _)| file);
                self.gathered.implied.extend(file.map(|file| (file, from, to)));
            }
            Note::CalledForCache(fill, code) => self.called_for_cache(fill, code),
            Note::Callback(code, through) => {
                if let Some((function, unit)) = self.own_code(code).zip(self.turn().within) {
                    through.iter().for_each(|library| self.gathered.watch(library.clone(), &[]));
                    self.gathered.callbacks.push((function, unit, through));
                }
            }
            Note::Child { pid, program, fills } => {
                // It counts only if the child turns out not to be followed.
                self.read_for(&fills, &Read::Anything);
                let units = self.credited();
                self.gathered.children.started.push((pid, program, units));
            }
            Note::Running(pids) => {
                let units = self.credited();
                pids.iter().for_each(|pid| {
                    self.gathered.children.running.entry(*pid).or_default().extend(&units)
                });
            }
            Note::ChildEnded => {
                let unit = self.turn().within.unwrap_or(SESSION);
                self.gathered.children.ended.insert(unit);
            }
            Note::Untraced => {
                let units = self.credited();
                self.gathered.trace.reads.entry(Read::Anything).or_default().extend(units);
            }
            Note::Libraries { names, modules } => {
                self.gathered.trace.library_names.extend(names.iter().map(|name| Name::of(name)));
                self.gathered.trace.modules.extend(modules);
                self.has_listed_libraries = true;
            }
            switch => {
                self.switch(switch);
                let turn = self.turn();
                self.own.turns.push(turn);
            }
        }
    }

    fn switch(&mut self, note: Note) {
        let position_of = |stack: &[Turn], module| {
            stack.iter().rposition(|turn| turn.module == module).filter(|&at| at > 0)
        };
        match note {
            Note::Test(id) => {
                let test = self.gathered.test(&id);
                self.enter(test, true);
            }
            Note::Fixture(number) | Note::Collector(number) => {
                let is_fixture = matches!(note, Note::Fixture(_));
                let unit = *self
                    .shared
                    .entry(number)
                    .or_insert_with(|| self.gathered.new_shared(is_fixture));
                self.enter(unit, is_fixture);
            }
            Note::Leave => _ = position_of(&self.stack, None).map(|at| self.stack.remove(at)),
            Note::Import(code) => {
                let turn = self.turn();
                if let Some((file, _)) = self.own_code(code) {
                    self.gathered.trace.files[file as usize].loaders.extend(turn.within);
                }
                if let Actor::Load((importer, line)) = turn.actor {
                    let last = &mut self.gathered.trace.files[importer as usize].last_import;
                    *last = Some(line).max(*last);
                }
                self.stack.push(Turn { module: Some(code), ..turn });
            }
            Note::ImportLine(code, line) => {
                if let (Some(at), Some((file, _))) =
                    (position_of(&self.stack, Some(code)), self.own_code(code))
                {
                    self.stack[at].actor = Actor::Load((file, line));
                    self.gathered.load((file, line), self.stack[at].within);
                }
            }
            Note::Imported(code) => {
                _ = position_of(&self.stack, Some(code)).map(|at| self.stack.remove(at))
            }
            _ => self.has_ended = true,
        }
    }

    /// A child works for whoever has its parent's turn.
    fn follow_parent(&mut self, time: u32) {
        let parent = self.clock.as_ref().and_then(|clock| self.parents.get(clock));
        let turn = parent.and_then(|parent| parent.turns.get(time as usize)).copied();
        let turn = Turn { module: None, ..turn.unwrap_or(SESSION_TURN) };
        self.stack[0] = turn;
        self.gathered.children.served.insert(turn.within.unwrap_or(SESSION));
        self.stack[1..].iter_mut().for_each(|import| import.within = turn.within);
        let (unit, is_starting) =
            self.start_up.unwrap_or_else(|| (self.gathered.new_shared(false), true));
        self.start_up = Some((unit, is_starting && !self.has_run_code));
        if let Some(user) = turn.within {
            self.gathered.share(unit, user);
        }
    }

    fn read_for(&mut self, fills: &[FillName], read: &Read) {
        for filler in Vec::from_iter(fills.iter().filter_map(|&fill| self.filler(fill))) {
            self.gathered.trace.fills.entry(filler).or_default().reads.insert(read.clone());
        }
    }

    fn called_for_cache(&mut self, fill: FillName, code: u32) {
        let (Some(filler), Some(code)) = (self.filler(fill), self.code(code).cloned()) else {
            return;
        };
        match code {
            Code::Own(function) => {
                if let (Filler::Library(library), units) = (&filler, self.credited()) {
                    self.gathered.watch(library.clone(), &units);
                }
                _ = self.gathered.trace.fills.entry(filler).or_default().functions.insert(function)
            }
            Code::Library(function) => {
                _ = self.gathered.fills_by_library.insert((function, filler))
            }
        }
    }
}

/// The processes that were started, and those that announced themselves.
#[derive(Default)]
pub(super) struct Children {
    /// Each one's id and program, and who started it.
    started: Vec<(u32, String, Vec<Unit>)>,
    /// The tests during which it ran.
    running: HashMap<u32, BTreeSet<Unit>>,
    /// With the script that it runs.
    announced: HashMap<u32, String>,
    /// The units during which a child ended that was not seen to start.
    ended: BTreeSet<Unit>,
    /// The units during which a followed child was at work.
    served: BTreeSet<Unit>,
}

impl Children {
    /// The units that may have used a process that could not be followed.
    pub fn unfollowed(&self) -> impl Iterator<Item = Unit> {
        let last_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        // A shell script may do anything before it hands its process over to Python.
        let is_followed = move |pid: &u32, program: &str| {
            let program = last_name(program);
            let is_python = program.starts_with("python") || program.starts_with("pypy");
            self.announced.get(pid).is_some_and(|script| {
                is_python || (!program.is_empty() && last_name(script) == program)
            })
        };
        let lost = self.started.iter().filter(move |(pid, program, _)| !is_followed(pid, program));
        lost.flat_map(|(pid, _, starters)| {
            starters.iter().chain(self.running.get(pid).into_iter().flatten())
        })
        .chain(self.ended.difference(&self.served))
        .copied()
    }
}
