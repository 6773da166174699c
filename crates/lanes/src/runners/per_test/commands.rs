//! Reads the user's arguments, and runs the commands that adapters build from them.

use std::ffi::OsStr;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;

use serde::de::DeserializeOwned;
use suitecut_files::{Error, Result};
use tempfile::TempDir;

use super::suite::succeeded;
use crate::runners::process::{self, Child, Log};
use crate::runners::{Job, Output};

/// How many bytes of names one command may carry. Linux allows 128 KiB in one argument, and
/// Windows 32 KiB in all.
pub(super) const NAME_BYTES: usize = if cfg!(windows) { 24_000 } else { 100_000 };

/// The command whose program is the first of `words`.
pub(super) fn command(words: &[impl AsRef<OsStr>]) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    command
}

/// Removes each option called one of `names` that stands before a `--`, and gives their values.
pub(super) fn take_values(arguments: &mut Vec<String>, names: &[&str]) -> Vec<String> {
    let attached = |argument: &str, name: &str| {
        let rest = argument.strip_prefix(name)?;
        rest.strip_prefix('=').or((name.len() == 2).then_some(rest)).map(str::to_owned)
    };
    let mut values = Vec::new();
    let mut rest = std::mem::take(arguments).into_iter();
    while let Some(argument) = rest.next() {
        if argument == "--" {
            arguments.push(argument);
            arguments.extend(rest.by_ref());
        } else if names.contains(&argument.as_str()) {
            values.extend(rest.next());
        } else if let Some(value) = names.iter().find_map(|name| attached(&argument, name)) {
            values.push(value);
        } else {
            arguments.push(argument);
        }
    }
    values
}

/// The last value of the option called one of `names`.
pub(super) fn value(arguments: &[String], names: &[&str]) -> Option<String> {
    take_values(&mut arguments.to_vec(), names).pop()
}

/// Removes each flag called one of `names`, and says whether there was one.
pub(super) fn take_flag(arguments: &mut Vec<String>, names: &[&str]) -> bool {
    let before = arguments.len();
    arguments.retain(|argument| !names.contains(&argument.as_str()));
    arguments.len() < before
}

/// Splits `items` into runs whose names fit on one command line.
pub(super) fn batches<T>(mut items: &[T], name: impl Fn(&T) -> &str) -> Vec<&[T]> {
    let mut batches = Vec::new();
    while !items.is_empty() {
        let mut bytes = 0;
        let fitting = items.iter().take_while(|item| {
            bytes += name(item).len() + 3;
            bytes <= NAME_BYTES
        });
        let (batch, rest) = items.split_at(fitting.count().max(1));
        batches.push(batch);
        items = rest;
    }
    batches
}

/// What `command` prints, if it succeeds. `purpose` completes "cannot ...".
pub(super) fn output_of(job: &Job, command: Command, purpose: &str) -> Result<String> {
    let ran = process::capture(command, job.stop, None)?;
    if !succeeded(&ran) {
        let said = if ran.stderr.trim_ascii().is_empty() { &ran.stdout } else { &ran.stderr };
        return Err(failure(purpose, said));
    }
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
}

/// As [`output_of`], for a build, whose progress is shown if `output` says so.
pub(super) fn build(job: &Job, mut command: Command, output: Output) -> Result<String> {
    const PURPOSE: &str = "build the tests";
    if output == Output::Hidden {
        return output_of(job, command, PURPOSE);
    }
    let stdout = Log::new()?;
    command.stdout(stdout.sink()?);
    match Child::shown(command)?.status(job.stop, || Ok(()))? {
        0 => Ok(String::from_utf8_lossy(&stdout.read()?).into_owned()),
        _ => Err(failure(PURPOSE, b"")),
    }
}

fn failure(purpose: &str, said: &[u8]) -> Error {
    let remedy = "check that the test command works by itself, in this folder";
    Error::new(format!("cannot {purpose}{}", process::tail(said)), remedy)
}

/// The exit status of the user's command, as we have amended it.
pub(super) fn status_of(job: &Job, mut command: Command, output: Output) -> Result<i32> {
    let child = match output {
        Output::Shown => Child::shown(command)?,
        Output::Hidden => {
            command.stdout(Stdio::null()).stderr(Stdio::null());
            Child::apart(command)?
        }
    };
    child.status(job.stop, || Ok(()))
}

/// The first of all `statuses` that is not 0, or else 0.
pub(super) fn first_failure(statuses: impl Iterator<Item = Result<i32>>) -> Result<i32> {
    let statuses: Vec<i32> = statuses.collect::<Result<_>>()?;
    Ok(statuses.into_iter().find(|&status| status != 0).unwrap_or(0))
}

/// Runs the user's command as typed, since its tests could not be listed. If the build is broken,
/// the runner says so in its own words and with its own status.
pub(super) fn run_whole(job: &Job, output: Output) -> Result<i32> {
    if job.stop.load(Ordering::Relaxed) {
        return Err(process::interrupted());
    }
    status_of(job, command(&job.command), output)
}

/// The JSON documents that `program` printed, one after another.
pub(super) fn documents<T: DeserializeOwned>(text: &str, program: &str) -> Result<Vec<T>> {
    let documents = serde_json::Deserializer::from_str(text).into_iter();
    documents.collect::<Result<_, _>>().map_err(|cause| unexpected(program, &cause))
}

/// The one JSON document that `program` printed.
pub(super) fn document<T: DeserializeOwned>(text: &str, program: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| unexpected(program, &cause))
}

fn unexpected(program: &str, cause: &serde_json::Error) -> Error {
    let remedy = format!("use a current version of {program}");
    Error::new(format!("cannot understand the output of {program}: {cause}"), remedy)
}

/// A new folder of ours that only the user can read, removed when dropped.
pub(super) fn scratch(job: &Job) -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let made = std::fs::create_dir_all(&job.work).and_then(|()| builder.tempdir_in(&job.work));
    made.map_err(|cause| unwritable(&job.work, &cause))
}

/// Writes a file of ours.
pub(super) fn write(path: &Path, content: &str) -> Result<()> {
    std::fs::write(path, content).map_err(|cause| unwritable(path, &cause))
}

/// The error for a failed write at `path`.
pub(super) fn unwritable(path: &Path, cause: &io::Error) -> Error {
    let remedy = "check that the folder is writable and has room";
    Error::new(format!("cannot write it: {cause}"), remedy).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_taken_in_every_spelling_but_not_after_the_separator() {
        let mut arguments = shlex::split("-j 1 a -j2 --jobs=3 --jobs-x --jobs 4 -- -j 5").unwrap();
        assert_eq!(take_values(&mut arguments, &["-j", "--jobs"]), ["1", "2", "3", "4"]);
        assert_eq!(arguments, ["a", "--jobs-x", "--", "-j", "5"]);
    }

    #[test]
    fn batches_hold_every_name_once_and_fit() {
        let mut names: Vec<String> = (0..50_000).map(|number| format!("test_{number}")).collect();
        names.push("x".repeat(2 * NAME_BYTES));
        let batches = batches(&names, |name| name);
        assert_eq!(batches.concat(), names);
        assert!(batches.iter().all(|all| all.len() == 1 || all.join(" ").len() <= NAME_BYTES));
    }
}
