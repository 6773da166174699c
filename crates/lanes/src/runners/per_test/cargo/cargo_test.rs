//! `cargo test`: finds what it would run, and has it run less.

use std::panic::resume_unwind;
use std::path::PathBuf;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Deserialize;
use suitecut_files::Result;

use super::binaries::{self, Binary, Built};
use super::relay::{self, Launch, Relay};
use super::workspace::Target;
use super::{Cargo, libtest};
use crate::runners::per_test::commands::{self, take_flag, take_values};
use crate::runners::per_test::suite;
use crate::runners::{Choose, Job, Output};

/// One of Cargo's `compiler-artifact` messages.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    profile: Profile,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

/// Builds the tests, and lists them.
pub(super) fn discover(cargo: &Cargo, job: &Job, output: Output) -> Result<Built> {
    let mut cargo = cargo.clone();
    take_values(&mut cargo.arguments, &["--message-format"]);
    // The real run repeats the compiler's messages, so they are not shown here too.
    let format = if output == Output::Shown { "json" } else { "json-render-diagnostics" };
    let build = cargo.command("test", &["--no-run", "--message-format", format]);
    let (messages, workspace, relay) = std::thread::scope(|scope| {
        let meanwhile = scope.spawn(|| (cargo.workspace(job), Relay::build(job)));
        let messages = commands::build(job, build, output);
        let (workspace, relay) = meanwhile.join().unwrap_or_else(|cause| resume_unwind(cause));
        (messages, workspace, relay)
    });
    let (messages, workspace, relay) = (messages?, workspace?, relay?);
    let artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok());

    let ours = artifacts.filter(|artifact| {
        workspace.package(&artifact.package_id).is_some()
            && artifact.target.table() != "custom-build"
    });
    let (tests, others): (Vec<_>, Vec<_>) = ours.partition(|artifact| artifact.profile.test);

    // `--list` keeps the tests from running if another runner takes the relay's place.
    let notes = commands::scratch(job)?;
    let mut probe =
        cargo.command("test", &[&relay.as_runner("--note", notes.path()), &relay.as_rustdoc()]);
    probe.args((!cargo.arguments.iter().any(|word| word == "--")).then_some("--")).arg("--list");
    commands::output_of(job, probe, "list the tests")?;

    let binary = |artifact: &Artifact| {
        let (package, path) =
            (workspace.package(&artifact.package_id)?, artifact.executable.clone()?);
        let mut launch = Launch::noted(notes.path(), &path)?;
        let last_list = launch.arguments.iter().rposition(|word| word == "--list")?;
        launch.arguments.remove(last_list);
        let (id, target) = (package.binary_id(&artifact.target), artifact.target.clone());
        let mut binary = Binary { id, path, target, launch, tests: None, ignored: [].into() };
        let listed = if package.has_custom_harness(&binary.target) {
            Ok(())
        } else {
            list(job, &mut binary)
        };
        Some(listed.map(|()| binary))
    };
    let mut binaries: Vec<Binary> = tests.par_iter().filter_map(binary).collect::<Result<_>>()?;
    if binaries.is_empty() && !tests.is_empty() {
        return Err(binaries::runner_is_taken());
    }
    binaries.sort_by(|a, b| a.id.cmp(&b.id));
    let is_linked =
        |path: &PathBuf| path.extension().is_none_or(|end| end != "rlib" && end != "rmeta");
    let others = others.into_iter().flat_map(|artifact| artifact.filenames).filter(is_linked);
    Ok(Built { workspace, binaries, others: others.collect() })
}

fn list(job: &Job, binary: &mut Binary) -> Result<()> {
    let names = |arguments: &[String], extra: &[&str]| {
        let mut command = binary.launch.command(&binary.path);
        command.arg("--list").args(extra).args(arguments);
        commands::output_of(job, command, &format!("list the tests of {}", binary.id))
            .map(|output| libtest::listed(&output))
    };
    let mut arguments = libtest::without_reporting(&binary.launch.arguments);
    let mut tests = names(&arguments, &[])?;
    if !tests.is_empty() && !take_flag(&mut arguments, &["--ignored", "--include-ignored"]) {
        binary.ignored = names(&arguments, &["--ignored"])?.into_iter().collect();
        tests.retain(|name| !binary.ignored.contains(name));
    }
    binary.tests = Some(tests);
    Ok(())
}

/// Runs the command, naming to each binary the tests that it is to run. They were listed a moment
/// ago, so a new test is among them.
pub(super) fn run(cargo: &Cargo, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
    if take_flag(&mut cargo.arguments.clone(), &["--doc", "--no-run", "--help", "-h"]) {
        return commands::run_whole(job, output);
    }
    let Ok(built) = discover(cargo, job, output) else {
        return commands::run_whole(job, output);
    };
    let cases = built.cases();
    let (_, dropped) = suite::partition(&cases, choose)?;
    if dropped.is_empty() {
        return commands::run_whole(job, output);
    }
    let plans = commands::scratch(job)?;
    for dropped in dropped.chunk_by(|one, next| one.unit == next.unit) {
        let binary = &built.binaries[dropped[0].unit];
        let dropped = dropped.iter().map(|case| case.name.as_str()).collect();
        relay::plan(plans.path(), &binary.path, &runs_without(binary, &dropped))?;
    }
    let relay = Relay::build(job)?;
    let command =
        cargo.command("test", &[&relay.as_runner("--select", plans.path()), &relay.as_rustdoc()]);
    commands::status_of(job, command, output)
}

fn runs_without(binary: &Binary, dropped: &HashSet<&str>) -> Vec<Vec<String>> {
    let Some(tests) = &binary.tests else { return Vec::new() };
    // Ignored tests are named too, so that they are still reported as ignored.
    let names = tests.iter().chain(&binary.ignored).map(String::as_str);
    let kept: Vec<&str> = names.filter(|name| !dropped.contains(name)).collect();
    let options = libtest::without_filters(&binary.launch.arguments);
    let batches =
        if kept.is_empty() { vec![&kept[..]] } else { commands::batches(&kept, |name| name) };
    batches.into_iter().map(|batch| libtest::selecting(&options, batch.iter().copied())).collect()
}
