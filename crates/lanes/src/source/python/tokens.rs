//! A hash of what code says, which layout, quotes and spare commas do not change.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::source::syntax::Node;

/// In these, the kind of node says all that a comma or a bracket could.
const LISTS: [&str; 6] = ["argument_list", "parameters", "list", "set", "dictionary", "tuple"];

#[derive(Default, Clone, Copy)]
pub(super) struct Hasher(pub u64);

impl Hasher {
    pub fn add(&mut self, text: &str) {
        self.0 = xxh3_64_with_seed(text.as_bytes(), self.0);
    }

    /// Adds `node`, and gives its annotations to `annotations` instead.
    pub fn add_node(&mut self, node: &Node<'_>, annotations: &mut Self) {
        match node.kind {
            "type" => {
                annotations.add(node.field);
                node.children.iter().for_each(|part| annotations.add_whole(part));
            }
            "string_start" => self.add(&node.text.trim_end_matches(['"', '\'']).to_lowercase()),
            "string_end" => {}
            // Spaces show in `f"{x = }"`. Python reads every line end as `\n`.
            "string_content" | "interpolation" => self.add(&node.text.replace("\r\n", "\n")),
            "parenthesized_expression" => {
                node.named().for_each(|part| self.add_node(part, annotations));
            }
            // A parameter is the same with an annotation and without.
            "typed_parameter" | "typed_default_parameter" | "default_parameter" => {
                annotations.add(node.named().next().map_or("", |name| name.text));
                let parts = node.children.iter().filter(|part| part.kind != ":");
                parts.for_each(|part| self.add_node(part, annotations));
            }
            _ if node.children.is_empty() => self.add(node.text),
            kind => {
                self.add(kind);
                let is_list = LISTS.contains(&kind);
                let parts = node.children.iter().filter(|part| part.is_named || !is_list);
                parts.for_each(|part| self.add_node(part, annotations));
                self.add("end");
            }
        }
    }

    /// Adds `node` with its annotations.
    pub fn add_whole(&mut self, node: &Node<'_>) {
        let mut annotations = Self::default();
        self.add_node(node, &mut annotations);
        self.0 ^= annotations.0.rotate_left(1);
    }
}
