//! A hash of each test's own code: the test, its class, and the helpers, fixtures and constants of
//! test code that these use.
//!
//! A lane judges tests by it without a recording, so it comes from the source alone. Adding or
//! changing another test leaves it as it is.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use petgraph::graph::{DiGraph, NodeIndex};
use suitecut_select::{is_among_tests, is_test_code};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::runners::Listed;
use crate::source::{
    Checkout, Kind, Modules, Name, Outline, Owner, Purpose, Role, Scope, Statement, StatementIndex,
    Verb, has_parser, mentions_of, names_in_id, wildcard,
};
use crate::stored::Hash;

pub(crate) struct OwnInputs {
    /// For each listed test; `None` if its source cannot be found.
    pub sources: Vec<Option<u64>>,
    /// Of all that looks like test data, for when it is not known what each test reads.
    pub test_data: Hash,
    /// The files that went into those.
    pub files: Vec<String>,
}

/// Something that a test can depend on. Files are numbered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// A statement at the top of a file, without the tests in it; or a test in a class.
    Statement(u32, StatementIndex),
    Name(u32, Name),
    /// What applies to all who use a file: its hooks, and what it does as it is imported.
    Common(u32),
    Whole(u32),
    /// The fixtures of this name that are not in a file of tests.
    Fixture(Name),
    /// The tests of this name in any class, any of which may be inherited.
    Method(Name),
    /// The hooks of files that may be plugins.
    Plugins,
}

/// Each node has a hash of its own, and leads to those that it depends on.
#[derive(Default)]
struct Graph {
    graph: DiGraph<u64, ()>,
    nodes: HashMap<Key, NodeIndex>,
}

impl Graph {
    fn node(&mut self, key: Key) -> NodeIndex {
        *self.nodes.entry(key).or_insert_with(|| self.graph.add_node(0))
    }

    fn link(&mut self, from: Key, to: Key) {
        let (from, to) = (self.node(from), self.node(to));
        self.graph.add_edge(from, to, ());
    }

    /// Order counts: the last of two definitions is the one that holds.
    fn mix(&mut self, key: Key, hash: u64) {
        let node = self.node(key);
        self.graph[node] = xxh3_64_with_seed(&hash.to_le_bytes(), self.graph[node]);
    }

    /// Gives each node the hash of all that it leads to. Those in a circle share one.
    fn close(&mut self) {
        let mut closed = vec![0_u64; self.graph.node_count()];
        for circle in petgraph::algo::kosaraju_scc(&self.graph) {
            let next: BTreeSet<u64> = circle
                .iter()
                .flat_map(|&node| self.graph.neighbors(node))
                .map(|node| closed[node.index()])
                .collect();
            let own = circle.iter().map(|&node| self.graph[node]);
            let sum = own.chain(next).fold(0, u64::wrapping_add);
            // A name that nothing defines adds nothing.
            let hash = if sum == 0 { 0 } else { xxh3_64(&sum.to_le_bytes()) };
            circle.iter().for_each(|node| closed[node.index()] = hash);
        }
        self.graph.node_weights_mut().zip(closed).for_each(|(weight, hash)| *weight = hash);
    }

    fn hash(&self, key: Key) -> u64 {
        self.nodes.get(&key).map_or(0, |&node| self.graph[node])
    }
}

fn holds_tests(outline: &Outline) -> bool {
    outline.statements.iter().any(|each| each.purpose == Purpose::Test)
}

struct Builder<'a> {
    graph: Graph,
    files: &'a [(&'a str, Cow<'a, Outline>)],
    /// Only the test code.
    modules: Modules,
    shared_fixtures: HashSet<&'a str>,
    imported: HashSet<u32>,
    /// The names that the file at hand defines, other than by importing them.
    defined: HashSet<Name>,
}

impl Builder<'_> {
    fn add_file(&mut self, file: u32) {
        let (name, outline) = &self.files[file as usize];
        let is_shared = is_test_code(name) && !holds_tests(outline);
        self.graph.link(Key::Whole(file), Key::Common(file));
        let defining = outline
            .statements
            .iter()
            .filter(|each| each.import.is_none() && each.scope == Scope::File);
        self.defined = defining.flat_map(|each| &each.binds).map(|name| Name::of(name)).collect();
        // Cases stand before their test, and count as part of it.
        let mut cases = Vec::new();
        let mut owners: Vec<Key> = Vec::with_capacity(outline.statements.len());
        for (at, statement) in outline.indexed() {
            let is_root = statement.parent.is_none()
                || (statement.scope == Scope::Class
                    && matches!(
                        (statement.purpose, statement.kind),
                        (Purpose::Test, _) | (_, Kind::Cases)
                    ));
            let owner = statement
                .parent
                .filter(|_| !is_root)
                .map_or(Key::Statement(file, at), |parent| owners[parent as usize]);
            owners.push(owner);
            let hash =
                statement.hash ^ u64::from(statement.annotations) ^ u64::from(statement.docs) << 32;
            // The depth tells a statement inside a block from one after it.
            self.graph.mix(owner, hash.wrapping_add(outline.outwards(at).count() as u64));
            self.add_uses(file, owner, statement);
            if statement.kind == Kind::Cases {
                cases.push(owner);
                continue;
            }
            cases.drain(..).for_each(|values| self.graph.link(owner, values));
            match statement.scope {
                Scope::File => self.add_definition(file, owner, statement, is_shared),
                Scope::Class if is_root && is_test_code(name) => {
                    self.graph.link(Key::Method(Name::of(&statement.binds[0])), owner)
                }
                _ => {}
            }
        }
    }

    fn add_uses(&mut self, file: u32, owner: Key, statement: &Statement) {
        let asks = statement.is_decorated || statement.purpose != Purpose::None;
        for used in &statement.uses {
            let may_be_fixture =
                used.role == Role::Mentions || (used.role == Role::AsksFor && asks);
            if used.owner == Owner::File || may_be_fixture {
                self.graph.link(owner, Key::Name(file, used.name));
            }
            if may_be_fixture {
                self.graph.link(owner, Key::Fixture(used.name));
            }
            if [wildcard::OWN_FILE, wildcard::FIXTURES].map(Name::of).contains(&used.name) {
                self.graph.link(owner, Key::Whole(file));
            }
        }
        let Some(import) = &statement.import else { return };
        let sources: Vec<u32> = self.modules.find_with_packages(&import.path());
        for source in sources {
            let is_whole =
                import.name == "*" || self.modules.find(&import.path()).any(|it| it == source);
            let member = import.member.as_deref().filter(|_| !is_whole);
            self.graph.link(
                owner,
                member.map_or(
                    if is_whole { Key::Whole(source) } else { Key::Common(source) },
                    |name| Key::Name(source, Name::of(name)),
                ),
            );
            self.graph.link(
                if statement.scope == Scope::File { Key::Common(file) } else { owner },
                Key::Common(source),
            );
            self.imported.insert(source);
        }
    }

    fn add_definition(&mut self, file: u32, owner: Key, statement: &Statement, is_shared: bool) {
        let has_effect = |verb| matches!(verb, Verb::Alters | Verb::CallsForEffect);
        let altered = statement.actions.iter().filter(|each| {
            has_effect(each.verb)
                || (each.verb == Verb::Passes
                    && (statement.binds.is_empty() || statement.kind == Kind::Plain))
        });
        let bound = statement.binds.iter().map(|name| Name::of(name));
        for name in bound.chain(altered.clone().map(|each| each.path[0])) {
            self.graph.link(Key::Name(file, name), owner);
            self.graph.mix(Key::Name(file, name), statement.hash);
        }
        self.graph.link(Key::Whole(file), owner);
        if statement.is_fixture() && is_shared {
            let names = statement.binds.iter().map(String::as_str).chain([wildcard::FIXTURES]);
            names.for_each(|name| self.graph.link(Key::Fixture(Name::of(name)), owner));
        }
        let is_hook = matches!(
            statement.purpose,
            Purpose::Hook | Purpose::AutomaticFixture | Purpose::Unknown
        );
        let overrides =
            !is_shared && statement.binds.iter().any(|name| self.shared_fixtures.contains(&**name));
        let is_star = statement.import.as_ref().is_some_and(|import| import.name == "*");
        if is_hook
            || overrides
            || is_star
            || altered.filter(|each| has_effect(each.verb)).any(|each| {
                !self.defined.contains(&each.path[0])
                    || (each.verb == Verb::CallsForEffect && each.path.len() == 1)
            })
        {
            self.graph.link(Key::Common(file), owner);
        }
        if is_hook && is_shared && !self.files[file as usize].0.ends_with("conftest.py") {
            self.graph.link(Key::Plugins, owner);
        }
    }
}

impl OwnInputs {
    pub fn of(checkout: &Checkout, tests: &[Listed]) -> Self {
        let own_files: BTreeSet<&str> = tests
            .iter()
            .filter(|test| test.source.is_none())
            .filter_map(|test| test.file.as_deref())
            .collect();
        if own_files.is_empty() {
            return Self {
                sources: tests.iter().map(|test| test.source).collect(),
                test_data: Hash(0),
                files: Vec::new(),
            };
        }
        checkout.parse(is_test_code, |_| None);
        let names: BTreeSet<&str> = checkout
            .snapshot
            .names()
            .filter(|name| is_test_code(name))
            .chain(own_files)
            .filter(|name| has_parser(name))
            .collect();
        let files: Vec<_> =
            names.into_iter().filter_map(|name| Some((name, checkout.outline(name)?))).collect();
        let test_code =
            (0..).zip(&files).map(|(at, file)| (at, file.0)).filter(|file| is_test_code(file.1));
        let shared = files
            .iter()
            .filter(|(name, outline)| is_test_code(name) && !holds_tests(outline))
            .flat_map(|file| &file.1.statements);
        let shared_fixtures = shared
            .filter(|each| each.is_fixture())
            .flat_map(|each| &each.binds)
            .map(String::as_str)
            .collect();
        let mut builder = Builder {
            graph: Graph::default(),
            files: &files,
            modules: Modules::new(test_code),
            shared_fixtures,
            imported: HashSet::default(),
            defined: HashSet::default(),
        };
        (0..files.len() as u32).for_each(|file| builder.add_file(file));
        builder.graph.close();

        let mut finder = Finder {
            graph: &builder.graph,
            files: &files,
            methods: HashMap::default(),
            commons: HashMap::default(),
        };
        let sources =
            tests.iter().map(|test| test.source.or_else(|| finder.hash(test, checkout))).collect();
        let data = test_data(checkout, &files, &builder.imported);
        let test_data = Hash(xxh3_64(format!("{data:?}").as_bytes()));
        Self {
            sources,
            test_data,
            files: files
                .iter()
                .map(|file| file.0)
                .chain(data.into_keys())
                .map(Into::into)
                .collect(),
        }
    }
}

/// Finds a test in the graph by its id.
struct Finder<'a> {
    graph: &'a Graph,
    files: &'a [(&'a str, Cow<'a, Outline>)],
    /// For each file, its tests by their classes' names and their own.
    methods: HashMap<u32, HashMap<String, StatementIndex>>,
    /// For each file, what applies to all its tests.
    commons: HashMap<&'a str, u64>,
}

impl<'a> Finder<'a> {
    fn number(&self, name: &str) -> Option<u32> {
        self.files.binary_search_by_key(&name, |file| file.0).ok().map(|at| at as u32)
    }

    fn common(&mut self, name: &'a str) -> u64 {
        if !self.commons.contains_key(name) {
            let folders = name.match_indices('/').map(|(slash, _)| &name[..=slash]).chain([""]);
            let files =
                folders.map(|folder| format!("{folder}conftest.py")).chain([name.to_owned()]);
            let keys =
                files.filter_map(|file| self.number(&file)).map(Key::Common).chain([Key::Plugins]);
            self.commons
                .insert(name, keys.map(|key| self.graph.hash(key)).fold(0, u64::wrapping_add));
        }
        self.commons[name]
    }

    fn hash(&mut self, test: &'a Listed, checkout: &Checkout) -> Option<u64> {
        let name = test.file.as_deref()?;
        let own = match self.number(name) {
            Some(file) => self.own_hash(file, &Vec::from_iter(names_in_id(&test.id))),
            None => checkout.snapshot.hash(&checkout.root, name)?.0,
        };
        Some(xxh3_64_with_seed(&own.to_le_bytes(), self.common(name)))
    }

    fn own_hash(&mut self, file: u32, names: &[&str]) -> u64 {
        let (graph, (path, outline)) = (self.graph, &self.files[file as usize]);
        let top = graph.hash(Key::Name(file, Name::of(names[0])));
        match names {
            // A test that is made at run time.
            _ if top == 0 && is_test_code(path) => graph.hash(Key::Whole(file)),
            // A doctest.
            _ if top == 0 => {
                let docs = outline.statements.iter().map(|each| {
                    if each.binds == ["__doc__"] { each.hash } else { each.docs.into() }
                });
                docs.fold(0, u64::wrapping_add)
            }
            [_, .., method] => {
                let methods = self.methods.entry(file).or_insert_with(|| {
                    let tests = outline.indexed().filter(|(_, each)| each.purpose == Purpose::Test);
                    tests.filter_map(|(at, _)| Some((outline.name_at(at)?, at))).collect()
                });
                let key = methods
                    .get(&names.join("."))
                    .map_or(Key::Method(Name::of(method)), |&at| Key::Statement(file, at));
                top.wrapping_add(graph.hash(key))
            }
            _ => top,
        }
    }
}

/// The files among the tests that are no code, or that no test code imports; and those that test
/// code mentions.
fn test_data<'c>(
    checkout: &'c Checkout,
    code: &[(&str, Cow<'_, Outline>)],
    imported: &HashSet<u32>,
) -> BTreeMap<&'c str, Option<Hash>> {
    let uses = code
        .iter()
        .filter(|file| is_test_code(file.0))
        .flat_map(|file| &file.1.statements)
        .flat_map(|each| &each.uses);
    let mentioned: HashSet<Name> =
        uses.filter(|used| used.role == Role::Mentions).map(|used| used.name).collect();
    let is_data = |name: &&str| match code.binary_search_by_key(name, |file| file.0) {
        Ok(at) => {
            is_test_code(name)
                && !(holds_tests(&code[at].1)
                    || imported.contains(&(at as u32))
                    || name.ends_with("conftest.py"))
        }
        Err(_) if has_parser(name) => false,
        Err(_) => {
            let extension = name.rfind('.').map(|dot| &name[dot..]);
            let mut spellings =
                mentions_of(name).chain(name.split('/').chain(extension).map(Name::of));
            is_among_tests(name) || spellings.any(|each| mentioned.contains(&each))
        }
    };
    checkout
        .snapshot
        .names()
        .filter(is_data)
        .map(|name| (name, checkout.snapshot.get(name)))
        .collect()
}
