//! The recipes in docs/ecosystems.md, word for word.

use crate::support::{self, Project};
use crate::{dropped, sample, suitecut, tool};

/// The sample, with the settings that the docs give for `runner`.
fn project_for(runner: &str) -> Project {
    let project = sample("js-shop");
    let docs = std::fs::read_to_string(support::repository().join("docs/ecosystems.md")).unwrap();
    let mut blocks =
        docs.split("```toml\n").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0));
    project.write("suitecut.toml", blocks.find(|block| block.contains(runner)).unwrap());
    let modules = support::tools().join("runners/node/node_modules");
    assert!(modules.exists(), "run scripts/setup/slow-runners.sh");
    tool(&project, &format!("ln -s '{}' node_modules", modules.display()));
    project
}

fn totals(project: &Project) -> serde_json::Value {
    let summary = project.read("coverage/coverage-summary.json");
    std::fs::remove_dir_all(project.path("coverage")).unwrap();
    serde_json::from_str::<serde_json::Value>(&summary).unwrap()["total"].clone()
}

#[test]
fn vitest_runs_a_lane_of_files_with_the_same_coverage() {
    let project = project_for("vitest");
    suitecut(&project, "minimize -- npx vitest run", 0);
    assert_eq!(dropped(&project), ["test/small.test.js"]);
    assert!(
        suitecut(&project, "run --only lane -- npx vitest run", 0)
            .stdout
            .contains("Test Files  2 passed")
    );

    let measuring = "npx vitest run --coverage.enabled --coverage.reporter=json-summary";
    suitecut(&project, &format!("run --only lane -- {measuring}"), 0);
    let lane = totals(&project);
    tool(&project, measuring);
    assert_eq!(lane, totals(&project));

    project.edit("test/small.test.js", "toBe(0)", "toBe(1)");
    assert!(
        suitecut(&project, "run --only lane -- npx vitest run", 1)
            .stdout
            .contains("1 failed | 2 passed")
    );
}

#[test]
fn jest_runs_a_lane_of_files_with_the_same_coverage() {
    let project = project_for("jest");
    // The same sample, in the module system that Jest runs without a compiler.
    project.write("package.json", "{}");
    let source = project.read("src/prices.js").replace("export ", "");
    project.write("src/prices.js", source + "module.exports = { discount, double };\n");
    for file in ["small", "both", "double"].map(|name| format!("test/{name}.test.js")) {
        project.edit(&file, "import { expect, test } from \"vitest\";\nimport", "const");
        project.edit(&file, "from \"../src/prices.js\"", "= require(\"../src/prices.js\")");
    }

    suitecut(&project, "minimize -- npx jest --runTestsByPath", 0);
    assert_eq!(dropped(&project), ["test/small.test.js"]);
    let ran = suitecut(&project, "run --only lane -- npx jest --runTestsByPath", 0);
    assert!(ran.stderr.contains("Test Suites: 2 passed, 2 total"));

    let measuring = "npx jest --coverageReporters=json-summary --coverage";
    suitecut(&project, &format!("run --only lane -- {measuring} --runTestsByPath"), 0);
    let lane = totals(&project);
    tool(&project, measuring);
    assert_eq!(lane, totals(&project));
}
