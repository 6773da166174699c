//! A CMake build folder.

use std::path::{Path, PathBuf};

use suitecut_files::{Error, Result};

use crate::runners::per_test::sources;

pub(super) struct BuildTree {
    /// The top of it, as CMake writes it.
    pub folder: PathBuf,
    pub source: PathBuf,
    pub cache: Vec<Setting>,
}

/// A line of `CMakeCache.txt`.
pub(super) struct Setting {
    pub name: String,
    pub kind: String,
    pub value: String,
}

impl Setting {
    fn parse(line: &str) -> Option<Self> {
        let (key, value) = line.split_once('=').filter(|_| !line.starts_with(['#', '/']))?;
        let (name, kind) = key.rsplit_once(':')?;
        let value =
            value.strip_prefix('\'').and_then(|value| value.strip_suffix('\'')).unwrap_or(value);
        Some(Self { name: name.trim_matches('"').into(), kind: kind.into(), value: value.into() })
    }
}

impl BuildTree {
    /// The tree that `folder` is in.
    pub fn around(folder: &Path) -> Result<Self> {
        let cache =
            folder.ancestors().find_map(|folder| sources::text_of(&folder.join("CMakeCache.txt")));
        let cache = cache.ok_or_else(|| {
            let remedy = "configure and build the project, then name that folder with --test-dir";
            Error::new("this is not a CMake build folder", remedy).in_file(folder)
        })?;
        let cache = cache.lines().filter_map(Setting::parse).collect();
        let mut tree = Self { folder: PathBuf::new(), source: PathBuf::new(), cache };
        tree.folder = tree.setting("CMAKE_CACHEFILE_DIR").unwrap_or_default().into();
        tree.source = tree.setting("CMAKE_HOME_DIRECTORY").unwrap_or_default().into();
        Ok(tree)
    }

    /// The value of a setting, unless it is empty.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let setting = self.cache.iter().find(|setting| setting.name == name)?;
        Some(setting.value.as_str()).filter(|value| !value.is_empty())
    }

    /// The folder of object files of each target.
    fn targets(&self) -> Vec<PathBuf> {
        let list = sources::text_of(&self.folder.join("CMakeFiles/TargetDirectories.txt"));
        list.unwrap_or_default().lines().map(PathBuf::from).collect()
    }

    /// Whether the user compiles with `--coverage` already.
    pub fn is_instrumented(&self) -> bool {
        let is_notes = |path: &PathBuf| path.extension().is_some_and(|end| end == "gcno");
        let has_notes = |target: &PathBuf| sources::files_in(target).iter().any(is_notes);
        self.targets().iter().any(has_notes)
    }

    /// The source files of the target called `name`. An object file is named after its source.
    pub fn sources_of(&self, name: &str) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for target in self.targets().iter().filter(|target| target.ends_with(format!("{name}.dir")))
        {
            let declared_in = target.ancestors().nth(2).unwrap_or(target);
            let base = self.source.join(sources::relative(declared_in, &self.folder));
            let is_object =
                |path: &PathBuf| path.extension().is_some_and(|end| end == "o" || end == "obj");
            for object in sources::files_in(target).into_iter().filter(is_object) {
                let source = sources::relative(&object.with_extension(""), target);
                found.push(sources::resolve(&base.join(source.replace("__/", "../"))));
            }
        }
        found
    }

    /// The gcov that belongs to the compiler.
    pub fn gcov(&self) -> PathBuf {
        let compiler = self.setting("CMAKE_C_COMPILER").or(self.setting("CMAKE_CXX_COMPILER"));
        let beside_compiler = || {
            let compiler = sources::resolve(Path::new(compiler?));
            let name = compiler.file_name()?.to_str()?;
            let gcov = name.replace("gcc", "gcov").replace("g++", "gcov");
            Some(compiler.with_file_name(&gcov)).filter(|path| gcov != name && path.exists())
        };
        std::env::var_os("GCOV")
            .map(PathBuf::from)
            .or_else(beside_compiler)
            .unwrap_or("gcov".into())
    }
}
