//! The tests that a `ctest` command selects, and what CMake says of each.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use serde::Deserialize;
use suitecut_files::Result;
use suitecut_select::matrix::Hold;

use super::build_tree::BuildTree;
use crate::runners::Job;
use crate::runners::per_test::commands::{self, take_flag, take_values};
use crate::runners::per_test::sources;
use crate::runners::per_test::suite::Case;

pub(super) struct Listing {
    pub cases: Vec<Case>,
    /// Where CTest looks for tests: the top of `tree`, or a folder in it.
    pub folder: PathBuf,
    pub tree: BuildTree,
}

#[derive(Deserialize)]
struct Shown {
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: String,
    #[serde(default)]
    command: Vec<String>,
    #[serde(default)]
    properties: Vec<Property>,
}

#[derive(Deserialize)]
struct Property {
    name: String,
    value: serde_json::Value,
}

impl Test {
    fn property(&self, name: &str) -> Option<&serde_json::Value> {
        self.properties
            .iter()
            .find(|property| property.name == name)
            .map(|property| &property.value)
    }

    fn has_any(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.property(name).is_some_and(|value| *value != false))
    }
}

/// Asks the user's command, `words`, what it would run.
pub(super) fn list(job: &Job, words: &[String]) -> Result<Listing> {
    let mut words = words.to_vec();
    take_values(&mut words, &["--output-junit", "-O", "--output-log"]);
    take_flag(&mut words, &["-Q", "--quiet", "-V", "-VV", "--verbose", "--extra-verbose"]);
    let show = |option: &str| {
        let mut command = commands::command(&words);
        command.arg(option);
        commands::output_of(job, command, "list the tests")
    };
    let folder = match commands::value(&words, &["--test-dir"]) {
        Some(folder) => folder,
        // A preset names the folder, and only the plain listing tells which.
        None if commands::value(&words, &["--preset"]).is_some() => {
            let plain = show("--show-only")?;
            plain.lines().find_map(|line| line.strip_prefix("Test project ")).unwrap_or(".").into()
        }
        None => ".".to_owned(),
    };
    let folder = sources::resolve(Path::new(&folder));
    let tree = BuildTree::around(&folder)?;
    let shown = show("--show-only=json-v1")?;
    // Some versions first say which folder they change to.
    let shown: Shown = commands::document(&shown[shown.find("{\n").unwrap_or(0)..], "CTest")?;

    // Tests of one name in two folders can only be run or excluded together.
    let mut by_name = IndexMap::<&str, Vec<&Test>>::new();
    for test in shown.tests.iter().filter(|test| !test.has_any(&["DISABLED"])) {
        by_name.entry(&test.name).or_default().push(test);
    }
    let mut programs = HashMap::default();
    let mut cases: Vec<Case> =
        by_name.values().map(|tests| case(tests, &tree, &mut programs)).collect();
    let needed: HashSet<String> = cases.iter().flat_map(|case| &case.needs).cloned().collect();
    for case in cases.iter_mut().filter(|case| needed.contains(&case.id)) {
        case.hold = case.hold.or(Some(Hold::DependedOn));
    }
    Ok(Listing { cases, folder, tree })
}

fn case(tests: &[&Test], tree: &BuildTree, programs: &mut HashMap<String, String>) -> Case {
    let any = |names: &[&str]| tests.iter().any(|test| test.has_any(names));
    let dependencies = tests.iter().filter_map(|test| test.property("DEPENDS")?.as_array());
    let is_fixture = any(&["FIXTURES_SETUP", "FIXTURES_CLEANUP"]);
    let source = tests.iter().flat_map(|test| source_of(test, tree, programs));
    Case {
        id: tests[0].name.clone(),
        name: tests[0].name.clone(),

        fingerprint: Some(sources::fingerprint(source)),
        // A fixture runs with each test that requires it, and has no meaning alone.
        hold: is_fixture.then_some(Hold::Unmeasurable),
        exclusive: any(&["RUN_SERIAL", "RESOURCE_LOCK", "DEPENDS", "FIXTURES_REQUIRED"]),
        needs: dependencies.flatten().filter_map(|name| name.as_str().map(str::to_owned)).collect(),
        ..Case::default()
    }
}

/// What makes a test what it is, in any checkout: its command, the output that it expects, the
/// files that it names, and the test sources of its program. `programs` remembers those.
fn source_of(test: &Test, tree: &BuildTree, programs: &mut HashMap<String, String>) -> Vec<String> {
    let mut parts = Vec::new();
    for word in &test.command {
        let path = Path::new(word);
        if !(path.is_absolute() && path.is_file()) {
            let placeless = word.replace(&*tree.folder.to_string_lossy(), "");
            parts.push(placeless.replace(&*tree.source.to_string_lossy(), ""));
            continue;
        }
        let name = path.file_stem().unwrap_or_default().display().to_string();
        parts.push(
            programs
                .entry(word.clone())
                .or_insert_with(|| {
                    let is_test = |file: &PathBuf| {
                        suitecut_select::is_test_code(&sources::relative(file, &tree.source))
                    };
                    let mut files: Vec<PathBuf> = tree.sources_of(&name);
                    let is_input = files.is_empty()
                        && path.starts_with(&tree.source)
                        && !path.starts_with(&tree.folder);
                    files.retain(is_test);
                    files.extend(is_input.then(|| path.to_owned()));
                    sources::fingerprint(files.iter().filter_map(|file| sources::text_of(file)))
                        .to_string()
                })
                .clone(),
        );
    }
    let expectations = ["PASS_REGULAR_EXPRESSION", "FAIL_REGULAR_EXPRESSION", "WILL_FAIL"];
    parts.extend(expectations.iter().filter_map(|name| Some(test.property(name)?.to_string())));
    parts
}
