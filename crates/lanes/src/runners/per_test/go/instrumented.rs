//! Builds each package's tests with `-cover`, runs them, and reads their profiles.

use std::path::{Path, PathBuf};
use std::process::Command;

use rayon::prelude::*;
use serde::Deserialize;
use suitecut_files::Result;
use suitecut_select::matrix::Outcome;
use suitecut_select::write::go_skip_pattern;
use tempfile::TempDir;

use super::Go;
use super::listing::Package;
use crate::runners::Job;
use crate::runners::per_test::catalogue::Catalogue;
use crate::runners::per_test::commands;
use crate::runners::per_test::sources::Sources;
use crate::runners::per_test::suite::{Case, Coverage, Suite};
use crate::runners::process::Captured;

/// One of the modules that are being worked on.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Module {
    path: String,
    dir: PathBuf,
}

pub(super) struct Instrumented {
    packages: Vec<Package>,
    cases: Vec<Case>,
    /// Holds a binary for each package that has tests.
    binaries: TempDir,
    /// The user's arguments for each of them.
    arguments: Vec<String>,
    /// The longest paths first, since one module may lie within another.
    modules: Vec<Module>,
    sources: Sources,
    catalogue: Catalogue,
}

impl Instrumented {
    pub fn build(go: &Go, job: &Job) -> Result<Self> {
        let (packages, cases) = go.list(job)?;
        let mut list = go.command("list");
        list.args(["-m", "-json"]);
        let mut modules: Vec<Module> =
            commands::documents(&commands::output_of(job, list, "find the module")?, "Go")?;
        modules.sort_by_key(|module| std::cmp::Reverse(module.path.len()));
        let mut arguments =
            go.arguments.flags("-test.", |name| ["short", "cpu", "parallel"].contains(&name));
        arguments.extend(go.arguments.passed_on.iter().cloned());
        let suite = Self {
            sources: Sources::new(job, modules.iter().map(|module| module.dir.clone()).collect()),
            binaries: commands::scratch(job)?,
            catalogue: Catalogue::default(),
            packages,
            cases,
            arguments,
            modules,
        };

        // A test may be the only one to reach some code of another package.
        let everything: Vec<String> =
            suite.modules.iter().map(|module| format!("{}/...", module.path)).collect();
        let measured = go.arguments.value("coverpkg").map_or(everything.join(","), str::to_owned);
        let compile = |&unit: &usize| {
            let mut build = go.command("test");
            build.args(go.arguments.build_flags()).args(["-c", "-vet=off", "-coverpkg", &measured]);
            build.arg("-o").arg(suite.binary(unit)).arg(&suite.packages[unit].import_path);
            commands::output_of(job, build, "build the tests").map(drop)
        };
        let mut units: Vec<usize> = suite.cases.iter().map(|case| case.unit).collect();
        units.dedup();
        // The first fills Go's cache with what they share.
        units.iter().take(1).try_for_each(compile)?;
        units.par_iter().skip(1).try_for_each(compile)?;
        Ok(suite)
    }

    fn binary(&self, unit: usize) -> PathBuf {
        self.binaries.path().join(format!("{unit}.test{}", std::env::consts::EXE_SUFFIX))
    }

    /// The name of the file that a profile calls by its import path.
    fn name(&self, imported: &str) -> Option<String> {
        let path = |module: &Module| {
            Some(module.dir.join(imported.strip_prefix(&module.path)?.strip_prefix('/')?))
        };
        self.sources.name(&self.modules.iter().find_map(path)?)
    }
}

impl Suite for Instrumented {
    fn cases(&self) -> &[Case] {
        &self.cases
    }

    fn shares_processes(&self) -> bool {
        true
    }

    fn command(&self, cases: &[&Case], folder: &Path) -> Command {
        let (unit, names) = (cases[0].unit, cases.iter().map(|case| case.name.as_str()));
        let mut command = Command::new(self.binary(unit));
        command.current_dir(&self.packages[unit].dir).env("PWD", &self.packages[unit].dir);
        command.args(["-test.v", "-test.paniconexit0", "-test.run"]).args(go_skip_pattern(names));
        command.arg("-test.coverprofile").arg(folder.join("cover.out")).args(&self.arguments);
        command
    }

    fn unsuccessful(&self, ran: &Captured) -> Vec<(String, Outcome)> {
        // A subtest's line is indented; a test's may follow output that has no line break.
        let verdict = |line: &str| {
            let (marker, outcome) =
                [("--- FAIL: ", Outcome::Failed), ("--- SKIP: ", Outcome::Skipped)]
                    .into_iter()
                    .find(|(marker, _)| line.contains(marker))?;
            let name = line.rsplit_once(marker)?.1.split(' ').next()?;
            (!name.contains('/')).then(|| (name.to_owned(), outcome))
        };
        String::from_utf8_lossy(&ran.stdout).lines().filter_map(verdict).collect()
    }

    fn read(&self, _: &Job, folder: &Path) -> Result<Coverage> {
        let points = self.catalogue.read_folder(folder, &|imported| self.name(imported))?;
        Ok(Coverage { points, incomplete: false })
    }

    fn remedy(&self) -> &'static str {
        "check that the tests call the module's own code, and that -coverpkg or --source names it \
         if given"
    }

    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }
}
