//! A runner that is a shell script, described by two commands.

use crate::support::Project;
use crate::{assert_nothing_is_affected, dropped, suitecut, tool};

/// Each line of `suite` is the lines that a test covers, a colon, and its name.
const SCRIPT: &str = r#"#!/bin/sh
if [ "$1" = --list ]; then cut -d: -f2- suite; exit; fi
if [ "$1" != --lcov ]; then printf 'ran %s\n' "$@"; exit "$(cat status)"; fi
while IFS=: read -r lines name; do
    [ "$name" = "$3" ] || continue
    { echo SF:src/a.c; printf 'DA:%s,1\n' $lines; echo end_of_record; } >"$2"
done <suite
case "$3" in fails) exit 1 ;; hangs) sleep 100 ;; esac
"#;
const ODD: &str = "it's $(touch injected); \"{coverage}\" *";

fn project() -> Project {
    let project = Project::empty();
    let suite = format!("1 2:{ODD}\n1:narrow\n3:other\n1 2 3:fails\n1 2 3:hangs\n");
    let settings = r#"list-command = "./tests.sh --list"
test-command = "./tests.sh --lcov {coverage}/lcov.info {test}"
test-timeout = 2"#;
    project.write("tests.sh", SCRIPT).write("suite", suite).write("status", "0");
    project.write("suitecut.toml", settings).write("src/a.c", "");
    tool(&project, "chmod +x tests.sh");
    project
}

#[test]
fn names_stay_whole_and_only_evidence_drops_a_test() {
    let project = project();
    suitecut(&project, "minimize -- ./tests.sh", 0);
    assert_eq!(dropped(&project), ["narrow"]);

    let lane = format!("ran {ODD}\nran other\nran fails\nran hangs\n");
    assert_eq!(suitecut(&project, "run -- ./tests.sh", 0).stdout, lane);

    // These names are no files, so the lane alone cannot tell whether a test was edited.
    project.write("suite", project.read("suite") + "1:added\n");
    let all = format!("ran {ODD}\nran narrow\nran other\nran fails\nran hangs\nran added\n");
    let ran = suitecut(&project, "run --only lane -- ./tests.sh", 0);
    assert!(ran.stderr.contains("1 that the lane cannot judge"), "{}", ran.stderr);
    assert_eq!(ran.stdout, all);
    project.write("status", "7");
    assert_eq!(suitecut(&project, "run --only lane -- ./tests.sh {test}", 7).stdout, all);
    assert!(!project.path("injected").exists());

    // An empty list must not become a command that names no test, and passes.
    project.write("suite", "");
    assert!(
        suitecut(&project, "run --only lane -- ./tests.sh", 2).stderr.contains("printed no tests")
    );
}

#[test]
fn a_wrong_template_is_refused_with_its_cause() {
    let project = project();
    for (options, cause) in [
        ("--test-command './tests.sh {test}'", "has no {coverage}"),
        ("--test-command './tests.sh {coverage}'", "has no {test}"),
        ("--test-command '\"{test} {coverage}'", "never closed"),
        ("--test-command 'echo {test} {coverage}'", "no test covered any"),
        ("--test-command 'no-such-program {test} {coverage}'", "cannot start"),
        ("--test-command 'cp suite {coverage}/{test}'", "not a coverage report"),
        ("--list-command false", "cannot list the tests"),
        ("--list-command ''", "is empty"),
    ] {
        let refusal = suitecut(&project, &format!("record {options}"), 2).stderr;
        assert!(refusal.contains(cause), "{options}: {refusal}");
    }
}

#[test]
fn a_recording_selects_the_tests_that_reach_a_changed_file() {
    // Each test is named after the file that it covers, and fails if that is broken.
    let script = r#"#!/bin/sh
if [ "$1" = --list ]; then printf 'a\nb\n'; exit; fi
if [ "$1" = --lcov ]; then printf 'SF:src/%s.c\nDA:1,1\nDA:2,1\nDA:3,1\nend_of_record\n' "$3" >"$2"; exit; fi
for name; do echo "ran $name"; if grep -q broken "src/$name.c"; then exit 7; fi; done
"#;
    let (project, source) = (project(), "int f() {\n    return 1;\n}\n");
    project.write("tests.sh", script).write("src/a.c", source).write("src/b.c", source);
    suitecut(&project, "record -- ./tests.sh", 0);
    assert_nothing_is_affected(&project, "./tests.sh");
    project.edit("src/b.c", "1", "broken");
    assert_eq!(suitecut(&project, "run --only affected -- ./tests.sh", 7).stdout, "ran b\n");
}
