//! Keeps the totals of `llvm-cov report` where a function is compiled more than once.
//!
//! A generic function has a copy for each type, and a library's function has one for its unit
//! tests and one for the rest. llvm-cov's totals count only the copy with the most covered regions,
//! so a lane that reached every region, but in different copies, would report less than the suite.
//! The regions of that fullest copy are therefore requirements too, where they add something.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::regions::Region;
use crate::runners::per_test::catalogue::Catalogue;
use crate::runners::per_test::suite::Point;

/// The fullest copy of each function that has several, by the place of its first region.
pub(super) struct FullestCopies {
    by_function: HashMap<Point, Fullest>,
    /// The further requirement for each place that needs one.
    requirements: HashMap<Point, Point>,
}

struct Fullest {
    copy: Point,
    /// What the suite covers of it.
    places: Vec<Point>,
}

/// What the suite does with one copy.
#[derive(Default)]
struct Use {
    places: HashSet<Point>,
    tests: usize,
    first_test: Option<usize>,
}

/// A test's `points`, which rise, copy by copy.
fn by_copy<'p>(
    regions: &[Region],
    points: &'p [Point],
) -> impl Iterator<Item = (Point, &'p [Point])> {
    let copy = |point: Point| regions[point as usize].copy;
    points.chunk_by(move |&a, &b| copy(a) == copy(b)).map(move |run| (copy(run[0]), run))
}

impl FullestCopies {
    /// Finds them from what each test of the whole suite covers.
    pub fn of(regions: &[Region], covers: &[Vec<Point>], catalogue: &Catalogue) -> Self {
        let place = |&point: &Point| regions[point as usize].place;
        let mut functions: HashMap<Point, BTreeMap<Point, Use>> = HashMap::default();
        for (test, points) in covers.iter().enumerate() {
            for (copy, run) in by_copy(regions, points) {
                let used = functions.entry(place(&copy)).or_default().entry(copy).or_default();
                used.places.extend(run.iter().map(place));
                used.tests += 1;
                used.first_test.get_or_insert(test);
            }
        }
        functions.retain(|_, copies| copies.len() > 1);
        let fullest = |(function, copies): (Point, BTreeMap<Point, Use>)| {
            let rank = |(_, used): &(Point, Use)| {
                (used.places.len(), used.tests, Reverse(used.first_test))
            };
            let (copy, used) = copies.into_iter().max_by_key(rank)?;
            Some((function, Fullest { copy, places: used.places.into_iter().collect() }))
        };
        let by_function = functions.into_iter().filter_map(fullest).collect();
        let mut found = Self { by_function, requirements: HashMap::default() };

        // A further requirement adds nothing if every test that reaches its place meets it.
        let candidates: HashSet<Point> =
            found.by_function.values().flat_map(|fullest| &fullest.places).copied().collect();
        for points in covers {
            let met: HashSet<Point> = found.met_by(regions, points).into_iter().collect();
            for place in points.iter().map(place) {
                if candidates.contains(&place) && !met.contains(&place) {
                    let add = || catalogue.variant(place, ", in its most covered copy");
                    found.requirements.entry(place).or_insert_with(add);
                }
            }
        }
        found
    }

    /// The places of fullest copies that a test is credited with: those that it reaches there, or
    /// all of them if it alone makes any copy as full.
    fn met_by(&self, regions: &[Region], points: &[Point]) -> Vec<Point> {
        let place = |&point: &Point| regions[point as usize].place;
        let mut met = Vec::new();
        for (copy, run) in by_copy(regions, points) {
            match self.by_function.get(&place(&copy)) {
                Some(fullest) if run.len() >= fullest.places.len() => met.extend(&fullest.places),
                Some(fullest) if copy == fullest.copy => met.extend(run.iter().map(place)),
                _ => {}
            }
        }
        met
    }

    /// The requirements that a test with these `points` meets.
    pub fn requirements(&self, regions: &[Region], points: &[Point]) -> Vec<Point> {
        let further = self.met_by(regions, points).into_iter();
        let further = further.filter_map(|place| self.requirements.get(&place).copied());
        points.iter().map(|&point| regions[point as usize].place).chain(further).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        /// One function of four regions, in three copies.
        #[test]
        fn any_cover_has_a_copy_as_full_as_the_suites(
            tests in prop::collection::vec(prop::collection::btree_set(0..12u32, 1..6), 1..7),
        ) {
            let catalogue = Catalogue::default();
            let place = |point: u32| catalogue.region("a.rs", (point % 4 + 1, 9), "");
            let regions: Vec<Region> =
                (0..12).map(|point| Region { place: place(point), copy: point / 4 * 4 }).collect();
            let covers: Vec<Vec<Point>> = tests.into_iter().map(Vec::from_iter).collect();
            let copies = FullestCopies::of(&regions, &covers, &catalogue);
            let measure = |lane: u32| {
                let kept = || (0..).zip(&covers).filter(|(test, _)| lane >> test & 1 == 1).map(|(_, points)| points);
                let met: BTreeSet<_> = kept().flat_map(|points| copies.requirements(&regions, points)).collect();
                let points: BTreeSet<_> = kept().flatten().collect();
                (met, (0..3).map(|copy| points.iter().filter(|&&point| point / 4 == copy).count()).max())
            };
            let whole = measure(u32::MAX);
            for (met, fullest) in (0..1 << covers.len()).map(measure) {
                prop_assert!(met != whole.0 || fullest == whole.1);
            }
        }
    }
}
