//! `run --changed`, in a real repository.

use super::*;

const RUN: &str = "run --changed origin/main -- pytest";

fn git(python: &Python, arguments: &str) {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    Ran::of(git.args(arguments.split(' ')).current_dir(python.path(""))).expect(0);
}

fn commit_as_main(python: &Python) {
    for arguments in ["add .", "commit --message main", "update-ref refs/remotes/origin/main HEAD"]
    {
        git(python, arguments);
    }
}

/// The shop, recorded and committed.
fn repository() -> Python {
    let python = Python::recorded();
    git(&python, "init");
    commit_as_main(&python);
    python
}

#[test]
fn adds_what_changed_before_the_recording_was_made() {
    let python = repository();
    assert_eq!(python.runs(RUN), NONE);
    python.edit("shop.py", "return -1", "return 0 - 1");
    git(&python, "commit --all --message change");
    python.call("record -- pytest").expect(0);
    assert_eq!(python.runs("run -- pytest"), NONE);
    assert_eq!(python.runs(RUN), ["test_both", "test_negative"]);
}

#[test]
fn takes_nothing_from_what_the_recording_finds() {
    let python = repository();
    python.edit("shop.py", "number = LIMIT", "number = 0");
    commit_as_main(&python);
    python.call(RUN).expect(1);
    assert_eq!(python.ran(), ["test_cap"]);
}

#[test]
fn compares_with_the_merge_base_and_not_with_later_commits() {
    let python = repository();
    python.edit("shop.py", "return -1", "return 0 - 1");
    commit_as_main(&python);
    git(&python, "checkout -b feature HEAD~");
    python.edit("shop.py", "number = LIMIT", "number = 0 + LIMIT");
    git(&python, "commit --all --message feature");
    python.call("record -- pytest").expect(0);
    assert_eq!(python.runs(RUN), ["test_cap"]);
}

#[test]
fn an_unknown_revision_warns_and_the_recording_decides() {
    let python = repository();
    python.edit("shop.py", "number = LIMIT", "number = 0 + LIMIT");
    let stderr = python.call("run --changed nowhere -- pytest").expect(0).stderr;
    assert!(stderr.contains("warning: git knows no merge base with `nowhere`"), "{stderr}");
    assert_eq!(python.ran(), ["test_cap"]);
}

#[test]
fn ignore_passes_over_a_file_unless_a_test_ran_or_read_it() {
    let tests = "import pathlib, subprocess\n\
        def test_reads(): pathlib.Path('docs/read.md').read_text()\n\
        def test_cannot_be_followed(): subprocess.check_call(['true'])\n";
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write("tests/test_more.py", tests).write("docs/read.md", "").write("README.md", "");
    python.write("suitecut.toml", "ignore = ['docs']");
    python.call("record -- pytest").expect(0);
    git(&python, "init");
    commit_as_main(&python);

    python.write("README.md", "Shop\n").write("docs/new/page.html", "");
    assert_eq!(python.runs("run -- pytest"), ["test_cannot_be_followed"]);
    assert_eq!(python.runs("run --ignore '*.md' -- pytest"), NONE);
    assert_eq!(python.runs("run --changed origin/main --ignore '*.md' -- pytest"), NONE);
    python.write("docs/read.md", "new").edit("shop.py", "number = LIMIT", "number = 0 + LIMIT");
    let ran = python.runs("run --ignore '*.md' --ignore shop.py -- pytest");
    assert!(
        ["test_cap", "test_reads"].iter().all(|name| ran.contains(&name.to_string())),
        "{ran:?}"
    );
}

#[test]
fn a_project_may_be_a_folder_of_the_repository() {
    let python = Python::empty(NEW);
    let tests = format!(
        "{SHOP_TESTS}import pathlib\ndef test_reads(): pathlib.Path('../common.txt').read_text()\n"
    );
    python.write("app/shop.py", SHOP).write("app/tests/test_shop.py", tests);
    python.write("common.txt", "").write("other.py", "").edit("pytest.ini", "= .", "= app");
    git(&python, "init");
    commit_as_main(&python);
    let runs = |arguments| {
        python.write(".pytest_cache/ran", "");
        Ran::of(python.suitecut(arguments).current_dir(python.path("app"))).expect(0);
        python.ran()
    };
    python.edit("app/shop.py", "number = LIMIT", "number = 0 + LIMIT");
    python.write("common.txt", "changed").write("other.py", "OTHER = 1");
    runs("record -- pytest");
    assert_eq!(runs("run -- pytest"), NONE);
    assert_eq!(runs(RUN), ["test_cap", "test_reads"]);
}
