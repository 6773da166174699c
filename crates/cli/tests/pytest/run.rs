//! Which tests a lane runs, and what the user sees.

use super::*;

#[test]
fn the_output_and_the_status_are_pytests() {
    let python = Python::with_lane();
    let ran = python.call("run --only lane -- pytest").expect(0);
    assert!(ran.stdout.contains("2 passed, 2 deselected") && !ran.stdout.contains("suitecut"));
    assert_eq!(ran.stderr, "suitecut: selected 2 of 4 tests: 2 in the lane\n");
    python.call("run --only lane -- pytest -k nothing").expect(5);
    python.edit("shop.py", "return 0", "return 9");
    assert!(python.call("run --only lane -- pytest").expect(1).stdout.contains("1 failed"));
    python.write("tests/test_broken.py", "import missing");
    python.call("run --only lane -- pytest").expect(2);
}

#[test]
fn new_renamed_and_edited_tests_run() {
    let python = Python::with_lane();
    python.write(
        TESTS,
        format!("import os\n{SHOP_TESTS}\ndef test_new(): pass\n").replace('\n', "\r\n"),
    );
    assert_eq!(python.runs("run --only lane -- pytest"), ["test_both", "test_cap", "test_new"]);
    python.write(TESTS, SHOP_TESTS.replace("test_negative", "test_below").replace("(5)", "(6)"));
    assert_eq!(
        python.runs("run --only lane -- pytest"),
        ["test_below", "test_both", "test_cap", "test_positive"]
    );
}

#[test]
fn a_dropped_test_runs_when_its_stand_in_is_deleted_changed_skipped_or_left_out() {
    let python = Python::with_lane();
    assert_eq!(python.runs("run --only lane -- pytest -k 'not both'"), ALL[1..]);
    assert_eq!(python.runs("run --only lane -- pytest -k 'not cap'"), ["test_both"]);
    python.write(TESTS, SHOP_TESTS.replace("test_both", "gone"));
    assert_eq!(python.runs("run --only lane -- pytest"), ALL[1..]);
    python.write(TESTS, SHOP_TESTS.replace("-1, 0, 1", "0, 0"));
    assert_eq!(python.runs("run --only lane -- pytest"), ALL);
    let skip = "def pytest_collection_modifyitems(items): items[0].add_marker('skip')\n";
    python.write(TESTS, SHOP_TESTS).write("tests/conftest.py", skip);
    assert!(
        python.call("run --only lane -- pytest").expect(0).stdout.contains("3 passed, 1 skipped")
    );
}

#[test]
fn an_edit_to_an_inherited_or_wrapped_test_is_seen() {
    let base = "import shop\nclass Base:\n    def test_inherited(self): shop.sign(1)\n";
    let more = "import shop\nfrom base import Base\n\
        def wrap(test): return lambda: test()\n\
        @wrap\ndef test_wrapped(): shop.sign(1)\n\
        class TestChild(Base): pass\n";
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write("tests/base.py", base).write("tests/test_more.py", more);
    python.edit(
        "tests/test_more.py",
        "return lambda: test()",
        "\n    def inner(): test()\n    return inner",
    );
    assert_eq!(names(&python.lane("")["kept"]), ["test_both", "test_cap"]);
    python.edit("tests/base.py", "(1)", "(2)");
    python.edit("tests/test_more.py", "sign(1)", "sign(2)");
    assert_eq!(
        python.runs("run --only lane -- pytest"),
        ["test_both", "test_cap", "test_inherited", "test_wrapped"]
    );
}

#[test]
fn a_lane_works_in_another_checkout_and_python_whatever_its_ids_hold() {
    let tests = format!(
        "{SHOP_TESTS}import pytest\n\
         @pytest.mark.parametrize('text', [__file__, 'a b', 'a\\\\b', 'a=b|run', 'a::b', 'é', '[', '@x'])\n\
         def test_odd(text): shop.sign(1)\n"
    );
    let (first, second) = (Python::new(NEW, SHOP, &tests), Python::new(OLD, SHOP, &tests));
    assert!(names(&first.lane("")["dropped"]).contains(&"test_odd[<root>/tests/test_shop.py]"));
    second.write("suitecut.json", first.read("suitecut.json"));
    assert_eq!(second.runs("run --only lane -- pytest"), ["test_both", "test_cap"]);
}

#[test]
fn a_pytest_that_a_test_starts_is_left_alone() {
    let python = Python::with_lane();
    let nested = "import subprocess\ndef test_nested():\n    \
        assert b' 4 passed' in subprocess.check_output(['pytest', 'tests/test_shop.py'])\n";
    python.write("tests/test_nested.py", nested);
    python.call("run --only lane -- pytest").expect(0);
}

#[test]
fn shards_partition_the_run_and_an_empty_one_passes() {
    let python = Python::with_lane();
    python.write("tests/test_new.py", "def test_new(): pass");
    let mut ran = python.runs("run --only lane --rotate 1/1 --shard 1/2 -- pytest");
    ran.extend(python.runs("run --only lane --rotate 1/1 --shard 2/2 -- pytest -n 2"));
    ran.sort();
    assert_eq!(ran, ["test_both", "test_cap", "test_negative", "test_new", "test_positive"]);
    let empty = python.call("run --only lane --shard 6/6 -- pytest").expect(0);
    assert!(empty.stderr.contains("nothing to run: this shard has none"), "{}", empty.stderr);
    assert_eq!(python.ran(), NONE);
}

#[test]
fn a_rotation_reaches_every_dropped_test() {
    let python = Python::with_lane();
    let builds =
        ["run --only lane --rotate 1507/2 -- pytest", "run --only lane --rotate 1508/2 -- pytest"]
            .map(|build| python.runs(build));
    assert!(builds.iter().all(|ran| ran.len() == 3));
    assert!(BTreeSet::from_iter(builds.concat()).iter().eq(ALL));
}

#[test]
fn a_dropped_test_runs_if_the_lane_has_no_hash_to_judge_it_by() {
    let python = Python::with_lane();
    let lane: Value = serde_json::from_str(&python.read("suitecut.json")).unwrap();
    assert_eq!(lane["version"], 2);
    let (mut old, mut bare) = (lane.clone(), lane);
    old["version"] = 1.into();
    bare.as_object_mut().unwrap().remove("details").unwrap();
    for lane in [old, bare] {
        python.write("suitecut.json", lane.to_string());
        let stderr = python.call("run --only lane -- pytest").expect(0).stderr;
        assert!(stderr.contains("2 that the lane cannot judge"), "{stderr}");
        assert_eq!(python.ran(), ALL);
        assert_eq!(python.runs("run -- pytest"), ALL[..2]);
    }
}

#[test]
fn a_file_with_thousands_of_shared_statements_is_judged_test_by_test() {
    let cases: String = (0..2500).map(|at| format!("CASES['k{at}'] = {at}\n")).collect();
    let test = |at| format!("def test_{at}():\n    assert shop.same(CASES['k{at}']) == {at}\n");
    let tests =
        format!("import shop\nCASES = {{}}\n{cases}{}", String::from_iter((0..250).map(test)));
    let python = Python::new(NEW, "def same(x):\n    return x\n", &tests);
    python.call("minimize --no-wall-time --keep '*::test_0' -- pytest").expect(0);
    python.edit(TESTS, "== 7\n", "== 7 + 0\n");
    assert_eq!(python.runs("run --only lane -- pytest"), ["test_0", "test_7"]);
    python.edit(TESTS, "] = 9\n", "] = 10\n");
    assert!(python.call("run --only lane -- pytest").expect(1).stdout.contains("::test_9 "));
}
