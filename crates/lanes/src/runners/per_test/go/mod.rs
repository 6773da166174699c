//! `go test`. A test's id is its package's import path, `::`, and its name; subtests go with their
//! parent.

mod arguments;
mod exclusions;
mod instrumented;
mod listing;

use std::path::{Path, PathBuf};
use std::process::Command;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Deserialize;
use suitecut_files::{Error, Result};

use self::arguments::Arguments;
use self::exclusions::{Group, Run};
use self::instrumented::Instrumented;
use self::listing::Package;
use super::suite::{self, Case, Suite, Tool};
use super::{commands, sources};
use crate::runners::{Choose, Job, Output};

const NOWHERE: &str = if cfg!(windows) { "NUL" } else { "/dev/null" };

/// The user's command.
pub(super) struct Go {
    program: String,
    arguments: Arguments,
}

/// A line of the output of `go test -json`.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    #[serde(default)]
    package: String,
    #[serde(default)]
    output: String,
}

impl Go {
    pub fn recognise(words: &[String]) -> Option<Self> {
        let at = words.iter().position(|word| word == "test")?;
        let mut before = words[1..at].to_vec();
        commands::take_values(&mut before, &["-C"]);
        let arguments = Arguments::parse(&[&words[1..at], &words[at + 1..]].concat());
        before.is_empty().then(|| Self { program: words[0].clone(), arguments })
    }

    /// `go SUBCOMMAND`, in the folder that the user chose.
    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(subcommand).args(self.arguments.flags("-", |name| name == "C"));
        command
    }

    /// The packages that the command names, and the tests that it would run in them.
    fn list(&self, job: &Job) -> Result<(Vec<Package>, Vec<Case>)> {
        let (run, skip) = (self.arguments.value("run"), self.arguments.value("skip"));
        if [run, skip].iter().flatten().any(|pattern| pattern.contains('/')) {
            let remedy = "choose whole tests, with a pattern that has no /";
            return Err(Error::new("-run or -skip chooses among subtests", remedy));
        }
        if self.arguments.packages.iter().any(|package| package.ends_with(".go")) {
            return Err(Error::new(
                "the command names files",
                "name packages, as in go test ./...",
            ));
        }
        let mut list = self.command("list");
        list.args(self.arguments.build_flags()).arg(Package::FIELDS).args(&self.arguments.packages);
        let listed = commands::output_of(job, list, "list the packages")?;
        let packages: Vec<Package> = commands::documents(&listed, "Go")?;
        let units = packages.par_iter().enumerate();
        let mut cases: Vec<Case> =
            units.flat_map_iter(|(unit, package)| package.cases(unit)).collect();
        for (pattern, runs) in [(run, true), (skip, false)] {
            if let Some(pattern) = pattern {
                let matching = self.matching(job, pattern)?;
                cases.retain(|case| matching.contains(&case.id) == runs);
            }
        }
        Ok((packages, cases))
    }

    /// The ids of the tests that `pattern` matches, by Go's own rules.
    fn matching(&self, job: &Job, pattern: &str) -> Result<HashSet<String>> {
        let mut list = self.command("test");
        list.args(self.arguments.build_flags()).args(["-json", "-list", pattern]);
        list.args(&self.arguments.packages);
        let events = commands::output_of(job, list, "list the tests")?;
        let events = commands::documents::<Event>(&events, "Go")?.into_iter();
        Ok(events.map(|event| format!("{}::{}", event.package, event.output.trim_end())).collect())
    }

    /// The user's command for one of several `runs`, or for the only one.
    fn amended(&self, run: &Run, is_only_run: bool, output: Output) -> Command {
        let mut command = self.command("test");
        // A cached result would take no time.
        command.args((output == Output::Hidden).then_some("-count=1"));
        command.args(self.arguments.flags("-", |name| !["C", "skip"].contains(&name)));
        command.args(run.only.iter().map(|pattern| format!("-run={pattern}")));
        let skips: Vec<&str> =
            self.arguments.value("skip").into_iter().chain(run.skip.as_deref()).collect();
        command.args((!skips.is_empty()).then(|| format!("-skip={}", skips.join("|"))));
        if is_only_run {
            command.args(&self.arguments.packages);
        } else {
            command.args(&run.packages);
        }
        let passed_on = &self.arguments.passed_on;
        command.args((!passed_on.is_empty()).then_some("-args")).args(passed_on);
        command
    }

    /// Where the user has the cover profile written.
    fn profile(&self) -> Option<PathBuf> {
        let folders = ["C", "outputdir"].into_iter().filter_map(|name| self.arguments.value(name));
        Some(folders.chain([self.arguments.value("coverprofile")?]).map(Path::new).collect())
    }
}

impl Tool for Go {
    fn cases(&self, job: &Job) -> Result<Vec<Case>> {
        // Listing needs no build, but a run that is timed next should not pay for one.
        let mut build = self.command("test");
        build
            .args(self.arguments.build_flags())
            .args(["-c", "-o", NOWHERE])
            .args(&self.arguments.packages);
        commands::output_of(job, build, "build the tests")?;
        Ok(self.list(job)?.1)
    }

    fn instrument(&self, job: &Job) -> Result<Box<dyn Suite>> {
        Ok(Box::new(Instrumented::build(self, job)?))
    }

    fn run(&self, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
        let Ok((packages, cases)) = self.list(job) else {
            return commands::run_whole(job, output);
        };
        let (kept, dropped) = suite::partition(&cases, choose)?;
        if dropped.is_empty() && output == Output::Shown {
            return commands::run_whole(job, output);
        }
        let mut groups: Vec<Group> = packages
            .iter()
            .map(|package| Group { packages: vec![&package.import_path], ..Group::default() })
            .collect();
        kept.iter().for_each(|case| groups[case.unit].kept.extend([case.name.as_str()]));
        dropped.iter().for_each(|case| groups[case.unit].dropped.extend([case.name.as_str()]));
        let runs = exclusions::runs(groups);
        let is_only_run = matches!(&runs[..], [run] if run.packages.len() == packages.len());

        // Each command overwrites the profile, so we join them.
        let profile = self.profile().filter(|_| !is_only_run);
        let mut joined = String::new();
        let status = commands::first_failure(runs.iter().map(|run| {
            let status = commands::status_of(job, self.amended(run, is_only_run, output), output);
            let part = profile.as_deref().and_then(sources::text_of).unwrap_or_default();
            joined.extend(part.split_inclusive('\n').skip(usize::from(!joined.is_empty())));
            status
        }))?;
        profile.map_or(Ok(()), |path| commands::write(&path, &joined))?;
        Ok(status)
    }
}
