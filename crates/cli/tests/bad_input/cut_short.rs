//! Every example, empty and cut off, through each command that reads it.

use crate::capped;
use crate::support::{Project, repository};

const COVERAGE: [&str; 7] = [
    "cart/by-test.info",
    "cart/mutation.json",
    "example-1-chart.csv",
    "example-1-list.csv",
    "requirements.csv",
    "shop/.coverage",
    "shop/junit.xml",
];
const SUITES: [&str; 2] = ["checkout.feature", "shop-suite.csv"];
const MODELS: [&str; 5] =
    ["locker.json", "phonebook.docx", "phonebook.md", "phonebook.xlsx", "phonebook.xml"];

/// What is left of a text file may still be valid, so success is allowed.
fn assert_survive(name: &str, whole: &[u8], commands: &[&str]) {
    let project = Project::empty();
    for length in [0, 1, whole.len() / 3, whole.len() / 2, whole.len() - 2] {
        project.write(name, &whole[..length]);
        for command in commands {
            let ran = capped(&project, &format!("{command} {name}"));
            let refused = ran.status == Some(2) && ran.stderr.contains("try: ");
            assert!(refused || ran.status == Some(0), "{command} {name}, {length} bytes: {ran:?}");
        }
    }
}

fn assert_examples_survive(names: &[&str], commands: &[&str]) {
    for name in names {
        let whole = std::fs::read(repository().join("examples").join(name)).unwrap();
        assert_survive(name, &whole, commands);
    }
}

#[test]
fn coverage() {
    assert_examples_survive(&COVERAGE, &["minimize", "compare", "inspect", "explain t1"]);
}

#[test]
fn manual_suites() {
    assert_examples_survive(&SUITES, &["fold --out run.html", "minimize", "inspect"]);
}

#[test]
fn models() {
    assert_examples_survive(&MODELS, &["generate --out model.svg", "fold", "inspect"]);
}

#[test]
fn a_stored_file_that_is_cut_short_is_refused() {
    let project = Project::copy_of("examples");
    project.output("minimize requirements.csv --out lane.json");
    project.output("fold shop-suite.csv --out plan.json");
    let recording = repository().join("crates/lanes/src/recording/version-1.json");
    project.write("recording", std::fs::read(recording).unwrap());
    for (name, command) in [
        ("lane.json", "check lane.json requirements.csv"),
        ("plan.json", "fold plan.json"),
        ("recording", "minimize recording"),
    ] {
        project.output(command);
        let whole = project.read(name);
        for length in [whole.len() - 2, whole.len() / 2, 0] {
            project.write(name, &whole[..length]);
            let said = capped(&project, command).expect(2).stderr;
            assert!(said.contains(name), "{said}");
        }
    }
}
