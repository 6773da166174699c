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
use crate::source::syntax::Node;

/// State that outlives a call.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State<'t> {
    name: &'t str,
    /// It is a member of an object that the call was given.
    is_of_object: bool,
    /// It gets a new value, and not only new contents.
    is_rebound: bool,
    /// That value is `False`, as for a flag that says the cache is out of date.
    is_cleared: bool,
}

struct Finder<'a, 't> {
    outline: &'a Outline,
    facts: &'a [Facts<'t>],
    /// By a function's name, the state that a call of it may store to.
    stored_by: HashMap<&'t str, HashSet<State<'t>>>,
    /// By a function's name, the tables that it looks into and does not fill.
    read_by: HashMap<&'t str, Vec<&'t str>>,
}

pub(super) fn find(outline: &Outline, facts: &[Facts<'_>]) -> Vec<Cache> {
    let (stored_by, read_by) = Default::default();
    let mut finder = Finder { outline, facts, stored_by, read_by };
    let functions = outline.indexed().filter(|(_, each)| each.kind == Kind::Function);
    let functions: Vec<StatementIndex> = functions.map(|(index, _)| index).collect();
    // Twice, to see through a helper that calls another.
    for &function in functions.iter().chain(&functions) {
        let sources = finder.sources(function);
        let states: Vec<_> =
            finder.body(function).flat_map(|at| finder.stored(function, at, &sources)).collect();
        finder.stored_by.entry(facts[function as usize].assigned[0]).or_default().extend(states);
    }
    finder.read_by = finder.tables_read(&functions);
    let mut caches: Vec<Cache> =
        functions.iter().flat_map(|&function| finder.caches_of(function)).collect();
    caches.sort_by_key(|cache| (cache.function, cache.lines));
    caches.dedup();
    caches
}

/// Whether `condition` may hold because something is missing or out of date, and whether it may
/// because something is there.
pub(super) fn what_is_asked(condition: &Node<'_>) -> (bool, bool) {
    let mut parts = condition.named().map(what_is_asked);
    match condition.kind {
        "not_operator" => parts.next().map_or((true, true), |(missing, there)| (there, missing)),
        "boolean_operator" | "parenthesized_expression" => {
            parts.fold((false, false), |all, part| (all.0 || part.0, all.1 || part.1))
        }
        "comparison_operator" => {
            let is_with_none = condition.named().any(|side| side.kind == "none");
            match condition.get("operators").map_or("", |operator| operator.kind) {
                "not in" => (true, false),
                "in" => (false, true),
                "is" | "==" if is_with_none => (true, false),
                "is not" | "!=" if is_with_none => (false, true),
                _ => (true, true),
            }
        }
        // What a function answers is not known.
        "call" => (
            !condition.text.starts_with("hasattr(") && !condition.text.starts_with("isinstance("),
            true,
        ),
        _ => (false, true),
    }
}

/// What went into each local variable.
#[derive(Default)]
struct Sources<'t> {
    words: HashMap<&'t str, Vec<&'t str>>,
    /// What it is another name for: `table = self.table`.
    aliases: HashMap<&'t str, Vec<&'t str>>,
    /// The statements that assign it.
    assigners: HashMap<&'t str, Vec<StatementIndex>>,
}

impl<'t> Sources<'t> {
    /// The words of a statement, and those that went into its variables.
    fn behind<'s>(&'s self, facts: &'s Facts<'t>) -> impl Iterator<Item = &'t str> {
        let through = facts.words.iter().filter_map(|word| self.words.get(word)).flatten();
        facts.words.iter().chain(through).copied()
    }
}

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
        for (at, facts) in self.body(function).map(|at| (at, &self.facts[at as usize])) {
            for &name in &facts.assigned {
                sources.assigners.entry(name).or_default().push(at);
                let words: Vec<_> = sources.behind(facts).take(32).collect();
                let known = sources.words.entry(name).or_default();
                known.extend(words.into_iter().take(64_usize.saturating_sub(known.len())));
                if !facts.alias.is_empty() {
                    sources.aliases.entry(name).or_insert_with(|| facts.alias.clone());
                }
            }
        }
        sources
    }

    fn tables_read(&self, functions: &[StatementIndex]) -> HashMap<&'t str, Vec<&'t str>> {
        let states = self.stored_by.values().flatten();
        let tables: HashSet<&str> = states.filter(|it| !it.is_rebound).map(|it| it.name).collect();
        let mut read_by: HashMap<_, Vec<_>> = HashMap::default();
        for &function in functions {
            let name = self.facts[function as usize].assigned[0];
            if self.stored_by[name].is_empty() {
                let words = self.body(function).flat_map(|at| &self.facts[at as usize].words);
                read_by.entry(name).or_default().extend(words.filter(|it| tables.contains(*it)));
            }
        }
        read_by
    }

    fn state_of(
        &self,
        function: StatementIndex,
        store: &Store<'t>,
        sources: &Sources<'t>,
    ) -> Option<State<'t>> {
        let locals = &self.facts[function as usize].locals;
        let alias =
            sources.aliases.get(store.path[0]).filter(|_| store.path.len() == 1 && !store.rebinds);
        let path = alias.unwrap_or(&store.path);
        let (root, name) = (path[0], path[path.len() - 1]);
        let is_of_object =
            root == "self" || (locals.contains(root) && !conventions::is_class_variable(root));
        // A table that the caller passes may be one that it keeps.
        let is_passed = path.len() == 1 && !store.rebinds && !sources.assigners.contains_key(root);
        (path.len() > 1 || !locals.contains(root) || is_passed).then_some(State {
            name,
            is_of_object: is_of_object && (root == "self" || !is_passed),
            is_rebound: store.rebinds,
            is_cleared: false,
        })
    }

    /// The state that the statement at `at` stores to, itself or through a function of this file.
    fn stored(
        &self,
        function: StatementIndex,
        at: StatementIndex,
        sources: &Sources<'t>,
    ) -> Vec<State<'t>> {
        let facts = &self.facts[at as usize];
        let own = facts.stores.iter().filter_map(|store| self.state_of(function, store, sources));
        let own = own.map(|state| State { is_cleared: facts.clears, ..state });
        let helpers = facts.calls.iter().filter_map(|(path, _)| match path[..] {
            [name] | ["self" | "cls", name] => self.stored_by.get(name),
            _ => None,
        });
        own.chain(helpers.flatten().copied()).collect()
    }

    fn caches_of(&self, function: StatementIndex) -> Vec<Cache> {
        let (outline, own) = (self.outline, &self.facts[function as usize]);
        let sources = self.sources(function);
        // With `__new__`, `__init__` may get the same object again.
        let is_of_new_object = own.assigned[0] == "__init__"
            && !outline
                .children(outline.at(function).parent)
                .any(|at| self.facts[at as usize].assigned == ["__new__"]);
        // For each name, the conditions so far that look at it.
        let mut guards: HashMap<&str, Vec<StatementIndex>> = HashMap::default();
        let mut caches = Vec::new();
        for at in self.body(function) {
            let facts = &self.facts[at as usize];
            let mut states = self.stored(function, at, &sources);
            states.extend(self.loaded_elsewhere(function, at));
            states.extend(self.kept_elsewhere(at, &sources));
            states.retain(|state| !(state.is_of_object && is_of_new_object));
            for state in states {
                let earlier = guards.get(state.name).into_iter().flatten().rev().take(8);
                let mut fills: Vec<_> = earlier
                    .filter_map(|&guard| Some((guard, self.fill(guard, at, state)?)))
                    .collect();
                // `self.table = self.table or build()`
                let sets_it = |store: &Store<'_>| store.path.last() == Some(&state.name);
                let is_own_guard = facts.chooses
                    && facts.words.contains(&state.name)
                    && !facts.calls.is_empty()
                    && state.is_rebound == facts.stores.iter().any(sets_it);
                fills.extend(is_own_guard.then_some((at, at..at + 1)));
                caches.extend(fills.into_iter().map(|(guard, fill)| Cache {
                    function,
                    lines: (outline.at(fill.start).lines.0, outline.at(fill.end - 1).lines.1),
                    readers: Readers::Guard(guard),
                    member: state.is_of_object.then(|| Name::of(state.name)),
                    has_keys: !state.is_rebound && self.asks_for_key(guard, &sources),
                    decorator: None,
                    has_calls: fill.clone().any(|at| !self.facts[at as usize].calls.is_empty()),
                }));
            }
            if let Some(guard) = self.guard_at(at) {
                let through_helpers =
                    sources.behind(facts).filter_map(|word| self.read_by.get(word)).flatten();
                for word in sources.behind(facts).chain(through_helpers.copied()) {
                    let known = guards.entry(word).or_default();
                    known.extend((known.last() != Some(&guard)).then_some(guard));
                }
            }
        }
        caches
    }

    /// `key in table`, `table.get(key)`, or a look-up in a `try`.
    fn asks_for_key(&self, guard: StatementIndex, sources: &Sources<'t>) -> bool {
        let facts = &self.facts[guard as usize];
        facts.catches || facts.has_in || sources.behind(facts).any(|word| word == "get")
    }

    /// `if not registry.is_loaded: registry.load()`, where `load` is in another file.
    fn loaded_elsewhere(&self, function: StatementIndex, at: StatementIndex) -> Option<State<'t>> {
        let (path, _) =
            self.facts[at as usize].calls.first().filter(|call| call.1 && call.0.len() > 1)?;
        let condition = self.outline.at(self.outline.at(at).parent?).parent?;
        let is_global =
            !self.facts[function as usize].locals.contains(path[0]) && path[0] != "self";
        let is_load = is_global && !conventions::only_reads(path[path.len() - 1]);
        (is_load && self.facts[condition as usize].asks == (true, false)).then_some(State {
            name: path[0],
            is_of_object: false,
            is_rebound: false,
            is_cleared: false,
        })
    }

    /// `found = look_up(key)`, then on a miss `found = build(key)` and `keep(key, found)`.
    fn kept_elsewhere(&self, at: StatementIndex, sources: &Sources<'t>) -> Option<State<'t>> {
        let (outline, facts) = (self.outline, &self.facts[at as usize]);
        let is_made_anew = |word: &&&str| match sources.assigners.get(**word).map(Vec::as_slice) {
            Some(&[first, .., last]) => {
                !self.facts[first as usize].calls.is_empty()
                    && last < at
                    && outline.at(last).parent == outline.at(at).parent
            }
            _ => false,
        };
        facts.calls.first().filter(|(path, is_for_effect)| {
            *is_for_effect && !sources.assigners.contains_key(path[0])
        })?;
        let name = facts.words.iter().find(is_made_anew)?;
        Some(State { name, is_of_object: false, is_rebound: false, is_cleared: false })
    }

    /// The condition or loop that the statement at `at` is, or the `try` or `with` that it is first in.
    fn guard_at(&self, at: StatementIndex) -> Option<StatementIndex> {
        let statement = self.outline.at(at);
        // `while len(table) < size:`
        let is_loop_by_size =
            statement.kind == Kind::Region && self.facts[at as usize].words.contains(&"len");
        if statement.kind == Kind::Branch || is_loop_by_size {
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
        state: State<'t>,
    ) -> Option<std::ops::Range<StatementIndex>> {
        let outline = self.outline;
        let condition = outline.at(guard);
        let (if_missing, if_there) = self.facts[guard as usize].asks;
        let (fills_if_so, fills_if_not) =
            (if_missing || state.is_cleared, if_there || state.is_cleared);
        if store < condition.end {
            let clause =
                outline.outwards(store).find(|&at| outline.at(at).parent == Some(guard))?;
            let is_tried = self.facts[guard as usize].catches && clause == guard + 1;
            // The statements of an `elif` stand directly in it.
            let is_elif = outline.at(guard + 1).hash != 0;
            let fill =
                if is_elif { guard + 1..condition.end } else { clause + 1..outline.at(clause).end };
            let is_on_a_miss =
                if is_elif || clause == guard + 1 { fills_if_so } else { fills_if_not };
            return (is_on_a_miss && !is_tried && !fill.is_empty()).then_some(fill);
        }
        // `if key in table: return table[key]`, and the fill follows.
        let exits = outline.inside(Some(guard)).any(|at| self.facts[at as usize].exits);
        let around =
            outline.outwards(guard).take_while(|&at| outline.at(at).end <= store).last()?;
        let end = outline.inside(outline.at(around).parent).end;
        // The `else` of a question whether something is missing may be what exits.
        let has_else = outline.children(Some(guard)).count() > 1;
        (exits && (fills_if_not || has_else)).then(|| outline.at(around).end..end)
    }
}
