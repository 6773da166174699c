//! From a project to a verified lane.

use super::*;

#[test]
fn two_commands_are_enough_however_pytest_is_started() {
    for (version, command) in
        [(OLD, "pytest"), (NEW, "python -m pytest -n 2"), (NEW, "uv run pytest")]
    {
        let python = Python::new(version, SHOP, SHOP_TESTS);
        python.edit(
            "tests/test_shop.py",
            "    assert shop.sign(5)",
            "    __import__('time').sleep(0.1)\n    assert shop.sign(5)",
        );
        let summary = python.call(&format!("minimize -- {command}")).expect(0).stdout;
        assert!(
            summary.starts_with("Keep 2 of 4 tests") && summary.contains("Wall time: "),
            "{summary}"
        );
        assert_eq!(
            python.runs(&format!("run --only lane -- {command}")),
            ["test_both", "test_cap"]
        );
        assert_eq!(python.read(".suitecut/.gitignore"), "*\n");
    }
}

#[test]
fn tests_without_trusted_coverage_are_kept() {
    let tests = "\
import multiprocessing, os, subprocess, sys, pytest, shop

@pytest.fixture(scope='module')
def server():
    with subprocess.Popen(['sh', '-c', 'cat'], stdin=subprocess.PIPE) as child:
        yield child

def test_fails(): shop.sign(0); assert False
def test_skips(): shop.sign(0); pytest.skip()
@pytest.mark.xfail
def test_cannot_fail(): shop.sign(0)
def test_nothing(): pass
def test_subprocess(): shop.sign(0); subprocess.run(['true'])
def test_system(): shop.sign(0); os.system('true')
def test_redundant(): shop.sign(0)
def test_starts_server(server): shop.sign(0)
def test_beside_server(): shop.sign(0)
def test_uses_server(server): shop.sign(0)
";
    for version in [OLD, NEW] {
        let lane = Python::new(version, SHOP, tests).lane("-x");
        let held = |rule: &str| names(&lane["kept_by_rule"][rule]);
        assert_eq!(held("failed"), ["test_fails"]);
        assert_eq!(held("skipped"), ["test_skips"]);
        assert_eq!(held("expected_failure"), ["test_cannot_fail"]);
        assert_eq!(held("no_coverage"), ["test_nothing"]);
        assert_eq!(
            held("child_process"),
            [
                "test_beside_server",
                "test_starts_server",
                "test_subprocess",
                "test_system",
                "test_uses_server"
            ]
        );
        assert_eq!(names(&lane["dropped"]), ["test_redundant"]);
    }
}

#[test]
fn a_test_in_which_an_unmeasured_child_ends_is_kept() {
    let tests = "\
import subprocess, pytest, shop

@pytest.fixture(scope='module')
def server():
    with subprocess.Popen(['sh', '-c', 'cat'], stdin=subprocess.PIPE) as child:
        yield child

def test_starts_server(server): shop.sign(0)
def test_last(): shop.sign(0)
";
    let lane = Python::new(NEW, SHOP, tests).lane("");
    assert_eq!(names(&lane["kept_by_rule"]["child_process"]), ["test_last", "test_starts_server"]);
}

const STATEFUL: &str = "\
SETTINGS = {}
CACHE = {}

def price():
    total = 10
    if SETTINGS.get('sale'):
        total = 5
    return total

def look_up(key):
    if key in CACHE:
        return CACHE[key]
    return CACHE.setdefault(key, key)

def own(number):
    if number:
        return 1
    return 0
";

/// `first`, some redundant tests, then `last`.
fn around_filler(first: &str, last: &str) -> String {
    let filler = "@pytest.mark.parametrize('n', range(5))\ndef test_filler(n): shop.own(0)";
    format!("import pytest, shop\n{first}\n{filler}\n{last}\n")
}

#[test]
fn a_test_that_fails_without_a_dropped_neighbour_gets_it_back_and_shares_its_shard() {
    let tests = around_filler(
        "def test_opens(): shop.own(0); shop.SETTINGS['open'] = True",
        "def test_sells(): shop.own(0), shop.own(1); assert shop.SETTINGS['open']\n\
         def test_price(): shop.price()",
    );
    let python = Python::new(NEW, STATEFUL, &tests);
    let lane = python.lane("");
    assert_eq!(names(&lane["kept"]), ["test_opens", "test_price", "test_sells"]);
    assert_eq!((&lane["cost"], &lane["optimal"]), (&3.into(), &true.into()));
    assert_eq!(python.runs("run --only lane --shard 1/2 -- pytest"), ["test_opens", "test_sells"]);

    python.output("check suitecut.json .suitecut/recording");
    let again = python.json("minimize .suitecut/recording --cost count");
    assert_eq!(again["kept_by_rule"], lane["kept_by_rule"]);
    assert!(python.output("explain tests/test_shop.py::test_opens").contains("necessary"));
}

#[test]
fn coverage_that_leaked_state_or_a_cache_gave_is_repaired() {
    let tests = around_filler(
        "def test_warms(): shop.look_up(1)\n\
         def test_leaks(): shop.own(0); shop.SETTINGS['sale'] = True",
        "def test_all(): shop.price(), shop.look_up(1), shop.look_up(2), shop.own(0), shop.own(1)",
    );
    let lane = Python::new(NEW, STATEFUL, &tests).lane("");
    assert_eq!(names(&lane["kept"]), ["test_all", "test_leaks", "test_warms"]);
    assert_eq!(lane["verification"]["unstable"], serde_json::json!([]));
}

#[test]
fn coverage_that_varies_between_runs_is_named_and_not_chased() {
    let by_hash =
        "def test_all(): shop.own(0), shop.look_up(0), shop.own(hash('a') == int(FIRST_HASH))";
    let first_hash = "import os\nif not os.path.getsize('hash'):\n    with open('hash', 'w') as out: out.write(str(hash('a')))\n\
        with open('hash') as saved: FIRST_HASH = saved.read()";
    let python = Python::new(NEW, STATEFUL, &around_filler(first_hash, by_hash));
    // A file that the tests made would be moved aside between the runs.
    python.write("hash", "");
    let lane = python.lane("");
    assert_eq!(names(&lane["kept"]), ["test_all"]);
    assert_eq!(lane["verification"]["unstable"], serde_json::json!(["shop.py: 16-17"]));
    assert_eq!(lane["verification"]["runs"], 3);
}

#[test]
fn a_rebuilt_lane_is_the_same_until_a_duration_clearly_changes() {
    let tests = "import os, time, pytest, shop\n\
        @pytest.mark.parametrize('n', range(20))\n\
        def test_twin(n): time.sleep(0.3 if os.path.exists('slow-%d' % n) else 0.001); shop.sign(1)\n";
    let python = Python::new(NEW, SHOP, tests);
    let rebuild = || {
        python.call("minimize --no-wall-time -- pytest").expect(0);
        serde_json::from_str::<Value>(&python.read("suitecut.json")).unwrap()["kept"].clone()
    };
    let kept = rebuild();
    assert_eq!(rebuild(), kept);
    python.write(
        &format!("slow-{}", names(&kept)[0].trim_matches(|c: char| !c.is_ascii_digit())),
        "",
    );
    assert_ne!(rebuild(), kept);
}

#[test]
fn settings_come_from_suitecut_toml() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write("suitecut.toml", "keep = ['test_negative']\ncost = 'count'\n");
    python.call("minimize --no-wall-time --out lane.json --out report.html -- pytest").expect(0);
    assert!(python.path("report.html").exists() && !python.path("suitecut.json").exists());
    assert_eq!(
        python.runs("run --only lane --lane lane.json -- pytest"),
        ["test_both", "test_cap", "test_negative"]
    );
}

#[test]
fn a_lane_from_coverage_py_data_runs_too() {
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    let mut pytest = Command::new(python.programs.join("pytest"));
    pytest.args(["--cov=shop", "--cov-branch", "--cov-context=test", "--junitxml=junit.xml"]);
    Ran::of(pytest.current_dir(python.path(""))).expect(0);
    python.call("minimize .coverage junit.xml --cost count --out suitecut.json").expect(0);
    assert_eq!(python.runs("run --only lane -- pytest"), ["test_both", "test_cap"]);
    assert_eq!(python.runs("run --only lane -- pytest -k positive"), ["test_positive"]);
}

#[test]
fn a_lane_from_coverage_py_data_sees_an_edited_test_fixture_or_data_file() {
    let more = "import pathlib, shop\n\
        def test_fixture(number): assert shop.sign(number) == 1\n\
        def test_data():\n    \
        assert shop.sign(int(pathlib.Path('tests/data/number.txt').read_text())) == 1\n";
    let fixture = "import pytest\n@pytest.fixture\ndef number():\n    return 7\n";
    let python = Python::new(NEW, SHOP, SHOP_TESTS);
    python.write("tests/test_more.py", more).write("tests/conftest.py", fixture);
    python.write("tests/data/number.txt", "7");
    let mut pytest = Command::new(python.programs.join("pytest"));
    pytest.args(["--cov=shop", "--cov-context=test", "--junitxml=junit.xml"]);
    Ran::of(pytest.env("PYTHONDONTWRITEBYTECODE", "1").current_dir(python.path(""))).expect(0);
    python.call("minimize .coverage junit.xml --cost count --out suitecut.json").expect(0);
    assert_eq!(python.runs("run --only lane -- pytest"), ALL[..2]);
    for (file, from, to, test) in [
        (TESTS, "sign(5)", "sign(-5)", "test_positive"),
        ("tests/conftest.py", "7", "-7", "test_fixture"),
        ("tests/data/number.txt", "7", "-7", "test_data"),
    ] {
        let before = python.read(file);
        python.edit(file, from, to);
        let stdout = python.call("run --only lane -- pytest").expect(1).stdout;
        assert!(stdout.contains(&format!("::{test} - ")), "{stdout}");
        python.write(file, before);
    }
}

#[test]
fn the_lane_is_verified_without_the_files_that_dropped_tests_left_and_they_come_back() {
    let tests = "import pathlib, shop\n\
        def test_1_export(): pathlib.Path('out.txt').write_text(str(shop.sign(1)))\n\
        def test_2_log(): pathlib.Path('log.txt').write_text(str(shop.sign(1)))\n\
        def test_3_import(): assert pathlib.Path('out.txt').read_text() == str(shop.sign(shop.cap(1)))\n";
    let python = Python::new(NEW, SHOP, tests);
    let lane = python.lane("");
    assert_eq!(names(&lane["kept"]), ["test_1_export", "test_3_import"]);
    assert_eq!(lane["verification"]["verified"], true);
    for file in ["out.txt", "log.txt"] {
        assert_eq!(python.read(file), "1");
        std::fs::remove_file(python.path(file)).unwrap();
    }
    assert_eq!(python.runs("run --only lane -- pytest"), ["test_1_export", "test_3_import"]);
}

#[test]
fn an_expected_failure_is_not_called_skipped() {
    let tests = format!(
        "{SHOP_TESTS}import pytest\n@pytest.mark.xfail\ndef test_x(): assert shop.sign(0)\n"
    );
    let python = Python::new(NEW, SHOP, &tests);
    let summary = python.call("minimize --no-wall-time -- pytest").expect(0).stdout;
    assert!(summary.contains("expect failure") && !summary.contains("skipped"), "{summary}");
}

#[test]
fn a_function_of_one_line_counts_for_every_test_that_calls_it() {
    let source = "def double(x): return x * 2\ntriple = lambda x: x * 3\n";
    let tests = "import pytest, shop\n@pytest.mark.parametrize('x', range(1, 11))\n\
        def test_it(x): assert shop.double(x) < shop.triple(x)\n";
    for version in [OLD, NEW, NEWEST] {
        let python = Python::new(version, source, tests);
        assert_eq!(names(&python.lane("")["kept"]).len(), 1, "{version}");
        let last = python.covered_by("test_it[10]");
        assert!(last.contains("shop.py:1") && last.contains("shop.py:2"), "{version}: {last:?}");
    }
}

#[test]
fn greenlets_keep_their_coverage() {
    let source = "import gevent\n\ndef sign(n):\n    gevent.sleep(0)\n    if n < 0:\n        return -1\n    return 1\n";
    let tests = "import gevent, shop\n\
        def both(n): return [job.get() for job in [gevent.spawn(shop.sign, n), gevent.spawn(gevent.sleep, 0.001)]][0]\n\
        def test_negative(): assert both(-5) == -1\n\
        def test_positive(): assert both(5) == 1\n";
    for version in [OLD, NEW] {
        let python = Python::new(version, source, tests);
        python.write(".coveragerc", "[run]\nconcurrency = gevent\nbranch = true\n");
        assert_eq!(names(&python.lane("")["kept"]), ["test_negative", "test_positive"]);
        let has = |test, arc| python.covered_by(test).contains(arc);
        assert!(has("test_negative", "shop.py:5->6") && has("test_positive", "shop.py:5->7"));
        assert!(!has("test_negative", "shop.py:7") && !has("test_positive", "shop.py:6"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_claim_of_equal_coverage_leaves_out_a_native_extension() {
    let extension = r#"#include <Python.h>
        static PyObject *size(PyObject *self, PyObject *x) { return PyLong_FromLong(labs(PyLong_AsLong(x))); }
        static PyMethodDef methods[] = {{"size", size, METH_O, 0}, {0}};
        static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "ext", 0, -1, methods};
        PyMODINIT_FUNC PyInit_ext(void) { return PyModule_Create(&module); }"#;
    let tests = "import shop\n\
        def test_positive(): assert shop.size(1) == 1\n\
        def test_negative(): assert shop.size(-1) == 1\n";
    let python = Python::new(NEW, "import ext\ndef size(x):\n    return ext.size(x)\n", tests);
    python.write("ext.c", extension);
    let ask = ["-c", "import sysconfig; print(sysconfig.get_paths()['include'])"];
    let headers = Ran::of(Command::new(python.programs.join("python")).args(ask)).expect(0).stdout;
    let build = ["-shared", "-fPIC", "-I", headers.trim(), "ext.c", "-o", "ext.so"];
    Ran::of(Command::new("cc").args(build).current_dir(python.path(""))).expect(0);
    let summary = python.call("minimize --no-wall-time -- pytest").expect(0).stdout;
    assert!(summary.contains("Outside native extensions, coverage is the same"), "{summary}");
    assert!(summary.contains("ext.so"), "{summary}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_previous_lane_and_no_child() {
    use std::io::Read;

    let python = Python::with_lane();
    let before = python.read("suitecut.json");
    // The pipe opens when the grandchild has started, and ends when it is gone.
    Ran::of(Command::new("mkfifo").arg(python.path("pipe"))).expect(0);
    let hangs = "trap '' INT; exec >pipe; sleep 60; echo survived";
    python.write("tests/test_hangs.py", format!("import subprocess, time\ndef test_hangs():\n    subprocess.Popen({hangs:?}, shell=True)\n    time.sleep(60)\n"));
    let mut suitecut =
        python.suitecut("minimize -- pytest").stderr(std::process::Stdio::null()).spawn().unwrap();
    let mut pipe = std::fs::File::open(python.path("pipe")).unwrap();
    // Twice, as `timeout` and impatient people do.
    let signals = format!("kill -INT {0}; kill -INT {0}", suitecut.id());
    Ran::of(Command::new("sh").args(["-c", &signals])).expect(0);
    assert_eq!(suitecut.wait().unwrap().code(), Some(130));
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
    assert_eq!(python.read("suitecut.json"), before);
}
