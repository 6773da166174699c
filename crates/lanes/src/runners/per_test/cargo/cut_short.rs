//! Keeps a test that panics from standing in for one that does not.
//!
//! LLVM counts only at branches and works out the rest, on the assumption that a function runs to
//! its end. So a test that panics, or kills a child, is credited with code after the point where it
//! stopped. Whatever such a test shares with ordinary tests is therefore required once more, of
//! the ordinary tests alone.

use foldhash::{HashMap, HashSet};

use crate::runners::per_test::catalogue::Catalogue;
use crate::runners::per_test::suite::{Case, Point};

/// What the source of such a test, or of one of its helpers, holds.
pub(super) const SIGNS: [&str; 3] = ["should_panic", "catch_unwind", ".spawn()"];

/// The further requirement for each one that is shared.
pub(super) struct InEarnest(HashMap<Point, Point>);

impl InEarnest {
    /// Finds them from what each of `cases` covers.
    pub fn of(cases: &[&Case], covers: &[Vec<Point>], catalogue: &Catalogue) -> Self {
        let doubtful = cases.iter().zip(covers).filter(|(case, _)| case.may_be_cut_short);
        let doubtful: HashSet<Point> = doubtful.flat_map(|(_, covered)| covered).copied().collect();
        let further = |point| (point, catalogue.variant(point, ", by a test that runs to its end"));
        Self(doubtful.into_iter().map(further).collect())
    }

    /// Adds to `covered` the further requirements that `case` meets.
    pub fn credit(&self, case: &Case, covered: &mut Vec<Point>) {
        if !case.may_be_cut_short {
            let further: Vec<Point> =
                covered.iter().filter_map(|point| self.0.get(point).copied()).collect();
            covered.extend(further);
        }
    }
}
