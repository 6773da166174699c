//! A kept test that is skipped, or expected to fail, stands in for nothing.

use super::*;

const XDIST: &str = "-n 2";

/// The lane keeps `test_big` alone. Its mark and first line only take effect where `CI_JOB` is set.
fn assert_the_dropped_test_runs(mark: &str, first_line: &str, options: &[&str]) {
    let tests = format!(
        "import os, pytest, shop\n\
         def test_small(): assert shop.sign(1) == 1\n\
         {mark}\n\
         def test_big():\n    {first_line}\n    assert shop.sign(shop.cap(1)) == 1\n"
    );
    let python = Python::new(NEW, SHOP, &tests);
    assert_eq!(names(&python.lane("")["kept"]), ["test_big"]);
    python.edit("shop.py", "return 1", "return 2");
    for options in options {
        let mut run = python.suitecut(&format!("run --only lane -- pytest {options}"));
        let ran = Ran::of(run.env("CI_JOB", "1")).expect(1);
        assert!(ran.stdout.contains("FAILED tests/test_shop.py::test_small"), "{ran:?}");
        assert!(ran.stderr.contains("1 whose stand-in"), "{ran:?}");
    }
}

#[test]
fn a_condition_counts_in_every_form() {
    for (mark, options) in [
        ("skipif(condition='CI_JOB' in os.environ, reason='x')", &[""][..]),
        ("skipif(\"'CI_JOB' in os.environ\")", &["", XDIST]),
        ("skipif(len(os.environ.get('CI_JOB', '')), reason='x')", &[""]),
        ("xfail('CI_JOB' in os.environ, reason='x')", &["", XDIST]),
    ] {
        assert_the_dropped_test_runs(&format!("@pytest.mark.{mark}"), "pass", options);
    }
}

#[test]
fn so_does_what_the_test_decides_as_it_runs() {
    for call in ["importorskip('missing')", "xfail('known')"] {
        let line = format!("if 'CI_JOB' in os.environ: pytest.{call}");
        assert_the_dropped_test_runs("", &line, &["", XDIST]);
    }
}
