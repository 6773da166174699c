//! What differs from the merge base with a git revision.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;

use crate::runners::Read;
use crate::runners::process::{Ended, capture};
use crate::source::is_litter;

/// Overrides whatever the user has set for reading diffs themselves.
const DIFF: [&str; 7] = [
    "-c",
    "diff.relative=false",
    "diff",
    "--name-status",
    "-z",
    "--no-renames",
    "--ignore-submodules=none",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Added,
    Removed,
    Modified,
}

/// The revision that a branch started from.
pub(crate) struct Base<'a> {
    git: Git<'a>,
    /// By their names from the project's root.
    changes: BTreeMap<String, Change>,
}

impl<'a> Base<'a> {
    /// Fails with the cause, in words.
    pub fn open(root: &'a Path, revision: &str, stop: &'a AtomicBool) -> Result<Self, String> {
        let mut git = Git { root, stop, commit: String::new(), prefix: String::new() };
        git.prefix = git.text(&["rev-parse", "--show-prefix"])?.trim_end_matches('\n').into();
        let unknown = |_| {
            format!(
                "git knows no merge base with `{revision}`; a shallow clone may have to fetch it"
            )
        };
        git.commit = git
            .text(&["merge-base", "--end-of-options", "HEAD", revision])
            .map_err(unknown)?
            .trim()
            .into();

        let tracked = git.text(&[&DIFF[..], &[&git.commit, "--"]].concat())?;
        let untracked =
            git.text(&["ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/"])?;
        let fields: Vec<&str> = tracked.split_terminator('\0').collect();
        let tracked = fields.chunks_exact(2).map(|entry| match entry[0] {
            "A" => (entry[1], Change::Added),
            "D" => (entry[1], Change::Removed),
            _ => (entry[1], Change::Modified),
        });
        let all = tracked.chain(untracked.split_terminator('\0').map(|path| (path, Change::Added)));
        let changes = all
            .filter(|(path, _)| !is_litter(path))
            .map(|(path, change)| (git.name_from_root(path), change))
            .collect();
        Ok(Self { git, changes })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.changes.keys().map(String::as_str)
    }

    /// What a file held there, if it differs: `Some(None)` if it was not there.
    pub fn content(&self, name: &str) -> Option<Option<Vec<u8>>> {
        let blob = format!("{}:./{name}", self.git.commit);
        self.changes.get(name).map(|_| self.git.output(&["cat-file", "blob", &blob]).ok())
    }

    /// Whether reading it there would give something else.
    pub fn changes(&self, read: &Read) -> bool {
        match read {
            Read::File(name) => self.changes.contains_key(name),
            Read::Exists(name) => {
                self.changes.get(name).is_some_and(|&change| change != Change::Modified)
            }
            Read::Folder(name) => self.changes.iter().any(|(path, &change)| {
                change != Change::Modified
                    && path.rsplit_once('/').map_or("", |(folder, _)| folder) == name
            }),
            _ => false,
        }
    }
}

struct Git<'a> {
    root: &'a Path,
    stop: &'a AtomicBool,
    commit: String,
    /// The project's folder within the repository: empty, or ending in `/`.
    prefix: String,
}

impl Git<'_> {
    fn name_from_root(&self, path: &str) -> String {
        let (mut folder, mut up) = (Path::new(&self.prefix), String::new());
        while !Path::new(path).starts_with(folder) {
            folder = folder.parent().unwrap_or(Path::new(""));
            up += "../";
        }
        up + Path::new(path).strip_prefix(folder).ok().and_then(Path::to_str).unwrap_or(path)
    }

    fn text(&self, arguments: &[&str]) -> Result<String, String> {
        self.output(arguments).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(self.root);
        let ran = capture(command, self.stop, None).map_err(|_| "git could not be run")?;
        if ran.ended == Ended::Exited(0) {
            return Ok(ran.stdout);
        }
        Err(format!(
            "git failed: {}",
            String::from_utf8_lossy(&ran.stderr).lines().next().unwrap_or_default()
        ))
    }
}
