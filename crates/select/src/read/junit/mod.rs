//! JUnit XML, for durations and outcomes, and for the tests that left no coverage.

mod cases;
mod ids;

use foldhash::HashMap;
use suitecut_files::{Input, Reading, Result, counted, xml};

use self::cases::Case;
use self::ids::Ids;
use crate::matrix::{Matrix, Outcome, Test};

pub(super) const NAME: &str = "junit";

pub(super) fn detect(input: &Input) -> bool {
    let head = input.head_text();
    // TestLink's exports have the same root, and steps in place of results.
    let testlink = ["<node_order", "<externalid", "<steps", "<summary"];
    let markup = head.split("<![CDATA[").next().unwrap_or_default();
    matches!(xml::root_name(&head), Some("testsuites" | "testsuite"))
        && !testlink.iter().any(|element| markup.contains(element))
}

/// One file's test cases.
pub(super) struct Results {
    cases: Vec<Case>,
    reading: Reading,
}

pub(super) fn read(input: &Input) -> Result<Results> {
    let cases = cases::read(input)?;
    let ended = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
    let (failed, skipped) =
        (ended(Outcome::Failed), ended(Outcome::Skipped) + ended(Outcome::ExpectedFailure));
    let found = format!("{}, {failed} failed, {skipped} skipped", counted(cases.len(), "test"));
    let mut reading = input.reading(NAME, found);
    if cases.is_empty() {
        reading.warnings.push("it holds no test cases".into());
    }
    Ok(Results { cases, reading })
}

/// Gives each test its duration and outcome, and adds the tests that only the results know.
pub(super) fn apply(matrix: &mut Matrix, files: Vec<Results>) -> Result<()> {
    let known = matrix.tests.len();
    let example =
        files.iter().find_map(|file| Some((file.reading.file.clone(), file.cases.first()?.id())));
    let (told, added) = gather(matrix, files);
    if let Some((file, example)) = example
        && known > 0
        && told[..known].iter().all(Option::is_none)
    {
        let cause = format!(
            "none of its tests is in the coverage: it has `{example}` where the coverage has `{}`",
            matrix.tests[0].id
        );
        let remedy = "give the results of the run that made the coverage, or leave them out";
        return Err(suitecut_files::Error::new(cause, remedy).in_file(file));
    }
    for id in added {
        matrix.tests.push(Test::new(id));
        matrix.incidence.push_empty_set();
    }
    let mut untold = Vec::new();
    for (test, told) in matrix.tests.iter_mut().zip(told) {
        match told {
            Some(Told { micros, outcome }) => {
                test.micros = micros.or(test.micros);
                test.outcome = test.outcome.max(Some(outcome));
            }
            None => untold.push(test.id.as_str()),
        }
    }
    matrix.knows_every_test |= untold.is_empty();
    if let (Some(first), Some(reading)) = (untold.first(), matrix.readings.last_mut()) {
        let tests = counted(untold.len(), "test");
        reading
            .warnings
            .push(format!("it has no result for {tests} of the coverage, such as `{first}`"));
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Told {
    micros: Option<u64>,
    outcome: Outcome,
}

/// What the files tell of each test, the matrix's first and then the added ones, with their ids.
fn gather(matrix: &mut Matrix, files: Vec<Results>) -> (Vec<Option<Told>>, Vec<String>) {
    let mut ids = Ids::new(&matrix.tests);
    let mut told: Vec<Option<Told>> = Vec::new();
    for Results { cases, mut reading } in files {
        let mut here: HashMap<usize, Told> = HashMap::default();
        for case in &cases {
            if ids.is_whole_module(case) {
                let note = format!("`{}`, a module that pytest did not collect", case.name);
                let failed = case.outcome == Outcome::Failed;
                if failed { &mut reading.warnings } else { &mut reading.passed_over }.push(note);
                continue;
            }
            // Names repeat within a file, and the runner runs all of them or none.
            for test in ids.tests_of(case) {
                let sum = here.entry(test).or_insert(Told { micros: None, outcome: case.outcome });
                sum.outcome = sum.outcome.max(case.outcome);
                if let Some(micros) = case.micros {
                    sum.micros = Some(sum.micros.unwrap_or(0).saturating_add(micros));
                }
            }
        }
        told.resize(ids.len(), None);
        for (test, new) in here {
            let old = told[test].unwrap_or(new);
            told[test] = Some(Told {
                micros: old.micros.max(new.micros),
                outcome: old.outcome.max(new.outcome),
            });
        }
        matrix.readings.push(reading);
    }
    (told, ids.into_added())
}
