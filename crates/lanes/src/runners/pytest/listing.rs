//! What the plugin says of the collected tests and their surroundings.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::packages;
use super::project::Project;
use crate::runners::{Condition, Listed, Listing, Values};

const IS_NAMED: u8 = 1;
const WILL_NOT_PASS: u8 = 2;
const HAS_HIDDEN_VALUES: u8 = 4;
const IS_FUNCTION: u8 = 8;

/// The options and settings that only report, order or select tests, by the names that pytest
/// keeps them under. One that ends in `*` stands for all that start so.
const INERT: &str = "\
    verbos* quiet no_header no_summary reportchars disable_warnings showlocals tbstyle showcapture \
    fulltrace color code_highlight fold_skipped force_short_summary xfail_tb durations* setupshow \
    console_output_style truncation_limit_* xmlpath junit* log_cli* log_file* report_log pastebin \
    htmlpath self_contained_html json_report* alluredir instafail force_sugar debug traceconfig \
    cov* no_cov* \
    file_or_dir keyword markexpr deselect ignore ignore_glob pyargs testpaths norecursedirs \
    python_files python_classes python_functions markers addopts override_ini minversion \
    required_plugins inifilename rootdir keepduplicates continue_on_collection_errors maxfail \
    lf last_failed_no_failures failedfirst newfirst stepwise* cacheclear cache_dir basetemp \
    splits group splitting_algorithm durations_path random_order* \
    numprocesses maxprocesses dist* tx px loadgroup loadscopereorder maxschedchunk maxworkerrestart \
    testrunuid rsync* looponfail*";

/// The variables that the shell, pytest and suitecut set anew for each run.
fn is_fleeting(variable: &str) -> bool {
    ["_", "SHLVL", "OLDPWD", "PWD", "SUITECUT_CLOCK"].contains(&variable)
        || ["PYTEST_", "COV_CORE_"].iter().any(|start| variable.starts_with(start))
}

fn is_inert(setting: &str) -> bool {
    let name = setting.rsplit(' ').next().unwrap_or(setting);
    let matches =
        |own: &str| own.strip_suffix('*').map_or(own == name, |start| name.starts_with(start));
    INERT.split_whitespace().any(matches)
}

#[derive(Deserialize)]
pub(super) struct Collected {
    /// Each one's id, position in `files`, hash of its call, and flags.
    tests: Vec<(String, usize, u64, u8)>,
    files: Vec<String>,
    interpreter: u64,
    pub import_path: Vec<PathBuf>,
    settings: BTreeMap<String, u64>,
    variables: BTreeMap<String, u64>,
    loaded: Vec<String>,
    /// The import path once the tests are collected.
    later_path: Vec<PathBuf>,
    values: Values,
}

impl Collected {
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().map(|test| &*test.0)
    }

    pub fn into_listing(mut self, project: &Project) -> Listing {
        let files: Vec<Arc<str>> =
            self.files.iter().map(|path| project.name(path).into()).collect();
        let listed = |(id, file, call, flags): (String, usize, u64, u8)| Listed {
            id,
            file: files.get(file).cloned(),
            is_defined_there: flags & IS_FUNCTION != 0,
            source: None,
            call: Some(call),
            has_hidden_values: flags & HAS_HIDDEN_VALUES != 0,
            is_named: flags & IS_NAMED != 0,
            will_not_pass: flags & WILL_NOT_PASS != 0,
        };
        let settings = self.settings.into_iter().filter(|(name, _)| !is_inert(name));
        let mut conditions: BTreeMap<_, _> =
            settings.map(|(name, hash)| (Condition::Setting(name), hash)).collect();
        conditions.insert(Condition::Interpreter, self.interpreter);
        let own_path = project.own_part_of(&self.import_path).join("\n");
        conditions
            .insert(Condition::Setting("the import path".into()), xxh3_64(own_path.as_bytes()));
        let installed = packages::installed(project, &self.import_path);
        conditions.extend(
            installed
                .iter()
                .filter_map(|it| Some((Condition::Package(it.name.clone()), it.version?))),
        );
        self.variables.retain(|name, _| !is_fleeting(name));
        let variables = self.values.variables.into_iter();
        let variables = variables.map(|(path, names)| (project.name(&path), names)).collect();
        Listing {
            tests: self.tests.into_iter().map(listed).collect(),
            conditions,
            variables: self.variables,
            import_folders: project.own_part_of(&self.later_path).into_iter().collect(),
            metadata: installed.into_iter().map(|each| (each.name, each.metadata)).collect(),
            loaded: self.loaded.iter().map(|path| project.name(path)).collect(),
            values: Values { variables, ..self.values },
        }
    }
}
