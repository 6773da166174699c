//! Tries one case on one toolchain.

use std::collections::BTreeSet;

use serde::Deserialize;

use crate::case::{Affects, Case, means};
use crate::checkout::{Checked, Checkout, Finished, Selection};
use crate::rows;
use crate::runner::Runner;

pub fn check(case: &Case, runner: &dyn Runner, toolchain: &str) -> Checked {
    let mut checkout = Checkout::of(case, runner, toolchain)?;
    checkout.suitecut("record").exits(0)?;
    case.edit.iter().try_for_each(|edit| checkout.apply(edit))?;
    if runner.toolchains(case)[0] == toolchain || case.affects == Affects::Everything {
        against_plain_run(case, &checkout)?;
    } else {
        // Only the recorder differs on another toolchain, and one run shows what it saw.
        ran_rightly(case, &checkout.suitecut(&affected(case))).map_err(|fault| {
            let reasons = checkout.suitecut(&format!("{} --dry-run", affected(case)));
            format!("{fault}\nThe dry run says:\n{}", reasons.ran.stdout)
        })?;
    }
    if rows::named(&case.row).is_some_and(|row| row.own_inputs) {
        with_lane_alone(case, Checkout::of(case, runner, toolchain)?)?;
    }
    Ok(())
}

fn affected(case: &Case) -> String {
    format!("run --only affected {}", case.options)
}

fn against_plain_run(case: &Case, checkout: &Checkout) -> Checked {
    let dry_run = checkout.suitecut(&format!("{} --dry-run --json", affected(case)));
    let run = checkout.suitecut(&affected(case));
    // Last, so that suitecut sees no file that it leaves.
    let plain = checkout.plain();

    case_is_true(case, &plain).map_err(|fault| format!("the case itself is wrong: {fault}"))?;
    let status = plain.ran.status.ok_or("a signal ended the plain run")?;
    if case.affects == Affects::Loading {
        dry_run.exits(status)?;
    } else {
        let selection = Selection::parse(&dry_run)?;
        let explained = selection.selected.iter().all(|test| !test.why.is_empty());
        dry_run.require(explained, "every test should have its reason")?;
        chose_rightly(case, &dry_run, &selection.ids())?;
    }
    ran_rightly(case, &run)?;
    if case.affects == Affects::Everything {
        run.require(run.tests.ran == plain.tests.ran, "MISSED: every test must run")?;
    }
    run.exits(status)
}

/// The plain run does what the case says, and has every test that the case names.
fn case_is_true(case: &Case, plain: &Finished) -> Checked {
    fails_if_broken(case, plain)?;
    if case.affects == Affects::Loading {
        return Ok(());
    }
    for id in &plain.tests.failed {
        let foreseen = case.fails.iter().any(|name| means(name, id));
        plain.require(foreseen, format!("{id} should pass"))?;
    }
    includes(plain, &plain.tests.ran, &case.runs, "should exist")?;
    includes(plain, &plain.tests.ran, &case.spares, "should exist")
}

fn fails_if_broken(case: &Case, run: &Finished) -> Checked {
    includes(run, &run.tests.failed, &case.fails, "should fail")?;
    if case.affects == Affects::Loading || !case.fails.is_empty() {
        run.require(run.ran.status != Some(0), "the run should fail")
    } else {
        run.exits(0)
    }
}

fn ran_rightly(case: &Case, run: &Finished) -> Checked {
    chose_rightly(case, run, &run.tests.ran)?;
    fails_if_broken(case, run)
}

fn chose_rightly(case: &Case, by: &Finished, ids: &BTreeSet<String>) -> Checked {
    includes(by, ids, &case.fails, "MISSED: it fails, so it must run")?;
    includes(by, ids, &case.runs, "MISSED: it must run")?;
    for id in ids {
        let spared = case.affects == Affects::Nothing || case.spares.iter().any(|n| means(n, id));
        by.require(!spared, format!("{id} TOO WIDE: it is a bystander"))?;
    }
    Ok(())
}

fn with_lane_alone(case: &Case, mut checkout: Checkout) -> Checked {
    #[derive(Deserialize)]
    struct Lane {
        dropped: BTreeSet<String>,
    }

    let minimize = checkout.suitecut("minimize --cost count --no-wall-time --json");
    minimize.exits(0)?;
    let lane: Lane = minimize.json()?;
    includes(&minimize, &lane.dropped, &case.fails, "should be dropped from the lane")?;
    std::fs::remove_dir_all(checkout.path(".suitecut"))
        .map_err(|cause| format!(".suitecut: {cause}"))?;
    case.edit.iter().try_for_each(|edit| checkout.apply(edit))?;
    let run = checkout.suitecut(&format!("run --only lane {}", case.options));
    includes(&run, &run.tests.ran, &case.fails, "MISSED: the lane must run it")?;
    fails_if_broken(case, &run)
}

fn includes(by: &Finished, ids: &BTreeSet<String>, names: &[String], fault: &str) -> Checked {
    names.iter().try_for_each(|name| {
        by.require(ids.iter().any(|id| means(name, id)), format!("{name} {fault}"))
    })
}
