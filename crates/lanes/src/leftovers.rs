//! Keeps the files that a run leaves behind out of the next run's way.
//!
//! A lane must pass in a fresh checkout, where no dropped test has written anything. Nothing is
//! deleted: the files are moved aside, and come back at the end.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{fs, io};

use suitecut_files::{Error, Result};
use tempfile::TempDir;

use crate::recording::Evidence;
use crate::runners::Read;
use crate::source::{Checkout, Snapshot};

pub(crate) struct Leftovers<'a> {
    before: &'a Checkout,
    /// What the recording saw the tests make.
    made: BTreeSet<String>,
    /// Whether they may have made more.
    is_unsure: bool,
    work: PathBuf,
    folder: Option<TempDir>,
    /// Each one's place is its position, in `folder`.
    moved: Vec<PathBuf>,
}

impl<'a> Leftovers<'a> {
    pub fn new(before: &'a Checkout, evidence: Option<&Evidence>, work: PathBuf) -> Self {
        let created = evidence.iter().flat_map(|it| &it.surroundings.created);
        let is_inside = |name: &&String| {
            std::path::Path::new(name).is_relative() && !name.starts_with("..") && !name.is_empty()
        };
        let made = created.filter(is_inside).filter(|name| !before.had(name)).cloned().collect();
        let is_unsure = evidence
            .is_none_or(|it| !it.surroundings.sees_reads || it.readers(&Read::Anything).is_some());
        Self { before, made, is_unsure, work, folder: None, moved: Vec::new() }
    }

    pub fn move_aside(&mut self) -> Result<()> {
        let Checkout { root, snapshot, .. } = self.before;
        let mut names = self.made.clone();
        if self.is_unsure {
            let now = Snapshot::take(root, snapshot);
            names.extend(now.names().filter(|name| !self.before.had(name)).map(Into::into));
        }
        let paths = names.iter().map(|name| root.join(name));
        paths.filter(|path| path.symlink_metadata().is_ok()).try_for_each(|path| {
            self.put_away(path.clone()).map_err(|cause| {
                let remedy = "check that it and the folder .suitecut are writable";
                Error::new(format!("cannot move aside what the tests left behind: {cause}"), remedy)
                    .in_file(path)
            })
        })
    }

    fn put_away(&mut self, path: PathBuf) -> io::Result<()> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(TempDir::with_prefix_in("left-behind-", &self.work)?),
        };
        fs::rename(&path, folder.path().join(self.moved.len().to_string()))?;
        self.moved.push(path);
        Ok(())
    }
}

impl Drop for Leftovers<'_> {
    /// Puts back the latest version of each, unless a later run has made it anew.
    fn drop(&mut self) {
        let Some(folder) = &mut self.folder else { return };
        for (at, path) in self.moved.iter().enumerate().rev() {
            let is_stranded = path.symlink_metadata().is_err()
                && path
                    .parent()
                    .map_or(Ok(()), fs::create_dir_all)
                    .and_then(|()| fs::rename(folder.path().join(at.to_string()), path))
                    .is_err();
            if is_stranded {
                folder.disable_cleanup(true);
            }
        }
    }
}
