//! One run of pytest with the plugin loaded.
//!
//! A process that has something to ask writes `NAME.question`, and waits for `NAME.answer`. Files
//! work alike on every system, and through any program that stands between us and pytest.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use suitecut_files::{Error, Result};
use tempfile::TempDir;

use super::listing::Collected;
use super::project::Project;
use crate::runners::process::{Child, Log};
use crate::runners::{Choose, Job, Listed, Output, Watch};

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!($name))),*] };
}

const PACKAGE: &str = "suitecut_pytest";
const FILES: &[(&str, &str)] = &embedded![
    "sitecustomize.py",
    "suitecut_pytest/__init__.py",
    "suitecut_pytest/bytecode.py",
    "suitecut_pytest/children.py",
    "suitecut_pytest/describe.py",
    "suitecut_pytest/digests.py",
    "suitecut_pytest/inputs.py",
    "suitecut_pytest/journal.py",
    "suitecut_pytest/libraries.py",
    "suitecut_pytest/monitor.py",
    "suitecut_pytest/places.py",
    "suitecut_pytest/plugin.py",
    "suitecut_pytest/process.py",
    "suitecut_pytest/process_state.py",
    "suitecut_pytest/recorder.py",
    "suitecut_pytest/surroundings.py",
    "suitecut_pytest/tracer.py",
    "suitecut_pytest/values.py",
];
const PATH_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
pub(super) const HASH_SEED: &str = "PYTHONHASHSEED";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Run,
    /// With the seed for Python's hashes, unless the user has set one.
    Record(u32),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Collected(Box<Collected>),
    NotPassed { tests: BTreeSet<String>, can_add: bool },
}

/// What a session leaves.
pub(super) struct Ran {
    pub status: i32,
    /// Empty if it was shown.
    pub output: Vec<u8>,
    pub asked: Asked,
    pub folder: TempDir,
}

/// What the plugin has asked, and been told.
#[derive(Default)]
pub(super) struct Asked {
    pub tests: Vec<Listed>,
    pub runs: Vec<bool>,
    pub import_path: Vec<PathBuf>,
    pub has_answer: bool,
}

impl Asked {
    /// Whether there were tests, and every one was turned down.
    pub fn has_nothing_to_run(&self) -> bool {
        !self.runs.is_empty() && !self.runs.contains(&true)
    }

    fn answer(
        &mut self,
        question: Question,
        project: &Project,
        choose: Choose<'_>,
    ) -> Result<String> {
        match question {
            Question::Collected(collected) => {
                // xdist's workers all ask, and must all get the same answer.
                let is_repeated = self.tests.iter().map(|test| &*test.id).eq(collected.ids());
                if !(is_repeated && self.has_answer) {
                    self.import_path.clone_from(&collected.import_path);
                    let listing = collected.into_listing(project);
                    self.tests.clone_from(&listing.tests);
                    (self.runs, self.has_answer) = (choose.choose(listing)?, true);
                }
                Ok(json(&String::from_iter(
                    self.runs.iter().map(|&run| if run { '1' } else { '0' }),
                )))
            }
            Question::NotPassed { tests, can_add } => {
                let found =
                    self.tests.iter().enumerate().filter(|(_, test)| tests.contains(&test.id));
                let more = choose.replace(&Vec::from_iter(found.map(|(at, _)| at)), can_add);
                Ok(json(&Vec::from_iter(more.iter().map(|&at| &self.tests[at].id))))
            }
        }
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers always serialise")
}

pub(super) fn run(
    job: &Job<'_>,
    project: &Project,
    mode: Mode,
    choose: Choose<'_>,
    output: Output,
) -> Result<Ran> {
    let own_seed = std::env::var_os(HASH_SEED);
    let settings = serde_json::json!({
        "record": mode != Mode::Run,
        "root": project.root.to_string_lossy(),
        "packages": project.packages(),
        "has_hash_seed": own_seed.is_some(),
        "wants_outcomes": choose.wants_outcomes(),
    });
    let folder = unpack(&settings.to_string(), mode).map_err(unusable_folder)?;
    let (mut command, log) = (command(job, folder.path()), Log::new()?);
    if let (Mode::Record(seed), None) = (mode, own_seed) {
        command.env(HASH_SEED, seed.to_string());
    }
    let child = match output {
        Output::Shown => Child::shown(command)?,
        Output::Hidden => {
            command.stdout(log.sink()?).stderr(log.sink()?);
            Child::apart(command)?
        }
    };
    if mode != Mode::Run {
        // Found while Python starts.
        send(&folder.path().join("caches.json"), &watches(choose.caches()))?;
    }
    let mut asked = Asked::default();
    let questions = folder.path().join("questions");
    let status = child.status(job.stop, || {
        for path in files_in(&questions, "question")? {
            let text = fs::read(&path).map_err(unusable_folder)?;
            let question =
                serde_json::from_slice(&text).map_err(|cause| unusable_folder(cause.into()))?;
            fs::remove_file(&path).map_err(unusable_folder)?;
            send(&path.with_extension("answer"), &asked.answer(question, project, choose)?)?;
        }
        if let Ok(progress) = folder.path().join("progress").metadata() {
            (job.progress)(progress.len() as usize, asked.runs.iter().filter(|&&run| run).count());
        }
        Ok(())
    })?;
    Ok(Ran { status, output: log.read()?, asked, folder })
}

/// By a file's last name and a function's first line, since an installed copy has another path.
fn watches(caches: Vec<Watch>) -> String {
    let mut by_function: BTreeMap<String, BTreeSet<(u32, u32, bool)>> = BTreeMap::new();
    for Watch { file, function, lines, is_for_each_object } in caches {
        let name = file.rsplit('/').next().unwrap_or_default();
        by_function.entry(format!("{name}:{function}")).or_default().insert((
            lines.0,
            lines.1,
            is_for_each_object,
        ));
    }
    json(&by_function)
}

fn unpack(settings: &str, mode: Mode) -> io::Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("suitecut-").tempdir()?;
    fs::write(folder.path().join("settings.json"), settings)?;
    [PACKAGE, "questions"].iter().try_for_each(|name| fs::create_dir(folder.path().join(name)))?;
    let wanted = FILES.iter().filter(|(name, _)| mode != Mode::Run || name.starts_with(PACKAGE));
    wanted
        .into_iter()
        .try_for_each(|(name, source)| fs::write(folder.path().join(name), source))?;
    Ok(folder)
}

/// The user's command, with the plugin added through the environment, which any wrapper passes on.
fn command(job: &Job<'_>, folder: &Path) -> Command {
    // Ours come first, so that our `sitecustomize` is found, and what other plugins import is seen.
    let load = OsString::from(format!("-p {PACKAGE}.plugin"));
    let additions =
        [("PYTHONPATH", PATH_SEPARATOR, folder.as_os_str()), ("PYTEST_ADDOPTS", " ", &load)];
    let extended = |theirs: &OsStr, separator: &str, ours: &OsStr| {
        let separator = OsStr::new(if theirs.is_empty() { "" } else { separator });
        OsString::from_iter([ours, separator, theirs])
    };
    let mut words = job.command.clone();
    let mut command = Command::new(words.remove(0));
    let is_shell = job.command[0].to_string_lossy().ends_with("sh");
    for (name, separator, ours) in additions {
        command.env(name, extended(&std::env::var_os(name).unwrap_or_default(), separator, ours));
        // `env PYTHONPATH=src pytest` would replace ours.
        let start = format!("{name}=");
        for word in words.iter_mut().filter(|_| !is_shell) {
            if let Some(theirs) = word.to_str().and_then(|text| text.strip_prefix(&start)) {
                *word = OsString::from_iter([
                    start.as_ref(),
                    &*extended(theirs.as_ref(), separator, ours),
                ]);
            }
        }
    }
    command.args(words).current_dir(&job.root).env_remove("SUITECUT_CLOCK");
    command
}

/// Writes a file that appears whole.
fn send(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_extension("draft");
    fs::write(&draft, text).and_then(|()| fs::rename(draft, path)).map_err(unusable_folder)
}

/// The files in `folder` that end in `extension`, by name.
pub(super) fn files_in(folder: &Path, extension: &str) -> Result<BTreeSet<PathBuf>> {
    let paths = fs::read_dir(folder).map_err(unusable_folder)?.flatten().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|own| own == extension)).collect())
}

pub(super) fn unusable_folder(cause: io::Error) -> Error {
    let remedy = "check that the folder for temporary files has room, and that no test empties it";
    Error::new(format!("cannot exchange files with pytest: {cause}"), remedy)
}
