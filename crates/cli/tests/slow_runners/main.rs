//! Records and runs lanes through Go, CTest, Vitest, Jest and templates, and checks one with llvm-cov.
//! `scripts/setup/slow-runners.sh` installs them.

mod ctest;
mod go;
mod javascript;
mod llvm_cov;
#[path = "../support/mod.rs"]
mod support;
mod templates;

use std::process::Command;

use support::{Project, Ran};

fn sample(name: &str) -> Project {
    Project::copy_of(&format!("crates/cli/tests/slow_runners/{name}"))
}

#[track_caller]
fn with_tools(mut command: Command, status: i32) -> Ran {
    let tools = support::tools().join("runners");
    let folders = ["go", "cmake", "llvm"].map(|tool| tools.join(tool).join("bin"));
    assert!(folders.iter().all(|folder| folder.exists()), "run scripts/setup/slow-runners.sh");
    let path = std::env::var_os("PATH").unwrap();
    let path = std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path)));
    command.env("PATH", path.unwrap()).env("NO_COLOR", "1").env_remove("CARGO_TARGET_DIR");
    command.env("GOCACHE", tools.canonicalize().unwrap().join("go-cache"));
    Ran::of(command.env("GOTOOLCHAIN", "local")).expect(status)
}

/// Runs the binary, which must end with `status`.
#[track_caller]
fn suitecut(project: &Project, arguments: &str, status: i32) -> Ran {
    with_tools(project.command(arguments), status)
}

/// After a recording of `command`, checks that nothing is affected, and that `run` then passes.
#[track_caller]
fn assert_nothing_is_affected(project: &Project, command: &str) {
    for options in ["", "--only affected"] {
        let stderr = suitecut(project, &format!("run {options} -- {command}"), 0).stderr;
        assert!(stderr.contains("nothing to run"), "{stderr}");
    }
}

/// Runs another tool, which must succeed.
#[track_caller]
fn tool(project: &Project, line: &str) -> Ran {
    let mut command = Command::new("env");
    command.args(shlex::split(line).unwrap()).current_dir(project.path(""));
    with_tools(command, 0)
}

/// The tests that the project's lane drops, in order of name.
fn dropped(project: &Project) -> Vec<String> {
    let lane: serde_json::Value = serde_json::from_str(&project.read("suitecut.json")).unwrap();
    let mut ids: Vec<String> = serde_json::from_value(lane["dropped"].clone()).unwrap();
    ids.sort_unstable();
    ids
}
