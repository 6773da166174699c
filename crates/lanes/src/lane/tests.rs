use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use suitecut_files::{Input, Result};
use suitecut_select::matrix::MatrixBuilder;

use super::*;
use crate::Reason::{self, Edited, New, StandIn, Unjudged};
use crate::runners::{Listed, Listing};
use crate::selection::{Choice, Needs, add_needed};
use crate::source::{Checkout, Snapshot};
use crate::stored::mangled;

/// A listed test's id, and the hash of its source.
type Present<'a> = (&'a str, Option<u64>);

const SAMPLE: &str = include_str!("version-1.json");
const VERSION_2: &str = include_str!("version-2.json");
const UNCHANGED: [Present<'_>; 4] = [
    ("t.py::open", Some(1)),
    ("t.py::open_again", Some(2)),
    ("t.py::sell", Some(3)),
    ("t.py::sell_two", Some(4)),
];
const KEPT: Option<Reason> = Some(Reason::Lane);
const DROPPED: Option<Reason> = None;

fn parse(text: &str) -> Result<Lane> {
    Lane::read(&Input::from_bytes("suitecut.json", text), Path::new("/project"))
}

fn listed(present: &[Present<'_>]) -> Vec<Listed> {
    let one = |&(id, source): &Present<'_>| Listed { id: id.into(), source, ..Listed::default() };
    present.iter().map(one).collect()
}

/// Why each test runs, in a project that holds only `files`.
fn judge(
    lane: &Lane,
    tests: Vec<Listed>,
    sources: &[Present<'_>],
    files: &[(&str, &str)],
) -> Vec<Option<Reason>> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let checkout = Checkout::take(folder.path().into(), &Snapshot::default());
    let sources = sources.iter().map(|test| test.1).collect();
    let inputs = OwnInputs { sources, test_data: Hash(0), files: Vec::new() };
    let reasons = lane.judge(&Listing { tests, ..Listing::default() }, &inputs, &checkout);
    reasons.iter().map(|reason| reason.as_deref().cloned()).collect()
}

fn choose(text: &str, present: &[Present<'_>]) -> Vec<Option<Reason>> {
    judge(&parse(text).unwrap(), listed(present), present, &[])
}

#[test]
fn opens_version_1() {
    assert_eq!(choose(SAMPLE, &UNCHANGED), [KEPT, DROPPED, KEPT, DROPPED]);
}

#[test]
fn version_1_cannot_judge_a_test_that_is_now_hashed_from_its_outline() {
    let outlined = listed(&UNCHANGED.map(|(id, _)| (id, None)));
    let reasons = judge(&parse(SAMPLE).unwrap(), outlined, &UNCHANGED, &[]);
    assert_eq!(reasons, [KEPT, Some(Unjudged), KEPT, Some(Unjudged)]);
}

#[test]
fn opens_version_2() {
    let lane = parse(VERSION_2).unwrap();
    let reasons = |last_call, files: &[_]| {
        let mut tests = listed(&UNCHANGED.map(|(id, _)| (id, None)));
        let calls = [0xa, 0xb, 0xc, last_call];
        tests.iter_mut().zip(calls).for_each(|(test, call)| test.call = Some(call));
        judge(&lane, tests, &UNCHANGED, files)
    };
    let prices = ("prices.txt", "12\n");
    assert_eq!(reasons(0xd, &[prices]), [KEPT, DROPPED, KEPT, DROPPED]);
    assert_eq!(reasons(0xe, &[prices]), [KEPT, DROPPED, KEPT, Some(Edited)]);
    assert_eq!(reasons(0xd, &[(prices.0, "13\n")]), [KEPT, Some(Edited), KEPT, DROPPED]);
    assert_eq!(
        reasons(0xd, &[prices, ("local.ini", "")]),
        [KEPT, Some(Edited), KEPT, Some(Edited)]
    );
    assert_eq!((lane.tests[2].micros, &*lane.tests[2].needs), (Some(1200), &[0][..]));
}

#[test]
fn any_doubt_runs_a_dropped_test() {
    let [open, again, sell, two] = UNCHANGED;
    assert_eq!(
        choose(SAMPLE, &[open, (again.0, Some(9)), ("new", None)]),
        [KEPT, Some(Edited), Some(New)]
    );
    assert_eq!(choose(SAMPLE, &[open, again, two]), [KEPT, DROPPED, Some(StandIn)]);
    assert_eq!(
        choose(SAMPLE, &[(open.0, Some(9)), again, sell, two]),
        [KEPT, Some(StandIn), KEPT, DROPPED]
    );
    let edited = SAMPLE.replace(r#"["t.py::open", "t.py::sell"]"#, r#"["t.py::sell"]"#);
    assert_eq!(choose(&edited, &UNCHANGED), [Some(New), Some(StandIn), KEPT, DROPPED]);
}

#[test]
fn a_test_without_a_hash_cannot_be_judged() {
    let bare = r#"{"version": 1, "kept": ["a"], "dropped": ["c"]}"#;
    assert_eq!(choose(bare, &[("a", Some(1)), ("c", Some(3))]), [KEPT, Some(Unjudged)]);
}

#[test]
fn where_none_is_named_every_kept_test_is_a_stand_in() {
    let lane = r#"{"version": 2, "kept": ["a", "b"], "dropped": ["c"],
        "details": {"a": {"source": "1"}, "b": {"source": "2"}, "c": {"source": "3"}}}"#;
    let [a, b, c] = [("a", Some(1)), ("b", Some(2)), ("c", Some(3))];
    assert_eq!(choose(lane, &[a, b, c]), [KEPT, KEPT, DROPPED]);
    assert_eq!(choose(lane, &[a, c]), [KEPT, Some(StandIn)]);
}

#[test]
fn a_selection_is_never_emptied() {
    let budget = r#"{"version": 1, "kept": ["a"], "dropped": ["c"],
        "details": {"c": {"source": "3", "stand_ins": ""}}}"#;
    assert_eq!(choose(budget, &[("a", None), ("c", Some(3))]), [KEPT, DROPPED]);
    assert_eq!(choose(budget, &[("c", Some(3))]), [Some(StandIn)]);
}

#[test]
fn refuses_what_is_no_whole_lane() {
    for (text, cause) in [
        (r#"{"version": 3, "lanes": []}"#, "update suitecut"),
        (r#"{"version": 1, "kept": ["a"]}"#, "missing field `dropped`"),
        (r#"{"version": 1, "kept": [], "dropped": ["a"]}"#, "keeps no test"),
        (r#"{"version": 1, "kept": ["a"], "dropped": ["a"]}"#, "both kept and dropped"),
        (&SAMPLE[..200], "EOF"),
    ] {
        assert!(parse(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn mangled_copies_give_an_error_or_run_something() {
    let mut random = Rng::with_seed(1);
    let ids = UNCHANGED.map(|test| test.0.to_owned());
    for sample in [SAMPLE, VERSION_2] {
        let lanes: Vec<Lane> =
            (0..1000).filter_map(|_| parse(&mangled(sample, &mut random)).ok()).collect();
        assert!(!lanes.is_empty());
        for lane in &lanes {
            assert!(judge(lane, listed(&UNCHANGED), &UNCHANGED, &[]).iter().any(Option::is_some));
            let parts = Parts { rotate: Shard::rotation("1/1").ok(), ..Parts::default() };
            let halves =
                ["1/2", "2/2"].map(|half| Parts { shard: Shard::parse(half).ok(), ..parts });
            let ran = halves.iter().flat_map(|half| running(lane, &ids, half, &mut random));
            assert_eq!(BTreeSet::from_iter(ran).len(), ids.len());
        }
    }
}

#[test]
fn lends_durations_unless_they_have_clearly_changed() {
    let mut builder = MatrixBuilder::default();
    for ((id, source), micros) in UNCHANGED.into_iter().zip([30_000, 300_000, 1300, 700_000]) {
        let test = builder.test(id);
        builder.test_mut(test).micros = Some(micros);
        builder.test_mut(test).fingerprint = source.filter(|_| id != "t.py::sell");
    }
    let mut matrix = builder.finish();
    parse(SAMPLE).unwrap().lend_durations(&mut matrix);
    let micros: Vec<u64> = matrix.tests.iter().filter_map(|test| test.micros).collect();
    assert_eq!(micros, [900, 300_000, 1300, 400_000]);
}

fn random_lane(random: &mut Rng) -> Lane {
    let count = random.usize(1..40);
    let entry = |at: usize| {
        let entry = Entry {
            kept: at == 0 || random.bool(),
            micros: Some(random.u64(..1000).pow(2)),
            stand_ins: Some(Vec::new()),
            needs: (random.u8(..8) == 0).then(|| random.usize(..count)).into_iter().collect(),
            ..Entry::default()
        };
        (format!("file{}::test{at:02}", at / 7), entry)
    };
    Lane { tests: (0..count).map(entry).collect(), ..Lane::default() }
}

/// The lane's tests, less a few, and some new ones.
fn random_ids(lane: &Lane, random: &mut Rng) -> Vec<String> {
    let mut ids: Vec<String> = lane.tests.keys().filter(|_| random.u8(..10) > 0).cloned().collect();
    ids.extend((0..random.usize(..5)).map(|at| format!("file{at}::new")));
    ids
}

#[derive(Clone, Copy, Default)]
struct Parts<'a> {
    /// The tests that a recording selects.
    affected: &'a [String],
    rotate: Option<Shard>,
    shard: Option<Shard>,
}

/// Chooses as `run` does, with the tests listed in a fresh order, as a job's runner may.
fn choices(lane: &Lane, ids: &[String], parts: &Parts<'_>, random: &mut Rng) -> Vec<Choice> {
    let choice = |id: &String| Choice {
        id: id.clone(),
        reason: parts.affected.contains(id).then(|| New.into()),
        is_elsewhere: false,
    };
    let mut tests: Vec<Choice> = ids.iter().map(choice).collect();
    random.shuffle(&mut tests);
    lane.add_kept(&mut tests);
    parts.rotate.iter().for_each(|&slice| lane.add_slice(&mut tests, slice));
    parts.shard.iter().for_each(|&shard| lane.keep_shard(&mut tests, shard));
    tests
}

/// The ids that run, with those that they need.
fn running(lane: &Lane, ids: &[String], parts: &Parts<'_>, random: &mut Rng) -> BTreeSet<String> {
    let (mut tests, mut needs) = (choices(lane, ids, parts, random), Needs::new());
    lane.add_needs(&tests, &mut needs);
    add_needed(&mut tests, &needs);
    tests.into_iter().filter(Choice::runs).map(|test| test.id).collect()
}

#[test]
fn shards_partition_the_run_and_keep_needs_together() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..500 {
        let lane = random_lane(random);
        let ids = random_ids(&lane, random);
        let affected = &Vec::from_iter(ids.iter().filter(|_| random.u8(..4) == 0).cloned());
        let rotate =
            Shard::rotation(&format!("{}/3", random.u64(..))).ok().filter(|_| random.bool());
        let whole = running(&lane, &ids, &Parts { affected, rotate, shard: None }, random);
        let of = random.u32(1..7);
        let mut dealt = Vec::new();
        for number in 1..=of {
            let parts = Parts { affected, rotate, shard: Some(Shard { number, of }) };
            let shard = running(&lane, &ids, &parts, random);
            let needs =
                shard.iter().filter_map(|id| lane.tests.get(id)).flat_map(|entry| &entry.needs);
            let mut needed = needs.map(|&at| lane.tests.get_index(at).unwrap().0);
            assert!(needed.all(|id| shard.contains(id) || !ids.contains(id)));
            dealt.extend(shard);
        }
        dealt.sort();
        assert_eq!(dealt, Vec::from_iter(whole));
    }
}

#[test]
fn a_shard_depends_only_on_the_lane_and_the_ids() {
    let random = &mut Rng::with_seed(6);
    for _ in 0..300 {
        let lane = random_lane(random);
        let (ids, of) = (random_ids(&lane, random), random.u32(1..7));
        let shard = Some(Shard { number: random.u32(1..=of), of });
        let mut members = || {
            let affected = &Vec::from_iter(ids.iter().filter(|_| random.bool()).cloned());
            let rotate = Shard::rotation(&format!("{}/3", random.u64(..))).ok();
            let tests = choices(&lane, &ids, &Parts { affected, rotate, shard }, random);
            BTreeSet::from_iter(tests.into_iter().filter(|it| !it.is_elsewhere).map(|it| it.id))
        };
        assert_eq!(members(), members());
    }
}

#[test]
fn any_n_builds_in_a_row_run_each_other_test_once() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..500 {
        let lane = random_lane(random);
        let ids = random_ids(&lane, random);
        let (first, of) = (random.u64(..3) * random.u64(..1 << 40), random.u64(1..7));
        let mut turns = Vec::new();
        for build in first..first + of {
            let rotate = Shard::rotation(&format!("{build}/{of}")).ok();
            let tests = choices(&lane, &ids, &Parts { rotate, ..Parts::default() }, random);
            turns.extend(tests.into_iter().filter(Choice::runs).map(|test| test.id));
        }
        for id in &ids {
            let is_kept = lane.tests.get(id).is_some_and(|entry| entry.kept);
            let count = turns.iter().filter(|ran| *ran == id).count() as u64;
            assert_eq!(count, if is_kept { of } else { 1 }, "{id}");
        }
    }
}

#[test]
fn shards_are_within_a_test_of_even() {
    let random = &mut Rng::with_seed(4);
    for _ in 0..200 {
        let mut lane = random_lane(random);
        lane.tests.values_mut().for_each(|entry| (entry.kept, entry.needs) = (true, Vec::new()));
        let ids: Vec<String> = lane.tests.keys().cloned().collect();
        let cost = |id: &String| lane.tests[id].micros.unwrap() + 500;
        let of = random.u32(1..7);
        let bound =
            ids.iter().map(cost).sum::<u64>() / u64::from(of) + ids.iter().map(cost).max().unwrap();
        for number in 1..=of {
            let parts = Parts { shard: Some(Shard { number, of }), ..Parts::default() };
            let shard = running(&lane, &ids, &parts, random);
            assert!(shard.iter().map(cost).sum::<u64>() <= bound * 105 / 100);
            assert!(!shard.is_empty() || ids.len() < of as usize);
        }
    }
}

#[test]
fn shards_keep_files_whole_where_they_can_and_else_classes() {
    let ids = ["a::A::1", "a::A::2", "a::B::1", "a::B::2", "b::1", "b::2", "c::1", "c::2"]
        .map(String::from);
    let first_of = |of| {
        let parts = Parts { affected: &ids, rotate: None, shard: Some(Shard { number: 1, of }) };
        Vec::from_iter(running(&Lane::default(), &ids, &parts, &mut Rng::with_seed(5)))
    };
    assert_eq!(first_of(2), ids[..4]);
    assert_eq!(first_of(4), ids[..2]);
}
