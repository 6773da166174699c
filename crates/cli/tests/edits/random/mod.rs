//! Random edits to random Python programs: no test that fails is ever left out.

mod generate;
mod program;
mod suite;

use std::collections::BTreeSet;
use std::ops::Range;

use fastrand::Rng;
use rayon::prelude::*;

use crate::THREADS;
use crate::checkout::{Checked, Checkout, Selection};
use crate::pytest::{NEW, NEWEST, OLD, Pytest};
use program::Program;
use suite::Suite;

const SEEDS: Range<u64> = 0..16;
/// Sets of edits for each seed.
const ROUNDS: usize = 4;

/// What came of one set of edits.
struct Round {
    tests: usize,
    left_out: usize,
    broke_something: bool,
}

/// One program through its edits.
struct History {
    random: Rng,
    checkout: Checkout<'static>,
    program: Program,
    suite: Suite,
    /// The tests that failed when last recorded.
    failing: BTreeSet<String>,
    /// The first program and all that was done to it.
    log: String,
}

impl History {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let python = [NEW, OLD, NEW, NEWEST][(seed % 4) as usize];
        let (program, suite) = generate::generate(&mut random);
        let checkout = Checkout::new(&Pytest, python);
        let log = format!("Python {python}\n");
        Self { random, checkout, program, suite, failing: BTreeSet::new(), log }
    }

    fn play(&mut self) -> Checked<Vec<Round>> {
        for (name, text) in self.program.files() {
            self.log += &format!("--- {name}\n{text}");
        }
        self.write_program();
        self.write_tests()?;
        self.checkout.suitecut("record").exits(0)?;
        (0..ROUNDS).map(|_| self.round()).collect()
    }

    fn round(&mut self) -> Checked<Round> {
        let recorded = self.program.clone();
        for _ in 0..self.random.usize(1..=3) {
            self.log += &format!("edit: {}\n", self.program.edit(&mut self.random));
        }
        self.write_program();

        let dry_run = self.checkout.suitecut("run --only affected --dry-run --json");
        let run = self.checkout.suitecut("run --only affected");
        let plain = self.checkout.plain();
        let failed = &plain.tests.failed;
        let status = i32::from(!failed.is_empty());
        plain.exits(status)?;
        let selection = Selection::parse(&dry_run)?;
        let selected = selection.ids();
        let missed: Vec<_> = failed.difference(&selected).collect();
        dry_run.require(missed.is_empty(), format!("MISSED: {missed:?}"))?;
        dry_run.require(selection.tests == plain.tests.ran.len(), "it should count every test")?;
        run.require(run.tests.ran == selected, format!("it should run {selected:?}"))?;
        run.require(run.tests.failed == *failed, format!("it should fail {failed:?}"))?;
        run.exits(status)?;

        let round = Round {
            tests: selection.tests,
            left_out: selection.tests - selected.len(),
            broke_something: !failed.is_subset(&self.failing),
        };
        if self.random.u8(..3) == 0 {
            self.update(failed)?;
        } else {
            self.log += "undo the edits since the last recording\n";
            self.program = recorded;
        }
        Ok(round)
    }

    /// Keeps the edits and records them, with the broken tests either mended or still failing.
    fn update(&mut self, failed: &BTreeSet<String>) -> Checked {
        self.failing.clone_from(failed);
        if !failed.is_empty() && self.random.bool() {
            self.write_tests()?;
            self.failing.clear();
        }
        self.log += "record --update\n";
        self.checkout.suitecut("record --update").exits(i32::from(!self.failing.is_empty()))
    }

    fn write_program(&self) {
        for (name, text) in self.program.files() {
            self.checkout.write(name, &text);
        }
    }

    /// Writes tests that expect what the program now gives.
    fn write_tests(&mut self) -> Checked {
        for (name, text) in self.suite.files(&self.checkout)? {
            self.log += &format!("--- {name}\n{text}");
            self.checkout.write(&name, &text);
        }
        Ok(())
    }
}

/// `EDITS_SEEDS` is a count, or a range such as `17..18`.
fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("EDITS_SEEDS") else { return SEEDS };
    let (start, end) = text.split_once("..").unwrap_or(("0", &text));
    let number = |text: &str| text.parse().expect("EDITS_SEEDS is a count or a range");
    number(start)..number(end)
}

#[test]
fn a_run_of_the_affected_tests_fails_as_the_whole_suite_does() {
    let play = |seed| {
        let mut history = History::new(seed);
        history.play().map_err(|fault| {
            println!("=== seed {seed}: {}\n{fault}\n", history.log);
            format!("seed {seed}: {}", fault.lines().next().unwrap_or_default())
        })
    };
    let seeds: Vec<u64> = seeds().collect();
    assert!(!seeds.is_empty(), "EDITS_SEEDS names no seed");
    let results: Vec<_> =
        THREADS.install(|| seeds.par_iter().with_max_len(1).map(|&seed| play(seed)).collect());
    let faults: Vec<&str> = results.iter().filter_map(|r| r.as_ref().err()).map(|f| &**f).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));

    let rounds: Vec<Round> = results.into_iter().flatten().flatten().collect();
    let tests: usize = rounds.iter().map(|round| round.tests).sum();
    let left_out: usize = rounds.iter().map(|round| round.left_out).sum();
    let broke = rounds.iter().filter(|round| round.broke_something).count();
    println!("{left_out} of {tests} tests left out; {broke} of {} rounds broke one", rounds.len());
    // Shares mean little over the one seed that someone is looking into.
    if seeds.len() >= SEEDS.count() {
        assert!(left_out * 3 >= tests, "under a third of the tests were left out");
        assert!(broke * 3 >= rounds.len(), "under a third of the rounds broke a test");
    }
}
