//! `cargo nextest run`: finds what it would run, and has it run less.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use suitecut_files::{Error, Input, Result};

use super::Cargo;
use super::binaries::{self, Binary, Built};
use super::relay::{Launch, Relay};
use super::workspace::{self, Target};
use crate::runners::per_test::commands::{self, take_flag, take_values};
use crate::runners::per_test::suite::{self, Case};
use crate::runners::{Choose, Job, Output};

/// The options of `nextest run` that `nextest list` does not take. `--rerun` and `--no-run` are not
/// among them: with those, the list would not be what runs.
const RUN_OPTIONS: [&str; 21] = [
    "-j",
    "--jobs",
    "--test-threads",
    "--retries",
    "--flaky-result",
    "--max-fail",
    "--debugger",
    "--tracer",
    "--no-tests",
    "--stress-count",
    "--stress-duration",
    "--failure-output",
    "--success-output",
    "--status-level",
    "--final-status-level",
    "--show-progress",
    "--max-progress-running",
    "--message-format",
    "--message-format-version",
    "--cargo-message-format",
    "--color",
];
const RUN_FLAGS: [&str; 9] = [
    "--fail-fast",
    "--ff",
    "--no-fail-fast",
    "--nff",
    "--no-capture",
    "--nocapture",
    "--no-output-indent",
    "--hide-progress-bar",
    "--no-input-handler",
];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Listing {
    rust_build_meta: BuildMeta,
    rust_suites: BTreeMap<String, ListedBinary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct BuildMeta {
    target_directory: PathBuf,
    non_test_binaries: BTreeMap<String, Vec<OtherBinary>>,
}

#[derive(Deserialize)]
struct OtherBinary {
    path: PathBuf,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ListedBinary {
    package_id: String,
    binary_name: String,
    kind: String,
    binary_path: PathBuf,
    #[serde(default)]
    testcases: BTreeMap<String, ListedTest>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ListedTest {
    ignored: bool,
    filter_match: FilterMatch,
}

#[derive(Deserialize)]
struct FilterMatch {
    status: String,
}

/// Whether the user runs one test at a time.
pub(super) fn is_serial(arguments: &[String]) -> bool {
    let threads = commands::value(arguments, &["-j", "--jobs", "--test-threads"]);
    threads.or_else(|| std::env::var("NEXTEST_TEST_THREADS").ok()).is_some_and(|count| count == "1")
        || take_flag(&mut arguments.to_vec(), &["--no-capture", "--nocapture"])
}

/// Builds the tests, and lists them. Only with a `relay` is it known how each binary is started.
pub(super) fn discover(
    cargo: &Cargo,
    job: &Job,
    relay: Option<&Relay>,
    output: Output,
) -> Result<Built> {
    let mut cargo = cargo.clone();
    take_values(&mut cargo.arguments, &RUN_OPTIONS);
    take_flag(&mut cargo.arguments, &RUN_FLAGS);
    let notes = commands::scratch(job)?;
    let runner = relay.map(|relay| relay.as_runner("--note-and-run", notes.path()));
    let options: Vec<&str> =
        ["--message-format=json"].into_iter().chain(runner.as_deref()).collect();
    let listing = commands::build(job, cargo.command("list", &options), output)?;
    let listing: Listing = commands::document(&listing, "cargo-nextest")?;
    let workspace = cargo.workspace(job)?;

    let mut binaries = Vec::new();
    for (id, mut listed) in listing.rust_suites {
        listed.testcases.retain(|_, test| test.filter_match.status == "matches");
        if listed.testcases.is_empty() {
            continue;
        }
        let is_target = |target: &&Target| {
            target.name == listed.binary_name
                && target.table() == workspace::table_for(&listed.kind)
        };
        let package = workspace.package(&listed.package_id);
        let target = package
            .and_then(|package| package.targets.iter().find(is_target))
            .ok_or_else(|| {
                Error::new(
                    format!("{id} is not in this workspace"),
                    "run it from its own workspace",
                )
            })?;
        let launch = match relay {
            Some(_) => Launch::noted(notes.path(), &listed.binary_path)
                .ok_or_else(binaries::runner_is_taken)?,
            None => Launch::default(),
        };
        let ignored = listed.testcases.iter().filter(|(_, test)| test.ignored);
        let ignored = ignored.map(|(name, _)| name.clone()).collect();
        let tests = Some(listed.testcases.into_keys().collect());
        binaries.push(Binary {
            id,
            path: listed.binary_path,
            target: target.clone(),
            launch,
            tests,
            ignored,
        });
    }
    let BuildMeta { target_directory, non_test_binaries } = listing.rust_build_meta;
    let others =
        non_test_binaries.values().flatten().map(|other| target_directory.join(&other.path));
    Ok(Built { workspace, binaries, others: others.collect() })
}

/// Runs the command with a copy of its configuration whose default filter names the tests to run.
/// They were listed a moment ago, so a new test is among them. An argument could not hold so many.
pub(super) fn run(cargo: &Cargo, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
    let Ok(built) = discover(cargo, job, None, output) else {
        return commands::run_whole(job, output);
    };
    let cases = built.cases();
    let (kept, dropped) = suite::partition(&cases, choose)?;
    if dropped.is_empty() {
        return commands::run_whole(job, output);
    } else if kept.is_empty() {
        return Ok(0);
    }

    let mut cargo = cargo.clone();
    // The list has been through these already, and they would act differently on what is left.
    take_values(&mut cargo.arguments, &["--partition"]);
    if take_flag(&mut cargo.arguments, &["--ignore-default-filter"]) {
        take_values(&mut cargo.arguments, &["-E", "--filterset", "--filter-expr"]);
    }
    let stated = take_values(&mut cargo.arguments, &["--config-file"]).pop().map(PathBuf::from);
    let usual =
        Some(built.workspace.root.join(".config/nextest.toml")).filter(|path| path.exists());
    let mut config = stated.or(usual).map_or(Ok(toml::Table::new()), |path| read_config(&path))?;
    let profile = commands::value(&cargo.arguments, &["-P", "--profile"]);
    let profile = profile.or_else(|| std::env::var("NEXTEST_PROFILE").ok());
    set_filter(&mut config, profile.as_deref().unwrap_or("default"), filter(&built, &kept));

    let folder = commands::scratch(job)?;
    let path = folder.path().join("nextest.toml");
    commands::write(&path, &config.to_string())?;
    commands::status_of(
        job,
        cargo.command("run", &["--config-file", &path.to_string_lossy()]),
        output,
    )
}

fn read_config(path: &Path) -> Result<toml::Table> {
    let input = Input::new(path);
    input.tool_text()?.parse().map_err(|cause| input.error(format!("{cause}"), "correct the file"))
}

fn set_filter(config: &mut toml::Table, profile: &str, filter: String) {
    fn table<'t>(parent: &'t mut toml::Table, key: &str) -> Option<&'t mut toml::Table> {
        parent.entry(key).or_insert(toml::Table::new().into()).as_table_mut()
    }
    let Some(profiles) = table(config, "profile") else { return };
    // A filter for one platform would take precedence.
    let overrides =
        profiles.iter_mut().filter_map(|(_, profile)| profile.get_mut("overrides")?.as_array_mut());
    for own in overrides.flatten().filter_map(|entry| entry.get_mut("default-filter")) {
        *own = filter.as_str().into();
    }
    if let Some(profile) = table(profiles, profile) {
        profile.insert("default-filter".to_owned(), filter.into());
    }
}

/// A filterset that matches exactly `cases`.
fn filter(built: &Built, cases: &[&Case]) -> String {
    let of_binary = |cases: &[&Case]| {
        let tests: Vec<String> =
            cases.iter().map(|case| format!("test(={})", escape(&case.name))).collect();
        format!("(binary_id(={}) & {})", escape(&built.binaries[cases[0].unit].id), any_of(&tests))
    };
    any_of(&cases.chunk_by(|one, next| one.unit == next.unit).map(of_binary).collect::<Vec<_>>())
}

/// The union of one or more sets, nested evenly so that a long list is not a deep one.
fn any_of(sets: &[String]) -> String {
    match sets.split_at(sets.len() / 2) {
        ([], only) => only.concat(),
        (left, right) => format!("({} | {})", any_of(left), any_of(right)),
    }
}

fn escape(name: &str) -> String {
    let plain = |letter: char| letter.is_alphanumeric() || "_:-".contains(letter);
    name.chars()
        .map(
            |letter| {
                if plain(letter) { letter.to_string() } else { letter.escape_unicode().to_string() }
            },
        )
        .collect()
}
