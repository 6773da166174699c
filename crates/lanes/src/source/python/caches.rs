//! Finds caches by their shape: a function looks at some state that outlives it, and then, on
//! one path only, stores to that state.
//!
//! ```python
//! if self._table is None:    # the guard
//!     self._table = build()  # the fill
//! ```

use foldhash::{HashMap, HashSet};

use super::conventions;
use super::expressions::{Facts, Store};
use crate::source::outline::{Cache, Kind, Name, Outline, Readers, StatementIndex};

/// State that outlives a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State<'t> {
    name: &'t str,
    /// It is a member of an object that the call was given.
    is_of_object: bool,
}

struct Finder<'a, 't> {
    outline: &'a Outline,
    facts: &'a [Facts<'t>],
    /// By a function's name, the state that a call of it may store to.
    stored_by: HashMap<&'t str, HashSet<State<'t>>>,
}

pub(super) fn find(outline: &Outline, facts: &[Facts<'_>]) -> Vec<Cache> {
    let mut finder = Finder { outline, facts, stored_by: HashMap::default() };
    let functions = outline.indexed().filter(|(_, each)| each.kind == Kind::Function);
    let functions: Vec<StatementIndex> = functions.map(|(index, _)| index).collect();
    // Twice, to see through a helper that calls another.
    for &function in functions.iter().chain(&functions) {
        let sources = finder.sources(function);
        let states: Vec<_> =
            finder.body(function).flat_map(|at| finder.stored(function, at, &sources)).collect();
        finder.stored_by.entry(facts[function as usize].assigned[0]).or_default().extend(states);
    }
    let mut caches: Vec<Cache> =
        functions.iter().flat_map(|&function| finder.caches_of(function)).collect();
    caches.sort_by_key(|cache| (cache.function, cache.lines));
    caches.dedup();
    caches
}

/// For each local variable, the names that went into it.
type Sources<'t> = HashMap<&'t str, Vec<&'t str>>;

impl<'t> Finder<'_, 't> {
    /// The statements of `function`, without those of functions inside it.
    fn body(&self, function: StatementIndex) -> impl Iterator<Item = StatementIndex> {
        let end = self.outline.at(function).end;
        let next = move |&at: &StatementIndex| {
            let each = self.outline.at(at);
            Some(if each.kind == Kind::Function { each.end } else { at + 1 }).filter(|&at| at < end)
        };
        std::iter::successors((function + 1 < end).then_some(function + 1), next)
    }

    fn sources(&self, function: StatementIndex) -> Sources<'t> {
        let mut sources = Sources::default();
        for facts in self.body(function).map(|at| &self.facts[at as usize]) {
            for &name in &facts.assigned {
                let through = facts.words.iter().filter_map(|word| sources.get(word)).flatten();
                let words: Vec<_> = facts.words.iter().chain(through).take(32).copied().collect();
                sources.entry(name).or_default().extend(words);
            }
        }
        sources
    }

    fn state_of(
        &self,
        function: StatementIndex,
        store: &Store<'t>,
        sources: &Sources<'t>,
    ) -> Vec<State<'t>> {
        let locals = &self.facts[function as usize].locals;
        let (root, name) = (store.path[0], store.path[store.path.len() - 1]);
        if !locals.contains(root) {
            return vec![State { name, is_of_object: root == "self" }];
        }
        if store.path.len() > 1 {
            return vec![State { name, is_of_object: !conventions::is_class_variable(root) }];
        }
        // `table = self.table`, and then `table[key] = x`.
        let origins = sources.get(root).filter(|_| !store.rebinds).map_or(&[][..], Vec::as_slice);
        let is_of_object = origins.contains(&"self");
        let shared = origins
            .iter()
            .filter(|word| !locals.contains(*word) && !conventions::is_harmless(word));
        shared.take(2).map(|&name| State { name, is_of_object }).collect()
    }

    /// The state that the statement at `at` stores to, itself or through a function of this file.
    fn stored(
        &self,
        function: StatementIndex,
        at: StatementIndex,
        sources: &Sources<'t>,
    ) -> Vec<State<'t>> {
        let facts = &self.facts[at as usize];
        let own = facts.stores.iter().flat_map(|store| self.state_of(function, store, sources));
        let helpers = facts.calls.iter().filter_map(|(path, _)| match path[..] {
            [name] | ["self" | "cls", name] => self.stored_by.get(name),
            _ => None,
        });
        own.chain(helpers.flatten().copied()).collect()
    }

    fn caches_of(&self, function: StatementIndex) -> Vec<Cache> {
        let (outline, own) = (self.outline, &self.facts[function as usize]);
        // A generator's caller runs between its lines.
        if own.yields {
            return Vec::new();
        }
        let sources = self.sources(function);
        // For each name, the conditions so far that look at it.
        let mut guards: HashMap<&str, Vec<StatementIndex>> = HashMap::default();
        let mut caches = Vec::new();
        for at in self.body(function) {
            let facts = &self.facts[at as usize];
            let mut states = self.stored(function, at, &sources);
            states.extend(self.loaded_elsewhere(function, at));
            states.retain(|state| !(state.is_of_object && own.assigned[0] == "__init__"));
            for state in states {
                let earlier = guards.get(state.name).into_iter().flatten().rev().take(8);
                let mut fills: Vec<_> =
                    earlier.filter_map(|&guard| Some((guard, self.fill(guard, at)?))).collect();
                // `self.table = self.table or build()`
                let is_own_guard = facts.chooses
                    && facts.words.contains(&state.name)
                    && !facts.calls.is_empty()
                    && facts
                        .stores
                        .iter()
                        .any(|store| store.rebinds && store.path.last() == Some(&state.name));
                fills.extend(is_own_guard.then_some((at, at..at + 1)));
                caches.extend(fills.into_iter().map(|(guard, fill)| Cache {
                    function,
                    lines: (outline.at(fill.start).lines.0, outline.at(fill.end - 1).lines.1),
                    readers: Readers::Guard(guard),
                    member: state.is_of_object.then(|| Name::of(state.name)),
                    has_calls: fill.clone().any(|at| !self.facts[at as usize].calls.is_empty()),
                }));
            }
            if let Some(guard) = self.guard_at(at) {
                let through = facts.words.iter().filter_map(|word| sources.get(word)).flatten();
                for &word in facts.words.iter().chain(through) {
                    let known = guards.entry(word).or_default();
                    known.extend((known.last() != Some(&guard)).then_some(guard));
                }
            }
        }
        caches
    }

    /// `if not registry.is_loaded: registry.load()`, where `load` is in another file.
    fn loaded_elsewhere(&self, function: StatementIndex, at: StatementIndex) -> Option<State<'t>> {
        let (path, _) =
            self.facts[at as usize].calls.first().filter(|call| call.1 && call.0.len() > 1)?;
        let condition = self.outline.at(self.outline.at(at).parent?).parent?;
        let is_global =
            !self.facts[function as usize].locals.contains(path[0]) && path[0] != "self";
        let is_load = is_global && !conventions::only_reads(path[path.len() - 1]);
        (is_load && self.facts[condition as usize].is_negative)
            .then_some(State { name: path[0], is_of_object: false })
    }

    /// The condition that the statement at `at` is, or the `try` or `with` that it is first in.
    fn guard_at(&self, at: StatementIndex) -> Option<StatementIndex> {
        let statement = self.outline.at(at);
        if statement.kind == Kind::Branch {
            return Some(at);
        }
        let region = self.outline.at(statement.parent?).parent?;
        let is_tried = self.facts[region as usize].catches;
        let is_in_body = statement.parent == Some(region + 1);
        (self.outline.at(region).kind == Kind::Region && is_tried && is_in_body).then_some(region)
    }

    /// The statements that run, with `store`, only if `guard` finds the cache empty.
    fn fill(
        &self,
        guard: StatementIndex,
        store: StatementIndex,
    ) -> Option<std::ops::Range<StatementIndex>> {
        let outline = self.outline;
        let condition = outline.at(guard);
        if store < condition.end {
            let clause =
                outline.outwards(store).find(|&at| outline.at(at).parent == Some(guard))?;
            let is_tried = condition.kind == Kind::Region && clause == guard + 1;
            // The statements of an `elif` stand directly in it.
            let is_elif = outline.at(guard + 1).hash != 0;
            let fill =
                if is_elif { guard + 1..condition.end } else { clause + 1..outline.at(clause).end };
            return (!is_tried && !fill.is_empty()).then_some(fill);
        }
        // `if key in table: return table[key]`, and the fill follows.
        let exits = outline.inside(Some(guard)).any(|at| self.facts[at as usize].exits);
        let around =
            outline.outwards(guard).take_while(|&at| outline.at(at).end <= store).last()?;
        let end = outline.inside(outline.at(around).parent).end;
        exits.then(|| outline.at(around).end..end)
    }
}
