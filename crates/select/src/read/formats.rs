//! Every format in which one file holds many tests. The others are in `per_test`.

use suitecut_files::{Input, Result};

use super::mutation::{pit, stryker};
use super::{Hints, coverage_py, json, or_library, table, teamscale};
use crate::matrix::Matrix;

/// How to recognise and read one format.
#[derive(Debug)]
pub struct Format {
    /// As `--from` takes it.
    pub name: &'static str,
    /// Judges by the file's name and first bytes.
    pub detect: fn(&Input) -> bool,
    /// Reads all the files of this format, of which there is at least one.
    pub read: fn(&[&Input], Hints<'_>) -> Result<Matrix>,
}

/// The first format that recognises a file reads it, so the plain ones come last.
pub(super) const FORMATS: &[Format] = &[
    Format {
        name: "coverage-py",
        detect: coverage_py::detect,
        read: |inputs, _| coverage_py::read(inputs),
    },
    Format {
        name: teamscale::NAME,
        detect: teamscale::detect,
        read: |inputs, _| teamscale::read(inputs),
    },
    Format {
        name: stryker::NAME,
        detect: stryker::detect,
        read: |inputs, _| stryker::read(inputs),
    },
    Format { name: pit::NAME, detect: pit::detect, read: |inputs, _| pit::read(inputs) },
    Format { name: "scp", detect: or_library::detect, read: |inputs, _| or_library::read(inputs) },
    Format { name: "json", detect: json::detect, read: |inputs, _| json::read(inputs) },
    Format {
        name: table::NAME,
        detect: table::detect,
        read: |inputs, hints| table::read(inputs, hints.rows),
    },
];
