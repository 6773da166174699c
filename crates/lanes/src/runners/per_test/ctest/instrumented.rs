//! Runs one test through CTest, with gcc's counters sent to a folder of its own, and has gcov read
//! them.

use std::path::{Path, PathBuf};
use std::process::Command;

use suitecut_files::{Input, Result};
use suitecut_select::matrix::Outcome;
use suitecut_select::write::ctest_exclusion_pattern;

use super::listing::Listing;
use super::twin;
use crate::runners::Job;
use crate::runners::per_test::catalogue::Catalogue;
use crate::runners::per_test::commands;
use crate::runners::per_test::sources::{self, Sources};
use crate::runners::per_test::suite::{Case, Coverage, Suite};
use crate::runners::process::Captured;

pub(super) struct Instrumented {
    cases: Vec<Case>,
    /// CTest, with the options that decide how a test runs.
    ctest: Vec<String>,
    /// The top of the instrumented build.
    build: PathBuf,
    gcov: PathBuf,
    sources: Sources,
    catalogue: Catalogue,
}

impl Instrumented {
    /// Uses the user's build if that is instrumented, and otherwise makes one.
    pub fn build(job: &Job, words: &[String], listing: Listing) -> Result<Self> {
        let Listing { cases, folder, tree } = listing;
        let configuration = commands::value(words, &["-C", "--build-config"]);
        let build = if tree.is_instrumented() {
            tree.folder.clone()
        } else {
            twin::build(job, &tree, configuration.as_deref())?
        };
        let folder = build.join(sources::relative(&folder, &sources::resolve(&tree.folder)));
        let mut ctest = vec![words[0].clone(), "--output-on-failure".to_owned()];
        for (option, value) in [
            ("-C", configuration),
            ("--preset", commands::value(words, &["--preset"])),
            ("--timeout", commands::value(words, &["--timeout"])),
            ("--test-dir", Some(folder.display().to_string())),
        ] {
            ctest.extend(value.into_iter().flat_map(|value| [option.to_owned(), value]));
        }
        let (gcov, sources) = (tree.gcov(), Sources::new(job, vec![tree.source]));
        Ok(Self { cases, ctest, build, gcov, sources, catalogue: Catalogue::default() })
    }
}

impl Suite for Instrumented {
    fn cases(&self) -> &[Case] {
        &self.cases
    }

    fn command(&self, cases: &[&Case], folder: &Path) -> Command {
        let mut command = commands::command(&self.ctest);
        command.arg("-R").args(ctest_exclusion_pattern([cases[0].name.as_str()]));
        command.env("GCOV_PREFIX", folder).env_remove("GCOV_PREFIX_STRIP");
        command
    }

    fn unsuccessful(&self, ran: &Captured) -> Vec<(String, Outcome)> {
        let skipped = |line: &str| {
            let (_, name) = line.split_once(" (Skipped)")?.0.split_once(" - ")?;
            Some((name.to_owned(), Outcome::Skipped))
        };
        String::from_utf8_lossy(&ran.stdout).lines().filter_map(skipped).collect()
    }

    fn read(&self, job: &Job, folder: &Path) -> Result<Coverage> {
        // Each file of counters lies at its usual path, below `folder`. gcov needs the compiler's
        // notes beside it; without them, it is not from this build.
        let drive = self.build.ancestors().last().unwrap_or(&self.build);
        let mut counters = Vec::new();
        for path in sources::files_in(folder) {
            let (relative, ours) = (sources::relative(&path, folder), path.with_extension("gcno"));
            let notes = drive.join(&relative).with_extension("gcno");
            if notes.exists() {
                let linked = std::fs::hard_link(&notes, &ours)
                    .or_else(|_| std::fs::copy(&notes, &ours).map(drop));
                linked.map_err(|cause| commands::unwritable(&ours, &cause))?;
                counters.push(relative);
            }
        }
        let mut reports = Vec::new();
        for batch in commands::batches(&counters, |path| path) {
            let mut gcov = Command::new(&self.gcov);
            gcov.args(["--json-format", "--stdout", "--branch-probabilities"])
                .args(batch)
                .current_dir(folder);
            let purpose = "read coverage with gcov, which must be that of gcc 9 or later and match the compiler";
            reports.push(Input::from_bytes("gcov.json", commands::output_of(job, gcov, purpose)?));
        }
        let rename = |path: &str| self.sources.name_unless_test(Path::new(path));
        Ok(Coverage { points: self.catalogue.read(&reports, &rename)?, incomplete: false })
    }

    fn remedy(&self) -> &'static str {
        "check that gcc compiles the project and that the tests exit normally; if the source is \
         named like a test, name it with --source"
    }

    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }
}
