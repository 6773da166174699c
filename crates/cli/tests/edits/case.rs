//! A runner's cases, as its TOML files give them.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::support::repository;

/// A small project, an edit to it, and what the edit must run.
///
/// A test is named by its id, or by what follows a `::` in it. A final `*` stands for any ending.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    pub row: String,
    /// By path in the project. Those under `../` are outside it.
    pub files: BTreeMap<String, String>,
    /// Another case in the same file, whose `files` this one adds to.
    pub like: Option<String>,
    /// In a value, `{outside}` is the folder that holds the project.
    pub env: BTreeMap<String, String>,
    /// Added to the test command.
    pub arguments: String,
    /// Given to `suitecut run`.
    pub options: String,
    /// A shell command that finishes the project before it is recorded.
    pub setup: Option<String>,
    pub edit: Vec<Edit>,

    /// All the tests that the edit breaks. They must run.
    pub fails: Vec<String>,
    /// Tests that still pass, but must run.
    pub runs: Vec<String>,
    /// Bystanders, which must not run.
    pub spares: Vec<String>,
    pub affects: Affects,

    /// Third-party packages, which only the runner's main toolchain is sure to have.
    pub needs: Vec<String>,
    pub least_version: Option<String>,
    /// Toolchains to try besides the usual ones.
    pub also_on: Vec<String>,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Affects {
    #[default]
    Some,
    Nothing,
    Everything,
    /// The suite no longer compiles or collects.
    Loading,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub enum Edit {
    /// The file must have `from` exactly once.
    Replace {
        file: String,
        from: String,
        to: String,
    },
    Add {
        add: String,
        text: String,
    },
    Delete {
        delete: String,
    },
    Variable {
        variable: String,
        value: String,
    },
    Argument {
        argument: String,
    },
    Toolchain {
        toolchain: String,
    },
    Shell {
        shell: String,
    },
    Move {
        move_to: String,
    },
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    case: BTreeMap<String, Case>,
    impossible: BTreeMap<String, String>,
}

#[derive(Default)]
pub struct Cases {
    /// By `file/name`.
    pub named: BTreeMap<String, Case>,
    /// Rows that the language cannot have, each with the reason.
    pub impossible: BTreeMap<String, String>,
}

impl Cases {
    pub fn read(folder: &str) -> Self {
        let folder = repository().join("crates/cli/tests/edits").join(folder);
        let mut cases = Self::default();
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.extension().is_none_or(|extension| extension != "toml") {
                continue;
            }
            let file: File = toml::from_str(&std::fs::read_to_string(&path).unwrap())
                .unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
            let stem = path.file_stem().unwrap().display();
            for (name, case) in &file.case {
                let files = file.files_of(name);
                cases.named.insert(format!("{stem}/{name}"), Case { files, ..case.clone() });
            }
            cases.impossible.extend(file.impossible);
        }
        cases
    }
}

impl File {
    fn files_of(&self, name: &str) -> BTreeMap<String, String> {
        let case = self.case.get(name).unwrap_or_else(|| panic!("no case is called {name}"));
        let mut files = case.like.as_ref().map(|like| self.files_of(like)).unwrap_or_default();
        files.extend(case.files.clone());
        files
    }
}

impl Case {
    /// What keeps the case from showing anything, if something does.
    pub fn flaw(&self) -> Option<&'static str> {
        let must_run = !self.fails.is_empty() || !self.runs.is_empty();
        let spares = !self.spares.is_empty();
        let own_inputs = match crate::rows::named(&self.row) {
            Some(row) => row.own_inputs,
            None => return Some("its row is not in the table"),
        };
        match self.affects {
            _ if self.edit.is_empty() => Some("it has no edit"),
            _ if own_inputs && self.fails.is_empty() => Some("it needs a test that fails"),
            Affects::Some if !must_run => Some("it needs a test that runs"),
            Affects::Some if !spares => Some("it needs a bystander"),
            Affects::Everything if spares => Some("it can have no bystander"),
            Affects::Nothing | Affects::Loading if must_run || spares => {
                Some("it can name no test")
            }
            _ => None,
        }
    }
}

/// Whether a case means the test `id` by `name`.
pub fn means(name: &str, id: &str) -> bool {
    let mut endings = id.match_indices("::").map(|(at, _)| &id[at + 2..]).chain([id]);
    match name.strip_suffix('*') {
        Some(start) => endings.any(|ending| ending.starts_with(start)),
        None => endings.any(|ending| ending == name),
    }
}
