//! A selection, in every format.

mod ctest;
mod exclusion;
mod go;
mod json;
mod lists;
mod name_filter;
mod pattern;
mod ranking;
mod reasons;
mod report;
mod summary;
mod surefire;
mod test_files;
mod trace;

pub use ctest::{ctest_exclusion_file, ctest_exclusion_pattern};
pub use go::go_skip_pattern;
pub use json::Report;
pub use ranking::Ranking;
pub use reasons::{Explanation, explain};
use suitecut_files::Result;
pub use summary::summary;
pub use trace::TraceReport;

use crate::matrix::Matrix;
use crate::plan::Plan;

/// Makes a file's whole text, or says why this selection cannot take that form.
pub type Writer = fn(&Matrix, &Plan) -> Result<String>;

/// Each format's writer, its name as `--out` takes it, and the extensions that mean it.
pub const FORMATS: &[(Writer, &str, &[&str])] = &[
    (|matrix, plan| Ok(lists::table(matrix, plan)), "csv", &["csv"]),
    (|matrix, plan| Ok(summary::markdown(matrix, plan)), "markdown", &["md"]),
    (|matrix, plan| Ok(report::page(matrix, plan)), "html", &["html", "htm"]),
    (lists::dropped, "drop", &["txt"]),
    (lists::kept, "keep", &[]),
    (test_files::text, "files", &[]),
    (go::skip, "go-skip", &[]),
    (ctest::file, "ctest", &[]),
    (ctest::regex, "ctest-regex", &[]),
    (surefire::excludes, "surefire", &[]),
    (name_filter::text, "name-filter", &[]),
];
