//! What the files that Python loads are called in the project, and which of them are measured.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use suitecut_select::is_among_tests;

use super::packages::normalised;
use crate::runners::Job;
use crate::source::relative;

/// Where projects keep their packages, below the root.
const PACKAGE_FOLDERS: [&str; 3] = ["", "src", "lib"];

/// All its paths are absolute, and free of symbolic links.
pub(super) struct Project {
    pub root: PathBuf,
    sources: Vec<PathBuf>,
}

impl Project {
    pub fn new(job: &Job<'_>) -> Self {
        let root = real(&job.root);
        Self { sources: job.sources.iter().map(|source| real(&root.join(source))).collect(), root }
    }

    /// The names under which the project's source may have been installed.
    pub fn packages(&self) -> BTreeSet<String> {
        let is_python = |path: &Path| path.extension().is_some_and(|extension| extension == "py");
        let holds_python = |folder: &Path| {
            fs::read_dir(folder).into_iter().flatten().flatten().any(|file| is_python(&file.path()))
        };
        let entries = self.package_folders().flat_map(fs::read_dir).flatten().flatten();
        let own = entries.map(|entry| entry.path());
        let own = own.filter(|path| {
            is_python(path)
                || holds_python(path)
                || path.parent().is_none_or(|folder| folder != self.root)
        });
        let named = self.sources.iter().filter_map(|source| installed_as(source)?.iter().next());
        let paths = own.chain(named.map(PathBuf::from));
        paths.filter_map(|path| Some(path.file_stem()?.to_str()?.to_owned())).collect()
    }

    /// The names that an installed copy of the project may have in a list of packages.
    pub fn distribution_names(&self) -> BTreeSet<String> {
        let text = fs::read_to_string(self.root.join("pyproject.toml")).unwrap_or_default();
        let settings: toml::Table = text.parse().unwrap_or_default();
        let stated = settings.get("project").and_then(|project| project.get("name")?.as_str());
        self.packages().iter().map(String::as_str).chain(stated).map(normalised).collect()
    }

    fn package_folders(&self) -> impl Iterator<Item = PathBuf> {
        let own = self.sources.iter().filter(|source| installed_as(source).is_none());
        let given = own.flat_map(|source| source.ancestors().take(2)).map(Path::to_owned);
        PACKAGE_FOLDERS.iter().map(|folder| self.root.join(folder)).chain(given)
    }

    /// The entries of an import path that belong neither to Python nor to its packages.
    pub fn own_part_of(&self, import_path: &[PathBuf]) -> Vec<String> {
        let is_pythons = |entry: &&PathBuf| {
            let has_part = |name: &str| entry.join(name).exists();
            installed_as(entry).is_some()
                || !entry.is_dir()
                || ["bin", "Scripts", "lib-dynload", "DLLs"]
                    .iter()
                    .any(|name| entry.ends_with(name))
                || has_part("os.py")
                || has_part("python.exe")
        };
        let own = import_path.iter().filter(|entry| !is_pythons(entry));
        Vec::from_iter(BTreeSet::from_iter(own.map(|entry| relative(&real(entry), &self.root))))
    }

    /// The name of the source file that Python loaded from `path`.
    pub fn name(&self, path: &str) -> String {
        self.name_of(&self.original_of(real(&self.root.join(path))))
    }

    /// The name of something that was read. A link in the project keeps its own name, since it
    /// may come to lead elsewhere.
    pub fn name_of_data(&self, path: &str) -> String {
        let path = Path::new(path);
        let is_as_given = path.starts_with(&self.root) && installed_as(path).is_none();
        if is_as_given { self.name_of(path) } else { self.name_of(&self.original_of(real(path))) }
    }

    /// From the root, unless the two have nothing in common.
    fn name_of(&self, path: &Path) -> String {
        let is_near = path.iter().take(2).eq(self.root.iter().take(2));
        if is_near { relative(path, &self.root) } else { path.to_string_lossy().into_owned() }
    }

    /// Whether the coverage of the file called `name` counts for a lane.
    pub fn is_measured(&self, name: &str, holds_tests: bool) -> bool {
        let path = real(&self.root.join(name));
        let is_source = |below: &Path, may_be_tests: bool| {
            let is_test =
                below != "" && (holds_tests || is_among_tests(&relative(below, "".as_ref())));
            !is_tool_file(below) && (may_be_tests || !is_test)
        };
        // Tests count only where `--source` names them.
        let is_given = |source: &PathBuf| {
            let names_tests = is_among_tests(&format!("{}/", relative(source, &self.root)));
            path.strip_prefix(source).is_ok_and(|below| is_source(below, names_tests))
        };
        let is_own = || path.strip_prefix(&self.root).is_ok_and(|below| is_source(below, false));
        path.is_file()
            && if self.sources.is_empty() { is_own() } else { self.sources.iter().any(is_given) }
    }

    /// For an installed copy of one of the project's files, that file.
    fn original_of(&self, path: PathBuf) -> PathBuf {
        let original = installed_as(&path).and_then(|below| {
            let content = fs::read(&path).ok()?;
            let mut candidates = self.package_folders().map(|folder| folder.join(below));
            candidates.find(|candidate| fs::read(candidate).is_ok_and(|own| own == content))
        });
        original.unwrap_or(path)
    }
}

fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// The part of `path` below the folder that packages are installed in.
pub(super) fn installed_as(path: &Path) -> Option<&Path> {
    let holds_packages = |folder: &&Path| {
        folder.file_name().is_some_and(|name| name == "site-packages" || name == "dist-packages")
    };
    path.strip_prefix(path.ancestors().find(holds_packages)?).ok()
}

/// Dependencies, and whatever tools keep in hidden folders.
fn is_tool_file(path: &Path) -> bool {
    installed_as(path).is_some()
        || path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}
