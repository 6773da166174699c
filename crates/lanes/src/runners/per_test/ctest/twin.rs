//! A second build of the user's source, with their settings and `--coverage`, in a folder of ours.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use suitecut_files::{Error, Result};

use super::build_tree::{BuildTree, Setting};
use crate::runners::Job;
use crate::runners::per_test::{commands, sources};

const FLAGS: [&str; 3] = ["CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_Fortran_FLAGS"];

/// A target, as CMake's file API describes it.
#[derive(Deserialize)]
struct Target {
    #[serde(default)]
    imported: bool,
    artifacts: Vec<Artifact>,
}

#[derive(Deserialize)]
struct Artifact {
    /// Relative only if it lies in the build folder.
    path: PathBuf,
}

/// Configures and builds the twin of `tree`, and gives its folder.
pub(super) fn build(job: &Job, tree: &BuildTree, configuration: Option<&str>) -> Result<PathBuf> {
    let script: String =
        tree.cache.iter().filter_map(|setting| carried_over(tree, setting)).collect();
    // CMake cannot change the generator or the compiler of a folder.
    let generator = tree.setting("CMAKE_GENERATOR").unwrap_or_default();
    let identity = sources::fingerprint([&*tree.source.to_string_lossy(), generator, &script]);
    let twin = job.work.join(format!("cmake-{identity:x}"));
    let (settings, queries) = (twin.join("settings.cmake"), twin.join(".cmake/api/v1/query"));
    std::fs::create_dir_all(&queries).map_err(|cause| commands::unwritable(&queries, &cause))?;
    commands::write(&queries.join("codemodel-v2"), "")?;
    commands::write(&settings, &script)?;

    let cmake = || Command::new(tree.setting("CMAKE_COMMAND").unwrap_or("cmake"));
    let mut configure = cmake();
    configure.args(["-G", generator, "-C"]).arg(settings);
    configure.arg("-S").arg(&tree.source).arg("-B").arg(&twin);
    commands::output_of(job, configure, "configure a build with --coverage")?;
    refuse_outputs_elsewhere(&twin)?;
    let mut build = cmake();
    build.arg("--build").arg(&twin).args(["--parallel", &job.threads.max(1).to_string()]);
    build.args(configuration.iter().flat_map(|name| ["--config", name]));
    commands::output_of(job, build, "build the tests with --coverage")?;
    Ok(twin)
}

/// The line of the twin's initial cache for one of the user's settings.
fn carried_over(tree: &BuildTree, Setting { name, kind, value }: &Setting) -> Option<String> {
    let is_output = name == "FETCHCONTENT_BASE_DIR" || name.contains("_OUTPUT_");
    if ["INTERNAL", "STATIC"].contains(&kind.as_str())
        || (is_output && Path::new(value).is_absolute())
    {
        return None;
    }
    // What the user's build has downloaded need not be downloaded again.
    let fetched = || {
        let package = name.strip_prefix("FETCHCONTENT_SOURCE_DIR_")?.to_lowercase();
        let folder = format!("{}/{package}-src", tree.setting("FETCHCONTENT_BASE_DIR")?);
        (value.is_empty() && Path::new(&folder).exists()).then_some(folder)
    };
    let value = fetched().unwrap_or_else(|| value.clone());
    let flag = if FLAGS.contains(&name.as_str()) { " --coverage" } else { "" };
    let kind = if kind == "UNINITIALIZED" { "STRING" } else { kind };
    Some(format!("set([==[{name}]==] [==[{value}{flag}]==] CACHE {kind} \"\")\n"))
}

/// A project that writes its programs into the source folder would have them replaced by ours.
fn refuse_outputs_elsewhere(twin: &Path) -> Result<()> {
    let replies = sources::files_in(&twin.join(".cmake/api/v1/reply"));
    let targets = replies
        .iter()
        .filter_map(|reply| serde_json::from_str::<Target>(&sources::text_of(reply)?).ok());
    let artifacts = targets.filter(|target| !target.imported).flat_map(|target| target.artifacts);
    artifacts.filter(|artifact| artifact.path.is_absolute()).try_for_each(|artifact| {
        let remedy =
            "build with --coverage in CMAKE_C_FLAGS and CMAKE_CXX_FLAGS, and record that build";
        Err(Error::new("a second build, with coverage, would replace this file", remedy)
            .in_file(artifact.path))
    })
}
