//! `record --update`.

use super::*;

const UPDATE: &str = "record --update -- pytest";

#[test]
fn runs_only_the_tests_that_are_due() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    assert_eq!(python.runs(UPDATE), ALL);
    assert_eq!(python.runs(UPDATE), NONE);
    python.write("tests/test_new.py", "def test_new(): pass");
    python.edit("shop.py", "number = LIMIT", "number = 0 + LIMIT");
    let summary = python.call(UPDATE).expect(0).stdout;
    assert!(summary.contains("5 tests") && summary.contains("2 of them had to run"), "{summary}");
    assert_eq!(python.ran(), ["test_cap", "test_new"]);
    assert_eq!(python.runs("run -- pytest"), NONE);
}

#[test]
fn a_test_that_the_command_left_out_becomes_unknown() {
    let python = Python::recorded();
    python.edit("shop.py", "return -1", "return 0 - 1");
    assert_eq!(python.runs("record --update -- pytest -k 'both or positive'"), ["test_both"]);
    let stderr = python.call("run -- pytest").expect(0).stderr;
    assert_eq!(stderr, "suitecut: selected 2 of 4 tests: 2 new\n");
    assert_eq!(python.ran(), ["test_cap", "test_negative"]);
}

#[test]
fn gives_the_coverage_of_a_full_recording_after_lines_have_moved() {
    for version in [OLD, NEW] {
        let python = Python::new(version, SHOP, SHOP_TESTS);
        python.call("record -- pytest").expect(0);
        python.edit("shop.py", "def sign", "def unused():\n    return 1\n\n# Moved.\ndef sign");
        python.edit("shop.py", "    if number > 0", "\n    # Above.\n    if number > 0");
        python.edit("shop.py", "number = LIMIT", "limit = LIMIT\n        number = limit");
        assert_eq!(python.runs(UPDATE), ["test_cap"]);
        let updated = ALL.map(|test| python.covered_by(test));
        assert!(updated[2].contains("shop.py:9"), "{updated:?}");

        python.edit("shop.py", "return -1", "return 0 - 1");
        assert_eq!(python.runs("run -- pytest"), ["test_both", "test_negative"]);
        python.call("record -- pytest").expect(0);
        assert_eq!(updated, ALL.map(|test| python.covered_by(test)), "{version}");
    }
}
