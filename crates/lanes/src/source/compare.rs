//! How one outline of a file differs from another.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::outline::{Kind, Name, Outline, Scope, StatementIndex};

/// After this long, what is left of a block counts as replaced. Only huge rewrites take so long.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Difference {
    /// This statement of the old outline is gone, with all inside it.
    Removed(StatementIndex),
    /// This statement of the new outline was not there.
    Inserted {
        new: StatementIndex,
        /// Whoever reaches its place ran this old statement; `None` at the top of a file.
        place: Option<StatementIndex>,
        /// The old statement that it is inside.
        parent: Option<StatementIndex>,
    },
    /// A function or a class keeps its name, but has other parameters, bases or decorators.
    Head { old: StatementIndex, new: StatementIndex },
    /// This old statement has other docs.
    Docs(StatementIndex),
    /// This old statement has other annotations.
    Annotations(StatementIndex),
}

pub(crate) struct Comparison {
    pub differences: Vec<Difference>,
    /// For each old statement, the same one in the new outline.
    pub matches: Vec<Option<StatementIndex>>,
}

impl Comparison {
    pub fn of(old: &Outline, new: &Outline) -> Self {
        let matches = vec![None; old.statements.len()];
        let mut comparison = Self { differences: Vec::new(), matches };
        comparison.compare_blocks(old, new, None, None);
        comparison
    }

    fn compare_blocks(
        &mut self,
        old: &Outline,
        new: &Outline,
        parent: Option<StatementIndex>,
        new_parent: Option<StatementIndex>,
    ) {
        let before: Vec<_> = old.children(parent).collect();
        let after: Vec<_> = new.children(new_parent).collect();
        let keys =
            |outline, block: &[u32]| Vec::from_iter(block.iter().map(|&at| key(outline, at)));
        let (old_keys, new_keys) = (keys(old, &before), keys(new, &after));
        let deadline = Some(Instant::now() + PATIENCE);
        // Where the old block has got to. The library does not promise that of an insertion.
        let mut position = 0;
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline) {
            let (olds, news) = (&before[step.old_range()], &after[step.new_range()]);
            if let DiffOp::Equal { .. } = step {
                olds.iter().zip(news).for_each(|(&a, &b)| self.compare_statements(old, new, a, b));
            } else {
                let place = place_in(old, &before, position, parent);
                let inserted = |&new| Difference::Inserted { new, place, parent };
                self.differences.extend(olds.iter().map(|&at| Difference::Removed(at)));
                self.differences.extend(news.iter().map(inserted));
            }
            position += olds.len();
        }
    }

    fn compare_statements(&mut self, old: &Outline, new: &Outline, a: u32, b: u32) {
        self.matches[a as usize] = Some(b);
        let (before, after) = (old.at(a), new.at(b));
        let head = (before.hash != after.hash).then_some(Difference::Head { old: a, new: b });
        let docs = (before.docs != after.docs).then_some(Difference::Docs(a));
        let annotations =
            (before.annotations != after.annotations).then_some(Difference::Annotations(a));
        self.differences.extend([head, docs, annotations].into_iter().flatten());
        if before.end > a + 1 || after.end > b + 1 {
            self.compare_blocks(old, new, Some(a), Some(b));
        }
    }
}

/// What two statements must share to count as the same one.
fn key(outline: &Outline, index: StatementIndex) -> (u8, u64) {
    let statement = outline.at(index);
    let is_definition = matches!(statement.kind, Kind::Function | Kind::Class);
    match statement.binds.first().filter(|_| is_definition) {
        Some(name) => (statement.kind as u8, Name::of(name).0.into()),
        None => (statement.kind as u8, statement.hash),
    }
}

/// A statement that left a trace for whoever got to `position` in `block`.
fn place_in(
    outline: &Outline,
    block: &[StatementIndex],
    position: usize,
    parent: Option<StatementIndex>,
) -> Option<StatementIndex> {
    let leaves_trace = |at: &&StatementIndex| !outline.at(**at).is_silent;
    let next = block.get(position).filter(leaves_trace);
    let earlier = || block[..position].iter().rfind(leaves_trace);
    next.or_else(earlier).copied().or_else(|| outline.witness(parent?))
}

impl Outline {
    /// A statement that left a trace for whoever ran the one at `index`: itself, unless it is
    /// silent. `None` if only loading the file comes before it.
    pub fn witness(&self, index: StatementIndex) -> Option<StatementIndex> {
        let statement = self.at(index);
        if !statement.is_silent {
            return Some(index);
        }
        // The members of a class run with it, in a function as in a file.
        if statement.scope == Scope::Class {
            return Some(self.top_level(index));
        }
        let earlier = self.children(statement.parent).take_while(|&at| at < index);
        let earlier = earlier.filter(|&at| !self.at(at).is_silent).last();
        earlier.or_else(|| self.witness(statement.parent?))
    }
}
