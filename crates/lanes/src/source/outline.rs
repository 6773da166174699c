//! A source file as statements: what each defines, which names it uses, and what it may alter.
//!
//! Nothing here is particular to a language. A parser's job is to say these things cautiously:
//! one use too many runs a test in vain, and one too few misses a failure.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// A position in [`Outline::statements`].
pub(crate) type StatementIndex = u32;

/// The hash of a name. Two names that collide only make more tests run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Name(#[serde(with = "postcard::fixint::le")] pub u32);

impl Name {
    pub fn of(text: &str) -> Self {
        Self(xxh3_64(text.as_bytes()) as u32)
    }

    /// Any member whose name starts with `prefix`, as in `getattr(self, "visit_" + kind)`.
    pub fn members_from(prefix: &str) -> Self {
        Self::of(&format!("{prefix}*"))
    }
}

/// Names that stand for whatever a statement finds at run time.
pub(crate) mod wildcard {
    /// Any name of the statement's own file. An action on it defines names that no statement binds.
    pub const OWN_FILE: &str = "<own file>";
    /// Any name of any file.
    pub const ANY_FILE: &str = "<any file>";
    /// Every name of the module that the statement imports.
    pub const IMPORTED: &str = "<imported>";
    /// The docs of anything that it holds.
    pub const DOCS: &str = "<docs>";
    /// The annotations of anything that it holds.
    pub const ANNOTATIONS: &str = "<annotations>";
    /// Any fixture.
    pub const FIXTURES: &str = "<fixtures>";
    /// The subclasses of a class.
    pub const SUBCLASSES: &str = "<subclasses>";
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outline {
    /// In the order of the source, each followed by the statements inside it.
    pub statements: Vec<Statement>,
    pub caches: Vec<Cache>,
    /// Functions, of any file, that this file wraps in a cache: `fast = lru_cache()(slow)`.
    pub memoized: Vec<Name>,
    /// Functions that, as decorators, give back one of this file's, which is followed like any other.
    pub plain_decorators: Vec<Name>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    #[default]
    Plain,
    Import,
    Function,
    Class,
    /// The values that the next function is tested with. It has that function's lines.
    Cases,
    /// A condition, or one of its clauses.
    Branch,
    /// A loop, a `try` or the like, in which any statement may decide whether another runs.
    Region,
    /// A whole file that could not be parsed.
    Unparsed,
}

/// When a statement runs: as its file is loaded, as its class is, or whenever a function is called.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Scope {
    #[default]
    File,
    Class,
    Function,
}

/// What a definition means to the test runner, or to the language itself.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    #[default]
    None,
    Test,
    /// Tests ask for it by name.
    Fixture,
    /// A fixture that all the tests in its reach get unasked.
    AutomaticFixture,
    /// The runner calls or reads it for all the tests in its reach.
    Hook,
    /// The language calls this method without naming it.
    Special,
    /// This class decides by itself what its instances are.
    Interface,
    /// This variable holds a number, a string or the like, which nothing can alter.
    Constant,
    /// This variable holds an iterator, or a table that fills itself.
    AlteredByReading,
    /// It only annotates a name: `total: int`.
    Declaration,
    /// It decides which names `import *` takes.
    Exports,
    /// What is inside this condition runs only if the file is run as a script.
    Script,
    /// What it does cannot be told, and may reach any test.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Statement {
    pub kind: Kind,
    pub scope: Scope,
    pub purpose: Purpose,
    pub parent: Option<StatementIndex>,
    /// The first statement that is not inside it.
    pub end: StatementIndex,
    /// Its first and last line, without the statements inside it.
    pub lines: (u32, u32),
    /// Of its own tokens, without comments, layout, docs and annotations.
    #[serde(with = "postcard::fixint::le")]
    pub hash: u64,
    pub docs: u32,
    pub annotations: u32,
    /// It can run and leave no trace in the coverage, as `else:` and `pass` do.
    pub is_silent: bool,
    /// It is wrapped in something that may register it, or keep its results.
    pub is_decorated: bool,
    /// The names that it defines in its file or class.
    pub binds: Vec<String>,
    pub import: Option<Import>,
    pub uses: Vec<Use>,
    pub actions: Vec<Action>,
}

impl Statement {
    pub fn is_fixture(&self) -> bool {
        matches!(self.purpose, Purpose::Fixture | Purpose::AutomaticFixture)
    }

    /// Whether it works with any object, unlike a constant or a plain definition.
    pub fn computes(&self) -> bool {
        let is_passive = |role| {
            use Role::*;
            matches!(role, Annotates | Declares | Mentions | Imports | Defines | AsksFor)
        };
        self.uses.iter().any(|used| !is_passive(used.role))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Import {
    /// With dots, and never relative.
    pub module: String,
    /// What is taken from it, if not the module itself.
    pub member: Option<String>,
    /// The name that it binds; `*` for all that the module offers.
    pub name: String,
}

impl Import {
    /// What its name then stands for: `a` for `import a.b`, and `a.b` for `import a.b as c`.
    pub fn target(&self) -> String {
        let is_root = self.member.is_none() && self.package() == self.name;
        if is_root { self.name.clone() } else { self.path() }
    }

    /// `a` for `a.b`.
    pub fn package(&self) -> &str {
        self.module.split('.').next().unwrap_or_default()
    }

    /// The module that it brings in, should its member be one.
    pub fn path(&self) -> String {
        self.member.as_ref().map_or(self.module.clone(), |name| format!("{}.{name}", self.module))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Use {
    pub name: Name,
    pub owner: Owner,
    pub role: Role,
}

/// Where a name is looked up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Owner {
    /// `name`
    File,
    /// `owner.name`
    Named(Name),
    /// `sys.modules["name"]`
    Module,
    /// `f().name`, or `"name"`
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Role {
    /// `x = name`
    Reads,
    /// `name()`
    Calls,
    /// `name.other`
    Qualifies,
    /// `isinstance(x, name)`
    ChecksType,
    /// `x: name`
    Annotates,
    /// The same for a local variable.
    Declares,
    /// `class Other(name)`
    Extends,
    /// `"name"`
    Mentions,
    /// `from module import name`, or `import name`
    Imports,
    /// `self.name = x`
    Assigns,
    /// `def name(self)`, or `class name`
    Defines,
    /// `def test(name)`, should there be such a fixture
    AsksFor,
}

/// Something that a statement does to what it does not define.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Action {
    pub verb: Verb,
    /// A name of the file, then its members: `os.environ`. For a member of the statement's own
    /// class, only that member.
    pub path: Vec<Name>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Verb {
    /// `TABLE[key] = x`
    Alters,
    /// `x = build()`
    Calls,
    /// `configure()`, whose result is not used; or a decorator.
    CallsForEffect,
    /// `add_to(TABLE)`
    Passes,
    /// `x = look_up(TABLE)` or `self.table = TABLE`, in a function.
    HandsOn,
    /// `class Other(Base)`
    Extends,
    /// `other = TABLE`
    Aliases,
    /// `part = table.add_part()`, or `for part in TABLE`: it may be a part of that.
    DerivesFrom,
    /// `part[key] = x`, where `part` is a local variable that derives from it.
    AltersPartOf,
    /// `cls.table[key] = x`
    AltersMember,
    /// In a function: `Field.made += 1`, `next(IDS)`, or a store to a variable of its closure.
    Counts,
    /// `self.set_up()`
    CallsMember,
}

/// Code that may run for one test, and leave its result for others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cache {
    /// The function that fills it, or the statement that holds such a lambda.
    pub function: StatementIndex,
    /// The first and last line that fill it.
    pub lines: (u32, u32),
    pub readers: Readers,
    /// The member that holds it, if each object has its own.
    pub member: Option<Name>,
    /// Whether filling it calls anything.
    pub has_calls: bool,
    /// It is a table, which is filled once for each key.
    pub has_keys: bool,
    /// The one decorator that makes it a suspect.
    pub decorator: Option<Name>,
}

/// Who gets a cache's value without running the lines that made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Readers {
    /// Whoever runs this statement, which looks whether it is filled.
    Guard(StatementIndex),
    /// Whoever uses the function's name.
    Callers,
    /// Whoever uses the function's class.
    Class,
}

impl Cache {
    /// A cache that the whole of a function fills.
    pub fn of_function(outline: &Outline, function: StatementIndex, readers: Readers) -> Self {
        let last = outline.at(outline.at(function).end - 1).lines.1;
        Self::of_lines(function, (outline.at(function).lines.0, last), readers)
    }

    /// A cache that all of `lines` fill.
    pub fn of_lines(function: StatementIndex, lines: (u32, u32), readers: Readers) -> Self {
        Self {
            function,
            lines,
            readers,
            member: None,
            has_calls: true,
            has_keys: false,
            decorator: None,
        }
    }
}

impl Outline {
    /// One statement for the whole file, which uses every word in it.
    pub(super) fn unparsed(content: &[u8]) -> Self {
        let text = String::from_utf8_lossy(content);
        let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
        let mut uses: Vec<Use> = words
            .map(|word| Use { name: Name::of(word), owner: Owner::Unknown, role: Role::Reads })
            .collect();
        uses.sort_unstable();
        uses.dedup();
        let whole = Statement {
            kind: Kind::Unparsed,
            purpose: Purpose::Unknown,
            end: 1,
            lines: (1, text.lines().count() as u32 + 1),
            hash: super::content_hash(content).0,
            uses,
            ..Statement::default()
        };
        Self { statements: vec![whole], ..Self::default() }
    }

    pub fn at(&self, index: StatementIndex) -> &Statement {
        &self.statements[index as usize]
    }

    pub fn indexed(&self) -> impl Iterator<Item = (StatementIndex, &Statement)> {
        (0..).zip(&self.statements)
    }

    /// All the statements inside `parent`, at any depth; for `None`, those of the file.
    pub fn inside(&self, parent: Option<StatementIndex>) -> Range<StatementIndex> {
        parent.map_or(0..self.statements.len() as u32, |parent| parent + 1..self.at(parent).end)
    }

    /// The statements directly inside `parent`.
    pub fn children(&self, parent: Option<StatementIndex>) -> impl Iterator<Item = StatementIndex> {
        let Range { start, end } = self.inside(parent);
        let first = (start < end).then_some(start);
        std::iter::successors(first, move |&child| Some(self.at(child).end).filter(|&at| at < end))
    }

    /// `index`, and then the statements that it is inside, from the innermost.
    pub fn outwards(&self, index: StatementIndex) -> impl Iterator<Item = StatementIndex> {
        std::iter::successors(Some(index), |&at| self.at(at).parent)
    }

    /// The innermost statement of the file's own scope that holds `index`, or is it.
    pub fn top_level(&self, index: StatementIndex) -> StatementIndex {
        self.outwards(index).find(|&at| self.at(at).scope == Scope::File).unwrap_or(index)
    }

    /// The outermost function that holds `index`, or is it.
    pub fn function_around(&self, index: StatementIndex) -> StatementIndex {
        self.outwards(index).find(|&at| self.at(at).scope != Scope::Function).unwrap_or(index)
    }

    /// Whether a statement does not run when its file is imported.
    pub fn is_for_scripts(&self, index: StatementIndex) -> bool {
        self.outwards(index).any(|at| self.at(at).purpose == Purpose::Script)
    }

    /// The statements on `line`.
    pub fn on_line(&self, line: u32) -> impl Iterator<Item = StatementIndex> {
        let after = self.statements.partition_point(|each| each.lines.0 <= line) as u32;
        (0..after).rev().take_while(move |&at| self.at(at).lines.1 >= line)
    }

    /// The function or class that holds `index`, or else what it defines: `Cart.total`.
    pub fn name_at(&self, index: StatementIndex) -> Option<String> {
        let named = self.outwards(index).map(|at| self.at(at));
        let named = named.filter(|each| each.scope != Scope::Function);
        let mut names: Vec<&str> = named.filter_map(|each| Some(&**each.binds.first()?)).collect();
        names.reverse();
        (!names.is_empty()).then(|| names.join("."))
    }

    /// The statement whose running at import time `line` belongs to.
    pub fn loaded_at(&self, line: u32) -> Vec<StatementIndex> {
        let mut found: Vec<_> = self.on_line(line).map(|at| self.top_level(at)).collect();
        found.dedup();
        // All that is computed on these lines is the cases, unless the test is decorated otherwise.
        if found.iter().any(|&at| self.at(at).kind == Kind::Cases) {
            found.retain(|&at| self.at(at).kind == Kind::Cases || self.at(at).is_decorated);
        }
        found
    }

    /// For a language without a parser: each line is a statement. A line that `is_shared` may
    /// affect any test, and so may a line added at the end.
    pub fn of_lines(content: &[u8], is_shared: impl Fn(u32, &str) -> bool) -> Self {
        let text = String::from_utf8_lossy(content);
        let statement = |(number, line): (u32, Option<&str>)| Statement {
            scope: Scope::Function,
            purpose: match line {
                Some(line) if !is_shared(number, line) => Purpose::None,
                _ => Purpose::Unknown,
            },
            end: number,
            lines: (number, number),
            hash: line.map_or(0, |line| xxh3_64(line.as_bytes())),
            ..Statement::default()
        };
        let lines = text.lines().map(Some).chain([None]);
        Self { statements: (1..).zip(lines).map(statement).collect(), ..Self::default() }
    }
}
