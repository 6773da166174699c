//! A syntax tree from tree-sitter, without its comments, in a form that is quick to walk.

use tree_sitter::{Language, Parser, TreeCursor};

/// Deeper trees count as unparsed, so that walking them cannot overflow the stack.
const MAX_DEPTH: usize = 300;

pub(super) struct Node<'t> {
    pub kind: &'t str,
    /// What its parent calls it; empty if nothing.
    pub field: &'t str,
    pub text: &'t str,
    pub offset: usize,
    /// Its first and last line, counted from 1.
    pub lines: (u32, u32),
    /// It is no keyword or punctuation.
    pub is_named: bool,
    pub children: Vec<Node<'t>>,
}

impl<'t> Node<'t> {
    pub fn get(&self, field: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.field == field)
    }

    pub fn named(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.is_named)
    }

    /// Whether it or anything inside it is `wanted`.
    pub fn holds(&self, wanted: &impl Fn(&Self) -> bool) -> bool {
        wanted(self) || self.children.iter().any(|child| child.holds(wanted))
    }
}

/// A language, with the names of its nodes and fields at hand.
pub(super) struct Grammar {
    language: Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub fn new(language: Language) -> Self {
        let kind = |id| language.node_kind_for_id(id as u16).unwrap_or_default().to_owned();
        let field = |id| language.field_name_for_id(id as u16).unwrap_or_default().to_owned();
        let kinds = (0..language.node_kind_count()).map(kind).collect();
        let fields = (0..=language.field_count()).map(field).collect();
        Self { language, kinds, fields }
    }

    /// `None` if the grammar finds a mistake in `source`.
    pub fn parse<'t>(&'t self, source: &'t str) -> Option<Node<'t>> {
        let mut parser = Parser::new();
        parser.set_language(&self.language).ok()?;
        let tree = parser.parse(source, None).filter(|tree| !tree.root_node().has_error())?;
        self.copy(&mut tree.walk(), source, 0)
    }

    fn copy<'t>(
        &'t self,
        cursor: &mut TreeCursor<'_>,
        source: &'t str,
        depth: usize,
    ) -> Option<Node<'t>> {
        let node = cursor.node();
        let field = cursor.field_id().map_or("", |id| &self.fields[usize::from(id.get())]);
        let mut children = Vec::with_capacity(node.child_count() as usize);
        if depth > MAX_DEPTH {
            return None;
        }
        if cursor.goto_first_child() {
            loop {
                if !cursor.node().is_extra() {
                    children.push(self.copy(cursor, source, depth + 1)?);
                }
                if !cursor.goto_next_sibling() {
                    break;
                }
            }
            cursor.goto_parent();
        }
        Some(Node {
            kind: self.kinds.get(usize::from(node.kind_id()))?,
            field,
            text: source.get(node.byte_range())?,
            offset: node.start_byte(),
            lines: (node.start_position().row as u32 + 1, node.end_position().row as u32 + 1),
            is_named: node.is_named(),
            children,
        })
    }
}
