//! Test ids that are the same in every checkout.

use std::collections::BTreeSet;
use std::path::Path;

use suitecut_files::Result;

use super::{Choose, Chooser, Listing, Output, Recorded, Runner, Watch};

/// Stands for the project's root inside an id.
const PLACEHOLDER: &str = "<root>";

/// The project's root, as ids may spell it.
#[derive(Debug, Clone)]
pub(crate) struct Root(BTreeSet<String>);

impl Root {
    /// `root` is absolute.
    pub fn new(root: &Path) -> Self {
        let plain = root.to_string_lossy();
        // pytest escapes backslashes, and all that is not ASCII.
        let escaped = plain.chars().map(|c| match u32::from(c) {
            0x5c => r"\\".to_owned(),
            0..0x80 => c.to_string(),
            code @ 0x80..0x100 => format!(r"\x{code:02x}"),
            code @ 0x100..0x10000 => format!(r"\u{code:04x}"),
            code => format!(r"\U{code:08x}"),
        });
        let spellings = [escaped.collect(), plain.replace('\\', "/"), plain.into()];
        Self(spellings.into_iter().filter(|_| root.parent().is_some()).collect())
    }

    /// `id`, with a placeholder wherever it holds the root.
    pub fn hide_in(&self, id: &str) -> String {
        self.0.iter().fold(id.to_owned(), |id, root| {
            // With the root at /app, neither /apple nor tests/app is in it.
            let word = |c: char| c.is_alphanumeric() || c == '_';
            let (mut portable, mut copied) = (String::new(), 0);
            for (at, _) in id.match_indices(root) {
                if !id[..at].ends_with(word) && !id[at + root.len()..].starts_with(word) {
                    portable.extend([&id[copied..at], PLACEHOLDER]);
                    copied = at + root.len();
                }
            }
            portable + &id[copied..]
        })
    }

    fn hide_in_all<'i>(&self, ids: impl Iterator<Item = &'i mut String>) {
        for id in ids.filter(|id| self.0.iter().any(|root| id.contains(root))) {
            *id = self.hide_in(id);
        }
    }

    fn hidden_in(&self, mut listing: Listing) -> Listing {
        self.hide_in_all(listing.tests.iter_mut().map(|test| &mut test.id));
        listing
    }
}

/// A runner whose callers see only portable ids.
pub(crate) struct Portable<'a> {
    pub runner: Box<dyn Runner + 'a>,
    pub root: Root,
}

struct Hiding<'a>(&'a Root, Choose<'a>);

impl Chooser for Hiding<'_> {
    fn choose(&mut self, listing: Listing) -> Result<Vec<bool>> {
        self.1.choose(self.0.hidden_in(listing))
    }

    fn wants_outcomes(&self) -> bool {
        self.1.wants_outcomes()
    }

    fn replace(&mut self, not_passed: &[usize], can_add: bool) -> Vec<usize> {
        self.1.replace(not_passed, can_add)
    }

    fn caches(&self) -> Vec<Watch> {
        self.1.caches()
    }
}

impl Runner for Portable<'_> {
    fn record(&mut self, choose: Choose<'_>) -> Result<Recorded> {
        let mut recorded = self.runner.record(&mut Hiding(&self.root, choose))?;
        self.root.hide_in_all(recorded.matrix.tests.iter_mut().map(|test| &mut test.id));
        Ok(recorded)
    }

    fn run(&mut self, choose: Choose<'_>, output: Output) -> Result<i32> {
        self.runner.run(&mut Hiding(&self.root, choose), output)
    }

    fn list(&mut self) -> Result<Listing> {
        Ok(self.root.hidden_in(self.runner.list()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_root_itself_is_hidden() {
        let hidden = |root: &str, id: &str| Root::new(Path::new(root)).hide_in(id);
        assert_eq!(
            hidden("/app", "tests/app/t.py::t[/app/a-/apple]"),
            "tests/app/t.py::t[<root>/a-/apple]"
        );
        assert_eq!(hidden("/home/zoë", r"t[/home/zo\xeb/a]"), "t[<root>/a]");
        assert_eq!(hidden("/", "t[/]"), "t[/]");
    }
}
