//! Deals tests into parts of even cost.
//!
//! Tests that need each other are never parted. The tests of one file, class or module are parted
//! only where balance demands it: they share fixtures, and may depend on each other in unknown ways.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

/// How much longer, in percent, the longest part may be for the sake of whole files.
const SLACK: u128 = 5;
/// How many of an id's parts, between `::`, may name a group of tests.
const MAX_DEPTH: usize = 8;

/// One test to deal.
pub(super) struct Piece<'a> {
    pub id: &'a str,
    pub cost: u128,
    pub needs: Vec<&'a str>,
}

/// Tests that go into one part together.
#[derive(Clone)]
struct Bundle<'a> {
    /// The least of their ids.
    id: &'a str,
    cost: u128,
    /// Positions among the pieces.
    tests: Vec<usize>,
}

/// What each part costs so far, with its number.
#[derive(Clone)]
pub(super) struct Loads(BinaryHeap<Reverse<(u128, u32)>>);

impl Loads {
    /// Empty parts, for at most `tests` tests.
    pub fn new(parts: u32, tests: usize) -> Self {
        Self((1..=parts).take(tests).map(|number| Reverse((0, number))).collect())
    }

    /// The number of each test's part.
    pub fn deal<'a>(&mut self, mut pieces: Vec<Piece<'a>>) -> HashMap<&'a str, u32> {
        pieces.sort_unstable_by_key(|piece| piece.id);
        pieces.dedup_by_key(|piece| piece.id);
        let smallest = smallest_bundles(&pieces);
        let attempt = |limit: u128| {
            let mut loads = self.clone();
            let numbers = loads.place(grouped(&smallest, limit, 0), pieces.len());
            (loads, numbers)
        };
        let finest = attempt(0);
        let total = pieces.iter().map(|piece| piece.cost).sum();
        let limits = std::iter::successors(Some(total), |limit: &u128| Some(limit / 2))
            .take_while(|&limit| limit > 0);
        let allowed = finest.0.longest() * (100 + SLACK) / 100;
        let is_good =
            |(loads, _): &(Self, _)| loads.longest() <= allowed && loads.used() == finest.0.used();
        let (loads, numbers) = limits.map(attempt).find(is_good).unwrap_or(finest);
        *self = loads;
        pieces.iter().map(|piece| piece.id).zip(numbers).collect()
    }

    /// The costliest bundle first, each to the lightest part.
    fn place(&mut self, mut bundles: Vec<Bundle<'_>>, tests: usize) -> Vec<u32> {
        bundles.sort_by_key(|bundle| Reverse(bundle.cost));
        let mut numbers = vec![0; tests];
        for bundle in bundles {
            if let Some(mut lightest) = self.0.peek_mut() {
                let Reverse((load, number)) = &mut *lightest;
                *load += bundle.cost;
                bundle.tests.iter().for_each(|&test| numbers[test] = *number);
            }
        }
        numbers
    }

    fn longest(&self) -> u128 {
        self.0.iter().map(|part| part.0.0).max().unwrap_or(0)
    }

    fn used(&self) -> usize {
        self.0.iter().filter(|part| part.0.0 > 0).count()
    }
}

/// Joins the bundles whose ids agree up to the part at `depth`, where they cost at most `limit`
/// together. The others are grouped by their next part.
fn grouped<'a>(bundles: &[Bundle<'a>], limit: u128, depth: usize) -> Vec<Bundle<'a>> {
    let part = |bundle: &Bundle<'a>| bundle.id.split("::").nth(depth);
    let of_group = |group: &[Bundle<'a>]| {
        let cost = group.iter().map(|bundle| bundle.cost).sum();
        if cost <= limit || group.len() == 1 {
            let tests = group.iter().flat_map(|bundle| &bundle.tests).copied().collect();
            vec![Bundle { id: group[0].id, cost, tests }]
        } else if depth < MAX_DEPTH {
            grouped(group, limit, depth + 1)
        } else {
            group.to_vec()
        }
    };
    bundles.chunk_by(|a, b| part(a) == part(b)).flat_map(of_group).collect()
}

/// The tests that need each other, and each other test alone. `pieces` are sorted by id.
fn smallest_bundles<'a>(pieces: &[Piece<'a>]) -> Vec<Bundle<'a>> {
    let mut links = vec![Vec::new(); pieces.len()];
    for (at, piece) in pieces.iter().enumerate() {
        for needed in piece
            .needs
            .iter()
            .filter_map(|id| pieces.binary_search_by_key(id, |piece| piece.id).ok())
        {
            links[at].push(needed);
            links[needed].push(at);
        }
    }
    let mut is_bundled = vec![false; pieces.len()];
    let mut bundles = Vec::new();
    for (first, piece) in pieces.iter().enumerate() {
        let (mut bundle, mut waiting) =
            (Bundle { id: piece.id, cost: 0, tests: Vec::new() }, vec![first]);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_bundled[at], true) {
                bundle.cost += pieces[at].cost;
                bundle.tests.push(at);
                waiting.extend(&links[at]);
            }
        }
        if !bundle.tests.is_empty() {
            bundles.push(bundle);
        }
    }
    bundles
}
