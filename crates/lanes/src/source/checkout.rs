//! The project as it is now: its files, and the outlines of its source.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::SystemTime;

use foldhash::HashMap;
use rayon::prelude::*;

use super::{Outline, Snapshot, has_parser};

pub(crate) struct Checkout {
    pub root: PathBuf,
    pub taken: SystemTime,
    pub snapshot: Snapshot,
    outlines: OnceLock<HashMap<String, Outline>>,
}

impl Checkout {
    /// Lists the files, and parses none yet. What is untouched since `earlier` is not read again.
    pub fn take(root: PathBuf, earlier: &Snapshot) -> Self {
        let (taken, snapshot) = (SystemTime::now(), Snapshot::take(&root, earlier));
        Self { root, taken, snapshot, outlines: OnceLock::new() }
    }

    /// Parses the listed source files that are `wanted`, but for those that are `known`, and
    /// keeps the outlines. Only the first call does anything.
    pub fn parse(
        &self,
        wanted: impl Fn(&str) -> bool,
        known: impl Fn(&str) -> Option<Outline> + Sync,
    ) -> &HashMap<String, Outline> {
        let parse =
            |name: &str| Some(Outline::of(name, &std::fs::read(self.root.join(name)).ok()?));
        let one = |name: &str| Some((name.to_owned(), known(name).or_else(|| parse(name))?));
        self.outlines.get_or_init(|| {
            let names = self.snapshot.names().filter(|name| has_parser(name) && wanted(name));
            let outlines: Vec<_> = Vec::from_iter(names).into_par_iter().filter_map(one).collect();
            outlines.into_iter().collect()
        })
    }

    /// The outline of a file, parsed now if it was not kept; `None` if there is no such file.
    pub fn outline(&self, name: &str) -> Option<Cow<'_, Outline>> {
        if let Some(kept) = self.outlines.get().and_then(|all| all.get(name)) {
            return Some(Cow::Borrowed(kept));
        }
        Some(Cow::Owned(outline_of(name, &std::fs::read(self.root.join(name)).ok()?)))
    }

    /// Whether there was a file or a folder at `name` when the files were listed.
    pub fn had(&self, name: &str) -> bool {
        let born =
            || self.root.join(name).metadata().and_then(|file| file.created().or(file.modified()));
        self.snapshot.holds(name) || born().is_ok_and(|time| time < self.taken)
    }

    /// Whether the file at `name` was last written before the files were listed.
    pub fn is_older(&self, name: &str) -> bool {
        let written = self.root.join(name).metadata().and_then(|file| file.modified());
        written.is_ok_and(|time| time < self.taken)
    }
}

/// The outline of any file, to compare a recorded one with.
pub(crate) fn outline_of(name: &str, content: &[u8]) -> Outline {
    if has_parser(name) {
        return Outline::of(name, content);
    }
    // What is not indented is in no function's body.
    Outline::of_lines(content, |_, line| line.starts_with(|c: char| !c.is_whitespace()))
}
