//! Runs instrumented test binaries, and reads their profiles.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use suitecut_files::{Input, Result};
use suitecut_select::matrix::Outcome;

use super::binaries::{self, Built};
use super::copies::FullestCopies;
use super::cut_short::InEarnest;
use super::outline::File;
use super::regions::{Measured, Regions};
use super::workspace::Package;
use super::{Harness, libtest, nextest, profile};
use crate::runners::Job;
use crate::runners::per_test::catalogue::Catalogue;
use crate::runners::per_test::sources::{self, Sources};
use crate::runners::per_test::suite::{Case, Coverage, Point, Suite, succeeded};
use crate::runners::process::Captured;

/// One file for each process and instrumented library. With `%c`, the counters live in the file, so
/// a child that is killed leaves them behind.
const PROFILE_NAME: &str = if cfg!(target_os = "linux") { "%p-%m%c.profraw" } else { "%p.profraw" };

pub(super) struct Instrumented {
    harness: Harness,
    built: Built,
    cases: Vec<Case>,
    regions: Regions,
    catalogue: Catalogue,
    /// These two are fixed by the first recording, so that later ones have the same requirements.
    copies: OnceLock<FullestCopies>,
    in_earnest: OnceLock<InEarnest>,
    /// The stray profiles that were there before us.
    old_strays: HashSet<PathBuf>,
}

impl Instrumented {
    pub fn new(job: &Job, harness: Harness, arguments: &[String], built: Built) -> Self {
        let catalogue = Catalogue::default();
        let (regions, mut cases) =
            rayon::join(|| regions(job, &built, &catalogue), || built.cases());
        for case in &mut cases {
            case.exclusive = match harness {
                Harness::Cargo => libtest::is_serial(&built.binaries[case.unit].launch.arguments),
                Harness::Nextest => nextest::is_serial(arguments),
            };
        }
        let old_strays = strays(&built).collect();
        let (copies, in_earnest) = Default::default();
        Self { harness, built, cases, regions, catalogue, copies, in_earnest, old_strays }
    }
}

/// The regions of the workspace's own source, test code aside.
fn regions(job: &Job, built: &Built, catalogue: &Catalogue) -> Regions {
    let packages = &built.workspace.packages;
    let homes: Vec<PathBuf> =
        packages.iter().map(|package| sources::resolve(package.folder())).collect();
    let sources = Sources::new(job, homes.clone());
    let used_while_building = built.workspace.used_while_building();
    let files_of = |package: &Package| {
        let outlines = package.targets.iter().map(binaries::outline_of);
        let mut files: Vec<File> = outlines.flat_map(|outline| outline.files).collect();
        if used_while_building.contains(package.name.as_str()) {
            files.iter_mut().for_each(|file| file.functions.clear());
        }
        files
    };
    let mut files: Vec<File> = packages.par_iter().flat_map_iter(files_of).collect();
    // A file that is part of both a test and the product is the product's.
    files.sort_by_key(|file| !file.is_test_code);
    let files: HashMap<&Path, &File> = files.iter().map(|file| (&*file.path, file)).collect();

    let measured = |path: &Path| {
        let (name, path) = (sources.name(path)?, sources::resolve(path));
        let Some(file) = files.get(&*path) else {
            let among_tests = homes.iter().any(|home| path.starts_with(home.join("tests")));
            return (!among_tests).then_some(Measured { name, test_spans: Vec::new() });
        };
        (!file.is_test_code).then(|| {
            catalogue.outline(&name, file.functions.clone());
            Measured { name, test_spans: file.test_spans.clone() }
        })
    };
    let tests = built.binaries.iter().map(|binary| &binary.path);
    Regions::of(&tests.chain(&built.others).cloned().collect::<Vec<_>>(), catalogue, measured)
}

/// The profiles that children with a cleared environment write where they run.
fn strays(built: &Built) -> impl Iterator<Item = PathBuf> {
    let folders =
        built.workspace.packages.iter().filter_map(|package| package.folder().read_dir().ok());
    let entries = folders.flatten().flatten().filter(|entry| {
        let name = entry.file_name().display().to_string();
        name.starts_with("default_") && name.ends_with(".profraw")
    });
    entries.map(|entry| entry.path())
}

impl Suite for Instrumented {
    fn cases(&self) -> &[Case] {
        &self.cases
    }

    fn shares_processes(&self) -> bool {
        self.harness == Harness::Cargo
    }

    fn command(&self, cases: &[&Case], folder: &Path) -> Command {
        let binary = &self.built.binaries[cases[0].unit];
        let options = match self.harness {
            Harness::Cargo => {
                libtest::without_reporting(&libtest::without_filters(&binary.launch.arguments))
            }
            Harness::Nextest => {
                let ignored = binary.ignored.contains(&cases[0].name).then_some("--ignored");
                ignored.into_iter().chain(["--nocapture"]).map(str::to_owned).collect()
            }
        };
        let mut command = binary.launch.command(&binary.path);
        command.args(libtest::selecting(&options, cases.iter().map(|case| case.name.as_str())));
        command.env("LLVM_PROFILE_FILE", folder.join(PROFILE_NAME));
        if self.harness == Harness::Nextest {
            command.env("NEXTEST_TEST_PHASE", "run").env("NEXTEST_TEST_NAME", &cases[0].name);
        }
        command
    }

    fn unsuccessful(&self, ran: &Captured) -> Vec<(String, Outcome)> {
        // A test that passes may have printed the output of another run.
        if succeeded(ran) {
            return Vec::new();
        }
        let failures = libtest::failures(&String::from_utf8_lossy(&ran.stdout));
        failures.into_iter().map(|name| (name, Outcome::Failed)).collect()
    }

    fn read(&self, _: &Job, folder: &Path) -> Result<Coverage> {
        let mut coverage = Coverage::default();
        for path in sources::files_in(folder) {
            let visit =
                |key, counts: &[i64]| self.regions.reached(key, counts, &mut coverage.points);
            coverage.incomplete |= !profile::read(Input::new(path).bytes()?, visit)?;
        }
        Ok(coverage)
    }

    fn remedy(&self) -> &'static str {
        "check that the tests call the workspace's own code, and that --source names it if given"
    }

    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    fn settle(&self, cases: &[&Case], covers: &mut [Vec<Point>]) {
        let regions = &self.regions.all;
        let copies =
            self.copies.get_or_init(|| FullestCopies::of(regions, covers, &self.catalogue));
        covers.par_iter_mut().for_each(|points| *points = copies.requirements(regions, points));
        let in_earnest =
            self.in_earnest.get_or_init(|| InEarnest::of(cases, covers, &self.catalogue));
        cases.iter().zip(covers).for_each(|(case, covered)| in_earnest.credit(case, covered));
    }

    fn tidy(&self) {
        for stray in strays(&self.built).filter(|stray| !self.old_strays.contains(stray)) {
            // One that stays is litter, and no fault in the recording.
            let _ = std::fs::remove_file(stray);
        }
    }
}
