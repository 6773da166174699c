//! A project on disk, with the command and the environment in which its tests run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::Command;

use serde::Deserialize;

use crate::case::{Case, Edit};
use crate::runner::{Outcomes, Runner};
use crate::support::{Project, Ran};

/// The error says what went wrong, for the report.
pub type Checked<T = ()> = Result<T, String>;

pub struct Checkout<'a> {
    runner: &'a dyn Runner,
    toolchain: String,
    /// Holds the project's folder, and whatever must be outside it.
    outside: Project,
    folder: String,
    env: BTreeMap<String, String>,
    arguments: String,
}

/// What a dry run printed.
#[derive(Debug, Deserialize)]
pub struct Selection {
    pub tests: usize,
    pub selected: Vec<Selected>,
}

#[derive(Debug, Deserialize)]
pub struct Selected {
    pub id: String,
    pub why: String,
}

impl Selection {
    pub fn parse(dry_run: &Finished) -> Checked<Self> {
        dry_run.exits(0)?;
        dry_run.json()
    }

    pub fn ids(&self) -> BTreeSet<String> {
        self.selected.iter().map(|test| test.id.clone()).collect()
    }
}

/// A command that has run.
pub struct Finished {
    line: String,
    pub ran: Ran,
    pub tests: Outcomes,
}

impl Finished {
    /// Unless `holds`, an error that says `fault` and shows the command's output.
    pub fn require(&self, holds: bool, fault: impl std::fmt::Display) -> Checked {
        if holds { Ok(()) } else { Err(self.blame(fault)) }
    }

    pub fn exits(&self, status: i32) -> Checked {
        self.require(self.ran.status == Some(status), format!("the status should be {status}"))
    }

    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Checked<T> {
        serde_json::from_str(&self.ran.stdout).map_err(|cause| self.blame(cause))
    }

    fn blame(&self, fault: impl std::fmt::Display) -> String {
        let Ran { status, stdout, stderr } = &self.ran;
        format!("{fault}\n$ {}\n{stdout}{stderr}status: {status:?}", self.line)
    }
}

impl<'a> Checkout<'a> {
    pub fn new(runner: &'a dyn Runner, toolchain: &str) -> Self {
        let checkout = Self {
            runner,
            toolchain: toolchain.into(),
            outside: Project::empty(),
            folder: "project".into(),
            env: BTreeMap::new(),
            arguments: String::new(),
        };
        std::fs::create_dir(checkout.path("")).unwrap();
        for (name, text) in runner.files() {
            checkout.write(name, text);
        }
        checkout
    }

    /// A case's project before its edit.
    pub fn of(case: &Case, runner: &'a dyn Runner, toolchain: &str) -> Checked<Self> {
        let (env, arguments) = (case.env.clone(), case.arguments.clone());
        let checkout = Self { env, arguments, ..Self::new(runner, toolchain) };
        for (name, text) in &case.files {
            checkout.write(name, text);
        }
        if let Some(setup) = &case.setup {
            checkout.shell(setup).exits(0)?;
        }
        Ok(checkout)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.outside.path(&self.folder).join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        self.outside.write(&format!("{}/{name}", self.folder), text);
    }

    pub fn apply(&mut self, edit: &Edit) -> Checked {
        match edit {
            Edit::Replace { file, from, to } => {
                let text = std::fs::read_to_string(self.path(file))
                    .map_err(|cause| format!("{file}: {cause}"))?;
                if text.matches(from).count() != 1 {
                    return Err(format!("{file} should have {from:?} exactly once"));
                }
                self.write(file, &text.replace(from, to));
            }
            Edit::Add { add, text } => self.write(add, text),
            Edit::Delete { delete } => {
                let path = self.path(delete);
                let remove =
                    if path.is_dir() { std::fs::remove_dir_all } else { std::fs::remove_file };
                remove(path).map_err(|cause| format!("{delete}: {cause}"))?;
            }
            Edit::Variable { variable, value } => {
                self.env.insert(variable.clone(), value.clone());
            }
            Edit::Argument { argument } => self.arguments += &format!(" {argument}"),
            Edit::Toolchain { toolchain } => self.toolchain.clone_from(toolchain),
            Edit::Shell { shell } => self.shell(shell).exits(0)?,
            Edit::Move { move_to } => {
                std::fs::rename(self.path(""), self.outside.path(move_to)).unwrap();
                self.folder.clone_from(move_to);
            }
        }
        Ok(())
    }

    /// Runs `suitecut ARGUMENTS -- TEST COMMAND`.
    pub fn suitecut(&self, arguments: &str) -> Finished {
        let arguments = format!("{arguments} -- {}", self.test_command());
        self.finish(self.outside.command(&arguments), format!("suitecut {arguments}"))
    }

    /// Runs the whole suite, without suitecut.
    pub fn plain(&self) -> Finished {
        self.shell(&self.test_command())
    }

    pub fn shell(&self, line: &str) -> Finished {
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        self.finish(command, line.into())
    }

    fn test_command(&self) -> String {
        format!("{} {}", self.runner.command(), self.arguments)
    }

    fn finish(&self, mut command: Command, line: String) -> Finished {
        self.runner.prepare(&mut command, &self.toolchain);
        let outside = self.outside.path("");
        let outside = outside.to_str().unwrap().trim_end_matches('/');
        for (name, value) in &self.env {
            command.env(name, value.replace("{outside}", outside));
        }
        let ran = Ran::of(command.current_dir(self.outside.path(&self.folder)));
        Finished { line, tests: self.runner.outcomes(&ran.stdout), ran }
    }
}
