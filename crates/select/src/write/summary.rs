//! The few sentences that tell a person the result, on a terminal, in Markdown or on a page.

use std::collections::BTreeMap;

use suitecut_files::{counted, escape, grouped, share};

use crate::matrix::{Matrix, Test};
use crate::plan::{Plan, Unit, Verdict, places};
use crate::time;

/// This many tests or requirements are named in full.
const MAX_NAMED: usize = 12;

/// The result in sentences, a line each, the headline first.
pub fn summary(matrix: &Matrix, plan: &Plan) -> String {
    sentences(matrix, plan).into_iter().map(|sentence| sentence + "\n").collect()
}

/// The same, for a pull request.
pub(super) fn markdown(matrix: &Matrix, plan: &Plan) -> String {
    let line = |(at, sentence): (usize, &String)| match at {
        0 => format!("### {}\n\n", escape::markdown(sentence.trim_end_matches('.'))),
        _ => format!("- {}\n", escape::markdown(sentence)),
    };
    sentences(matrix, plan).iter().enumerate().map(line).collect()
}

pub(super) fn sentences(matrix: &Matrix, plan: &Plan) -> Vec<String> {
    let (uncovered, lost) = plan.gaps(matrix);
    let listed = |lead: String, gaps: &[u32]| {
        (!gaps.is_empty()).then(|| {
            format!(
                "{lead}: {}.",
                first_few(
                    &places(matrix, gaps),
                    if gaps.len() <= MAX_NAMED { MAX_NAMED } else { 3 },
                    "; "
                )
            )
        })
    };
    let caution =
        "Equal coverage is not equal fault detection: still run the whole suite now and then.";
    let sentences = [
        Some(headline(matrix, plan)),
        kept_ids(matrix, plan),
        Some(coverage(matrix, plan)),
        listed("Lost".into(), &lost),
        listed(format!("No test covers {}", counted(uncovered.len(), "requirement")), &uncovered),
        Some(proof(plan)),
        held(plan),
        plan.dropped().next().map(|_| caution.into()),
    ];
    sentences.into_iter().flatten().collect()
}

fn headline(matrix: &Matrix, plan: &Plan) -> String {
    let kept = plan.kept().count();
    let tests = format!("Keep {} of {}", grouped(kept), counted(matrix.tests.len(), "test"));
    let saving = match plan.unit {
        Unit::Tests => format!("{} fewer", share(plan.suite_cost() - plan.cost, plan.suite_cost())),
        Unit::Micros | Unit::Steps | Unit::Given => {
            format!("{} less", share(plan.suite_cost() - plan.cost, plan.suite_cost()))
        }
    };
    let (after, before) = (plan.describe(plan.cost), plan.describe(plan.suite_cost()));
    match plan.unit {
        Unit::Micros => format!("{tests}: {after} of test time instead of {before} ({saving})."),
        Unit::Steps => format!("{tests}: {after} instead of {before} ({saving})."),
        Unit::Given => format!("{tests}: a cost of {after} instead of {before} ({saving})."),
        Unit::Tests if matrix.tests.iter().all(|test| test.micros.is_none()) => {
            format!("{tests} ({saving}).")
        }
        Unit::Tests => {
            let after = total_time(plan.kept().map(|test| &matrix.tests[test as usize]));
            format!(
                "{tests} ({saving}): {after} of test time instead of {}.",
                total_time(matrix.tests.iter())
            )
        }
    }
}

fn total_time<'a>(tests: impl Iterator<Item = &'a Test>) -> String {
    time::describe(tests.filter_map(|test| test.micros).fold(0, u64::saturating_add))
}

fn kept_ids(matrix: &Matrix, plan: &Plan) -> Option<String> {
    let ids: Vec<&str> =
        plan.kept().take(MAX_NAMED + 1).map(|test| &*matrix.tests[test as usize].id).collect();
    let list = ids.join(", ");
    ((1..=MAX_NAMED).contains(&ids.len()) && list.len() <= 200).then(|| format!("Kept: {list}."))
}

fn coverage(matrix: &Matrix, plan: &Plan) -> String {
    let tallies = plan.covered_by_kind(matrix);
    let words = |tally: &crate::plan::Tally| {
        let all = counted(tally.coverable, tally.kind.noun());
        if plan.loses_coverage() { format!("{} of {all}", grouped(tally.covered)) } else { all }
    };
    let kinds = tallies.iter().map(words).collect::<Vec<_>>().join(", ");
    match plan.budget.filter(|_| plan.loses_coverage()) {
        Some(budget) => {
            let part = share(plan.covered as u64, budget.coverable as u64);
            format!("Coverage falls to {part} of the suite's: {kinds}.")
        }
        // What such a suite must keep is a mix of steps, runs of steps and tags, which no count names.
        None if matrix.costs_are_steps => "Coverage is the same as the suite's.".into(),
        None if tallies.is_empty() => "The suite covers nothing.".into(),
        None if matrix.unmeasured.is_empty() => {
            format!("Coverage is the same as the suite's: {kinds}.")
        }
        None => format!(
            "Outside native extensions, coverage is the same as the suite's: {kinds}. \
             It was not measured in {}.",
            first_few(&matrix.unmeasured, 3, ", ")
        ),
    }
}

fn proof(plan: &Plan) -> String {
    let bound = || match plan.unit {
        Unit::Tests => format!("no cover has fewer than {}", plan.describe(plan.lower_bound)),
        Unit::Micros | Unit::Steps | Unit::Given => {
            let gap = share(plan.cost - plan.lower_bound, plan.cost);
            format!(
                "no cover costs less than {}, about {gap} below this",
                plan.describe(plan.lower_bound)
            )
        }
    };
    if let Some(budget) = plan.budget {
        let (limit, cover) = (plan.describe(budget.limit), plan.describe(budget.cheapest_cover));
        let extras = plan.verdicts.iter().filter(|&&verdict| verdict == Verdict::Extra).count();
        return if plan.loses_coverage() {
            let most = grouped(budget.most_covered);
            format!(
                "No lane within the budget of {limit} covers more than {most}; a full cover takes {cover}."
            )
        } else {
            let cover = plan.describe(budget.cheapest_cover.min(plan.cost));
            format!(
                "Of the budget of {limit}, the cover takes {cover}; the rest adds {}.",
                counted(extras, "test")
            )
        };
    }
    match plan.heuristic {
        None if plan.is_optimal() => {
            "Proven optimal: no cheaper selection has this coverage.".into()
        }
        None => format!(
            "Not proven optimal when the search stopped: {}. A longer --time-limit may do better.",
            bound()
        ),
        Some(name) if plan.is_optimal() => {
            format!("Chosen by the heuristic {name}; a lower bound proves it optimal.")
        }
        Some(name) => {
            format!("Chosen by the heuristic {name}, which may keep too much: {}.", bound())
        }
    }
}

fn held(plan: &Plan) -> Option<String> {
    let mut counts = BTreeMap::new();
    for verdict in &plan.verdicts {
        if let Verdict::Held(hold) = verdict {
            *counts.entry(hold).or_insert(0) += 1;
        }
    }
    let words =
        counts.iter().map(|(hold, &count)| format!("{} that {}", grouped(count), hold.words()));
    (!counts.is_empty())
        .then(|| format!("Kept whatever they cost: {}.", words.collect::<Vec<_>>().join(", ")))
}

/// The first of `items`, each cut to a readable length, and how many more there are.
pub(super) fn first_few(items: &[impl AsRef<str>], most: usize, separator: &str) -> String {
    let cut = |item: &str| match item.char_indices().nth(160) {
        Some((at, _)) => {
            format!("{} …", item[..at].rsplit_once(", ").map_or(&item[..at], |cut| cut.0))
        }
        None => item.to_owned(),
    };
    let shown =
        items.iter().take(most).map(|item| cut(item.as_ref())).collect::<Vec<_>>().join(separator);
    if items.len() > most {
        format!("{shown} and {} more", grouped(items.len() - most))
    } else {
        shown
    }
}
