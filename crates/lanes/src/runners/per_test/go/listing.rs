//! Finds Go's tests in their source, which needs no build.

use std::path::PathBuf;

use serde::Deserialize;
use suitecut_select::matrix::Hold;

use crate::runners::per_test::sources;
use crate::runners::per_test::suite::Case;
use crate::runners::per_test::syntax::{self, Function, Language, Tokens};

/// A child's coverage is not part of its parent's profile.
const STARTS_CHILDREN: [&str; 3] = ["exec.Command", "os.StartProcess", "testscript.Run"];

/// A package, as `go list` gives it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Package {
    pub import_path: String,
    pub dir: PathBuf,
    #[serde(default)]
    test_go_files: Vec<String>,
    #[serde(default)]
    x_test_go_files: Vec<String>,
}

impl Package {
    /// The fields to ask `go list` for.
    pub const FIELDS: &str = "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles";

    /// Its tests, fuzz tests, and examples that have output.
    pub fn cases(&self, unit: usize) -> Vec<Case> {
        let files = self.test_go_files.iter().chain(&self.x_test_go_files);
        let texts = files.filter_map(|file| sources::text_of(&self.dir.join(file)));
        let files: Vec<Declarations> = texts.map(|text| Declarations::of(&text)).collect();
        let all: Vec<&Function> =
            files.iter().flat_map(|file| file.functions.iter().chain(&file.methods)).collect();
        let with_children = syntax::reaching(&all, &STARTS_CHILDREN);

        // A package and its external tests may use one name twice; `-run` cannot tell them apart.
        let mut tests = indexmap::IndexMap::<&str, Vec<&Function>>::new();
        for file in &files {
            // A suite in testify's style is one test, whose source is its methods.
            let suite = || file.methods.iter().filter(|method| has_prefix(&method.name, "Test"));
            for function in file.functions.iter().filter(|function| is_test(function)) {
                tests
                    .entry(&function.name)
                    .or_default()
                    .extend([function].into_iter().chain(suite()));
            }
        }
        let case = |(name, parts): (&str, Vec<&Function>)| {
            let starts_child = parts.iter().any(|part| with_children.contains(part.name.as_str()));
            Case {
                id: format!("{}::{name}", self.import_path),
                name: name.to_owned(),
                unit,
                fingerprint: Some(sources::fingerprint(parts.iter().map(|part| &part.text))),
                hold: starts_child.then_some(Hold::ChildProcess),
                ..Case::default()
            }
        };
        tests.into_iter().map(case).collect()
    }
}

#[derive(Default)]
struct Declarations {
    functions: Vec<Function>,
    methods: Vec<Function>,
}

impl Declarations {
    fn of(text: &str) -> Self {
        let tokens = Tokens::new(text, Language::Go);
        let (mut found, mut index) = (Self::default(), 0);
        while let Some(token) = tokens.all.get(index) {
            // Elsewhere on a line, `func` starts a type or a literal.
            let starts_line = index == 0 || tokens.all[index - 1].line < token.line;
            if token.text == "func" && (starts_line || tokens.text(index - 1) == ";") {
                let is_method = tokens.text(index + 1) == "(";
                let name = if is_method { tokens.closing(index + 1) + 1 } else { index + 1 };
                let (function, last) = tokens.function(tokens.text(name), index, index);
                if is_method { &mut found.methods } else { &mut found.functions }.push(function);
                index = last;
            } else if ["(", "[", "{"].contains(&token.text) {
                index = tokens.closing(index);
            }
            index += 1;
        }
        found
    }
}

fn has_prefix(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

fn is_test(Function { name, text, .. }: &Function) -> bool {
    let states_output = |comment: &str| {
        let comment = comment.trim_start_matches(['/', '*']).trim_start().to_lowercase();
        comment.starts_with("output:") || comment.starts_with("unordered output:")
    };
    (has_prefix(name, "Test") && name != "TestMain")
        || has_prefix(name, "Fuzz")
        || (has_prefix(name, "Example") && text.split('/').any(states_output))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOURCE: &str = r#"package a
import ("testing")
var hook func()
func TestMain(m *testing.M) { m.Run() }
func TestA(t *testing.T) { _ = `}
func TestInString(t *testing.T) {}` }
// func TestInComment(t *testing.T) {}
func Testable() map[string]struct{} { return nil }
func (s *S) TestMethod() {}
func FuzzB(f *testing.F) { _ = '}' }
func ExampleC() {
    // Output: é
}
func ExampleOnlyCompiled() {}
func BenchmarkD(b *testing.B) {}
"#;

    fn tests_in(source: &str) -> Vec<String> {
        let functions = Declarations::of(source).functions.into_iter();
        functions.filter(is_test).map(|function| function.name).collect()
    }

    #[test]
    fn only_what_go_would_run_is_a_test() {
        assert_eq!(tests_in(SOURCE), ["TestA", "FuzzB", "ExampleC"]);
    }

    #[test]
    fn mangled_source_yields_only_names_that_it_holds() {
        for cut in (0..SOURCE.len()).filter(|&cut| SOURCE.is_char_boundary(cut)) {
            for part in [&SOURCE[..cut], &SOURCE[cut..]] {
                assert!(tests_in(part).iter().all(|name| part.contains(name)));
            }
        }
    }
}
