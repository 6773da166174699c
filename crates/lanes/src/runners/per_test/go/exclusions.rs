//! `-skip` reaches tests of the same name in every package, so packages that disagree about a name
//! are tested by separate commands. Most lanes need only one.

use std::collections::BTreeSet;

use suitecut_select::write::go_skip_pattern;

use crate::runners::per_test::commands::{self, NAME_BYTES};

/// The tests of one or more packages.
#[derive(Debug, Default)]
pub(super) struct Group<'a> {
    pub packages: Vec<&'a str>,
    pub kept: BTreeSet<&'a str>,
    pub dropped: BTreeSet<&'a str>,
}

/// One command: some packages, and the tests to run or to skip in them.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Run<'a> {
    pub packages: Vec<&'a str>,
    /// It replaces the user's `-run`.
    pub only: Option<String>,
    /// It adds to the user's `-skip`.
    pub skip: Option<String>,
}

fn fit<'a>(names: impl IntoIterator<Item = &'a &'a str>) -> bool {
    names.into_iter().map(|name| name.len() + 1).sum::<usize>() <= NAME_BYTES
}

/// Few commands that between them run exactly the kept tests of `packages`.
pub(super) fn runs(packages: Vec<Group<'_>>) -> Vec<Run<'_>> {
    let mut groups: Vec<Group> = Vec::new();
    for mut package in packages {
        let agrees = |group: &&mut Group| {
            group.kept.is_disjoint(&package.dropped)
                && group.dropped.is_disjoint(&package.kept)
                && fit(group.dropped.union(&package.dropped))
        };
        if let Some(group) = groups.iter_mut().find(agrees) {
            group.packages.append(&mut package.packages);
            group.kept.extend(package.kept);
            group.dropped.extend(package.dropped);
        } else {
            groups.push(package);
        }
    }
    groups.into_iter().flat_map(runs_of).collect()
}

fn runs_of(Group { packages, kept, dropped }: Group<'_>) -> Vec<Run<'_>> {
    if fit(&dropped) {
        return vec![Run { packages, only: None, skip: go_skip_pattern(dropped) }];
    }
    // An exclusion cannot be split between commands, but the rest can.
    let kept: Vec<&str> = kept.into_iter().collect();
    let run = |batch: &[&str]| Run {
        packages: packages.clone(),
        only: go_skip_pattern(batch.iter().copied()),
        skip: None,
    };
    commands::batches(&kept, |name| name).into_iter().map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn package<'a>(name: &'a str, kept: &[&'a str], dropped: &[&'a str]) -> Group<'a> {
        let (kept, dropped) = (kept.iter().copied().collect(), dropped.iter().copied().collect());
        Group { packages: vec![name], kept, dropped }
    }

    #[test]
    fn only_packages_that_disagree_are_parted() {
        let all = vec![
            package("a", &["K"], &["D"]),
            package("b", &["D"], &[]),
            package("c", &[], &["E"]),
        ];
        let first = Run { packages: vec!["a", "c"], only: None, skip: Some("^(D|E)$".into()) };
        assert_eq!(runs(all), [first, Run { packages: vec!["b"], only: None, skip: None }]);
    }
}
