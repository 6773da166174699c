//! `cargo test` and `cargo nextest run`.
//!
//! A test's id is nextest's binary id, a space, and its name. Doctests are never listed, and so
//! always run.

mod binaries;
mod cargo_test;
mod copies;
mod cut_short;
mod instrumented;
mod libtest;
mod nextest;
mod outline;
mod profile;
mod regions;
mod relay;
mod workspace;

use std::path::PathBuf;
use std::process::Command;

use suitecut_files::Result;

use self::instrumented::Instrumented;
use self::relay::Relay;
use self::workspace::Workspace;
use super::commands;
use super::suite::{Case, Suite, Tool};
use crate::runners::{Choose, Job, Output};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Harness {
    Cargo,
    Nextest,
}

/// The user's command.
#[derive(Debug, Clone)]
pub(super) struct Cargo {
    harness: Harness,
    /// The words before `test` or `run`.
    program: Vec<String>,
    /// The words after it.
    arguments: Vec<String>,
    /// What instruments a build; empty for the user's own.
    variables: Vec<(&'static str, PathBuf)>,
}

/// The position of the first of `words` after `after` that is no option and no option's value.
fn subcommand(words: &[String], after: usize) -> Option<usize> {
    const WITH_VALUES: [&str; 9] = [
        "--color",
        "--config",
        "-Z",
        "--manifest-path",
        "--config-file",
        "--tool-config-file",
        "--user-config-file",
        "-P",
        "--profile",
    ];
    (after + 1..words.len())
        .find(|&at| !words[at].starts_with(['-', '+']) && !WITH_VALUES.contains(&&*words[at - 1]))
}

impl Cargo {
    pub fn recognise(words: &[String]) -> Option<Self> {
        let first = subcommand(words, 0)?;
        let (harness, at) = match words[first].as_str() {
            "test" | "t" => (Harness::Cargo, first),
            "nextest" => {
                let is_run = |&at: &usize| ["run", "r"].contains(&words[at].as_str());
                (Harness::Nextest, subcommand(words, first).filter(is_run)?)
            }
            _ => return None,
        };
        let (mut program, mut arguments) = (words[..at].to_vec(), words[at + 1..].to_vec());
        if harness == Harness::Nextest {
            // nextest takes its own options on either side of `run`.
            arguments.splice(..0, program.drain(first + 1..));
        } else {
            // Cargo forgets a `--config` before the subcommand once there is one after it.
            let settings = commands::take_values(&mut program, &["--config"]);
            arguments.splice(..0, settings.iter().map(|setting| format!("--config={setting}")));
        }
        Some(Self { harness, program, arguments, variables: Vec::new() })
    }

    /// The user's command, with `subcommand` and some `options` of ours.
    fn command(&self, subcommand: &str, options: &[&str]) -> Command {
        let mut command = commands::command(&self.program);
        command.arg(subcommand).args(options).args(&self.arguments);
        command.envs(self.variables.iter().cloned());
        command
    }

    fn workspace(&self, job: &Job) -> Result<Workspace> {
        let is_cargo = !self.program[0].contains("cargo-nextest");
        let mut command = Command::new(if is_cargo { &self.program[0] } else { "cargo" });
        command.args(self.program.get(1).filter(|word| word.starts_with('+')));
        command.args(["metadata", "--no-deps", "--format-version=1"]);
        let manifest = commands::value(&self.arguments, &["--manifest-path"]);
        command.args(manifest.map(|path| format!("--manifest-path={path}")));
        commands::document(&commands::output_of(job, command, "read the workspace")?, "Cargo")
    }
}

impl Tool for Cargo {
    fn cases(&self, job: &Job) -> Result<Vec<Case>> {
        let built = match self.harness {
            Harness::Cargo => cargo_test::discover(self, job, Output::Hidden)?,
            Harness::Nextest => nextest::discover(self, job, None, Output::Hidden)?,
        };
        Ok(built.cases())
    }

    fn instrument(&self, job: &Job) -> Result<Box<dyn Suite>> {
        let relay = Relay::build(job)?;
        let litter = commands::scratch(job)?;
        let mut cargo = self.clone();
        commands::take_values(&mut cargo.arguments, &["--target-dir"]);
        cargo.variables = vec![
            ("CARGO_TARGET_DIR", job.work.join("cargo")),
            // Unlike RUSTFLAGS, a wrapper leaves the user's flags and the dependencies as they are.
            ("RUSTC_WORKSPACE_WRAPPER", relay.0.clone()),
            // A cache in front of it would not know that it adds a flag.
            ("RUSTC_WRAPPER", PathBuf::new()),
            // Build scripts, macros and listings write profiles too.
            ("LLVM_PROFILE_FILE", litter.path().join("%p.profraw")),
        ];
        let built = match self.harness {
            Harness::Cargo => cargo_test::discover(&cargo, job, Output::Hidden)?,
            Harness::Nextest => nextest::discover(&cargo, job, Some(&relay), Output::Hidden)?,
        };
        Ok(Box::new(Instrumented::new(job, self.harness, &self.arguments, built)))
    }

    fn run(&self, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
        match self.harness {
            Harness::Cargo => cargo_test::run(self, job, choose, output),
            Harness::Nextest => nextest::run(self, job, choose, output),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_subcommand_is_found_behind_options() {
        let read = |typed: &str| {
            let cargo = Cargo::recognise(&shlex::split(typed).unwrap())?;
            Some(format!("{} | {}", cargo.program.join(" "), cargo.arguments.join(" ")))
        };
        assert_eq!(read("cargo +beta --color never t a").unwrap(), "cargo +beta --color never | a");
        assert_eq!(read("cargo --config x=1 test").unwrap(), "cargo | --config=x=1");
        assert_eq!(read("cargo nextest -P ci run a").unwrap(), "cargo nextest | -P ci a");
        assert_eq!(read("cargo nextest list"), None);
        assert_eq!(read("cargo run test"), None);
    }
}
