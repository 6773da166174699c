//! Puts a program of ours between Cargo and what it starts.
//!
//! Cargo gives every test binary the same arguments, in surroundings that only it knows. As its
//! *target runner*, the relay learns those surroundings and gives each binary arguments of its own,
//! while Cargo still reads the user's options and prints its own output.

#[path = "relay_main.rs"]
#[allow(dead_code, reason = "we share its file format; the rest runs in the relay")]
mod program;

use std::path::{Path, PathBuf};
use std::process::Command;

use suitecut_files::Result;
use xxhash_rust::xxh3::xxh3_64;

use crate::runners::Job;
use crate::runners::per_test::commands;

const SOURCE: &str = include_str!("relay_main.rs");

/// The compiled relay.
pub(super) struct Relay(pub PathBuf);

/// How Cargo or nextest starts one test binary.
#[derive(Debug, Default)]
pub(super) struct Launch {
    pub folder: PathBuf,
    pub arguments: Vec<String>,
    /// Those that differ from ours.
    variables: Vec<(String, String)>,
}

impl Relay {
    /// Compiles the relay, unless an earlier run has.
    pub fn build(job: &Job) -> Result<Self> {
        let name =
            format!("relay-{:x}{}", xxh3_64(SOURCE.as_bytes()), std::env::consts::EXE_SUFFIX);
        let path = job.work.join(&name);
        if !path.exists() {
            let folder = commands::scratch(job)?;
            let (source, built) = (folder.path().join("relay.rs"), folder.path().join(name));
            commands::write(&source, SOURCE)?;
            let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
            rustc.args(["--edition=2021", "-Cstrip=symbols", "-o"]).arg(&built).arg(source);
            commands::output_of(job, rustc, "compile the program that starts Cargo's tests")?;
            std::fs::rename(built, &path).map_err(|cause| commands::unwritable(&path, &cause))?;
        }
        Ok(Self(path))
    }

    /// The option that has test binaries started through the relay, in `mode`.
    pub fn as_runner(&self, mode: &str, folder: &Path) -> String {
        let words = [&*self.0.to_string_lossy(), mode, &*folder.to_string_lossy()];
        format!("--config=target.'cfg(all())'.runner={}", toml::Value::from(words.to_vec()))
    }

    /// The option that keeps doctests clear of that runner.
    pub fn as_rustdoc(&self) -> String {
        format!("--config=build.rustdoc={}", toml::Value::from(&*self.0.to_string_lossy()))
    }
}

impl Launch {
    /// What the relay noted in `folder` for `binary`, if that was started.
    pub fn noted(folder: &Path, binary: &Path) -> Option<Self> {
        let note = std::fs::read_to_string(program::file_for(folder, binary)).ok()?;
        let [folder, arguments, variables] = program::decode(&note).try_into().ok()?;
        let variables = variables.iter().filter_map(|variable| variable.split_once('='));
        let changed = variables.filter(|(name, value)| {
            !name.is_empty() && std::env::var_os(name).is_none_or(|ours| ours != *value)
        });
        let variables = changed.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Some(Self { folder: folder.first()?.into(), arguments, variables })
    }

    /// Starts `binary` in the same surroundings, with no arguments yet.
    pub fn command(&self, binary: &Path) -> Command {
        let mut command = Command::new(binary);
        command.current_dir(&self.folder).envs(self.variables.iter().cloned());
        command
    }
}

/// Tells a relay that selects from `folder` to start `binary` once for each of `runs`.
pub(super) fn plan(folder: &Path, binary: &Path, runs: &[Vec<String>]) -> Result<()> {
    commands::write(&program::file_for(folder, binary), &program::encode(runs))
}
