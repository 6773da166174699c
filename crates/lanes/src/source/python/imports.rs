//! Import statements, and what the names that they bind stand for.

use foldhash::HashMap;

use crate::source::outline::Import;
use crate::source::syntax::Node;

/// One name that an import statement binds.
pub(super) struct Imported<'t> {
    /// `*` for all.
    pub name: &'t str,
    pub import: Import,
}

/// The full dotted name behind each name that a file imports, in any scope.
pub(super) struct Aliases<'t> {
    /// The file's folder, with dots.
    package: String,
    paths: HashMap<&'t str, String>,
    /// Whether it imports `annotations` from `__future__`, which makes them all strings.
    pub defers_annotations: bool,
}

impl<'t> Aliases<'t> {
    pub fn of(module: &Node<'t>, file: &str) -> Self {
        let folders = file.rsplit_once('/').map_or("", |(folder, _)| folder).split('/');
        let package = Vec::from_iter(folders.filter(|part| !part.contains('.'))).join(".");
        let mut aliases = Self { package, paths: HashMap::default(), defers_annotations: false };
        aliases.add(module);
        aliases
    }

    fn add(&mut self, node: &Node<'t>) {
        match node.kind {
            "future_import_statement" => {
                self.defers_annotations |= node.text.contains("annotations")
            }
            "import_statement" | "import_from_statement" => {
                for Imported { name, import } in self.imported(node) {
                    self.paths.insert(name, import.target());
                }
            }
            "expression_statement" | "return_statement" | "assert_statement" => {}
            _ => node.named().for_each(|child| self.add(child)),
        }
    }

    pub fn is_imported(&self, name: &str) -> bool {
        self.paths.contains_key(name)
    }

    /// `parts` with dots, the first one spelled out if it is imported.
    pub fn full_path(&self, parts: &[&str]) -> String {
        let first = parts.first().map(|&first| self.paths.get(first).map_or(first, String::as_str));
        Vec::from_iter(first.into_iter().chain(parts.iter().skip(1).copied())).join(".")
    }

    /// What `name` is called where it is defined.
    pub fn real_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.paths.get(name).and_then(|path| path.rsplit('.').next()).unwrap_or(name)
    }

    pub fn imported(&self, statement: &Node<'t>) -> Vec<Imported<'t>> {
        let from = statement.get("module_name").map(|module| self.absolute(module));
        let one = |item: &Node<'t>| {
            let original = item.get("name").unwrap_or(item);
            let first = original.named().next().unwrap_or(original);
            let name = item.get("alias").unwrap_or(first).text;
            let import = match &from {
                // `from . import shop` in the project's root.
                Some(module) if !module.is_empty() => Import {
                    module: module.clone(),
                    member: Some(first.text.to_owned()),
                    name: name.into(),
                },
                _ => Import { module: dotted(original), member: None, name: name.into() },
            };
            Imported { name, import }
        };
        statement.named().filter(|item| item.field != "module_name").map(one).collect()
    }

    fn absolute(&self, module: &Node<'_>) -> String {
        let dots = module.named().find(|part| part.kind == "import_prefix");
        let Some(dots) = dots.map(|prefix| prefix.text.matches('.').count()) else {
            return dotted(module);
        };
        let mut parts: Vec<String> = self.package.split_terminator('.').map(Into::into).collect();
        parts.truncate((parts.len() + 1).saturating_sub(dots));
        parts.extend(module.named().filter(|part| part.kind == "dotted_name").map(dotted));
        parts.join(".")
    }
}

fn dotted(name: &Node<'_>) -> String {
    Vec::from_iter(name.named().map(|part| part.text)).join(".")
}
