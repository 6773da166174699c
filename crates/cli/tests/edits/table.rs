//! Takes a runner through the whole table.

use rayon::prelude::*;

use crate::THREADS;
use crate::case::Cases;
use crate::check::check;
use crate::rows::{self, ROWS};
use crate::runner::Runner;

/// Each row has a case or a reason to have none, and each case can show something.
pub fn assert_complete(runner: &dyn Runner) {
    let cases = Cases::read(runner.name());
    let mut faults = Vec::new();
    for row in ROWS {
        let has_case = cases.named.values().any(|case| case.row == row.name);
        let has_reason = cases.impossible.get(row.name).is_some_and(|reason| !reason.is_empty());
        if has_case == has_reason {
            faults.push(format!("{} ({}): give either a case or a reason", row.name, row.edit));
        }
    }
    let unknown = cases.impossible.keys().filter(|name| rows::named(name).is_none());
    faults.extend(unknown.map(|name| format!("{name}: it is not in the table")));
    for (name, case) in &cases.named {
        faults.extend(case.flaw().map(|flaw| format!("{name}: {flaw}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Tries each case on each of its toolchains, and reports all that fail.
pub fn assert_cases_hold(runner: &dyn Runner) {
    let cases = Cases::read(runner.name());
    let filter = std::env::var("EDITS_CASE").unwrap_or_default();
    let mut trials = Vec::new();
    for (name, case) in &cases.named {
        for toolchain in runner.toolchains(case) {
            let name = format!("{name} on {toolchain}");
            if filter.split(',').any(|text| name.contains(text)) {
                trials.push((name, case, toolchain));
            }
        }
    }
    assert!(!trials.is_empty(), "no case matches EDITS_CASE={filter}");

    let faults: Vec<(&String, String)> = THREADS.install(|| {
        let trials = trials.par_iter().with_max_len(1);
        trials
            .filter_map(|(name, case, toolchain)| {
                Some((name, check(case, runner, toolchain).err()?))
            })
            .collect()
    });
    let mut summary = String::new();
    for (name, fault) in &faults {
        println!("=== {name}: {fault}\n");
        summary += &format!("\n{name}: {}", fault.lines().next().unwrap_or_default());
    }
    assert!(faults.is_empty(), "{} of {} trials failed:{summary}", faults.len(), trials.len());
}
