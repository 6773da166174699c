//! `ctest`, with gcc's coverage. A test's id is its name.

mod build_tree;
mod instrumented;
mod listing;
mod twin;

use std::path::Path;

use suitecut_files::Result;
use suitecut_select::write::{ctest_exclusion_file, ctest_exclusion_pattern};

use self::instrumented::Instrumented;
use super::commands::{self, take_values};
use super::sources;
use super::suite::{self, Case, Suite, Tool};
use crate::runners::{Choose, Job, Output};

/// The first version that has `--exclude-from-file`.
const READS_EXCLUSION_FILES: [u32; 2] = [3, 29];
/// How many bytes of names an older one can compile into a pattern.
const PATTERN_BYTES: usize = 20_000;

/// The user's command.
pub(super) struct CTest {
    words: Vec<String>,
}

impl CTest {
    pub fn new(words: &[String]) -> Self {
        Self { words: words.to_vec() }
    }

    fn version(&self, job: &Job) -> Result<Vec<u32>> {
        let ask = commands::command(&[&self.words[0], "--version"]);
        let answer = commands::output_of(job, ask, "ask CTest for its version")?;
        Ok(answer.split([' ', '.']).filter_map(|part| part.parse().ok()).take(2).collect())
    }
}

impl Tool for CTest {
    fn cases(&self, job: &Job) -> Result<Vec<Case>> {
        Ok(listing::list(job, &self.words)?.cases)
    }

    fn instrument(&self, job: &Job) -> Result<Box<dyn Suite>> {
        Ok(Box::new(Instrumented::build(job, &self.words, listing::list(job, &self.words)?)?))
    }

    fn run(&self, job: &Job, choose: Choose<'_>, output: Output) -> Result<i32> {
        let Ok(listing) = listing::list(job, &self.words) else {
            return commands::run_whole(job, output);
        };
        let (kept, dropped) = suite::partition(&listing.cases, choose)?;
        if dropped.is_empty() {
            return commands::run_whole(job, output);
        } else if kept.is_empty() {
            return Ok(0);
        }
        let dropped = dropped.iter().map(|case| case.name.as_str());
        // Of two such options CTest obeys the last, so ours takes in the user's.
        let (mut words, folder) = (self.words.clone(), commands::scratch(job)?);
        if self.version(job)?[..] >= READS_EXCLUSION_FILES[..] {
            let theirs = take_values(&mut words, &["--exclude-from-file"]).pop();
            let theirs = theirs.and_then(|path| {
                sources::text_of(&listing.folder.join(&path)).or(sources::text_of(Path::new(&path)))
            });
            let path = folder.path().join("excluded.txt");
            commands::write(&path, &(ctest_exclusion_file(dropped) + &theirs.unwrap_or_default()))?;
            words.extend(["--exclude-from-file".to_owned(), path.display().to_string()]);
        } else {
            let mut bytes = 0;
            let fitting = dropped.take_while(|name| {
                bytes += name.len() + 8;
                bytes <= PATTERN_BYTES
            });
            let theirs = take_values(&mut words, &["-E", "--exclude-regex"]).pop();
            let patterns: Vec<String> =
                theirs.into_iter().chain(ctest_exclusion_pattern(fitting)).collect();
            words.extend(["-E".to_owned(), patterns.join("|")]);
        }
        commands::status_of(job, commands::command(&words), output)
    }
}
