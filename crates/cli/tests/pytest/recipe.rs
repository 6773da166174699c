//! The commands of the GitHub Actions recipe, in the order in which its jobs run them.

use super::*;

/// The recipe's one use of `command`, for a shard.
fn from_recipe(command: &str, shard: u32) -> String {
    let recipe = support::repository().join("examples/github/tests.yml");
    let recipe = std::fs::read_to_string(recipe).unwrap();
    let arguments = recipe.split_once(&format!("run: suitecut {command} ")).unwrap().1;
    let arguments = arguments.lines().next().unwrap();
    format!("{command} {}", arguments.replace("$SHARD", &shard.to_string()))
}

#[test]
fn a_pull_request_runs_what_the_night_s_recording_says_it_affects() {
    let night = Python::new(NEW, SHOP, SHOP_TESTS);
    let record = from_recipe("record", 1);
    night.call(&record).expect(0);

    let pull_request = Python::new(NEW, SHOP, SHOP_TESTS);
    pull_request.edit("shop.py", "return -1", "return 0 - 1");
    let run = || {
        let mut ran = [1, 2].map(|shard| pull_request.runs(&from_recipe("run", shard))).concat();
        ran.sort();
        ran
    };
    assert_eq!(run(), ALL, "nothing is in the cache yet");
    pull_request.copy_recording_of(&night);
    assert_eq!(run(), ["test_both", "test_negative"]);

    night.edit("shop.py", "return -1", "return 1");
    night.call(&record).expect(1);
}

#[test]
fn a_recording_never_replaces_the_lane() {
    let python = Python::with_lane();
    let lane = python.read("suitecut.json");
    python.call("record --out suitecut.json -- pytest").expect(2);
    assert_eq!(python.read("suitecut.json"), lane);
}
