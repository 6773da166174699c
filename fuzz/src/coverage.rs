//! Coverage, recordings and lanes.

use std::path::Path;
use std::time::Duration;

use suitecut_files::{Input, Result};
use suitecut_lanes::lane::check::{Selection, check};
use suitecut_lanes::lane::{Basis, Lane};
use suitecut_lanes::recording;
use suitecut_select::matrix::Matrix;
use suitecut_select::read::{Hints, read};
use suitecut_select::{Algorithm, Options, write};

const ROOT: &str = "/project";

fn coverage(inputs: &[Input]) -> Result<Matrix> {
    read(inputs, Hints { more_formats: &[recording::FORMAT], ..Hints::default() })
}

pub fn minimize(inputs: &[Input], variant: usize) -> Result<()> {
    let matrix = coverage(inputs)?;
    let mut options = Options::default();
    options.search.time_limit = Duration::from_millis(20);
    options.algorithm = Algorithm::ALL.get(variant % 11).copied().unwrap_or_default();
    options.budget = ["50%", "2x"].get(variant % 7).map(|amount| amount.parse().unwrap());
    let plan = suitecut_select::minimize(&matrix, &options)?;

    write::summary(&matrix, &plan);
    for (writer, ..) in write::FORMATS {
        // A selection need not have a form that every runner takes.
        let _ = writer(&matrix, &plan);
    }
    if let Some(test) = matrix.tests.last() {
        write::explain(&matrix, &plan, &test.id).expect("the test is in the matrix");
    }

    let saved = Input::from_bytes("suitecut.json", Basis::default().text(&matrix, &plan));
    Lane::read(&saved, Path::new(ROOT)).expect("a lane reads back");
    let findings = check(&Selection::read(&saved).expect("a lane reads back"), &matrix)?;
    assert!(options.budget.is_some() || !findings.is_stale(), "a new lane is stale");
    Ok(())
}

/// Uses a lane as a rebuild does, then checks it against `inputs`.
pub fn lane(saved: &Input, inputs: &[Input]) -> Result<()> {
    let lane = Lane::read(saved, Path::new(ROOT))?;
    let mut matrix = coverage(inputs)?;
    lane.lend_durations(&mut matrix);
    check(&Selection::read(saved)?, &matrix).map(drop)
}
