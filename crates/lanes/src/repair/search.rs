//! Finds the dropped tests that a kept test cannot do without.
//!
//! The suspects are ranked, and the lane is run with ever more of the first ones until it is
//! cured. Bisection finds the one that tipped it, and the search goes on among those before.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use suitecut_files::Result;
use suitecut_select::matrix::{Matrix, TestIndex};
use suitecut_select::plan::Plan;

use super::observed::{Observed, Victim};
use super::{Stage, Trials};

/// How many runs all searches together may take. After that, suspects are kept untried.
pub(super) const PROBES: u32 = 40;
/// How many suspects are ranked by what they cover, and not by how near they are.
const HINTS: usize = 4;

pub(super) struct Search<'a, 'r> {
    pub trials: &'a mut Trials<'r>,
    pub matrix: &'a Matrix,
    pub plan: &'a Plan,
}

/// For each set of tests that was added to the lane, which victims it cured.
type Results = BTreeMap<BTreeSet<TestIndex>, Vec<bool>>;

impl Search<'_, '_> {
    /// For each victim the tests that it needs, or `None` if not even the whole suite cures it.
    pub fn causes(
        mut self,
        victims: &[Victim],
        seen: &Observed,
        round: u32,
    ) -> Result<Vec<Option<Vec<TestIndex>>>> {
        let mut results = Results::new();
        let mut causes = Vec::new();
        for (at, victim) in victims.iter().enumerate() {
            let suspects = self.suspects(victim, seen);
            // Many victims often have one cause, so what was found for others is tried first.
            let cured_by = |needs: &&Vec<TestIndex>| {
                results.get(&needs.iter().copied().collect()).is_some_and(|cured| cured[at])
            };
            let shared = causes.iter().flatten().find(cured_by).cloned();
            let mut cures = |added: &[TestIndex]| {
                Ok(self.probe(added, victims, &mut results)?.map(|cured| cured[at]))
            };
            causes.push(match shared {
                Some(needs) => Some(needs),
                None => narrow(&suspects, 4_usize.pow(round), &mut cures)?,
            });
        }
        Ok(causes)
    }

    /// Every dropped test, the likeliest first.
    fn suspects(&self, victim: &Victim, seen: &Observed) -> Vec<TestIndex> {
        let is_dropped = |test: &&TestIndex| !self.plan.verdicts[**test as usize].is_kept();
        // The first test to reach what is lost may have leaked the state that leads there. The
        // first to reach what the victim now has to do itself may have filled a cache for it.
        let clues = victim.lost.iter().copied().chain(seen.gained(self.matrix, victim.test));
        let first_there = |each| self.matrix.covering(each).iter().find(is_dropped).copied();
        let mut suspects: IndexSet<TestIndex> =
            clues.filter(|_| !victim.failed).filter_map(first_there).collect();
        suspects.truncate(HINTS);
        let (before, after): (Vec<_>, Vec<_>) =
            self.plan.dropped().partition(|&test| test < victim.test);
        suspects.extend(before.into_iter().rev().chain(after));
        suspects.into_iter().collect()
    }

    /// Which victims are cured when `added` run too; `None` if no run is left to find out.
    fn probe<'m>(
        &mut self,
        added: &[TestIndex],
        victims: &[Victim],
        results: &'m mut Results,
    ) -> Result<Option<&'m Vec<bool>>> {
        let added: BTreeSet<TestIndex> = added.iter().copied().collect();
        if !results.contains_key(&added) && self.trials.probes > 0 {
            self.trials.probes -= 1;
            let left_out = self.plan.dropped().filter(|test| !added.contains(test));
            let observed = self.trials.run(self.matrix, left_out, Stage::Searching)?;
            results.insert(
                added.clone(),
                victims.iter().map(|victim| observed.cures(victim)).collect(),
            );
        }
        Ok(results.get(&added))
    }
}

/// Says whether adding some tests cures the victim, while there are runs left.
type Cures<'a> = dyn FnMut(&[TestIndex]) -> Result<Option<bool>> + 'a;

/// A few of `suspects` that cure; `None` if not even all do. If the runs give out before any
/// cure is seen, it is the first `guess` of them.
fn narrow(
    suspects: &[TestIndex],
    guess: usize,
    cures: &mut Cures<'_>,
) -> Result<Option<Vec<TestIndex>>> {
    if suspects.is_empty() {
        return Ok(None);
    }
    let (mut too_few, mut enough) = (0, 1);
    loop {
        match cures(&suspects[..enough])? {
            Some(true) => break,
            Some(false) if enough == suspects.len() => return Ok(None),
            Some(false) => (too_few, enough) = (enough, suspects.len().min(enough * 4)),
            None => return Ok(Some(suspects[..enough.max(guess).min(suspects.len())].to_vec())),
        }
    }
    // From here on, `needs` with the first `enough` suspects is a cure.
    let mut needs = Vec::new();
    let with = |needs: &[TestIndex], count: usize| [needs, &suspects[..count]].concat();
    while enough > 0 {
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            match cures(&with(&needs, middle))? {
                Some(true) => enough = middle,
                Some(false) => too_few = middle,
                None => return Ok(Some(with(&needs, enough))),
            }
        }
        (too_few, enough) = (0, enough - 1);
        needs.push(suspects[enough]);
        if cures(&needs)? == Some(true) {
            break;
        }
    }
    Ok(Some(needs))
}
