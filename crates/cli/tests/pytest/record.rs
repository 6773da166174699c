//! What a recording credits to each test.

use super::*;

const BRANCHES: &str = "\
def note(found, number):
    if number:
        found.append(number)

def first(numbers):
    for number in numbers:
        if number: return number
    return None

async def drain(numbers, stop):
    async for number in numbers:
        if stop:
            break
    return 1
";

const BRANCH_TESTS: &str = "\
import asyncio, shop

async def one():
    yield 1

def test_noted(): shop.note([], 1)
def test_noted_again(): shop.note([], 1)
def test_passed_over(): shop.note([], 0)
def test_found(): shop.first([1])
def test_not_found(): shop.first([0])
def test_stopped(): asyncio.run(shop.drain(one(), True))
def test_drained(): asyncio.run(shop.drain(one(), False))
";

#[test]
fn each_python_credits_lines_and_branches_to_every_test_that_reaches_them() {
    for version in [OLD, NEW, NEWEST] {
        let python = Python::new(version, BRANCHES, BRANCH_TESTS);
        python.call("record -- pytest").expect(0);
        let has = |test, place: &str| python.covered_by(test).contains(&format!("shop.py:{place}"));
        assert_eq!(python.covered_by("test_noted"), python.covered_by("test_noted_again"));
        for (place, by, not_by) in [
            ("3", "test_noted", "test_passed_over"),
            ("2->exit", "test_passed_over", "test_noted"),
            ("7->exit", "test_found", "test_not_found"),
            ("7->6", "test_not_found", "test_found"),
            ("11->14", "test_drained", "test_stopped"),
        ] {
            assert!(has(by, place) && !has(not_by, place), "{place} on {version}");
        }
        assert!(!has("test_noted", "1"), "no test owns what runs at import");
    }
}

#[test]
fn set_up_and_teardown_count_and_a_shared_fixture_counts_for_all_its_users() {
    let tests = "\
import pytest, shop

@pytest.fixture(scope='session')
def shared():
    shop.sign(-1)

@pytest.fixture
def own():
    yield
    shop.sign(0)

def test_first(shared): pass
def test_second(shared, own): pass
def test_by_name(request): request.getfixturevalue('shared')
def test_other(): shop.sign(1)
";
    for version in [OLD, NEW] {
        let python = Python::new(version, SHOP, tests);
        python.call("record -- pytest").expect(0);
        let tests = ["test_first", "test_second", "test_by_name", "test_other"];
        let reach = |line: &str| tests.map(|test| python.covered_by(test).contains(line));
        assert_eq!(reach("shop.py:5"), [true, true, true, false], "{version}");
        assert_eq!(reach("shop.py:8"), [false, true, false, false], "{version}");
    }
}

#[test]
fn xdist_and_pytest_cov_change_nothing() {
    for (version, options) in
        [(OLD, "-n 2 --cov=shop"), (NEW, "-n 2 --dist loadgroup"), (NEWEST, "--cov=shop")]
    {
        let python = Python::new(version, SHOP, SHOP_TESTS);
        python.edit(
            "tests/test_shop.py",
            "def test_cap",
            "import pytest\n@pytest.mark.xdist_group('a')\ndef test_cap",
        );
        python.edit("pytest.ini", "pythonpath", "markers = xdist_group\npythonpath");
        let recorded = |options| {
            python.call(&format!("record -- pytest {options}")).expect(0);
            ["test_both", "test_negative", "test_positive", "test_cap"]
                .map(|test| python.covered_by(test))
        };
        assert_eq!(recorded(options), recorded(""), "{version}");
    }
}

#[test]
fn only_the_projects_own_source_is_measured_unless_told_otherwise() {
    let tests = "import shop, helper, library, extra.tool\n\
        def test_all(): shop.sign(0), helper.f(), library.f(), extra.tool.f()\n";
    let python = Python::new(NEW, SHOP, tests);
    for file in ["tests/helper.py", "venv/lib/site-packages/library.py", "extra/tool.py"] {
        python.write(file, "def f():\n    return 1\n");
    }
    python.edit("pytest.ini", "= .", "= . venv/lib/site-packages");
    let files = |arguments| {
        python.call(arguments).expect(0);
        let places = python.covered_by("test_all").into_iter();
        Vec::from_iter(
            places
                .map(|place| place.split(':').next().unwrap().to_owned())
                .collect::<BTreeSet<_>>(),
        )
    };
    assert_eq!(files("record -- pytest"), ["extra/tool.py", "shop.py"]);
    assert_eq!(files("record --source extra -- pytest"), ["extra/tool.py"]);
    python.write(
        "suitecut.toml",
        "source = ['tests/helper.py', 'venv/lib/site-packages/library.py']",
    );
    assert_eq!(files("record -- pytest"), ["tests/helper.py", "venv/lib/site-packages/library.py"]);
    assert!(python.refusal("record --source missing -- pytest").contains("no such source"));
}

#[test]
fn an_installed_copy_counts_as_the_source_only_while_it_is_the_same() {
    let python = Python::empty(NEW);
    python.write("src/shop.py", SHOP).write(".venv/site-packages/shop.py", SHOP);
    python.write("tests/test_shop.py", SHOP_TESTS);
    python.edit("pytest.ini", "= .", "= .venv/site-packages");
    python.call("record -- pytest").expect(0);
    assert!(python.covered_by("test_negative").contains("src/shop.py:5"));
    python.edit("src/shop.py", "100", "200");
    assert!(python.call("record -- pytest").expect(0).stderr.contains("editable mode"));
    assert!(python.call("minimize -- pytest").expect(2).stderr.contains("editable mode"));
}

#[test]
fn an_old_python_needs_no_coverage_py() {
    let python = Python::new(OLD, SHOP, SHOP_TESTS);
    python.write("hidden/coverage.py", "raise ImportError");
    Ran::of(python.suitecut("record -- pytest").env("PYTHONPATH", python.path("hidden"))).expect(0);
    assert!(python.covered_by("test_negative").contains("shop.py:5"));
}

#[test]
fn a_python_child_counts_for_the_test_that_starts_it() {
    let tests = "import subprocess, sys\n\
        def test_child(): subprocess.check_call([sys.executable, '-c', 'import shop; shop.sign(-1)'])\n";
    for version in [OLD, NEW] {
        let python = Python::new(version, SHOP, tests);
        python.call("record -- pytest").expect(0);
        assert!(python.covered_by("test_child").contains("shop.py:5"), "{version}");
    }
}

#[test]
fn a_recording_holds_no_value_of_a_variable() {
    let tests = "import os, shop\ndef test_reads(): assert shop.sign(len(os.environ['SHOP_WORD']))\n\
        def test_other(): shop.sign(1)\n";
    let python = Python::new(NEW, SHOP, tests);
    let call = |arguments, word| {
        python.write(".pytest_cache/ran", "");
        let mut command = python.suitecut(arguments);
        Ran::of(command.env("SHOP_WORD", word).env("SHOP_UNREAD", "never-read-value")).expect(0)
    };
    call("minimize --no-wall-time -- pytest", "a-private-value");
    let holds = |file: &str, text: &str| {
        String::from_utf8_lossy(&std::fs::read(python.path(file)).unwrap()).contains(text)
    };
    assert!(holds(".suitecut/recording", "SHOP_WORD"), "names are stored as plain text");
    for file in [".suitecut/recording", "suitecut.json"] {
        assert!(!holds(file, "a-private-value") && !holds(file, "never-read-value"), "{file}");
    }
    call("run --only affected -- pytest", "another-value");
    assert_eq!(python.ran(), ["test_reads"]);
}

#[test]
fn shards_from_separate_checkouts_merge_into_one_lane() {
    let merged = Python::new(NEW, SHOP, SHOP_TESTS);
    let mut ran = Vec::new();
    for (arguments, file) in [
        ("record --shard 1/2 --out part-1.recording -- pytest", "part-1.recording"),
        ("record --shard 2/2 -- pytest", ".suitecut/shard-2-of-2"),
    ] {
        let job = Python::new(NEW, SHOP, SHOP_TESTS);
        ran.extend(job.runs(arguments));
        merged.write(
            &format!("parts/{}", file.replace(".suitecut/", "")),
            std::fs::read(job.path(file)).unwrap(),
        );
    }
    ran.sort();
    assert_eq!(ran, ["test_both", "test_cap", "test_negative", "test_positive"]);
    assert!(merged.call("minimize parts/part-1.recording").expect(0).stderr.contains("shard 2 of"));
    merged.write("suitecut.toml", "cost = 'count'");
    merged.call("minimize parts --out suitecut.json").expect(0);
    merged.call("check suitecut.json parts").expect(0);
    assert_eq!(merged.runs("run --only lane -- pytest"), ["test_both", "test_cap"]);
    merged.edit("shop.py", "return -1", "return 0 - 1");
    let affected = merged.runs("run --only affected --recording parts -- pytest");
    assert_eq!(affected, ["test_both", "test_negative"]);
}
