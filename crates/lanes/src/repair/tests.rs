//! Repair, on suites whose tests depend on each other in ways that are known.

use proptest::prelude::*;
use suitecut_select::matrix::MatrixBuilder;
use suitecut_select::{Options, minimize};

use super::*;

#[derive(Debug, Clone, Default)]
struct Model {
    covers: Vec<u8>,
    /// It covers this too, but only after all these tests.
    leaked: Option<(u8, Vec<usize>)>,
    /// It fails unless these ran before.
    needs: Vec<usize>,
    /// It covers this too, in the runs whose bit is set.
    by_chance: Option<(u8, u64)>,
}

struct Suite {
    tests: Vec<Model>,
    runs: u32,
}

impl Suite {
    fn record(&mut self, left_out: &BTreeSet<&str>) -> Matrix {
        let runs = |test: &usize| !left_out.contains(&*test.to_string());
        let mut builder = MatrixBuilder::default();
        for (at, model) in self.tests.iter().enumerate().filter(|(at, _)| runs(at)) {
            let test = builder.test(&at.to_string());
            let passes = model.needs.iter().all(runs);
            builder.test_mut(test).outcome =
                Some(if passes { Outcome::Passed } else { Outcome::Failed });
            let leaked =
                model.leaked.iter().filter(|leak| leak.1.iter().all(runs)).map(|leak| leak.0);
            let lucky = model
                .by_chance
                .filter(|chance| chance.1 >> (self.runs % 64) & 1 == 1)
                .map(|chance| chance.0);
            for name in model.covers.iter().copied().chain(leaked).chain(lucky) {
                let requirement = builder.named(&name.to_string());
                builder.cover(test, [requirement]);
            }
        }
        self.runs += 1;
        builder.finish()
    }
}

fn solve(matrix: &Matrix) -> Result<Plan> {
    minimize(matrix, &Options::default())
}

fn verified(tests: Vec<Model>) -> (Suite, Matrix, Repaired) {
    let mut suite = Suite { tests, runs: 0 };
    let mut matrix = suite.record(&BTreeSet::new());
    let verified =
        repair(&mut |left_out, _| Ok(suite.record(left_out)), &mut matrix, &solve).unwrap();
    (suite, matrix, verified)
}

fn filler(count: usize) -> Vec<Model> {
    vec![Model { covers: vec![0], ..Model::default() }; count]
}

#[test]
fn finds_exactly_the_two_far_tests_that_one_needs() {
    let mut tests = filler(300);
    tests.push(Model { covers: vec![0, 1], needs: vec![17, 220], ..Model::default() });
    let (_, matrix, verified) = verified(tests);
    assert_eq!(verified.plan.kept().collect::<Vec<_>>(), [17, 220, 300]);
    assert_eq!(matrix.tests[300].needs, [17, 220]);
}

#[test]
fn one_search_serves_all_victims_of_one_cause() {
    let mut tests = filler(100);
    tests.extend((1..60).map(|own| Model {
        covers: vec![0, own],
        needs: vec![3],
        ..Model::default()
    }));
    assert_eq!(verified(tests).2.plan.kept().count(), 60);
}

#[test]
fn chance_is_named_and_adds_no_test() {
    for runs in [0b1, 0x5555_5555_5555_5555] {
        let mut tests = filler(20);
        tests.push(Model { covers: vec![0, 1], by_chance: Some((2, runs)), ..Model::default() });
        let (_, _, verified) = verified(tests);
        assert_eq!((verified.plan.kept().count(), verified.unstable.len()), (1, 1));
    }
}

fn suites() -> impl Strategy<Value = Vec<Model>> {
    let earlier = || prop::collection::vec(any::<prop::sample::Index>(), 1..3);
    let parts = (
        prop::collection::vec(0..12_u8, 1..4),
        prop::option::weighted(0.2, (0..20_u8, earlier())),
        prop::option::weighted(0.2, earlier()),
    );
    prop::collection::vec(parts, 1..60).prop_map(|tests| {
        let model = |(at, (covers, leaked, needs)): (usize, (_, Option<(u8, _)>, Option<_>))| {
            let pick = |picks: Vec<prop::sample::Index>| {
                picks.iter().filter(|_| at > 0).map(|pick| pick.index(at)).collect()
            };
            let leaked = leaked.map(|(name, picks)| (name, pick(picks)));
            Model { covers, leaked, needs: needs.map_or(Vec::new(), pick), by_chance: None }
        };
        tests.into_iter().enumerate().map(model).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 100,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_repaired_lane_passes_and_covers_all(tests in suites()) {
        let (mut suite, matrix, verified) = verified(tests);
        let dropped: Vec<String> = verified.plan.dropped().map(|test| test.to_string()).collect();
        let lane = suite.record(&dropped.iter().map(String::as_str).collect());
        prop_assert!(lane.tests.iter().all(|test| test.outcome == Some(Outcome::Passed)));
        prop_assert_eq!(lane.requirements.len(), matrix.requirements.len());
        prop_assert!(verified.is_verified);
        prop_assert!(verified.unstable.is_empty() && verified.flaky.is_empty());
        prop_assert!(verified.runs <= search::PROBES + 2 * ROUNDS + 3);
        prop_assert_eq!(verified.plan, solve(&matrix).unwrap());
    }
}
