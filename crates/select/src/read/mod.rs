//! Coverage, in every format. Files of any mix of formats merge into one problem.

mod coverage_py;
mod formats;
mod json;
mod junit;
mod jvm_results;
mod mismatch;
mod mutation;
mod numbers;
mod or_library;
pub mod per_test;
mod table;
mod teamscale;
mod test_code;
mod tool_json;

use suitecut_files::{Error, Input, Reading, Result, counted};

use self::formats::FORMATS;
pub use self::formats::Format;
use self::mismatch::{merge_files, merge_formats};
use self::per_test::{REPORTS, Report};
pub use self::table::is_plain_matrix;
use crate::matrix::Matrix;

/// What the rows of a table are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    /// Each row is a test.
    Tests,
    /// Each row is a requirement.
    Requirements,
}

impl Rows {
    fn other(self) -> Self {
        if self == Self::Tests { Self::Requirements } else { Self::Tests }
    }

    fn noun(self) -> &'static str {
        if self == Self::Tests { "tests" } else { "requirements" }
    }
}

/// What the user has said about the inputs.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints<'a> {
    /// One of [`format_names`]. JUnit files beside the others are still recognised.
    pub from: Option<&'a str>,
    /// Which way round tables are.
    pub rows: Option<Rows>,
    /// Source files whose coverage does not count: folders or files, with `*` for any text.
    pub omit: &'a [String],
    /// Formats that other crates know. They are tried first.
    pub more_formats: &'a [Format],
}

impl<'a> Hints<'a> {
    fn formats(&self) -> impl Iterator<Item = &'a Format> {
        self.more_formats.iter().chain(FORMATS)
    }
}

/// The names of the formats that [`read`] takes.
pub fn format_names() -> impl Iterator<Item = &'static str> {
    let reports = REPORTS.iter().map(|report| report.name);
    FORMATS.iter().map(|format| format.name).chain(reports).chain([junit::NAME])
}

/// Reads `inputs` as one matrix.
///
/// # Errors
/// If a file is unreadable, of no known format, or holds coverage that cannot give a right answer.
pub fn read(inputs: &[Input], hints: Hints<'_>) -> Result<Matrix> {
    let sorted = Sorted::new(inputs, hints)?;
    let coverage = || read_coverage(&sorted, hints);
    let results =
        || sorted.results.iter().map(|input| junit::read(input)).collect::<Result<Vec<_>>>();
    // No thread is started for an input that has no second half.
    let (matrix, results) = if sorted.results.is_empty() {
        (coverage(), Ok(Vec::new()))
    } else {
        rayon::join(coverage, results)
    };
    let (mut matrix, results) = (matrix?, results?);
    hints.omit.iter().try_for_each(|pattern| test_code::omit(&mut matrix, pattern))?;
    if let Some((warning, reading)) = test_code::warning(&matrix).zip(matrix.readings.first_mut()) {
        reading.warnings.push(warning);
    }
    if !results.is_empty() {
        let apply = if jvm_results::suits(&matrix) { jvm_results::apply } else { junit::apply };
        apply(&mut matrix, results)?;
    }
    matrix.readings.extend(sorted.unknown_files());
    Ok(matrix)
}

fn read_coverage(sorted: &Sorted, hints: Hints<'_>) -> Result<Matrix> {
    let mut parts = Vec::new();
    if !sorted.reports.is_empty() {
        parts.push(per_test::read(&sorted.reports)?);
    }
    let by_format = hints.formats().zip(&sorted.by_format);
    for (format, inputs) in by_format.filter(|(_, inputs)| !inputs.is_empty()) {
        parts.push((format.read)(inputs, hints)?);
    }
    Ok(merge_formats(parts))
}

/// The inputs, by what reads them.
struct Sorted<'a> {
    by_format: Vec<Vec<&'a Input>>,
    /// One run's coverage each, in any mix of formats.
    reports: Vec<(&'a Input, &'static Report)>,
    results: Vec<&'a Input>,
    /// Files in a folder that nothing reads.
    unknown: Vec<&'a Input>,
}

impl<'a> Sorted<'a> {
    fn new(inputs: &'a [Input], hints: Hints<'_>) -> Result<Self> {
        let mut names = hints.formats().map(|format| format.name).chain(format_names());
        if let Some(from) = hints.from.filter(|from| names.all(|name| name != *from)) {
            return Err(Error::new(
                format!("`{from}` is not a format of coverage"),
                name_the_format(),
            ));
        }
        let mut sorted = Self {
            by_format: vec![Vec::new(); hints.formats().count()],
            reports: Vec::new(),
            results: Vec::new(),
            unknown: Vec::new(),
        };
        // A test that reaches no measured code leaves a blank report, which only the others identify.
        let (blank, others): (Vec<&Input>, Vec<&Input>) =
            inputs.iter().partition(|input| per_test::is_blank(input));
        others.into_iter().chain(blank).try_for_each(|input| sorted.add(input, hints))?;
        match sorted.unknown.first().and_then(|input| input.folder()) {
            Some(folder) if sorted.unknown.len() == inputs.len() => {
                Err(Error::new("no file in the folder has a known format", name_the_format())
                    .in_file(folder))
            }
            _ => Ok(sorted),
        }
    }

    fn add(&mut self, input: &'a Input, hints: Hints<'_>) -> Result<()> {
        let from = hints.from;
        let is_empty = input.head()?.is_empty();
        let reads = |name: &str, detect: fn(&Input) -> bool| {
            from.map_or_else(|| detect(input), |from| from == name)
        };
        let report = REPORTS.iter().find(|report| reads(report.name, report.detect));
        let format = || hints.formats().position(|format| reads(format.name, format.detect));
        if from == Some(junit::NAME) || junit::detect(input) {
            self.results.push(input);
        } else if let Some(report) =
            report.or_else(|| per_test::format_of_blank(input, &self.reports))
        {
            self.reports.push((input, report));
        } else if let Some(format) = format() {
            self.by_format[format].push(input);
        } else if input.folder().is_some() {
            self.unknown.push(input);
        } else if is_empty {
            return Err(input.error("the file is empty", "produce it again"));
        } else {
            return Err(input.error("its format is not recognised", name_the_format()));
        }
        Ok(())
    }

    fn unknown_files(&self) -> Option<Reading> {
        let first = self.unknown.first()?;
        let files = counted(self.unknown.len(), "file");
        Some(Reading {
            file: first.folder()?.display().to_string(),
            format: "folder",
            found: format!("{files} of no known format"),
            passed_over: self
                .unknown
                .iter()
                .map(|input| input.path().display().to_string())
                .collect(),
            warnings: vec![format!(
                "passed over {files} of no known format, such as {}",
                first.path().display()
            )],
            ..Reading::default()
        })
    }
}

fn name_the_format() -> String {
    format!(
        "name its format with --from; for coverage, one of: {}",
        format_names().collect::<Vec<_>>().join(", ")
    )
}
