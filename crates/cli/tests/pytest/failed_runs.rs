//! `record` fails when pytest does, and such a recording vouches for nothing that it did not see.

use super::*;

const MORE: &str = "tests/test_more.py";
const CRASH: &str = "import ctypes, resource\ndef test_crash():\n    \
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n    ctypes.string_at(0)\n";

#[test]
fn a_failed_test_fails_the_recording_and_runs_again() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write(MORE, "def test_fails(): assert 1 == 2");
    let recorded = python.call("record --json -- pytest -x").expect(1);
    let json: Value = serde_json::from_str(&recorded.stdout).unwrap();
    assert_eq!((&json["tests"], &json["failed"]), (&5.into(), &1.into()));
    assert!(recorded.stderr.contains("assert 1 == 2"), "{}", recorded.stderr);
    python.call("run -- pytest").expect(1);
    assert_eq!(python.ran(), ["test_fails"]);
}

#[test]
fn a_failure_that_no_test_reports_fails_the_recording_and_the_next_run() {
    let stops = "import pytest\ndef test_stops(): pytest.exit('database is gone', returncode=1)\n";
    let no_import = "from shop import gone\ndef test_gone(): assert gone()\n";
    for (more, options, cause) in [
        (stops, "", "database is gone"),
        (no_import, "--continue-on-collection-errors", "could not collect"),
        (no_import, "-n 2", "could not collect"),
        (CRASH, "-n 2", "test_crash"),
    ] {
        let python = Python::new(NEW, SHOP, SHOP_TESTS);
        python.write("tests/test_z.py", more);
        let stderr = python.call(&format!("record -- pytest {options}")).expect(1).stderr;
        assert!(stderr.contains(cause), "{stderr}");
        assert!(python.path(RECORDING).exists(), "{options}: {stderr}");
        python.call(&format!("run -- pytest {options}")).expect(1);
    }
}

#[test]
fn a_crash_is_reported_with_its_test_and_signal() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    let exits = "def test_exits(): __import__('os')._exit(0)";
    for (more, cause) in [
        (CRASH, "pytest died of signal 11 in tests/test_more.py::test_crash"),
        (exits, "pytest died in tests/test_more.py::test_exits"),
    ] {
        python.write(MORE, more);
        for (command, status) in [("record", 1), ("minimize", 2)] {
            let stderr = python.call(&format!("{command} -- pytest")).expect(status).stderr;
            assert!(stderr.contains(cause), "{stderr}");
        }
    }
}

#[test]
fn where_no_test_ran_the_earlier_recording_stays() {
    let python = Python::recorded();
    let before = std::fs::read(python.path(RECORDING)).unwrap();
    python.call("record -- pytest -k nothing").expect(2);
    python.call("record -- pytest --collect-only").expect(2);
    assert!(python.call("record -- echo pytest").expect(2).stderr.contains("did not load"));
    python.write(MORE, "import missing");
    assert!(python.call("record -- pytest").expect(1).stderr.contains("No module named"));
    assert!(std::fs::read(python.path(RECORDING)).unwrap() == before);
}

#[test]
fn a_pass_on_retry_is_no_pass() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write(
        MORE,
        "TRIES = []\ndef test_flaky():\n    TRIES.append(1)\n    assert len(TRIES) > 1\n",
    );
    let pytest = "pytest -p pytest_rerunfailures --reruns 1";
    python.call(&format!("record -- {pytest}")).expect(0);
    let listed = python.call(&format!("run --dry-run -- {pytest}")).expect(0).stdout;
    assert_eq!(listed, format!("{MORE}::test_flaky  (it did not pass when it was recorded)\n"));
}

#[test]
fn a_recording_does_not_vouch_for_source_that_changed_while_it_was_made() {
    let fee = "def fee(kg):\n    return 5\n";
    let tests = "import pathlib, shop, tax\n\
        def test_fee(): assert shop.fee(20) == 5\n\
        def test_tax(): assert tax.tax(1) == 0\n\
        def test_waits():\n    \
            pathlib.Path('.pytest_cache/gate').read_text()\n";
    let python = Python::new(NEW, fee, tests);
    python.write("tax.py", "def tax(kg):\n    return 0\n");
    // Opening the pipe waits for the last test, and that test waits for it to close.
    let gate = python.path(".pytest_cache/gate");
    Ran::of(Command::new("mkfifo").arg(&gate)).expect(0);
    std::thread::scope(|scope| {
        let recording = scope.spawn(|| python.call("record -- pytest"));
        let open = std::fs::File::create(&gate).unwrap();
        python.write("shop.py", "import tax\ndef fee(kg):\n    return 5 + tax.tax(kg)\n");
        std::fs::remove_file(&gate).unwrap();
        drop(open);
        recording.join().unwrap().expect(0);
    });
    python.write(".pytest_cache/gate", "").edit("tax.py", "0", "kg // 10");
    let stdout = python.call("run -- pytest").expect(1).stdout;
    assert!(stdout.contains("FAILED tests/test_shop.py::test_fee"), "{stdout}");
}
