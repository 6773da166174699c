//! Which files are the project's own source, and what a recording calls them.

use std::path::{Path, PathBuf};

use suitecut_select::is_test_code;
use xxhash_rust::xxh3::Xxh3;

use crate::runners::Job;
pub(super) use crate::source::relative;

const DEPENDENCY_FOLDERS: [&str; 5] =
    ["node_modules", "vendor", "third_party", "site-packages", "_deps"];

/// The files that are measured.
pub(super) struct Sources {
    root: PathBuf,
    work: PathBuf,
    /// The folders that hold them.
    homes: Vec<PathBuf>,
    /// Whether the user chose those folders.
    pub chosen: bool,
}

impl Sources {
    /// What the user asked for, or else all that lies in the root or in one of `homes`.
    pub fn new(job: &Job, mut homes: Vec<PathBuf>) -> Self {
        let root = resolve(&job.root);
        homes.push(root.clone());
        let chosen = !job.sources.is_empty();
        let homes = if chosen { &job.sources } else { &homes };
        let homes = homes.iter().map(|home| resolve(&root.join(home))).collect();
        Self { root, work: resolve(&job.work), homes, chosen }
    }

    /// The name of the file at `path`, if it is measured.
    pub fn name(&self, path: &Path) -> Option<String> {
        let path = resolve(&self.root.join(path));
        let at_home = self.homes.iter().any(|home| path.starts_with(home));
        (at_home && !path.starts_with(&self.work)).then(|| relative(&path, &self.root))
    }

    /// As [`Self::name`], where only its name can tell a test or a dependency from the source.
    pub fn name_unless_test(&self, path: &Path) -> Option<String> {
        let dependency =
            |name: &str| name.split('/').any(|part| DEPENDENCY_FOLDERS.contains(&part));
        self.name(path).filter(|name| self.chosen || !(is_test_code(name) || dependency(name)))
    }
}

/// `path` without links, `.` or `..`, if it exists.
pub(super) fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Every file under `folder`, in order of name.
pub(super) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
            if is_folder { &mut folders } else { &mut files }.push(entry.path());
        }
    }
    files.sort_unstable();
    files
}

/// The content of a source file, if it can be read.
pub(super) fn text_of(path: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned())
}

/// A hash of `texts` that is the same with either line ending.
pub(super) fn fingerprint(texts: impl IntoIterator<Item = impl AsRef<str>>) -> u64 {
    let mut hasher = Xxh3::new();
    for text in texts {
        for line in text.as_ref().lines() {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
    }
    hasher.digest()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sibling_of_the_root_has_a_relative_name() {
        assert_eq!(relative(Path::new("/w/b/src/lib.rs"), Path::new("/w/a")), "../b/src/lib.rs");
    }

    #[test]
    fn line_endings_do_not_change_a_fingerprint() {
        assert_eq!(fingerprint(["a\r\nb"]), fingerprint(["a\nb"]));
        assert_ne!(fingerprint(["a\nb"]), fingerprint(["ab"]));
    }
}
