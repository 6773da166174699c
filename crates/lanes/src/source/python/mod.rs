//! The outline of a Python file.

mod actions;
mod caches;
pub(crate) mod conventions;
mod definitions;
mod expressions;
mod imports;
mod statements;
mod tokens;

use std::sync::LazyLock;

use foldhash::HashSet;

use self::expressions::Facts;
use self::imports::Aliases;
use super::outline::{Cache, Name, Outline, Statement};
use super::syntax::Grammar;

static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into()));

/// `None` if the file cannot be parsed.
pub(super) fn outline(name: &str, content: &[u8]) -> Option<Outline> {
    let source = str::from_utf8(content).ok()?.trim_start_matches('\u{feff}');
    if conventions::declares_other_encoding(source) {
        return None;
    }
    let module = GRAMMAR.parse(source)?;
    let mut builder = Builder {
        source,
        aliases: Aliases::of(&module, name),
        statements: Vec::new(),
        facts: Vec::new(),
        functions: Vec::new(),
        class_variables: HashSet::default(),
        memoized: Vec::new(),
        plain_decorators: Vec::new(),
        caches: Vec::new(),
        is_misindented: false,
    };
    builder.block(&module, statements::Place::default());
    (!builder.is_misindented).then(|| builder.finish())
}

/// An outline in the making.
struct Builder<'t> {
    source: &'t str,
    aliases: Aliases<'t>,
    statements: Vec<Statement>,
    /// For each statement, what only the making needs.
    facts: Vec<Facts<'t>>,
    /// The functions that are being read, the innermost last.
    functions: Vec<definitions::Function<'t>>,
    /// The names that any class of the file sets in its body.
    class_variables: HashSet<&'t str>,
    memoized: Vec<Name>,
    plain_decorators: Vec<Name>,
    caches: Vec<Cache>,
    /// The grammar accepts indentation that Python refuses.
    is_misindented: bool,
}

impl Builder<'_> {
    fn finish(mut self) -> Outline {
        for statement in &mut self.statements {
            statement.uses.sort_unstable();
            statement.uses.dedup();
        }
        let (statements, memoized) = (self.statements, self.memoized);
        let mut outline = Outline {
            statements,
            caches: self.caches,
            memoized,
            plain_decorators: self.plain_decorators,
        };
        let found = caches::find(&outline, &self.facts);
        outline.caches.extend(found);
        outline
    }
}

#[cfg(test)]
mod tests;
