//! Turns blocks of Python into statements.

use super::expressions::{Facts, Reader, literal, path_of};
use super::imports::Imported;
use super::tokens::Hasher;
use super::{Builder, caches, conventions};
use crate::source::outline::{
    Cache, Kind, Name, Owner, Purpose, Readers, Role, Scope, Statement, StatementIndex, Use,
    wildcard,
};
use crate::source::syntax::Node;

const MODULE_LABELS: [&str; 4] = ["__name__", "__file__", "__package__", "__spec__"];

/// Where a statement stands.
#[derive(Default, Clone, Copy)]
pub(super) struct Place {
    pub parent: Option<StatementIndex>,
    pub scope: Scope,
    /// It is in the body of a class, whether or not that is in a function.
    pub is_in_class: bool,
}

pub(super) fn is_docstring(statement: &Node<'_>) -> bool {
    let is_text = |value: &Node<'_>| {
        matches!(value.kind, "string" | "concatenated_string")
            && !value.holds(&|part| part.kind == "interpolation")
    };
    statement.kind == "expression_statement" && statement.children.iter().all(is_text)
}

fn is_constant(value: &Node<'_>) -> bool {
    let kinds = ["identifier", "list", "dictionary", "set", "lambda"];
    !value.holds(&|part| kinds.contains(&part.kind) || part.kind.ends_with("comprehension"))
}

fn is_altered_by_reading(value: &Node<'_>) -> bool {
    let is_made_so =
        || path_of(value).last().is_some_and(|it| conventions::is_altered_by_reading(it));
    value.kind == "generator_expression" || (value.kind == "call" && is_made_so())
}

/// See [`Facts::alias`].
fn aliased_path<'t>(value: &Node<'t>) -> Vec<&'t str> {
    let mut path = path_of(value);
    match (value.get("arguments").filter(|_| value.kind == "call"), &path[..]) {
        (None, _) => {}
        (_, [_, .., "get" | "setdefault"]) => _ = path.pop(),
        (Some(arguments), [name])
            if arguments.named().count() == 0
                && name.starts_with(|c: char| !c.is_uppercase())
                && !conventions::is_harmless(name) => {}
        _ => path.clear(),
    }
    path
}

impl<'t> Builder<'t> {
    pub(super) fn reader(&self, place: Place) -> Reader<'_, 't> {
        Reader {
            facts: Facts::default(),
            aliases: &self.aliases,
            class_variables: &self.class_variables,
            is_top_level: place.scope != Scope::Function,
            is_in_annotation: false,
            is_forwarding: self.functions.last().is_some_and(|function| function.forwards),
        }
    }

    /// Adds a statement. Those inside it follow, and then [`Self::close`].
    pub(super) fn open(
        &mut self,
        mut statement: Statement,
        mut facts: Facts<'t>,
        place: Place,
    ) -> u32 {
        let index = self.statements.len() as StatementIndex;
        (statement.scope, statement.parent, statement.end) = (place.scope, place.parent, index + 1);
        statement.is_silent |= place.is_in_class && place.scope == Scope::Class;
        statement.uses.append(&mut facts.uses);
        // Most only ask for its name or its file.
        if facts.holds_a_module && !facts.words.iter().any(|word| MODULE_LABELS.contains(word)) {
            let name = Name::of(wildcard::ANY_FILE);
            statement.uses.push(Use { name, owner: Owner::Unknown, role: Role::Mentions });
        }
        statement.actions.append(&mut facts.actions);
        if place.is_in_class || statement.kind == Kind::Class {
            let defines = |name: &&str| Use {
                name: Name::of(name),
                owner: Owner::Unknown,
                role: Role::Defines,
            };
            statement.uses.extend(facts.assigned.iter().map(defines));
            self.class_variables
                .extend(facts.assigned.iter().filter(|_| statement.kind == Kind::Plain));
        }
        match self.functions.last_mut() {
            Some(function) => function.note(&facts, place.is_in_class),
            None => statement.binds.extend(facts.assigned.iter().map(|&name| name.to_owned())),
        }
        if place.scope == Scope::Function {
            // They are evaluated each time, by whoever runs the statement.
            statement.hash ^= u64::from(statement.docs) << 32 | u64::from(statement.annotations);
            (statement.docs, statement.annotations) = (0, 0);
        } else if facts.is_unknown {
            statement.purpose = Purpose::Unknown;
        }
        self.memoized.append(&mut facts.memoizes.0);
        if facts.memoizes.1 && place.scope != Scope::Function {
            self.caches.push(Cache::of_lines(index, statement.lines, Readers::Callers));
        }
        self.statements.push(statement);
        self.facts.push(facts);
        index
    }

    pub(super) fn close(&mut self, index: StatementIndex) {
        self.statements[index as usize].end = self.statements.len() as StatementIndex;
    }

    /// What stands before `node` on its line, if that is only spaces.
    fn indentation(&self, node: &Node<'_>) -> Option<&'t str> {
        let before = &self.source[..node.offset];
        let start = before.trim_end_matches([' ', '\t']);
        (start.is_empty() || start.ends_with(['\n', '\x0c'])).then(|| &before[start.len()..])
    }

    fn check_indentation<'n>(&mut self, nodes: impl Iterator<Item = &'n Node<'n>>, is_file: bool) {
        let mut all = nodes.filter_map(|node| self.indentation(node));
        let first = if is_file { Some("") } else { all.next() };
        self.is_misindented |= all.any(|other| Some(other) != first);
    }

    pub(super) fn block(&mut self, block: &Node<'t>, place: Place) {
        let is_file = block.kind == "module";
        self.is_misindented |= !is_file && block.children.is_empty();
        self.check_indentation(block.named(), is_file);
        let owner = place.parent.map(|parent| self.statements[parent as usize].kind);
        for (at, node) in block.named().enumerate() {
            match owner {
                Some(Kind::Function | Kind::Class) if at == 0 && is_docstring(node) => {}
                None if at == 0 && is_docstring(node) => self.module_docs(node, place),
                _ => self.statement(node, place),
            }
        }
    }

    fn statement(&mut self, node: &Node<'t>, place: Place) {
        match node.kind {
            "decorated_definition" | "function_definition" | "class_definition" => {
                if node.kind == "decorated_definition" {
                    self.check_indentation(node.named(), false);
                }
                self.definition(node, place);
            }
            "import_statement" | "import_from_statement" => {
                for imported in self.aliases.imported(node) {
                    self.import(imported, node.lines, place);
                }
            }
            _ if node.children.iter().any(|child| child.kind == "block") => {
                self.compound(node, place);
            }
            // A string by itself does nothing, like a comment.
            _ if is_docstring(node) => {}
            _ => self.simple(node, place),
        }
    }

    fn module_docs(&mut self, node: &Node<'t>, place: Place) {
        let mut hash = Hasher::default();
        hash.add_whole(node);
        let statement = Statement {
            purpose: Purpose::Special,
            lines: node.lines,
            hash: hash.0,
            is_silent: true,
            ..Statement::default()
        };
        self.open(statement, Facts { assigned: vec!["__doc__"], ..Facts::default() }, place);
    }

    /// Each name is a statement of its own, so that adding one to a list leaves the others alone.
    fn import(&mut self, Imported { name, import }: Imported<'t>, lines: (u32, u32), place: Place) {
        let mut hash = Hasher::default();
        [name, &import.module, import.member.as_deref().unwrap_or("")]
            .into_iter()
            .for_each(|part| hash.add(part));
        let path = import.path().replace('*', wildcard::IMPORTED);
        let imports =
            |part| Use { name: Name::of(part), owner: Owner::Unknown, role: Role::Imports };
        let facts = Facts {
            uses: path.split('.').map(imports).collect(),
            assigned: Vec::from_iter((name != "*").then_some(name)),
            ..Facts::default()
        };
        let purpose = conventions::purpose_of(name, Kind::Import, place.scope, &[]);
        let (kind, hash, import) = (Kind::Import, hash.0, Some(import));
        let statement = Statement { kind, purpose, lines, hash, import, ..Statement::default() };
        self.open(statement, facts, place);
    }

    fn simple(&mut self, node: &Node<'t>, place: Place) {
        let expression = node.named().next().filter(|_| node.kind == "expression_statement");
        let assignment = expression.filter(|inner| inner.kind.ends_with("assignment"));
        let (target, value) =
            (assignment.and_then(|it| it.get("left")), assignment.and_then(|it| it.get("right")));
        if let (Some("__all__"), Some(value), Scope::File) =
            (target.map(|it| it.text), value, place.scope)
            && matches!(value.kind, "list" | "tuple")
            && value.named().all(|name| literal(name).is_some())
        {
            return self.exports(node, value, place);
        }

        let mut reader = self.reader(place);
        let unawaited =
            expression.map(|it| it.named().next().filter(|_| it.kind == "await").unwrap_or(it));
        match (node.kind, unawaited) {
            (_, Some(call)) if call.kind == "call" && node.children.len() == 1 => {
                reader.read_call(call, true)
            }
            ("delete_statement", _) => {
                node.named().for_each(|target| reader.assign(target));
                reader.read(node, Role::Reads);
                reader.facts.stores.clear();
            }
            ("type_alias_statement", _) => {
                let name = node.get("left").and_then(|left| left.text.split('[').next());
                // The grammar takes `type(self).table = value` for an alias too.
                match name.filter(|name| name.starts_with('(')).and_then(|it| it.rsplit_once(")."))
                {
                    Some((_, members)) => {
                        let rebinds = node.get("left").map(|left| left.text) == name;
                        reader.store(
                            ["cls"].into_iter().chain(members.split('.')).collect(),
                            rebinds,
                        );
                    }
                    None => reader.facts.assigned.extend(name),
                }
                reader.read(node, Role::Reads);
            }
            ("global_statement" | "nonlocal_statement", _) => {}
            _ => reader.read(node, Role::Reads),
        }
        let alias = value.map(aliased_path).unwrap_or_default();
        value.into_iter().for_each(|value| reader.note_origin(value));
        let returned = node.named().filter(|_| node.kind == "return_statement");
        value.into_iter().chain(returned).for_each(|value| reader.note_handed_on(value));
        let mut facts = reader.facts;
        facts.alias = alias;
        facts.clears = value.is_some_and(|value| value.kind == "false");
        facts.exits = matches!(node.kind, "return_statement" | "continue_statement");
        if let ("global_statement" | "nonlocal_statement", Some(function)) =
            (node.kind, self.functions.last_mut())
        {
            function
                .declare_outer(node.named().map(|name| name.text), node.kind == "global_statement");
        }

        let (mut hash, mut annotations) = (Hasher::default(), Hasher::default());
        match assignment.filter(|it| it.kind == "assignment") {
            // `x: int = 1` is `x = 1`, with an annotation.
            Some(annotated) => {
                annotated.named().for_each(|part| hash.add_node(part, &mut annotations))
            }
            None => hash.add_whole(node),
        }
        // Python does not evaluate a local variable's annotation, so it stays out of the hash.
        let mut declared = Hasher::default();
        if place.scope == Scope::Function && !place.is_in_class {
            declared = std::mem::take(&mut annotations);
            let named = facts.uses.iter_mut().filter(|each| each.role == Role::Annotates);
            named.for_each(|each| each.role = Role::Declares);
        }
        let purpose = match facts.assigned[..] {
            _ if place.scope == Scope::File && facts.words.contains(&"__all__") => Purpose::Exports,
            [] if facts
                .calls
                .iter()
                .any(|call| conventions::makes_tests(&self.aliases.full_path(&call.0))) =>
            {
                Purpose::Hook
            }
            ["__all__"] if place.scope == Scope::File => Purpose::Exports,
            [_] if assignment.is_some() && value.is_none() => Purpose::Declaration,
            [name] => match conventions::purpose_of(name, Kind::Plain, place.scope, &[]) {
                Purpose::None if value.is_some_and(is_constant) => Purpose::Constant,
                Purpose::None if value.is_some_and(is_altered_by_reading) => {
                    Purpose::AlteredByReading
                }
                purpose => purpose,
            },
            _ => Purpose::None,
        };
        let does_nothing = match (assignment, expression) {
            (Some(_), _) => value.is_none(),
            (None, Some(expression)) => is_constant(expression) && !facts.yields,
            (None, None) => !["return", "raise", "assert", "delete", "type"]
                .iter()
                .any(|word| node.kind.starts_with(word)),
        };
        let statement = Statement {
            purpose,
            lines: node.lines,
            hash: hash.0,
            annotations: self.annotations_hash(annotations),
            is_silent: does_nothing,
            ..Statement::default()
        };
        let index = self.open(statement, facts, place);
        self.statements[index as usize].annotations ^= declared.0 as u32;
    }

    /// 0 if there are none.
    pub(super) fn annotations_hash(&self, annotations: Hasher) -> u32 {
        let is_deferred = self.aliases.defers_annotations && annotations.0 != 0;
        annotations.0 as u32 ^ u32::from(is_deferred)
    }

    /// `__all__ = [...]`: one statement for having the list, and one for each name in it.
    fn exports(&mut self, node: &Node<'t>, names: &Node<'t>, place: Place) {
        for name in [None].into_iter().chain(names.named().map(literal)) {
            let mut hash = Hasher::default();
            hash.add(name.unwrap_or("__all__"));
            let purpose = if name.is_none() { Purpose::Exports } else { Purpose::Special };
            let statement =
                Statement { purpose, lines: node.lines, hash: hash.0, ..Statement::default() };
            let assigned = ["__all__"].into_iter().chain(name).collect();
            self.open(statement, Facts { assigned, ..Facts::default() }, place);
        }
    }

    /// A statement with a block, or one of its further clauses.
    fn compound(&mut self, node: &Node<'t>, place: Place) {
        let at_block = node.children.iter().position(|child| child.kind == "block").unwrap_or(0);
        let (head, block, clauses) =
            (&node.children[..at_block], &node.children[at_block], &node.children[at_block + 1..]);
        let (mut reader, mut hash) = (self.reader(place), Hasher::default());
        for part in head {
            hash.add_whole(part);
            match (node.kind, part.field) {
                ("for_statement", "left") => reader.assign(part),
                ("for_statement", "right") => {
                    reader.read(part, Role::Reads);
                    reader.note_items(part);
                }
                ("except_clause", _) => reader.read(part, Role::ChecksType),
                _ => reader.read(part, Role::Reads),
            }
        }
        let mut facts = reader.facts;
        facts.asks = node.get("condition").map_or((true, true), caches::what_is_asked);
        facts.catches = node.kind == "try_statement" || facts.words.contains(&"suppress");
        if node.kind == "case_clause" {
            head.iter().for_each(|pattern| captures(pattern, &mut facts.assigned));
        }
        let is_branch = matches!(node.kind, "if_statement" | "elif_clause" | "else_clause");
        // Python may drop a test whose result it knows.
        let is_known =
            facts.words.iter().all(|&word| word == "__debug__") || head.iter().all(is_constant);
        let lines = (node.lines.0, head.last().map_or(node.lines.0, |colon| colon.lines.1));
        let statement = Statement {
            kind: if is_branch { Kind::Branch } else { Kind::Region },
            lines,
            hash: hash.0,
            is_silent: (is_known && node.kind != "for_statement") || node.kind == "except_clause",
            ..Statement::default()
        };
        let index = self.open(statement, facts, place);
        let inside = Place { parent: Some(index), ..place };
        if node.kind.ends_with("_clause") {
            self.block(block, inside);
        } else {
            // The body is a clause of its own, so that its end is told from the start of the next.
            let is_for_scripts = head
                .get(1)
                .is_some_and(|test| test.text.replace('\'', "\"") == r#"__name__ == "__main__""#);
            let purpose = if is_for_scripts { Purpose::Script } else { Purpose::None };
            let body = Statement {
                kind: Kind::Branch,
                purpose,
                lines,
                is_silent: true,
                ..Statement::default()
            };
            let body = self.open(body, Facts::default(), inside);
            self.block(block, Place { parent: Some(body), ..place });
            self.close(body);
            // Whoever gets to `try:` or `while True:` also runs the first statement inside.
            let is_entered = node.kind == "try_statement"
                || (node.kind == "while_statement" && head[1].kind == "true");
            if is_entered
                && self.statements.get(body as usize + 1).is_some_and(|first| !first.is_silent)
            {
                self.statements[index as usize].is_silent = false;
            }
        }
        self.check_indentation([node].into_iter().chain(clauses), false);
        clauses.iter().for_each(|clause| self.compound(clause, inside));
        self.close(index);
    }
}

/// The names that a `case` pattern assigns.
fn captures<'t>(pattern: &Node<'t>, names: &mut Vec<&'t str>) {
    for part in pattern.named() {
        let is_lone = part.kind == "dotted_name" && part.children.len() == 1;
        if (is_lone && pattern.kind != "class_pattern")
            || (pattern.kind, part.kind) == ("as_pattern", "identifier")
        {
            names.push(part.text);
        }
        captures(part, names);
    }
}
