//! What `run` makes of a recording, and what it says. The table in `edits` has the edits.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::*;

const REACH_THE_EDIT: [&str; 2] = ["test_both", "test_negative"];

fn edit(python: &Python) {
    python.edit("shop.py", "return -1", "return 0 - 1");
}

#[test]
fn runs_the_affected_tests_and_the_lane_or_either() {
    let python = Python::with_lane();
    assert_eq!(python.runs("run -- pytest"), ALL[..2]);
    assert_eq!(python.runs("run --only affected -- pytest"), NONE);
    edit(&python);
    assert_eq!(python.runs("run -- pytest"), ALL[..3]);
    assert_eq!(python.runs("run --only affected -- pytest"), REACH_THE_EDIT);
    assert_eq!(python.runs("run --only lane -- pytest"), ALL[..2]);
}

#[test]
fn without_a_usable_recording_everything_runs() {
    let python = Python::with_lane();
    let whole = std::fs::read(python.path(RECORDING)).unwrap();
    let old = support::repository().join("crates/lanes/src/recording/version-1.json");
    python.write("old", std::fs::read(old).unwrap()).write("cut", &whole[..100]);
    let mut said = String::new();
    for recording in ["gone", "cut", "old"] {
        said += &python.call(&format!("run --recording {recording} -- pytest")).expect(0).stderr;
        assert_eq!(python.ran(), ALL);
    }
    insta::assert_snapshot!(said);
}

#[test]
fn a_version_1_recording_serves_minimize_check_and_explain() {
    let project = Project::empty();
    let old = support::repository().join("crates/lanes/src/recording/version-1.json");
    project.write(RECORDING, std::fs::read(old).unwrap());
    assert_eq!(project.json(&format!("minimize {RECORDING} --out suitecut.json"))["covered"], 4);
    assert_eq!(project.json(&format!("check suitecut.json {RECORDING}"))["stale"], false);
    assert!(project.output("explain tests/test_shop.py::test_later").contains("skipped"));
}

#[test]
fn a_recording_works_in_another_folder() {
    let tests = format!(
        "{SHOP_TESTS}import pathlib, pytest\n\
         @pytest.mark.parametrize('path', [pathlib.Path(__file__).with_name('data.txt')], ids=['own'])\n\
         def test_reads(path): path.read_text()\n"
    );
    let [first, second] = [(); 2].map(|()| Python::new(NEW, SHOP, &tests));
    first.write("tests/data.txt", "1");
    first.call("record -- pytest").expect(0);
    second.write("tests/data.txt", "1");
    second.copy_recording_of(&first);
    assert_eq!(second.runs("run -- pytest"), NONE);
    edit(&second);
    second.write("tests/data.txt", "2");
    assert_eq!(second.runs("run -- pytest"), ["test_both", "test_negative", "test_reads[own]"]);
}

#[test]
fn xdist_changes_no_selection() {
    // `-n 0` loads the same plugins, and starts no worker.
    for (recorded, run) in [("-n 0", "-n 2"), ("-n 2", "-n 0")] {
        let python = Python::new(NEW, SHOP, SHOP_TESTS);
        python.call(&format!("record -- pytest {recorded}")).expect(0);
        assert_eq!(python.runs(&format!("run -- pytest {run}")), NONE, "{run}");
        edit(&python);
        assert_eq!(python.runs(&format!("run -- pytest {run}")), REACH_THE_EDIT, "{run}");
    }
}

#[test]
fn options_that_only_report_order_or_select_change_nothing_and_others_affect_all() {
    let python = Python::recorded();
    edit(&python);
    for options in [
        "-vv -ra --tb=short --durations=3 --color=no --junitxml=.pytest_cache/junit.xml",
        "-q -x --ff -k 'not cap' -m 'not slow' --deselect tests/test_shop.py::test_cap tests",
    ] {
        assert_eq!(python.runs(&format!("run -- pytest {options}")), REACH_THE_EDIT, "{options}");
    }
    for options in ["-W ignore", "--import-mode=importlib", "-o xfail_strict=true"] {
        let stderr = python.call(&format!("run -- pytest {options}")).expect(0).stderr;
        assert!(stderr.contains("differs from the recording"), "{stderr}");
        assert_eq!(python.ran(), ALL, "{options}");
    }
}

#[test]
fn a_child_that_cannot_be_followed_counts_for_the_test_in_which_it_ends() {
    let tests = r"
import subprocess, pytest
SERVERS = []

@pytest.fixture(scope='module')
def server():
    with subprocess.Popen(['sh', 'server.sh'], stdin=-1, stdout=-1) as child:
        SERVERS.append(child)
        yield

def test_starts(server): pass
def test_asks(): assert SERVERS[0].communicate(b'\n')[0] == b'1\n'
";
    let python = Python::new(NEW, SHOP, tests);
    python.write("server.sh", "read line; echo 1");
    python.call("record -- pytest").expect(0);
    python.edit("server.sh", "1", "2");
    let ran = python.call("run -- pytest").expect(1);
    assert!(ran.stdout.contains("FAILED tests/test_shop.py::test_asks"), "{ran:?}");
}

/// Every file and folder but pytest's own, with each file's content and when it was written.
fn files(python: &Python) -> BTreeMap<PathBuf, Option<(Vec<u8>, SystemTime)>> {
    let entries = walkdir::WalkDir::new(python.path("")).into_iter();
    let state = |entry: walkdir::DirEntry| {
        let written = entry.metadata().unwrap().modified().unwrap();
        let content = std::fs::read(entry.path()).ok();
        (entry.into_path(), content.map(|content| (content, written)))
    };
    let own = entries.filter_entry(|entry| entry.file_name() != ".pytest_cache");
    own.map(Result::unwrap).map(state).collect()
}

#[test]
fn run_writes_nothing() {
    for python in [Python::new(NEW, SHOP, SHOP_TESTS), Python::with_lane()] {
        edit(&python);
        let before = files(&python);
        for arguments in ["run -- pytest", "run --dry-run -- pytest"] {
            python.call(arguments).expect(0);
            let after = files(&python);
            assert!(after == before, "{arguments}: {:?}", after.keys());
        }
    }
}

#[test]
fn the_summary_says_why_tests_run() {
    let python = Python::with_lane();
    let mut said = String::new();
    let mut note = |change: &str, arguments: &str| {
        said +=
            &format!("# {change}\n$ {arguments}\n{}\n", python.call(arguments).expect(0).stderr);
    };
    note("no change", "run -- pytest");
    note("no change", "run --only affected -- pytest");
    // How many each shard gets depends on the tests' durations.
    let sharded =
        python.call("run --only affected --shard 1/2 --rotate 1/1 -- pytest").expect(0).stderr;
    let summary = |here: u32| {
        let elsewhere = 4 - here;
        format!(
            "suitecut: selected {here} of 4 tests: {here} for --rotate; {elsewhere} in other shards\n"
        )
    };
    assert!((1..4).any(|here| sharded == summary(here)), "{sharded}");
    note("no change", "run -- pytest -W ignore");
    edit(&python);
    python.write("tests/test_new.py", "def test_new(): pass");
    note("a branch, and a new test", "run -- pytest");
    python.edit("shop.py", "number < 0", "0 > number");
    note("most tests' code too", "run -- pytest");
    insta::assert_snapshot!(said);
}

#[test]
fn a_dry_run_lists_each_test_with_its_reason() {
    let python = Python::with_lane();
    edit(&python);
    python.write("tests/test_new.py", "def test_new(): assert False");
    let text = python.call("run --dry-run -- pytest").expect(0);
    assert_eq!(python.ran(), NONE);
    insta::assert_snapshot!("dry_run_text", text.stdout + &text.stderr);
    let json = python.call("run --dry-run --json -- pytest").expect(0);
    insta::assert_snapshot!("dry_run_json", json.stdout);
    let affected = python.call("run --only affected --dry-run -- pytest").expect(0).stdout;
    assert!(affected.contains("test_new") && !affected.contains("lane"), "{affected}");
}
