use std::collections::BTreeSet;

use Choice::*;
use fastrand::Rng;
use suitecut_files::{Input, Result};

use super::*;
use crate::matrix::MatrixBuilder;
use crate::recording::stored::mangled;

const SAMPLE: &str = include_str!("version-1.json");
const UNCHANGED: [Present<'_>; 4] = [
    ("t.py::open", Some(1)),
    ("t.py::open_again", Some(2)),
    ("t.py::sell", Some(3)),
    ("t.py::sell_two", Some(4)),
];

fn parse(text: &str) -> Result<Lane> {
    Lane::read(&Input::from_bytes("suitecut.json", text), str::to_owned)
}

fn choose(text: &str, present: &[Present<'_>]) -> Vec<Choice> {
    parse(text).unwrap().choose(present, &Request::default())
}

#[test]
fn opens_version_1() {
    assert_eq!(choose(SAMPLE, &UNCHANGED), [Kept, Dropped, Kept, Dropped]);
}

#[test]
fn any_doubt_runs_a_dropped_test() {
    let [open, again, sell, two] = UNCHANGED;
    assert_eq!(choose(SAMPLE, &[open, (again.0, Some(9)), ("new", None)]), [Kept, Edited, New]);
    assert_eq!(choose(SAMPLE, &[open, again, two]), [Kept, Dropped, Unsupported]);
    assert_eq!(
        choose(SAMPLE, &[(open.0, Some(9)), again, sell, two]),
        [Kept, Unsupported, Kept, Dropped]
    );
    let edited = SAMPLE.replace(r#"["t.py::open", "t.py::sell"]"#, r#"["t.py::sell"]"#);
    assert_eq!(choose(&edited, &UNCHANGED), [New, Unsupported, Kept, Dropped]);
}

#[test]
fn without_details_every_kept_test_is_a_stand_in() {
    let bare = r#"{"version": 1, "kept": ["a", "b"], "dropped": ["c"]}"#;
    assert_eq!(choose(bare, &[("a", None), ("b", None), ("c", None)]), [Kept, Kept, Dropped]);
    assert_eq!(choose(bare, &[("a", None), ("c", None)]), [Kept, Unsupported]);
}

#[test]
fn a_selection_is_never_emptied() {
    let budget =
        r#"{"version": 1, "kept": ["a"], "dropped": ["c"], "details": {"c": {"stand_ins": ""}}}"#;
    assert_eq!(choose(budget, &[("c", None)]), [Unsupported]);
}

#[test]
fn refuses_what_is_no_whole_lane() {
    for (text, cause) in [
        (r#"{"version": 2, "lanes": []}"#, "update suitecut"),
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
    let lanes: Vec<Lane> =
        (0..3000).filter_map(|_| parse(&mangled(SAMPLE, &mut random)).ok()).collect();
    assert!(!lanes.is_empty());
    let request = Request {
        rotate: Part::rotation("1/2").ok(),
        shard: Part::shard("1/2").ok(),
        may_drop: None,
    };
    assert!(
        lanes
            .iter()
            .all(|lane| lane.choose(&UNCHANGED, &request).iter().any(|choice| choice.runs()))
    );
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
            fingerprint: None,
        };
        (format!("file{}::test{at:02}", at / 7), entry)
    };
    Lane { tests: (0..count).map(entry).collect() }
}

/// The ids that run, with the tests listed in a fresh order, as a job's runner may.
fn running(
    lane: &Lane,
    ids: &[String],
    request: &Request<'_>,
    random: &mut Rng,
) -> BTreeSet<String> {
    let mut present: Vec<Present<'_>> = ids.iter().map(|id| (id.as_str(), None)).collect();
    random.shuffle(&mut present);
    let chosen = present.iter().zip(lane.choose(&present, request));
    chosen.filter(|(_, choice)| choice.runs()).map(|(test, _)| test.0.into()).collect()
}

#[test]
fn shards_partition_the_run_and_keep_needs_together() {
    let random = &mut Rng::with_seed(2);
    for _ in 0..500 {
        let lane = random_lane(random);
        let mut ids: Vec<String> =
            lane.tests.keys().filter(|_| random.u8(..10) > 0).cloned().collect();
        ids.extend((0..random.usize(..5)).map(|at| format!("file{at}::new")));
        let rotate =
            Part::rotation(&format!("{}/3", random.u64(..))).ok().filter(|_| random.bool());
        let whole = running(&lane, &ids, &Request { rotate, ..Request::default() }, random);
        let of = random.u32(1..7);
        let mut dealt = Vec::new();
        for number in 1..=of {
            let request = Request { rotate, shard: Some(Part { number, of }), may_drop: None };
            let shard = running(&lane, &ids, &request, random);
            let needs =
                shard.iter().filter_map(|id| lane.tests.get(id)).flat_map(|entry| &entry.needs);
            let mut needed = needs.map(|&at| lane.tests.get_index(at).unwrap().0);
            assert!(needed.all(|id| shard.contains(id) || !ids.contains(id)));
            dealt.extend(shard);
        }
        dealt.sort();
        assert!(dealt.iter().eq(&whole));
    }
}

#[test]
fn any_n_builds_in_a_row_run_each_dropped_test_once() {
    let random = &mut Rng::with_seed(3);
    for _ in 0..500 {
        let lane = random_lane(random);
        let present: Vec<Present<'_>> = lane.tests.keys().map(|id| (id.as_str(), None)).collect();
        let (first, of) = (random.u64(..3) * random.u64(..1 << 40), random.u64(1..7));
        let mut turns = vec![0; present.len()];
        for build in first..first + of {
            let rotate = Part::rotation(&format!("{build}/{of}")).ok();
            let choices = lane.choose(&present, &Request { rotate, ..Request::default() });
            turns
                .iter_mut()
                .zip(choices)
                .for_each(|(turns, choice)| *turns += u64::from(matches!(choice, Kept | Rotated)));
        }
        assert!(lane.tests.values().map(|entry| if entry.kept { of } else { 1 }).eq(turns));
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
            let request = Request { shard: Some(Part { number, of }), ..Request::default() };
            let shard = running(&lane, &ids, &request, random);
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
        let request = Request { shard: Some(Part { number: 1, of }), ..Request::default() };
        Vec::from_iter(running(&Lane::default(), &ids, &request, &mut Rng::with_seed(5)))
    };
    assert_eq!(first_of(2), ids[..4]);
    assert_eq!(first_of(4), ids[..2]);
}
