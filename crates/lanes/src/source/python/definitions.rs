//! Functions and classes, their decorators, and which names in a function are its own.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::expressions::{Facts, Reader, path_of};
use super::statements::{Place, is_docstring};
use super::tokens::Hasher;
use super::{Builder, conventions};
use crate::source::outline::{
    Action, Cache, Kind, Name, Owner, Purpose, Readers, Role, Scope, Statement, StatementIndex,
    Use, Verb,
};
use crate::source::syntax::Node;

/// How many objects one local variable is taken to stand for.
const MAX_ORIGINS: usize = 32;

/// What is known of a function whose body is being read.
#[derive(Default)]
pub(super) struct Function<'t> {
    assigned: HashSet<&'t str>,
    /// Those that it declares `global` or `nonlocal`.
    outer: HashSet<&'t str>,
    globals: HashSet<&'t str>,
    /// Parameters whose default is a list or the like, which all calls share.
    shared_defaults: HashSet<&'t str>,
    yields: bool,
    pub forwards: bool,
}

impl<'t> Function<'t> {
    pub fn note(&mut self, facts: &Facts<'t>, is_in_class: bool) {
        self.assigned.extend(facts.assigned.iter().filter(|_| !is_in_class));
        self.yields |= facts.yields;
    }

    pub fn declare_outer(&mut self, names: impl Iterator<Item = &'t str>, are_global: bool) {
        for name in names {
            self.outer.insert(name);
            self.globals.extend(are_global.then_some(name));
        }
    }
}

/// The values of `@pytest.mark.parametrize(names, values)`.
fn cases_of<'n, 't>(decorator: &'n Node<'t>) -> Option<&'n Node<'t>> {
    let is_parametrize =
        decorator.kind == "call" && path_of(decorator).ends_with(&["mark", "parametrize"]);
    let values = decorator.get("arguments").filter(|_| is_parametrize)?.named().nth(1)?;
    (values.kind != "keyword_argument").then_some(values)
}

impl<'t> Builder<'t> {
    pub(super) fn definition(&mut self, whole: &Node<'t>, place: Place) {
        let node = whole.get("definition").unwrap_or(whole);
        let (Some(name), Some(body)) = (node.get("name"), node.get("body")) else { return };
        let is_class = node.kind == "class_definition";
        let decorators = whole.named().filter(|part| part.kind == "decorator");
        let decorators: Vec<&Node<'t>> =
            decorators.filter_map(|each| each.named().next()).collect();
        let kind = if is_class { Kind::Class } else { Kind::Function };
        let texts: Vec<&str> = decorators.iter().map(|decorator| decorator.text).collect();
        let mut purpose = conventions::purpose_of(name.text, kind, place.scope, &texts);
        let docstring = body.named().next().filter(|first| is_docstring(first));
        let colon = node.children.iter().rfind(|part| part.kind == ":").unwrap_or(name);
        let lines = (whole.lines.0, docstring.unwrap_or(colon).lines.1);

        let (mut hash, mut annotations, mut docs) = <(Hasher, Hasher, Hasher)>::default();
        let cases = |decorator| cases_of(decorator).filter(|_| purpose == Purpose::Test);
        decorators
            .iter()
            .filter_map(|each| cases(each))
            .for_each(|values| self.cases(values, lines, place));
        let mut reader = self.reader(place);
        let mut wrappers = Vec::new();
        for &decorator in &decorators {
            let path = self.aliases.full_path(&path_of(decorator));
            if let Some(values) = cases(decorator) {
                let arguments = decorator.get("arguments").into_iter().flat_map(Node::named);
                for other in arguments.filter(|other| other.offset != values.offset) {
                    hash.add_whole(other);
                    reader.read(other, Role::Reads);
                }
            } else {
                hash.add_whole(decorator);
                let is_for_tests =
                    purpose == Purpose::Test || (is_class && name.text.contains("Test"));
                read_decorator(&mut reader, decorator, &path, is_for_tests);
                wrappers.extend((!conventions::is_transparent(&path)).then_some(path));
            }
        }
        for part in node.children.iter().filter(|part| part.field != "body" && part.kind != "->") {
            match part.field {
                // A class's are part of what it is: `Box[int]` needs them.
                "type_parameters" if is_class => hash.add_whole(part),
                "type_parameters" => annotations.add_whole(part),
                _ => hash.add_node(part, &mut annotations),
            }
        }
        docstring.into_iter().for_each(|text| docs.add_whole(text));
        let mut function = Function { forwards: name.text == "__getattr__", ..Function::default() };
        for part in node.named().filter(|part| !matches!(part.field, "name" | "body")) {
            match part.field {
                "superclasses" => read_bases(&mut reader, part),
                "parameters" => read_parameters(&mut reader, part, &mut function),
                _ => reader.read(part, Role::Reads),
            }
        }
        let mut facts = reader.facts;
        facts.assigned = vec![name.text];
        let is_interface = ["Protocol", "metaclass"]
            .iter()
            .any(|word| node.get("superclasses").is_some_and(|bases| bases.text.contains(word)));
        if is_interface || (is_class && body.text.contains("__subclasshook__")) {
            purpose = Purpose::Interface;
        }
        let renamed = decorators
            .iter()
            .filter(|_| purpose == Purpose::Fixture)
            .filter_map(|each| fixture_name(each));
        facts.assigned.extend(renamed);

        let is_only_marked = decorators.iter().all(|each| path_of(each).contains(&"mark"));
        let statement = Statement {
            kind,
            purpose,
            lines,
            hash: hash.0,
            docs: docs.0 as u32,
            annotations: self.annotations_hash(annotations),
            is_decorated: match purpose {
                Purpose::Test => {
                    !is_only_marked
                        || node.get("parameters").is_some_and(|all| all.text.contains('='))
                }
                _ => !wrappers.is_empty(),
            },
            ..Statement::default()
        };
        let index = self.open(statement, facts, place);
        if is_class {
            let scope = if place.scope == Scope::Function { Scope::Function } else { Scope::Class };
            self.block(body, Place { parent: Some(index), scope, is_in_class: true });
            self.close(index);
        } else {
            self.function_body(index, body, function);
            self.note_plain_decorator(index, name.text);
            self.note_cache(index, name.text, &wrappers);
        }
    }

    fn cases(&mut self, values: &Node<'t>, lines: (u32, u32), place: Place) {
        let (mut reader, mut hash) = (self.reader(place), Hasher::default());
        reader.read(values, Role::Reads);
        hash.add_whole(values);
        let mut facts = reader.facts;
        facts.actions.clear();
        let statement =
            Statement { kind: Kind::Cases, lines, hash: hash.0, ..Statement::default() };
        self.open(statement, facts, place);
    }

    fn function_body(&mut self, index: StatementIndex, body: &Node<'t>, function: Function<'t>) {
        self.functions.push(function);
        self.block(body, Place { parent: Some(index), scope: Scope::Function, is_in_class: false });
        self.close(index);
        let Function { assigned, outer, globals, shared_defaults, yields, .. } =
            self.functions.pop().unwrap_or_default();
        let locals: HashSet<&str> = assigned.difference(&outer).copied().collect();
        self.alter_origins(index, &locals, &shared_defaults);
        for at in index as usize + 1..self.statements.len() {
            self.resolve_locals(at, &locals, &globals);
            self.note_closure(at, &locals);
        }
        // Naming a variable of a function around it, in any branch, adds that to its `locals()`.
        let words = || self.facts[index as usize + 1..].iter().flat_map(|facts| &facts.words);
        if words().any(|word| *word == "locals") {
            let mut hash = Hasher(self.statements[index as usize].hash);
            BTreeSet::from_iter(words()).into_iter().for_each(|word| hash.add(word));
            self.statements[index as usize].hash = hash.0;
        }
        // A `yield` anywhere makes every call behave otherwise.
        self.statements[index as usize].hash ^= u64::from(yields);
        let facts = &mut self.facts[index as usize];
        (facts.yields, facts.locals) =
            (yields, locals.difference(&shared_defaults).copied().collect());
    }

    /// Makes whatever alters a local variable alter what that variable came from.
    fn alter_origins(
        &mut self,
        function: StatementIndex,
        locals: &HashSet<&str>,
        shared_defaults: &HashSet<&str>,
    ) {
        // For each variable, what altering it does. A default value is a part of its function.
        let path = vec![Name::of(self.facts[function as usize].assigned[0])];
        let own = vec![Action { verb: Verb::AltersPartOf, path }];
        let mut origins: HashMap<Name, Vec<Action>> =
            shared_defaults.iter().map(|name| (Name::of(name), own.clone())).collect();
        let locals: HashSet<Name> = locals.iter().map(|name| Name::of(name)).collect();
        for (statement, facts) in
            self.statements.iter_mut().zip(&self.facts).skip(function as usize + 1)
        {
            let behind = |Action { verb, path }: &Action| {
                let direct = || Action { verb: Verb::Alters, path: path.clone() };
                let known = origins.get(&path[0]).cloned();
                let mut found = known
                    .unwrap_or_else(|| Vec::from_iter((!locals.contains(&path[0])).then(direct)));
                if *verb == Verb::DerivesFrom {
                    found.iter_mut().for_each(|each| each.verb = Verb::AltersPartOf);
                }
                found
            };
            let (sources, mut actions): (Vec<_>, Vec<_>) = statement
                .actions
                .drain(..)
                .partition(|each| matches!(each.verb, Verb::Aliases | Verb::DerivesFrom));
            let altering = actions.iter().filter(|each| {
                matches!(each.verb, Verb::Alters | Verb::CallsForEffect)
                    && locals.contains(&each.path[0])
            });
            let altered: Vec<_> = altering.flat_map(behind).collect();
            actions.extend(altered);
            statement.actions = actions;
            let sources: Vec<_> = sources.iter().flat_map(behind).take(MAX_ORIGINS).collect();
            for name in facts.assigned.iter().filter(|_| !sources.is_empty()) {
                let known = origins.entry(Name::of(name)).or_default();
                known.extend(sources.iter().take(MAX_ORIGINS.saturating_sub(known.len())).cloned());
            }
        }
    }

    /// Forgets the uses of a function's own variables. That a name is one becomes part of the
    /// statement's hash, since an assignment anywhere in the function decides it.
    fn resolve_locals(&mut self, at: usize, locals: &HashSet<&str>, globals: &HashSet<&str>) {
        let (statement, facts) = (&mut self.statements[at], &self.facts[at]);
        let own = facts.words.iter().chain(&facts.assigned).filter(|word| locals.contains(*word));
        let mut own: Vec<(Name, &str)> = own.map(|&word| (Name::of(word), word)).collect();
        own.sort_unstable();
        own.dedup();
        let mut hash = Hasher(statement.hash);
        for (name, word) in own {
            let is_used =
                statement.uses.iter().any(|each| each.name == name && each.owner == Owner::File);
            if is_used || facts.assigned.contains(&word) {
                hash.add(word);
                // An inner function's variable is not that of the function around it.
                self.functions.iter().for_each(|_| hash.add("inner"));
            }
            // What a function imports for itself is still followed to its module.
            if !self.aliases.is_imported(word) {
                statement.uses.retain(|each| each.name != name || each.owner != Owner::File);
                let is_member = |verb| matches!(verb, Verb::AltersMember | Verb::CallsMember);
                statement.actions.retain(|each| each.path[0] != name || is_member(each.verb));
            }
        }
        statement.hash = hash.0;
        let rebound = facts.assigned.iter().filter(|name| globals.contains(*name));
        statement
            .actions
            .extend(rebound.map(|name| Action { verb: Verb::Alters, path: vec![Name::of(name)] }));
    }

    /// What a statement stores in a variable of a function around its own, later calls may see.
    fn note_closure(&mut self, at: usize, locals: &HashSet<&str>) {
        let (statement, facts) = (&mut self.statements[at], &self.facts[at]);
        let stored = facts.stores.iter().map(|store| store.path[0]).chain(facts.assigned.clone());
        for variable in stored.filter(|name| *name != "self" && !locals.contains(name)) {
            if self.functions.iter().any(|outer| outer.assigned.contains(variable)) {
                // The uses of its real name are forgotten, like those of any local variable.
                let name = Name::of(&format!("<closure> {variable}"));
                statement.uses.push(Use { name, owner: Owner::Unknown, role: Role::Assigns });
                statement.actions.push(Action { verb: Verb::Counts, path: vec![name] });
            }
        }
    }

    /// `return function`, or `return wrapper` for a function that it defines.
    fn note_plain_decorator(&mut self, index: StatementIndex, name: &str) {
        let inside = (index as usize + 1..).zip(&self.facts[index as usize + 1..]);
        let makes_a_wrapper = |(at, facts): (usize, &Facts<'_>)| {
            let mut around = std::iter::successors(Some(at), |&at| {
                self.statements[at].parent.map(|it| it as usize)
            });
            let is_own =
                around.by_ref().skip(1).find(|&at| self.statements[at].kind == Kind::Function)
                    == Some(index as usize);
            let mut calls = facts.calls.iter().map(|call| self.aliases.full_path(&call.0));
            calls.any(|path| {
                conventions::is_memoizer(&path)
                    || (is_own
                        && !facts.assigned.is_empty() | facts.exits
                        && !conventions::is_harmless(&path))
            })
        };
        if self.functions.is_empty() && !inside.clone().any(makes_a_wrapper) {
            self.plain_decorators.push(Name::of(name));
        }
    }

    /// A function may be called once for many tests if it is wrapped, or is the fallback for a
    /// member that it then sets.
    fn note_cache(&mut self, index: StatementIndex, name: &str, wrappers: &[String]) {
        let statement = &self.statements[index as usize];
        let inside = &self.facts[index as usize + 1..];
        let stores = || inside.iter().flat_map(|facts| &facts.stores);
        // In whichever way: `vars(self)[name] = x`, or `object.__setattr__(self, name, x)`.
        let sets_member = || {
            let mut calls = inside.iter().flat_map(|facts| &facts.calls);
            stores().any(|store| store.path.len() > 1 || !store.rebinds) || calls.any(|call| call.1)
        };
        let readers = match statement.purpose {
            Purpose::Special if ["__getattr__", "__missing__"].contains(&name) && sets_member() => {
                Readers::Class
            }
            // An enum keeps the member that it makes.
            Purpose::None if name == "_missing_" && stores().next().is_some() => Readers::Class,
            // A module's `__getattr__`.
            Purpose::Unknown if !wrappers.is_empty() || stores().next().is_some() => {
                Readers::Callers
            }
            // Python keeps its answers.
            Purpose::Special if !wrappers.is_empty() || name == "__subclasshook__" => {
                Readers::Class
            }
            Purpose::None if wrappers.iter().any(|path| !path.starts_with("abc.")) => {
                Readers::Callers
            }
            _ => return,
        };
        let is_for_each = wrappers.iter().any(|path| conventions::is_for_each_object(path));
        let last = self.statements.last().map_or(0, |last| last.lines.1);
        self.caches.push(Cache {
            function: index,
            lines: (statement.lines.0, last),
            readers,
            member: is_for_each.then(|| Name::of(name)),
            has_calls: true,
            has_keys: false,
            decorator: match wrappers {
                [only] if !conventions::is_memoizer(only) => only.rsplit('.').next().map(Name::of),
                _ => None,
            },
        });
    }
}

/// `@pytest.fixture(name="other")` defines a name too.
fn fixture_name<'t>(decorator: &Node<'t>) -> Option<&'t str> {
    let mut arguments = decorator.get("arguments")?.named();
    let named = arguments.find(|each| each.get("name").is_some_and(|name| name.text == "name"))?;
    super::expressions::literal(named.get("value")?)
}

fn read_decorator<'t>(
    reader: &mut Reader<'_, 't>,
    decorator: &Node<'t>,
    path: &str,
    is_for_tests: bool,
) {
    let before = reader.facts.actions.len();
    reader.read(decorator, Role::Calls);
    if is_for_tests || conventions::is_transparent(path) {
        reader.facts.actions.truncate(before);
    } else if !conventions::is_harmless(path) {
        reader.add_action(Verb::CallsForEffect, &path_of(decorator));
    }
}

fn read_bases<'t>(reader: &mut Reader<'_, 't>, bases: &Node<'t>) {
    for base in bases.named() {
        let base = base.get("value").filter(|_| base.kind == "keyword_argument").unwrap_or(base);
        reader.read(base, Role::Extends);
        let path = path_of(base);
        let full_path = reader.aliases.full_path(&path);
        if !conventions::is_harmless(&full_path) {
            reader.add_action(Verb::Extends, &path);
        }
        if conventions::registers_subclasses(&full_path) {
            reader.add_action(Verb::CallsForEffect, &path);
        }
    }
}

fn read_parameters<'t>(reader: &mut Reader<'_, 't>, all: &Node<'t>, function: &mut Function<'t>) {
    for parameter in all.named() {
        let mut name = parameter;
        while let Some(inner) = name.named().next() {
            name = inner;
        }
        function.assigned.insert(name.text);
        // A test asks for a fixture by naming a parameter after it.
        reader.ask_for(name.text);
        let rest = parameter.named().filter(|part| matches!(part.field, "type" | "value"));
        rest.for_each(|part| reader.read(part, Role::Reads));
        let is_shared =
            |value: &Node<'_>| matches!(value.kind, "list" | "dictionary" | "set" | "call");
        function
            .shared_defaults
            .extend(parameter.get("value").is_some_and(is_shared).then_some(name.text));
    }
}
