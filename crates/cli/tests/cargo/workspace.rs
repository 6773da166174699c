//! A workspace with a program, a build script, a doctest, a custom harness and repeated names.

use crate::support::Project;
use crate::{dropped, minimize, passed, passed_in_nextest, small_crate, suitecut};

const REDUNDANT: [&str; 2] = ["prices tests::parse", "prices::program usage"];

fn shop() -> Project {
    Project::copy_of("crates/cli/tests/cargo/shop")
}

#[test]
fn cargo_test_runs_exactly_the_lane() {
    let project = shop();
    // `usage` is redundant only if the coverage of its child process is counted.
    let lane = minimize(&project, "-- cargo test");
    assert_eq!(dropped(&lane), REDUNDANT);
    assert_eq!(lane["optimal"], true);
    let files = project.path("prices").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(files.filter(|name| name.to_string_lossy().ends_with(".profraw")).count(), 0);

    // The one `tests::parse` is stock's, and `parse_empty` is not skipped along with `parse`.
    let ran = suitecut(&project, "run --only lane -- cargo test", 0);
    let expected = [
        "tests::parse",
        "tests::parse_and_share",
        "tests::parse_empty",
        "tests::share_among_none",
        "unmeasured_child",
        "usage_and_greeting",
    ];
    assert_eq!(passed(&ran), expected);
    assert!(ran.stdout.contains("test tests::share_slowly ... ignored"));
    assert!(ran.stdout.contains("prices/src/lib.rs - parse (line 1) ... ok"));
    assert!(!ran.stderr.contains("WARNING"), "doctests share a process: {}", ran.stderr);
    assert!(ran.stdout.contains("custom harness ran with []"));
    assert_eq!(ran.stderr.matches("Running tests/program.rs").count(), 1);

    // The user's filters stay substrings, and a stand-in that they leave out brings a test back.
    let ran = suitecut(&project, "run --only lane -- cargo test -p prices --lib parse", 0);
    assert_eq!(passed(&ran), ["tests::parse_and_share", "tests::parse_empty"]);
    let ran =
        suitecut(&project, "run --only lane -- cargo test -p prices --lib -- --skip share", 0);
    assert_eq!(passed(&ran), ["tests::parse", "tests::parse_empty"]);
    let ran =
        suitecut(&project, "run --only lane -- cargo test -p prices --lib -- --include-ignored", 0);
    assert!(
        passed(&ran).contains(&"tests::share_slowly") && !passed(&ran).contains(&"tests::parse")
    );
    let ran = suitecut(&project, "run --only lane -- cargo test --doc -p prices", 0);
    assert!(ran.stdout.contains("(line 1) ... ok") && !ran.stderr.contains("error"));

    // Both runners share their ids, and so a lane.
    let ran = suitecut(&project, "run --only lane -- cargo nextest run", 0);
    assert_eq!(passed_in_nextest(&ran).len(), expected.len());

    let run_library =
        |status| suitecut(&project, "run --only lane -- cargo test -p prices --lib", status);
    let tests = "prices/src/tests.rs";
    project.edit(tests, "#[test]", "#[test]\nfn added() {}\n\n#[test]");
    let ran = run_library(0);
    assert!(passed(&ran).contains(&"tests::added") && !passed(&ran).contains(&"tests::parse"));
    project.edit(tests, "Some(12)", "Some(13)");
    assert!(run_library(101).stdout.contains("test tests::parse ... FAILED"));
    project.edit(tests, "Some(13)", "Some(13");
    assert_eq!(run_library(101).stderr.matches("error: mismatched closing").count(), 1);
}

#[test]
fn nextest_runs_exactly_the_lane_under_the_users_configuration() {
    let project = shop();
    let lane = minimize(&project, "-- cargo nextest run --no-fail-fast -j2 --retries 1");
    assert_eq!(dropped(&lane), REDUNDANT);
    let ran = suitecut(&project, "run --only lane -- cargo nextest run", 0);
    let expected = [
        "prices tests::parse_and_share",
        "prices tests::parse_empty",
        "prices tests::share_among_none",
        "prices::program unmeasured_child",
        "prices::program usage_and_greeting",
        "stock tests::parse",
    ];
    assert_eq!(passed_in_nextest(&ran), expected);

    let config = "[profile.ci]\ndefault-filter = 'test(parse)'\njunit.path = 'junit.xml'\n";
    project.write(".config/nextest.toml", config);
    let ran =
        suitecut(&project, "run --only lane -- cargo nextest run -P ci -E 'package(prices)'", 0);
    assert_eq!(passed_in_nextest(&ran), expected[..2]);
    assert!(project.path("target/nextest/ci/junit.xml").exists());
    let ran =
        suitecut(&project, "run --only lane -- cargo nextest run -P ci --ignore-default-filter", 0);
    assert_eq!(passed_in_nextest(&ran), expected);

    project.edit("prices/src/tests.rs", "Some(12)", "Some(13)");
    suitecut(&project, "run --only lane -- cargo nextest run", 100);
}

#[test]
fn a_list_too_long_for_one_command_is_still_exact() {
    // Each kept test has a function of its own. Their names come to 240 KB.
    let long = "x".repeat(4000);
    let pair = |number| {
        format!(
            "pub fn f{number}() {{}}\npub fn g{number}() {{}}\n\
             #[test] fn kept{number}{long}() {{ f{number}(); g{number}() }}\n\
             #[test] fn dropped{number}{long}() {{ f{number}() }}\n"
        )
    };
    let project = small_crate(&(0..60).map(pair).collect::<String>());
    assert_eq!(dropped(&minimize(&project, "-- cargo test")).len(), 60);
    let ran = suitecut(&project, "run --only lane -- cargo test", 0);
    assert_eq!(passed(&ran).len(), 60);
    assert!(passed(&ran).iter().all(|name| name.starts_with("kept")));
    let ran = suitecut(&project, "run --only lane -- cargo nextest run", 0);
    assert_eq!(passed_in_nextest(&ran).len(), 60);
    assert!(passed_in_nextest(&ran).iter().all(|id| id.starts_with("small kept")));
}

#[test]
fn the_users_compiler_flags_and_target_folder_are_respected() {
    let project = small_crate(
        "#[cfg(flagged)] pub fn f() {}\npub fn g() {}\n\
         #[test] fn less() { f() }\n#[test] fn more() { f(); g() }\n",
    );
    project.write(".cargo/config.toml", "[build]\nrustflags = ['--cfg', 'flagged']\n");
    suitecut(&project, "record -- cargo test --release --target-dir theirs", 0);
    assert!(!project.path("theirs").exists() && !project.path("target").exists());
    assert_eq!(dropped(&minimize(&project, ".suitecut/recording")), ["small less"]);
}

#[test]
fn a_change_to_code_that_runs_while_building_runs_every_test() {
    let project = shop();
    let manifest = project.read("prices/Cargo.toml");
    project
        .write("prices/Cargo.toml", manifest + "[build-dependencies]\nstock.path = '../stock'\n");
    project.write(".gitignore", "target\n");
    minimize(&project, "-- cargo test --lib");

    let runs_all_after = |file: &str, from: &str, to: &str| {
        let before = project.read(file);
        project.edit(file, from, to);
        let ran = suitecut(&project, "run -- cargo test --lib", 0);
        project.write(file, before);
        ran.stderr.contains("running all tests")
    };
    assert!(!runs_all_after("prices/src/lib.rs", "total / people", "total / people + 0"));
    assert!(runs_all_after("stock/src/lib.rs", ".count()", ".count() + 0"));
    assert!(runs_all_after("prices/build.rs", "=EUR\");", "=EUR\" );"));
}

#[test]
fn a_recording_selects_the_tests_that_reach_a_changed_file() {
    for (command, failed) in [("cargo test", 101), ("cargo nextest run", 100)] {
        let project = small_crate("pub mod a;\npub mod b;\n");
        project.write("src/a.rs", "pub fn one() -> u8 {\n    1\n}\n");
        project.write("src/b.rs", "pub fn two() -> u8 {\n    2\n}\n");
        let tests = "#[test] fn one() { assert_eq!(small::a::one(), 1) }\n\
            #[test] fn two() { assert_eq!(small::b::two(), 2) }\n";
        project.write("tests/all.rs", tests).write(".gitignore", "target\n");
        let run = |options: &str, status| {
            let ran = suitecut(&project, &format!("run {options} -- {command}"), status);
            (passed(&ran).len() + passed_in_nextest(&ran).len(), ran.stderr)
        };
        suitecut(&project, &format!("record -- {command}"), 0);
        for options in ["", "--only affected"] {
            let (count, stderr) = run(options, 0);
            assert!(count == 0 && stderr.contains("nothing to run"), "{stderr}");
        }
        project.edit("src/a.rs", "1", "3");
        let (count, stderr) = run("--only affected", failed);
        assert!(count == 0 && stderr.contains("selected 1 of 2 tests"), "{stderr}");
        project.edit("src/a.rs", "3", "missing");
        run("--only affected", 101);
    }
}
