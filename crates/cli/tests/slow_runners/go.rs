use std::collections::BTreeSet;

use crate::support::{Project, Ran};
use crate::{assert_nothing_is_affected, dropped, sample, suitecut, tool};

/// The tests that `go test -v` started, subtests aside.
fn started(ran: &Ran) -> Vec<&str> {
    let names = ran.stdout.lines().filter_map(|line| line.strip_prefix("=== RUN   "));
    let mut names: Vec<&str> = names.filter(|name| !name.contains('/')).collect();
    names.sort_unstable();
    names
}

fn covered_blocks(project: &Project, profile: &str) -> BTreeSet<String> {
    let profile = project.read(profile);
    assert_eq!(profile.matches("mode:").count(), 1);
    profile.lines().filter(|line| line.ends_with(" 1")).map(str::to_owned).collect()
}

#[test]
fn the_lane_is_exact_for_each_package_and_keeps_the_coverage() {
    let project = sample("go-shop");
    suitecut(&project, "minimize -- go test ./...", 0);
    let redundant = ["example.com/shop/prices::TestParse", "example.com/shop/stock::ExampleParse"];
    assert_eq!(dropped(&project), redundant);

    suitecut(&project, "run --only lane -- go test ./...", 0);
    let ran = suitecut(
        &project,
        "run --only lane -- go test -coverpkg=./... -coverprofile lane.out ./... -v",
        0,
    );
    // The one `TestParse` is stock's.
    let lane =
        ["TestChild", "TestDepends", "TestParse", "TestParseEmpty", "TestPrepares", "TestSkipped"];
    assert_eq!(started(&ran), lane);
    tool(&project, "go test -coverpkg=./... -coverprofile full.out ./...");
    assert_eq!(covered_blocks(&project, "lane.out"), covered_blocks(&project, "full.out"));

    // A stand-in that the user leaves out brings a test back.
    let ran = suitecut(&project, "run --only lane -- go test -v -run Example ./stock", 0);
    assert_eq!(started(&ran), ["ExampleParse"]);
    let ran = suitecut(&project, "run --only lane -- go -C prices test -v -skip Skipped", 0);
    assert!(!started(&ran).contains(&"TestSkipped") && started(&ran).contains(&"TestDepends"));

    let tests = "prices/prices_test.go";
    project.edit(tests, "var prepared", "func TestAdded(t *testing.T) {}\n\nvar prepared");
    let ran = suitecut(&project, "run --only lane -- go test -v ./prices", 0);
    assert!(started(&ran).contains(&"TestAdded") && !started(&ran).contains(&"TestParse"));
    project.edit(tests, "!= 12", "!= 13");
    assert!(
        suitecut(&project, "run --only lane -- go test ./...", 1)
            .stdout
            .contains("--- FAIL: TestParse ")
    );

    assert!(
        suitecut(&project, "minimize -- go test -run A/b ./...", 2).stderr.contains("subtests")
    );
    assert!(
        suitecut(&project, "minimize -- go test -run None ./...", 2).stderr.contains("no test")
    );
}

#[test]
fn a_list_too_long_for_one_pattern_is_still_exact() {
    let project = Project::empty();
    let long = "x".repeat(4000);
    let test = |number| format!("func TestLess{number}{long}(t *testing.T) {{ f() }}\n");
    let tests: String = (0..40).map(test).collect();
    let header = "package a\nimport \"testing\"\nfunc TestMore(t *testing.T) { f(); g() }\n";
    project.write("go.mod", "module a\ngo 1.21\n").write("a_test.go", header.to_owned() + &tests);
    project.write("a.go", "package a\nfunc f() int { return 1 }\nfunc g() int { return 2 }\n");
    suitecut(&project, "minimize --cost count -- go test", 0);
    assert_eq!(started(&suitecut(&project, "run --only lane -- go test -v", 0)), ["TestMore"]);
}

#[test]
fn a_recording_selects_the_tests_that_reach_a_changed_file() {
    let project = Project::empty();
    let tests = "package a\nimport \"testing\"\n\
        func TestOne(t *testing.T) { if one() != 1 { t.Fail() } }\n\
        func TestTwo(t *testing.T) { if two() != 2 { t.Fail() } }\n";
    project.write("go.mod", "module a\ngo 1.21\n").write("a_test.go", tests);
    project.write("one.go", "package a\nfunc one() int {\n\treturn 1\n}\n");
    project.write("two.go", "package a\nfunc two() int {\n\treturn 2\n}\n");
    suitecut(&project, "record -- go test -v", 0);
    assert_nothing_is_affected(&project, "go test -v");
    project.edit("one.go", "1", "3");
    assert_eq!(started(&suitecut(&project, "run --only affected -- go test -v", 1)), ["TestOne"]);
}
