use crate::support::{Project, Ran};
use crate::{assert_nothing_is_affected, dropped, sample, suitecut, tool};

const REDUNDANT: [&str; 2] = ["large", "small.(c++)"];

fn built(options: &str) -> Project {
    let project = sample("c-shop");
    tool(&project, &format!("cmake -S . -B build -DLIMIT=100 {options}"));
    tool(&project, "cmake --build build");
    project
}

fn started(ran: &Ran) -> Vec<&str> {
    let starts = ran.stdout.lines().filter(|line| line.trim_start().starts_with("Start "));
    let names = starts.filter_map(|line| Some(line.split_once(": ")?.1));
    let mut names: Vec<&str> = names.filter(|name| *name != "disabled").collect();
    names.sort_unstable();
    names
}

#[test]
fn a_plain_build_gets_an_instrumented_twin() {
    let project = built("");
    let program = std::fs::read(project.path("build/tests/check")).unwrap();
    suitecut(&project, "minimize --cost count -- ctest --test-dir build", 0);
    assert_eq!(dropped(&project), REDUNDANT);
    assert_eq!(std::fs::read(project.path("build/tests/check")).unwrap(), program);

    let lane = ["negative", "prepares", "sets_up", "skips", "small_c and large"];
    assert_eq!(started(&suitecut(&project, "run --only lane -- ctest --test-dir build", 0)), lane);
    project.write("build/theirs.txt", "skips\n");
    let ran = suitecut(
        &project,
        "run --only lane -- ctest --test-dir build --exclude-from-file theirs.txt",
        0,
    );
    assert_eq!(started(&ran), ["negative", "prepares", "sets_up", "small_c and large"]);
    // A stand-in that the user leaves out brings a test back.
    let ran = suitecut(&project, "run --only lane -- ctest --test-dir build -E and", 0);
    assert!(started(&ran).contains(&"large"));

    project.edit(
        "tests/CMakeLists.txt",
        "check 200 20)",
        "check 200 21)\nadd_test(NAME added COMMAND check 1 0)",
    );
    tool(&project, "cmake --build build");
    let ran = suitecut(&project, "run --only lane -- ctest --test-dir build", 8);
    let changed = ["added", "large", "small.(c++)"].map(|name| started(&ran).contains(&name));
    assert_eq!(changed, [true, true, false]);
    project.edit("tests/check.c", "return 1;", "return 2;");
    assert!(
        started(&suitecut(&project, "run --only lane -- ctest --test-dir build", 8))
            .contains(&"small.(c++)")
    );
}

#[test]
fn the_lane_keeps_gcovs_lines_and_branches() {
    let project = built("-DCMAKE_C_FLAGS=--coverage");
    suitecut(&project, "minimize -- ctest --test-dir build", 0);
    assert!(!dropped(&project).is_empty());

    let counters = "build/CMakeFiles/prices.dir/src/prices.c.gcda";
    let coverage_of = |run: &dyn Fn() -> Ran| {
        std::fs::remove_file(project.path(counters)).unwrap();
        run();
        tool(&project, &format!("gcov --branch-probabilities --no-output {counters}")).stdout
    };
    let lane = coverage_of(&|| suitecut(&project, "run --only lane -- ctest --test-dir build", 0));
    assert!(lane.contains("Taken at least once:100.00%"), "{lane}");
    assert_eq!(lane, coverage_of(&|| tool(&project, "ctest --test-dir build")));

    // With no build folder, CTest itself finds no tests and succeeds.
    assert!(suitecut(&project, "minimize -- ctest", 2).stderr.contains("--test-dir"));
}

#[test]
fn a_preset_names_the_build_folder() {
    let project = built("");
    let presets = r#"{"version": 3, "configurePresets": [{"name": "dev", "binaryDir": "build"}],
        "testPresets": [{"name": "dev", "configurePreset": "dev"}]}"#;
    project.write("CMakePresets.json", presets);
    suitecut(&project, "minimize --cost count -- ctest --preset dev", 0);
    assert_eq!(dropped(&project), REDUNDANT);
    assert!(
        !started(&suitecut(&project, "run --only lane -- ctest --preset dev", 0))
            .contains(&"large")
    );
}

#[test]
fn programs_in_the_source_folder_are_never_built_over() {
    let project = sample("c-shop");
    let output = "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR}/bin)\nenable_testing()";
    project.edit("CMakeLists.txt", "enable_testing()", output);
    tool(&project, "cmake -S . -B build -DLIMIT=100");
    tool(&project, "cmake --build build");
    let program = std::fs::read(project.path("bin/check")).unwrap();
    let refusal = suitecut(&project, "minimize -- ctest --test-dir build", 2).stderr;
    assert!(refusal.contains("bin/check: a second build"), "{refusal}");
    assert_eq!(std::fs::read(project.path("bin/check")).unwrap(), program);
}

#[test]
fn a_recording_selects_the_tests_that_reach_a_changed_file() {
    let project = built("");
    // Skipped tests and fixtures would always run.
    let command = "ctest --test-dir build -R large";
    suitecut(&project, &format!("record -- {command}"), 0);
    assert_nothing_is_affected(&project, command);
    project.edit("src/prices.c", "cents / 10", "cents / 5");
    tool(&project, "cmake --build build");
    let ran = suitecut(&project, &format!("run --only affected -- {command}"), 8);
    assert!(started(&ran).contains(&"large") && ran.stderr.contains("src/prices.c"), "{ran:?}");
}
