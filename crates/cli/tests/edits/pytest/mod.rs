//! The table under pytest, on the Pythons that scripts/setup/python.sh installs.

use std::process::Command;

use crate::case::Case;
use crate::runner::{Outcomes, Runner};
use crate::{support, table};

/// It records through another tracer than the later ones.
pub const OLD: &str = "3.8";
/// It has the third-party packages.
pub const NEW: &str = "3.13";
pub const NEWEST: &str = "3.14";

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn command(&self) -> &'static str {
        "python -m pytest -q -rfEpx --tb=line --color=no"
    }

    fn files(&self) -> &'static [(&'static str, &'static str)] {
        &[("pytest.ini", "[pytest]\npythonpath = .\n")]
    }

    fn toolchains(&self, case: &Case) -> Vec<String> {
        let numbers = |version: &str| -> Vec<u32> {
            version.split('.').map(|number| number.parse().unwrap()).collect()
        };
        let too_old = case.least_version.as_ref().is_some_and(|v| numbers(OLD) < numbers(v));
        let mut toolchains = vec![NEW.to_owned()];
        if case.needs.is_empty() && !too_old {
            toolchains.push(OLD.into());
        }
        toolchains.extend(case.also_on.iter().cloned());
        toolchains
    }

    fn prepare(&self, command: &mut Command, toolchain: &str) {
        let programs = support::tools().join("python").join(toolchain).join("bin");
        assert!(programs.join("pytest").exists(), "run scripts/setup/python.sh first");
        let path = std::env::var_os("PATH").unwrap();
        let folders = [programs].into_iter().chain(std::env::split_paths(&path));
        command.env("PATH", std::env::join_paths(folders).unwrap());
        // A file that is edited twice in a second would be taken from the cache.
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1");
        for name in ["PYTHONHASHSEED", "PYTHONPATH", "PYTEST_ADDOPTS"] {
            command.env_remove(name);
        }
    }

    fn outcomes(&self, stdout: &str) -> Outcomes {
        let mut outcomes = Outcomes::default();
        // FAILED tests/test_shop.py::test_sign - assert 1 == 2
        for (word, rest) in stdout.lines().filter_map(|line| line.split_once(' ')) {
            let id = rest.split_once(" - ").map_or(rest, |(id, _)| id).trim_end();
            let failed = match word {
                "PASSED" | "XFAIL" => false,
                "FAILED" | "ERROR" => true,
                _ => continue,
            };
            outcomes.ran.insert(id.into());
            if failed {
                outcomes.failed.insert(id.into());
            }
        }
        outcomes
    }
}

#[test]
fn every_row_is_answered() {
    table::assert_complete(&Pytest);
}

#[test]
fn each_edit_runs_the_tests_that_it_can_break_and_no_bystander() {
    table::assert_cases_hold(&Pytest);
}
