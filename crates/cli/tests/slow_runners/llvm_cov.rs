//! LLVM's own tools measure a lane that was chosen without them.

use serde_json::Value;

use crate::support::Project;
use crate::{dropped, suitecut, tool};

/// Reaching every region takes two tests, but filling one copy of `sign` takes another two.
const LIBRARY: &str = "
pub fn sign<T: Default + PartialOrd>(number: T) -> i8 {
    if number < T::default() { -1 } else { 1 }
}
pub fn halve(number: u8) -> Option<u8> {
    match number % 2 { 0 if number > 0 => Some(number / 2), _ => None }
}";
const TESTS: &str = "
use small::*;
#[test] fn float_and_even() { sign(-1.0); halve(2); }
#[test] fn byte_and_odd() { sign(1u8); halve(3); halve(0); }
#[test] fn negative() { sign(-1); }
#[test] fn positive() { sign(1); }
#[test] fn only_even() { halve(4); }";

fn summary(project: &Project, profiles: &str) -> Value {
    tool(project, &format!("llvm-profdata merge {profiles} -o merged"));
    let files =
        project.path("target/debug/deps").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut programs = files.filter(|path| path.extension().is_none());
    let program =
        programs.find(|path| path.file_name().unwrap().to_string_lossy().starts_with("all-"));
    let export = format!(
        "llvm-cov export -summary-only -instr-profile merged '{}' src",
        program.unwrap().display()
    );
    serde_json::from_str::<Value>(&tool(project, &export).stdout).unwrap()["data"][0]["totals"]
        .clone()
}

#[test]
fn llvm_cov_reports_the_same_totals_for_generic_code() {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'small'\nedition = '2021'\n[workspace]\n");
    project.write("src/lib.rs", LIBRARY).write("tests/all.rs", TESTS);
    project.write(".cargo/config.toml", "[build]\nrustflags = ['-Cinstrument-coverage']\n");
    suitecut(&project, "minimize --cost count -- cargo test --test all", 0);
    assert_eq!(dropped(&project), ["small::all only_even"]);

    tool(&project, "LLVM_PROFILE_FILE=full/%p.profraw cargo test --test all");
    let binary = env!("CARGO_BIN_EXE_suitecut");
    tool(
        &project,
        &format!(
            "LLVM_PROFILE_FILE=lane/%p.profraw '{binary}' run --only lane -- cargo test --test all"
        ),
    );
    let (full, lane) = (summary(&project, "full"), summary(&project, "lane"));
    assert_eq!(full["regions"]["percent"], 100);
    for kind in ["regions", "lines", "functions"] {
        assert_eq!(lane[kind], full[kind], "{kind}");
    }
}
