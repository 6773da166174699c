//! The packages that are installed on an import path.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::project::{Project, installed_as};

pub(super) struct Package {
    pub name: String,
    /// A hash of its version, and of where it came from if that was no index. Of the project's own,
    /// whose source is followed, only the entry points count, if it has any.
    pub version: Option<u64>,
    /// A hash of what it tells those who ask.
    pub metadata: u64,
    folder: PathBuf,
}

/// Names are the same whatever their case, and with `-`, `_` or `.`.
pub(super) fn normalised(name: &str) -> String {
    name.to_lowercase().replace(['_', '.'], "-")
}

pub(super) fn installed(project: &Project, import_path: &[PathBuf]) -> Vec<Package> {
    let own_names = project.distribution_names();
    let package = |folder: PathBuf| {
        let label = folder.file_name()?.to_str()?;
        let label = label.strip_suffix(".dist-info").or(label.strip_suffix(".egg-info"))?;
        let (name, version) = label.split_once('-').unwrap_or((label, ""));
        let origin = fs::read_to_string(folder.join("direct_url.json")).unwrap_or_default();
        let is_editable = origin.replace(' ', "").contains(r#""editable":true"#);
        let is_own =
            is_editable || installed_as(&folder).is_none() && folder.starts_with(&project.root);
        let name = normalised(name);
        let hash_of = |file: &str| Some(xxh3_64(&fs::read(folder.join(file)).ok()?));
        let (version, metadata) = if is_own || own_names.contains(&name) {
            (hash_of("entry_points.txt"), hash_of("METADATA").or_else(|| hash_of("PKG-INFO")))
        } else {
            let hash = Some(xxh3_64(format!("{version} {origin}").as_bytes()));
            (hash, hash)
        };
        Some(Package { name, version, metadata: metadata.unwrap_or_default(), folder })
    };
    let entries = import_path.iter().flat_map(fs::read_dir).flatten().flatten();
    let mut packages: Vec<Package> = entries.filter_map(|entry| package(entry.path())).collect();
    // Of two with one name, Python finds the first.
    packages.sort_by(|a, b| a.name.cmp(&b.name));
    packages.dedup_by(|later, first| later.name == first.name);
    packages
}

impl Package {
    /// Whether it lists its files, and none is among the top-level `modules`.
    pub fn is_unused(&self, modules: &BTreeSet<String>) -> bool {
        let is_used = |line: &str| {
            let top = line.split(['/', ',']).next().unwrap_or_default();
            // A `.pth` file runs at start-up.
            Path::new(top).extension().is_some_and(|extension| extension == "pth")
                || modules.contains(top.split('.').next().unwrap_or_default())
        };
        fs::read_to_string(self.folder.join("RECORD"))
            .is_ok_and(|files| !files.lines().any(is_used))
    }
}
