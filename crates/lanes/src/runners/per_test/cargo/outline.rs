//! Walks a crate's modules, to find each test's source and to tell test code from the product.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::runners::per_test::catalogue::Span;
use crate::runners::per_test::sources;
use crate::runners::per_test::syntax::{Function, Language, Tokens};

/// Modules that nest deeper than this include one another.
const MAX_DEPTH: usize = 64;

/// What is known of one crate's source.
#[derive(Debug, Default)]
pub(super) struct Outline {
    pub files: Vec<File>,
    /// By path within the crate. Several share a path if `cfg` chooses between them.
    functions: HashMap<String, Vec<Item>>,
    /// The fingerprint of the file that holds each module.
    modules: HashMap<String, u64>,
}

#[derive(Debug, Default)]
pub(super) struct File {
    pub path: PathBuf,
    /// All of it is compiled only for tests.
    pub is_test_code: bool,
    /// The parts that are.
    pub test_spans: Vec<Span>,
    /// The functions whose users we know: not a test's helper, nor a `const fn`.
    pub functions: Vec<Span>,
}

#[derive(Debug)]
struct Item {
    function: Function,
    is_test_code: bool,
}

/// A module, or a pair of braces within one.
#[derive(Clone)]
struct Scope {
    /// Empty at the crate's root; otherwise it ends with `::`.
    module: String,
    /// Where the files of its submodules lie.
    folder: PathBuf,
    is_test_code: bool,
    first_line: u32,
}

/// What has been seen of the item that is being read.
#[derive(Default)]
struct Header {
    first: usize,
    is_test_code: bool,
    is_test: bool,
    is_const: bool,
    path: Option<String>,
}

impl Outline {
    /// The crate whose root is the file `root`.
    pub fn of(root: &Path, is_test_code: bool) -> Self {
        let mut outline = Self::default();
        let folder = root.parent().unwrap_or(root).to_owned();
        let scope = Scope { module: String::new(), folder, is_test_code, first_line: 1 };
        let mut pending = vec![(root.to_owned(), scope)];
        while let Some((path, scope)) = pending.pop() {
            if let Some(text) = sources::text_of(&path).filter(|_| outline.may_enter(&path, &scope))
            {
                pending.extend(outline.read(&path, &text, scope));
            }
        }
        outline
    }

    fn may_enter(&self, path: &Path, scope: &Scope) -> bool {
        let path = sources::resolve(path);
        let visits = self.files.iter().filter(|file| file.path.as_os_str() == path.as_os_str());
        scope.module.matches("::").count() < MAX_DEPTH && visits.count() < MAX_DEPTH
    }

    /// A hash of the test called `name`. One that a macro made gets that of the function or else
    /// the file that it came from.
    pub fn fingerprint(&self, name: &str) -> Option<u64> {
        let of_function = |path: &str| {
            let items = self.functions.get(path)?;
            Some(sources::fingerprint(items.iter().map(|item| &item.function.text)))
        };
        let parents = name.rmatch_indices("::").map(|(end, _)| &name[..end]);
        let of_parent =
            |path: &str| self.modules.get(&format!("{path}::")).copied().or(of_function(path));
        let mut found = parents.map(of_parent).chain([self.modules.get("").copied()]).flatten();
        of_function(name).or_else(|| found.next())
    }

    /// Whether the function called `name` is written out, and not made by a macro.
    pub fn defines(&self, name: &str) -> bool {
        self.functions.contains_key(name)
    }

    /// The tests, and their helpers.
    pub fn test_functions(&self) -> Vec<&Function> {
        let items = self.functions.values().flatten();
        items.filter(|item| item.is_test_code).map(|item| &item.function).collect()
    }

    /// Reads one file, and gives the files that may hold its submodules. Braces that are not a
    /// function's are entered, so that items within macros are found too.
    fn read(&mut self, path: &Path, text: &str, mut scope: Scope) -> Vec<(PathBuf, Scope)> {
        let tokens = Tokens::new(text, Language::Rust);
        let fingerprint = sources::fingerprint([text]);
        self.modules.insert(scope.module.clone(), fingerprint);
        let mut file = File { path: sources::resolve(path), ..File::default() };
        let (mut outer, mut submodules) = (Vec::new(), Vec::new());
        let (mut header, mut index) = (Header::default(), 0);
        while let Some(token) = tokens.all.get(index) {
            let is_test_code = scope.is_test_code || header.is_test_code;
            let (next, mut ends_item) = (tokens.text(index + 1), true);
            match token.text {
                "#" if next == "!" => {
                    let last = tokens.closing(index + 2);
                    scope.is_test_code |= is_for_tests(&words(&tokens, index + 3, last));
                    index = last;
                }
                "#" if next == "[" => {
                    let last = tokens.closing(index + 1);
                    header.note(&words(&tokens, index + 2, last));
                    (index, ends_item) = (last, false);
                }
                "fn" if next != "(" => {
                    let (function, last) = tokens.function(next, header.first, index);
                    file.test_spans.extend(is_test_code.then_some(function.span));
                    let is_traced = header.is_test || !(is_test_code || header.is_const);
                    file.functions.extend(is_traced.then_some(function.span));
                    let items =
                        self.functions.entry(format!("{}{next}", scope.module)).or_default();
                    items.push(Item { function, is_test_code });
                    index = last;
                }
                "mod" if tokens.text(index + 2) == ";" => {
                    let inner = Scope { is_test_code, ..scope.submodule(next, None) };
                    let base = if outer.is_empty() { path.parent() } else { Some(&*scope.folder) };
                    let stated = base.zip(header.path.as_ref()).map(|(base, path)| base.join(path));
                    submodules.extend(inner.files(stated));
                    index += 2;
                }
                "{" => {
                    let mut inner = scope.clone();
                    if tokens.text(index.wrapping_sub(2)) == "mod" {
                        inner = scope.submodule(tokens.text(index - 1), header.path.as_deref());
                        self.modules.insert(inner.module.clone(), fingerprint);
                    }
                    let inner = Scope { is_test_code, first_line: token.line, ..inner };
                    outer.push(std::mem::replace(&mut scope, inner));
                }
                "}" => {
                    file.test_spans
                        .extend(scope.is_test_code.then_some((scope.first_line, token.line)));
                    scope = outer.pop().unwrap_or(scope);
                }
                ";" => {}
                word => (header.is_const, ends_item) = (header.is_const || word == "const", false),
            }
            index += 1;
            if ends_item {
                header = Header { first: index, ..Header::default() };
            }
        }
        file.is_test_code = outer.first().unwrap_or(&scope).is_test_code;
        self.files.push(file);
        submodules
    }
}

impl Scope {
    fn submodule(&self, name: &str, folder: Option<&str>) -> Self {
        let folder = self.folder.join(folder.unwrap_or(name.trim_start_matches("r#")));
        Self { module: format!("{}{name}::", self.module), folder, first_line: 1, ..*self }
    }

    /// The files that may hold this module, if it is not at the `stated` path.
    fn files(self, stated: Option<PathBuf>) -> Vec<(PathBuf, Self)> {
        match stated {
            Some(path) => {
                let folder = path.parent().unwrap_or(&path).to_owned();
                vec![(path, Self { folder, ..self })]
            }
            None => vec![
                (self.folder.with_extension("rs"), self.clone()),
                (self.folder.join("mod.rs"), self),
            ],
        }
    }
}

impl Header {
    fn note(&mut self, attribute: &[&str]) {
        self.is_test |= makes_a_test(attribute);
        self.is_test_code |= self.is_test || is_for_tests(attribute);
        if let ["path", "=", path] = attribute {
            self.path = Some(path.trim_matches('"').to_owned());
        }
    }
}

fn words<'t>(tokens: &Tokens<'t>, first: usize, end: usize) -> Vec<&'t str> {
    (first..end).map(|index| tokens.text(index)).collect()
}

/// Whether an item with this attribute exists only for tests.
fn is_for_tests(attribute: &[&str]) -> bool {
    let ["cfg", "(", "all", "(", conditions @ ..] = attribute else {
        return attribute == ["cfg", "(", "test", ")"];
    };
    let mut depth = 0;
    conditions.iter().any(|&word| {
        depth += i32::from(word == "(") - i32::from(word == ")");
        depth == 0 && word == "test"
    })
}

fn makes_a_test(attribute: &[&str]) -> bool {
    let name = attribute.iter().take_while(|word| !["(", "="].contains(word)).last();
    let known = ["test", "bench", "rstest", "test_case", "quickcheck"];
    name.is_some_and(|name| known.contains(name) || name.ends_with("_test"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SOURCE: &str = r##"pub fn product() -> &'static str { "}" }
const fn early() {}
#[cfg(all(unix, not(test)))]
fn also_product() {}
#[cfg(all(unix, test))]
mod tests {
    #[test]
    fn one() { /* é } */ }
    #[rstest]
    #[case(r#"1"#)]
    fn two() {}
    cases! { three: 3 }
}
proptest! {
    #[tokio::test(flavor = "x")]
    async fn four() {}
}
#[cfg(test)]
#[path = "checks.rs"]
mod more;
"##;

    fn outline(text: &str) -> (Outline, Vec<(PathBuf, Scope)>) {
        let mut outline = Outline::default();
        let root =
            Scope { module: "".into(), folder: "s".into(), is_test_code: false, first_line: 1 };
        let submodules = outline.read(Path::new("s/lib.rs"), text, root);
        (outline, submodules)
    }

    #[test]
    fn test_code_is_told_from_the_product() {
        let (outline, submodules) = outline(SOURCE);
        let file = &outline.files[0];
        let is_test =
            |line: &u32| file.test_spans.iter().any(|span| (span.0..=span.1).contains(line));
        assert_eq!(
            (1..=17).filter(is_test).collect::<Vec<_>>(),
            [6, 7, 8, 9, 10, 11, 12, 13, 15, 16]
        );
        assert_eq!(file.functions[..2], [(1, 1), (3, 4)]);
        assert_eq!(submodules[0].0, Path::new("s/checks.rs"));
        assert!(submodules[0].1.is_test_code);
    }

    #[test]
    fn a_fingerprint_follows_the_nearest_source() {
        let names = ["tests::one", "tests::two::case_1", "tests::three", "four"];
        let changed = |from: &str, to: &str| {
            let (before, after) = (outline(SOURCE).0, outline(&SOURCE.replace(from, to)).0);
            names.map(|name| before.fingerprint(name).unwrap() != after.fingerprint(name).unwrap())
        };
        assert_eq!(changed("é", "e"), [true, false, true, false]);
        assert_eq!(changed("\"1\"", "\"2\""), [false, true, true, false]);
        assert_eq!(changed("pub fn", "\n\npub fn"), [false, false, true, false]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn mangled_source_has_an_outline(from in 0..SOURCE.len(), to in 0..SOURCE.len(), end in 0..SOURCE.len()) {
            let bytes = [&SOURCE.as_bytes()[..from], &SOURCE.as_bytes()[to.min(end)..end]].concat();
            prop_assert_eq!(outline(&String::from_utf8_lossy(&bytes)).0.files.len(), 1);
        }
    }
}
