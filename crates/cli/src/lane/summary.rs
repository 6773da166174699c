//! Sums up why the tests of a run were selected, in a line or two.

use std::collections::{BTreeMap, BTreeSet};

use suitecut_files::{counted, grouped};
use suitecut_lanes::{Reason, Selection};

/// How many changed things are named.
const SHOWN: usize = 3;
const CHANGE: &str = "affected by";

/// Words that follow a number of tests, and what has changed if that is the reason.
fn group(reason: &Reason) -> (&'static str, Option<&str>) {
    match reason {
        Reason::Code { file, .. }
        | Reason::Import { file }
        | Reason::Order { file }
        | Reason::Value { file, .. } => (CHANGE, Some(file)),
        Reason::File { path } | Reason::Folder { path } => (CHANGE, Some(path)),
        Reason::Variable { name } => (CHANGE, Some(name.as_deref().unwrap_or("the environment"))),
        Reason::Setting { name } | Reason::Package { name } | Reason::State { name } => {
            (CHANGE, Some(name))
        }
        Reason::Interpreter => (CHANGE, Some("the interpreter")),
        Reason::NoRecording { .. } => ("without a recording", None),
        Reason::New => ("new", None),
        Reason::NotPassed => ("that did not pass before", None),
        Reason::Named => ("named", None),
        Reason::Call | Reason::Edited => ("edited", None),
        Reason::Untraced => ("with a process that cannot be followed", None),
        Reason::Follows => ("that follow an affected test", None),
        Reason::Lane => ("in the lane", None),
        Reason::Unjudged => ("that the lane cannot judge", None),
        Reason::StandIn => ("whose stand-in is gone, changed or not passing", None),
        Reason::Rotation => ("for --rotate", None),
        Reason::Needed => ("needed by others", None),
    }
}

pub fn lines(selection: &Selection) -> Vec<String> {
    let tests = &selection.tests;
    let mut by_reason: BTreeMap<&Reason, usize> = BTreeMap::new();
    for test in tests.iter().filter(|test| test.runs()) {
        test.reason.iter().for_each(|reason| *by_reason.entry(reason).or_default() += 1);
    }
    let (running, all) = (by_reason.values().sum::<usize>(), counted(tests.len(), "test"));
    let elsewhere = tests.iter().filter(|test| test.reason.is_some()).count() - running;
    let elsewhere = (elsewhere > 0).then(|| format!("; {} in other shards", grouped(elsewhere)));
    let elsewhere = elsewhere.unwrap_or_default();
    let Some((&cause, &most)) = by_reason.iter().max_by_key(|(_, count)| **count) else {
        let why =
            if elsewhere.is_empty() { "no change affects any" } else { "this shard has none" };
        return vec![format!("nothing to run: {why} of the {all}{elsewhere}")];
    };
    let is_a_cause = group(cause).1.is_some()
        || matches!(cause, Reason::NoRecording { .. } | Reason::Untraced | Reason::Unjudged);
    if is_a_cause && most == tests.len() {
        return vec![format!("running all tests, because {cause}")];
    }

    let mut groups: Vec<(&str, usize, BTreeSet<&str>)> = Vec::new();
    for (reason, count) in &by_reason {
        let (words, changed) = group(reason);
        let at = groups.iter().position(|group| group.0 == words).unwrap_or_else(|| {
            groups.push((words, 0, BTreeSet::new()));
            groups.len() - 1
        });
        groups[at].1 += count;
        groups[at].2.extend(changed);
    }
    let part = |(words, count, changed): &(&str, usize, BTreeSet<&str>)| {
        let named = Vec::from_iter(changed.iter().take(SHOWN).copied()).join(" or ");
        let more = changed
            .len()
            .checked_sub(SHOWN)
            .filter(|&more| more > 0)
            .map(|more| format!(" or {more} more"));
        format!("{} {words} {named}{}", grouped(*count), more.unwrap_or_default())
            .trim_end()
            .to_owned()
    };
    let parts = Vec::from_iter(groups.iter().map(part)).join(", ");
    let mut lines = vec![format!("selected {} of {all}: {parts}{elsewhere}", grouped(running))];
    if is_a_cause && (2 * most > tests.len() || matches!(cause, Reason::NoRecording { .. })) {
        lines.push(format!("{} of them because {cause}", grouped(most)));
    }
    lines
}
