//! How one outline of a file differs from another.

use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::outline::{Kind, Name, Outline, Purpose, Scope, StatementIndex};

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
    /// This import or function stands elsewhere in its block.
    Moved(StatementIndex),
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
        let (mut position, mut removed, mut inserted) = (0, Vec::new(), Vec::new());
        for step in capture_diff_slices_deadline(Algorithm::Myers, &old_keys, &new_keys, deadline) {
            let (olds, news) = (&before[step.old_range()], &after[step.new_range()]);
            if let DiffOp::Equal { .. } = step {
                olds.iter().zip(news).for_each(|(&a, &b)| self.compare_statements(old, new, a, b));
            } else {
                let place = place_in(old, &before, position, parent);
                removed.extend(olds);
                inserted.extend(news.iter().map(|&at| (at, place)));
            }
            position += olds.len();
        }
        if removed.is_empty() && inserted.is_empty() {
            return;
        }
        let (movable, mut targets) = (movable(old, parent), movable(new, new_parent));
        targets.retain(|_, at| inserted.binary_search_by_key(at, |each| each.0).is_ok());
        let mut moved = HashSet::default();
        for at in removed {
            match targets.get(&key(old, at)).filter(|_| movable.contains_key(&key(old, at))) {
                Some(&target) => {
                    self.differences.push(Difference::Moved(at));
                    self.compare_statements(old, new, at, target);
                    moved.insert(target);
                }
                None => self.differences.push(Difference::Removed(at)),
            }
        }
        let inserted = inserted.into_iter().filter(|(new, _)| !moved.contains(new));
        self.differences.extend(inserted.map(|(new, place)| Difference::Inserted {
            new,
            place,
            parent,
        }));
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

/// The statements of a block that mean the same wherever they stand in it: imports and plain
/// functions, whose names nothing else binds.
fn movable(
    outline: &Outline,
    parent: Option<StatementIndex>,
) -> HashMap<(u8, u64), StatementIndex> {
    let Some(scope) = outline
        .children(parent)
        .next()
        .map(|first| outline.at(first).scope)
        .filter(|&scope| scope != Scope::Function)
    else {
        return HashMap::default();
    };
    let mut counts: HashMap<&str, u32> = HashMap::default();
    let siblings =
        outline.inside(parent).map(|at| outline.at(at)).filter(|each| each.scope == scope);
    siblings
        .clone()
        .filter(|each| each.purpose != Purpose::Special || each.kind == Kind::Function)
        .flat_map(|each| &each.binds)
        .for_each(|name| *counts.entry(name).or_default() += 1);
    let has_star =
        siblings.clone().any(|each| each.import.as_ref().is_some_and(|import| import.name == "*"));
    let is_movable = |&at: &StatementIndex| {
        let each = outline.at(at);
        let is_alone = matches!(&each.binds[..], [name] if counts.get(&**name) == Some(&1));
        matches!(each.kind, Kind::Import | Kind::Function)
            && is_alone
            && !each.is_decorated
            && !has_star
    };
    outline.children(parent).filter(is_movable).map(|at| (key(outline, at), at)).collect()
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
    next.or_else(earlier).copied().or_else(|| outline.witness_within(parent?))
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
        earlier.or_else(|| self.witness_within(statement.parent?))
    }

    /// The same for whoever got to the top of the block in `parent`. A method is silent as it is
    /// defined, but each call leaves a trace.
    pub fn witness_within(&self, parent: StatementIndex) -> Option<StatementIndex> {
        if self.at(parent).kind == Kind::Function { Some(parent) } else { self.witness(parent) }
    }
}
