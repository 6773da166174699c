//! Coverage of the tests' own source. Each test alone covers its own body, so none of them could be
//! dropped: this notices it, and leaves out the files that the user names.

use foldhash::HashSet;
use suitecut_cover::Incidence;
use suitecut_files::{Error, Result, counted};

use crate::matrix::pattern::matches;
use crate::matrix::{Matrix, Text};

/// Removes the requirements in the files that match `pattern`.
pub(super) fn omit(matrix: &mut Matrix, pattern: &str) -> Result<()> {
    let omitted = files(matrix, |file| matches(pattern, file));
    if omitted.is_empty() {
        let remedy = "name a folder or a file as `suitecut inspect` shows it, with * for any text";
        return Err(Error::new(format!("--omit `{pattern}` matches no covered file"), remedy));
    }
    let rows = matrix.requirements.iter().zip(matrix.incidence.by_element().iter());
    let left = rows.filter(|row| !omitted.contains(&row.0.file)).map(|row| row.1.iter().copied());
    matrix.incidence = Incidence::from_elements(left.collect(), matrix.tests.len());
    matrix.requirements.retain(|requirement| !omitted.contains(&requirement.file));
    Ok(())
}

/// The covered files that are `wanted`.
fn files(matrix: &Matrix, wanted: impl Fn(&str) -> bool) -> HashSet<Text> {
    let runs = matrix.requirements.chunk_by(|a, b| a.file == b.file);
    let all: HashSet<Text> = runs.map(|run| run[0].file).collect();
    all.into_iter().filter(|&file| file != Text::default() && wanted(&matrix.texts[file])).collect()
}

pub(super) fn warning(matrix: &Matrix) -> Option<String> {
    let test_code = files(matrix, crate::is_test_code);
    let (mut tests, mut example) = (HashSet::default(), None);
    for (index, requirement) in (0..).zip(&matrix.requirements) {
        if test_code.contains(&requirement.file)
            && let [test] = matrix.covering(index)
        {
            tests.insert(test);
            example.get_or_insert(&matrix.texts[requirement.file]);
        }
    }
    let (example, tests) = (example.filter(|_| tests.len() > 1)?, counted(tests.len(), "test"));
    Some(format!(
        "{tests} must stay because they alone cover test code, such as {example}; leave test \
         code out with --omit for a smaller lane"
    ))
}
