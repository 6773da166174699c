//! The real binary with real pytest, on the Pythons that scripts/setup/python.sh installs.

mod affected;
mod changed;
mod failed_runs;
mod minimize;
mod recipe;
mod record;
mod run;
mod stand_ins;
#[path = "../support/mod.rs"]
mod support;
mod update;

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use support::{Project, Ran};

/// It records through a trace function.
const OLD: &str = "3.8";
const NEW: &str = "3.13";
/// Its branch events differ from those of 3.12 and 3.13.
const NEWEST: &str = "3.14";

const SHOP: &str = "\
LIMIT = 100

def sign(number):
    if number < 0:
        return -1
    if number > 0:
        return 1
    return 0

def cap(number):
    if number > LIMIT:
        number = LIMIT
    return number
";

/// `test_both` covers all that the other tests of `sign` do, and is cheaper than any two.
const SHOP_TESTS: &str = "\
import shop

def test_both():
    assert [shop.sign(number) for number in (-1, 0, 1)] == [-1, 0, 1]

def test_negative():
    assert shop.sign(-5) == -1

def test_positive():
    assert shop.sign(5) == 1

def test_cap():
    assert shop.cap(500) == 100
";

const RECORDING: &str = ".suitecut/recording";
const TESTS: &str = "tests/test_shop.py";
const ALL: [&str; 4] = ["test_both", "test_cap", "test_negative", "test_positive"];
const NONE: [&str; 0] = [];

/// Notes each test that runs, where a test can read it, whichever process runs it.
const CONFTEST: &str = "\
def pytest_runtest_setup(item):
    with open(str(item.config.rootpath / '.pytest_cache' / 'ran'), 'a') as log:
        log.write(item.name + '\\n')
";

/// A project, with one Python's programs first on the PATH.
struct Python {
    project: Project,
    programs: PathBuf,
}

impl Deref for Python {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Python {
    fn empty(version: &str) -> Self {
        let programs = support::tools().join("python").join(version).join("bin");
        assert!(programs.join("pytest").exists(), "run scripts/setup/python.sh first");
        let project = Project::empty();
        let settings = "[pytest]\npythonpath = .\nfilterwarnings = error\n";
        project.write("pytest.ini", settings).write("conftest.py", CONFTEST);
        project.write(".pytest_cache/.gitignore", "*\n");
        Self { project, programs }
    }

    fn new(version: &str, source: &str, tests: &str) -> Self {
        let python = Self::empty(version);
        python.write("shop.py", source).write("tests/test_shop.py", tests);
        python
    }

    /// The shop, with a lane that keeps `test_both` and `test_cap`.
    fn with_lane() -> Self {
        let python = Self::new(NEW, SHOP, SHOP_TESTS);
        assert_eq!(names(&python.lane("")["kept"]), ["test_both", "test_cap"]);
        python
    }

    /// The shop, with a recording and no lane.
    fn recorded() -> Self {
        let python = Self::new(NEW, SHOP, SHOP_TESTS);
        python.call("record -- pytest").expect(0);
        python
    }

    fn copy_recording_of(&self, other: &Self) {
        self.write(RECORDING, std::fs::read(other.path(RECORDING)).unwrap());
    }

    fn suitecut(&self, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        let path = std::env::var_os("PATH").unwrap();
        let folders = [self.programs.clone()].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders).unwrap()).env_remove("PYTHONHASHSEED");
        // A file that is edited twice in a second would be taken from the cache.
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("UV_OFFLINE", "1");
        if !arguments.contains(" -n ") && !arguments.contains("--cov") {
            command.env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
        } else {
            // These are slow to load, and add fixtures to every test.
            command.env("PYTEST_ADDOPTS", "-p no:django -p no:hypothesispytest -p no:pytest-bdd");
        }
        command
    }

    fn call(&self, arguments: &str) -> Ran {
        self.write(".pytest_cache/ran", "");
        Ran::of(&mut self.suitecut(arguments))
    }

    /// The tests that the last call ran, by name.
    fn ran(&self) -> Vec<String> {
        let mut names: Vec<String> =
            self.read(".pytest_cache/ran").lines().map(Into::into).collect();
        names.sort();
        names
    }

    /// The tests that a call runs, which must succeed.
    fn runs(&self, arguments: &str) -> Vec<String> {
        self.call(arguments).expect(0);
        self.ran()
    }

    /// Builds the lane with the fewest tests, and returns the JSON.
    fn lane(&self, pytest_options: &str) -> Value {
        let arguments =
            format!("minimize --cost count --no-wall-time --json -- pytest {pytest_options}");
        serde_json::from_str(&self.call(&arguments).expect(0).stdout).unwrap()
    }

    /// What the last recording credits to the test called `name`.
    fn covered_by(&self, name: &str) -> BTreeSet<String> {
        let input = suitecut_files::Input::new(self.path(RECORDING));
        let matrix = suitecut_lanes::recording::Recording::read(&input).unwrap().matrix;
        let test = matrix.tests.iter().position(|test| test.id.ends_with(name)).unwrap();
        let covered = matrix.covered_by(test as u32).iter();
        covered.map(|&at| matrix.requirements[at as usize].describe(&matrix.texts)).collect()
    }
}

/// A JSON list of ids, without their files.
fn names(ids: &Value) -> Vec<&str> {
    let ids = ids.as_array().map_or(&[][..], Vec::as_slice);
    ids.iter().map(|id| id.as_str().unwrap().split_once("::").unwrap().1).collect()
}
