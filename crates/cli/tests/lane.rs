//! What `minimize`, `record` and `run` refuse before any test is run.

mod support;

use support::Project;

const LANE: &str = r#"{"version": 1, "kept": ["a"], "dropped": ["b"]}"#;

#[test]
fn a_missing_or_damaged_lane_is_an_error() {
    let project = Project::empty();
    assert!(
        project.refusal("run --only lane -- pytest").contains("suitecut.json: there is no lane")
    );
    assert!(project.refusal("run --lane a.json -- pytest").contains("a.json: there is no lane"));
    for damaged in ["", "{}", "[]", "<<<<<<< HEAD", &LANE[..30], &"[".repeat(100_000)] {
        project.write("suitecut.json", damaged);
        assert!(project.refusal("run -- pytest").contains("this is not a whole lane"));
    }
    project.write("suitecut.json", LANE.replace('1', "3"));
    assert!(project.refusal("run -- pytest").contains("update suitecut"));
}

#[test]
fn a_wrong_command_line_says_what_to_write() {
    let project = Project::empty();
    project.write("suitecut.json", LANE);
    for (arguments, remedy) in [
        ("minimize", "suitecut minimize -- pytest"),
        ("minimize suitecut.json -- pytest", "give either"),
        ("record", "after `--`"),
        ("record -- make test", "--list-command"),
        ("record --list-command ls", "give both"),
        ("record --out missing/recording -- pytest", "a folder that exists"),
        ("run -- ./missing/pytest", "cannot start"),
        ("run --shard 0/2 -- pytest", "K from 1 to N"),
        ("run --rotate /7 -- pytest", "the build's number"),
        ("run --ignore '[' -- pytest", "`*.md`"),
        ("run --only lane --changed HEAD -- pytest", "leave one of them out"),
        ("run --only some -- pytest", "affected, lane"),
        ("run --json -- pytest", "--dry-run"),
    ] {
        let refusal = project.refusal(arguments);
        assert!(refusal.contains(remedy), "{arguments}: {refusal}");
    }
}

#[test]
fn an_unknown_setting_is_named_with_its_line() {
    let project = Project::empty();
    project.write("suitecut.toml", "keep = []\nsources = ['src']\n");
    let refusal = project.refusal("record -- pytest");
    assert!(refusal.contains("suitecut.toml, line 2: unknown field `sources`"), "{refusal}");
}
