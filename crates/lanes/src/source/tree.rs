//! The files of a project at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io::Read;
use std::path::{Component, Path};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::stored::Hash;

/// What tools leave in a checkout, and projects forget to tell git to ignore.
const LITTER: [&str; 15] = [
    ".git",
    ".hg",
    ".suitecut",
    "suitecut.json",
    "suitecut.toml",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".coverage",
    ".tox",
    ".nox",
    "node_modules",
    ".DS_Store",
];
/// A folder that holds one of these is a virtual environment, a build or a tool's cache.
const NOT_SOURCE: [&str; 4] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt"];
/// A file may be written twice within one tick of the file system's clock.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// Whether the file or folder at `name` is, or lies in, something that tools leave.
pub(crate) fn is_litter(name: &str) -> bool {
    name.split('/').any(|part| {
        LITTER.contains(&part)
            || part.starts_with(".coverage.")
            || [".egg-info", ".dist-info"].iter().any(|ending| part.ends_with(ending))
    })
}

/// The hash that a file with this content has.
pub(crate) fn content_hash(content: &[u8]) -> Hash {
    hash_of(content).unwrap_or(Hash(0))
}

fn hash_of(mut content: impl Read) -> std::io::Result<Hash> {
    const CHUNK: u64 = 1 << 20;
    let (mut hasher, mut chunk) = (Xxh3::new(), Vec::new());
    while content.by_ref().take(CHUNK).read_to_end(&mut chunk)? > 0 {
        hasher.update(&chunk);
        chunk.clear();
    }
    Ok(Hash(hasher.digest()))
}

/// The hash of the file at `path`; `None` if there is none to read.
fn file_hash(path: &Path) -> Option<Hash> {
    // Opening a pipe would wait for ever.
    path.is_file().then(|| fs::File::open(path).and_then(hash_of).ok())?
}

/// Of what `stat` tells in any checkout; `None` if nothing is at `path`.
pub(crate) fn kind_hash(path: &Path) -> Option<Hash> {
    if let Ok(target) = path.read_link() {
        return Some(Hash(
            xxh3_64(target.as_os_str().as_encoded_bytes()) ^ u64::from(path.exists()),
        ));
    }
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    let can_run = std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100;
    #[cfg(not(unix))]
    let can_run = 0_u32;
    // Tools look at source files all the time, and never for their size.
    let size = if super::has_parser(&path.to_string_lossy()) { 0 } else { metadata.len() };
    Some(Hash(if metadata.is_dir() { 0 } else { ((1 + size) << 8) | u64::from(can_run) }))
}

/// Of the names in a folder, but for litter and for what tests have `created`.
pub(crate) fn folder_hash(root: &Path, folder: &str, created: &BTreeSet<String>) -> Option<Hash> {
    let entries = root.join(folder).read_dir().ok()?.flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let path =
        |name: &str| if folder.is_empty() { name.into() } else { format!("{folder}/{name}") };
    let own = names.filter(|name| !is_litter(name) && !created.contains(&path(name)));
    Some(Hash(own.fold(0, |sum, name| sum.wrapping_add(xxh3_64(name.as_bytes())))))
}

/// The way from the folder `base` to `path`, written with `/`.
pub(crate) fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let parts = up.chain(path.components().skip(shared));
    parts.map(|part| part.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Every file below a project's root that is neither litter nor ignored by git.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    files: BTreeMap<String, Entry>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Entry {
    hash: Hash,
    /// Of its size, its place on the disk and its times, which change with any write.
    #[serde(with = "postcard::fixint::le")]
    stamp: u64,
    /// It was written so long ago that another write must change its stamp.
    is_settled: bool,
}

fn stamp(metadata: &Metadata) -> u64 {
    #[cfg(unix)]
    let exact = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let exact = ();
    xxh3_64(format!("{:?}", (metadata.len(), metadata.modified().ok(), exact)).as_bytes())
}

impl Snapshot {
    /// The files as they are now. Those that are untouched since `earlier` are not read again.
    pub fn take(root: &Path, earlier: &Self) -> Self {
        let now = SystemTime::now();
        let is_source = |entry: &ignore::DirEntry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            let is_tools = || NOT_SOURCE.iter().any(|mark| entry.path().join(mark).exists());
            !(is_litter(&entry.file_name().to_string_lossy()) || is_folder && is_tools())
        };
        // Only the project's own rules count: they travel with it, unlike a user's.
        let mut walk = ignore::WalkBuilder::new(root);
        walk.standard_filters(false).git_ignore(true).require_git(false).filter_entry(is_source);
        let paths: Vec<_> = walk.build().flatten().map(ignore::DirEntry::into_path).collect();
        let entry = |path: &std::path::PathBuf| {
            let metadata = path.metadata().ok().filter(Metadata::is_file)?;
            let (name, stamp) = (relative(path, root), stamp(&metadata));
            let known = earlier.files.get(&name).filter(|old| old.is_settled && old.stamp == stamp);
            let hash = known.map(|old| old.hash).or_else(|| file_hash(path))?;
            let is_settled = metadata.modified().is_ok_and(|time| time + CLOCK_TICK < now);
            Some((name, Entry { hash, stamp, is_settled }))
        };
        Self { files: paths.par_iter().filter_map(entry).collect() }
    }

    /// Adds the files that only `later` has.
    pub fn add_new(&mut self, later: &Self) {
        later
            .files
            .iter()
            .for_each(|(name, entry)| _ = self.files.entry(name.clone()).or_insert(*entry));
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn get(&self, name: &str) -> Option<Hash> {
        self.files.get(name).map(|entry| entry.hash)
    }

    /// The hash of a file that it may not list, such as one that git ignores.
    pub fn hash(&self, root: &Path, name: &str) -> Option<Hash> {
        self.get(name).or_else(|| file_hash(&root.join(name)))
    }

    /// Whether it has a file at `name`, or below it.
    pub fn holds(&self, name: &str) -> bool {
        let folder = format!("{name}/");
        let mut below = self.files.range(folder.clone()..);
        self.files.contains_key(name)
            || below.next().is_some_and(|file| file.0.starts_with(&folder))
    }

    /// The files that are new in `later`, gone from it, or have other content there.
    pub fn changes<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self.names().filter(|name| self.get(name) != later.get(name));
        changed.chain(later.names().filter(|name| self.get(name).is_none()))
    }

    /// The files that were written between it and `later`, even if only with what they held.
    pub fn written_by<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a str> {
        let facts = |entry: &Entry| (entry.hash, entry.stamp);
        self.names().filter(move |name| {
            self.files.get(*name).map(facts) != later.files.get(*name).map(facts)
        })
    }
}
