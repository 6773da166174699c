//! The files that the user says affect no test.

use ::ignore::gitignore::{Gitignore, GitignoreBuilder};
use suitecut_files::{Error, Result};

#[derive(Debug, Clone)]
pub(crate) struct Ignored(Gitignore);

impl Ignored {
    /// `patterns` are as in `.gitignore`, and `files` are plain names.
    pub fn new(patterns: &[String], files: &[String]) -> Result<Self> {
        let invalid = |cause: ::ignore::Error| {
            Error::new(format!("--ignore: {cause}"), "write a pattern such as `docs` or `*.md`")
        };
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        let patterns = patterns.iter().map(|pattern| {
            pattern
                .strip_prefix('.')
                .filter(|rest| rest.starts_with('/'))
                .unwrap_or(pattern)
                .to_owned()
        });
        for pattern in
            patterns.chain(files.iter().map(|name| format!("/{}", globset::escape(name))))
        {
            builder.add_line(None, &pattern).map_err(invalid)?;
        }
        builder.build().map(Self).map_err(invalid)
    }

    pub fn matches(&self, name: &str) -> bool {
        !name.starts_with('/') && self.0.matched_path_or_any_parents(name, false).is_ignore()
    }
}
