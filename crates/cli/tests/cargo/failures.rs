//! Tests that fail, hang, panic or kill their children, and commands that cannot be recorded.

use crate::{dropped, minimize, small_crate, suitecut};

#[test]
fn a_test_is_dropped_only_on_evidence() {
    let project = small_crate(
        r#"
        pub fn common() {}
        pub fn rare() {}
        pub fn rarer() {}
        #[test] fn broad() { common(); rare() }
        #[test] fn redundant() { common() }
        #[test] fn fails() { common(); rare(); rarer(); panic!() }
        #[test] fn aborts() { common(); std::process::abort() }
        #[test] fn hangs() { common(); loop { std::thread::park() } }
        #[test] fn covers_nothing() {}"#,
    );
    for runner in ["cargo test", "cargo nextest run"] {
        let recorded = suitecut(&project, &format!("record --test-timeout 2 -- {runner}"), 1);
        assert!(recorded.stdout.contains("6 tests (3 failed"), "{}", recorded.stdout);
        assert_eq!(dropped(&minimize(&project, ".suitecut/recording")), ["small redundant"]);
    }
}

#[test]
fn a_test_that_panics_does_not_stand_in_for_the_code_after_the_panic() {
    // LLVM credits `panics` with both calls in `steps`.
    let project = small_crate(
        "pub fn steps(number: u8) -> u8 { check(number); number + 1 }
        pub fn check(number: u8) { Some(number).filter(|&number| number > 0).or_else(none).unwrap(); }
        fn none() -> Option<u8> { None }
        #[test] fn finishes() { steps(1); }
        #[test] #[should_panic] fn panics() { steps(0); }
        #[test] #[should_panic] fn panics_sooner() { check(0); }",
    );
    assert_eq!(dropped(&minimize(&project, "-- cargo test")), ["small panics_sooner"]);
}

#[test]
fn a_child_that_is_killed_still_counts() {
    let project = small_crate("pub fn common() {}\npub fn rare() {}");
    let server = r#"fn main() { small::rare(); println!("up"); loop { std::thread::park() } }"#;
    let tests = r#"
        use std::{io::Read, process::{Command, Stdio}};
        #[test] fn broad() { small::common() }
        #[test] fn kills() {
            small::common();
            let mut child = Command::new(env!("CARGO_BIN_EXE_small")).stdout(Stdio::piped()).spawn().unwrap();
            child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
            child.kill().unwrap();
        }"#;
    project.write("src/main.rs", server).write("tests/all.rs", tests);
    assert_eq!(dropped(&minimize(&project, "-- cargo test")), [""; 0]);
}

#[test]
fn a_command_that_cannot_be_recorded_is_refused_with_its_cause() {
    let project = small_crate("pub fn f() {}\n#[test] fn calls() { f() }\n");
    let refusal = |arguments: &str| suitecut(&project, arguments, 2).stderr;
    assert!(refusal("minimize -- cargo test no_such_test").contains("selects no test"));
    assert!(refusal("minimize -- cargo test --no-such-option").contains("--no-such-option"));

    project.write(".cargo/config.toml", "[target.'cfg(all())']\nrunner = 'env'\n");
    assert!(refusal("minimize -- cargo test").contains("runner"));
    std::fs::remove_file(project.path(".cargo/config.toml")).unwrap();

    project.write("src/lib.rs", "pub fn f() { missing() }");
    assert!(refusal("minimize -- cargo test").contains("cannot find function `missing`"));
    assert!(refusal("minimize -- cargo nextest run").contains("cannot find function `missing`"));
    assert!(!project.path("suitecut.json").exists());
}
