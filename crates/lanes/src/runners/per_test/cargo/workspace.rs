//! The packages and targets of a workspace, as `cargo metadata` gives them.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Deserialize;

use crate::runners::per_test::sources;

#[derive(Debug, Deserialize)]
pub(super) struct Workspace {
    pub packages: Vec<Package>,
    #[serde(rename = "workspace_root")]
    pub root: PathBuf,
}

#[derive(Debug, Deserialize)]
pub(super) struct Package {
    pub id: String,
    pub name: String,
    manifest_path: PathBuf,
    pub targets: Vec<Target>,
    dependencies: Vec<Dependency>,
}

#[derive(Debug, Deserialize)]
struct Dependency {
    name: String,
    /// `dev` or `build`, unless it is an ordinary one.
    kind: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub(super) struct Target {
    pub name: String,
    kind: Vec<String>,
    pub src_path: PathBuf,
}

impl Target {
    /// The table of a manifest that declares it. Every kind of library is a `lib`.
    pub fn table(&self) -> &str {
        table_for(self.kind.first().map_or("", String::as_str))
    }
}

/// See [`Target::table`].
pub(super) fn table_for(kind: &str) -> &str {
    if ["bin", "test", "bench", "example", "custom-build"].contains(&kind) { kind } else { "lib" }
}

impl Workspace {
    pub fn package(&self, id: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.id == id)
    }

    /// The names of the packages whose code runs in macros or build scripts, where it shapes other
    /// code without any test covering it.
    pub fn used_while_building(&self) -> HashSet<&str> {
        let is_macro =
            |package: &&Package| package.targets.iter().any(|target| target.kind == ["proc-macro"]);
        let macros = self.packages.iter().filter(is_macro).map(|package| package.name.as_str());
        let of_scripts =
            self.packages.iter().flat_map(|package| package.dependencies(Some("build")));
        let mut pending: Vec<&str> = macros.chain(of_scripts).collect();
        let mut used = HashSet::default();
        while let Some(name) = pending.pop() {
            let package = self.packages.iter().find(|package| package.name == name);
            if let Some(package) = package.filter(|_| used.insert(name)) {
                pending.extend(package.dependencies(None));
            }
        }
        used
    }
}

impl Package {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().unwrap_or(&self.manifest_path)
    }

    fn dependencies(&self, kind: Option<&'static str>) -> impl Iterator<Item = &str> {
        let of_kind = self.dependencies.iter().filter(move |needed| needed.kind.as_deref() == kind);
        of_kind.map(|needed| needed.name.as_str())
    }

    /// What nextest calls the test binary of `target`.
    pub fn binary_id(&self, target: &Target) -> String {
        match target.table() {
            "lib" => self.name.clone(),
            "test" => format!("{}::{}", self.name, target.name),
            table => format!("{}::{table}/{}", self.name, target.name),
        }
    }

    /// Whether `target` has a `main` of its own, whose arguments we cannot know. The metadata does
    /// not say.
    pub fn has_custom_harness(&self, target: &Target) -> bool {
        let manifest = sources::text_of(&self.manifest_path).unwrap_or_default();
        let Ok(manifest) = manifest.parse::<toml::Table>() else { return true };
        let is_custom = |entry: &toml::Value| entry.get("harness") == Some(&false.into());
        let is_target = |entry: &&toml::Value| {
            entry.get("name").and_then(toml::Value::as_str) == Some(&target.name)
        };
        match manifest.get(target.table()) {
            Some(toml::Value::Array(entries)) => entries.iter().filter(is_target).any(is_custom),
            entry => entry.is_some_and(is_custom),
        }
    }
}
