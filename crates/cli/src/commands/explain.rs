//! `suitecut explain`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use suitecut_files::{Error, Input, Result};
use suitecut_lanes::lane::check::Selection;
use suitecut_select::write::explain;

use crate::choosing::{self, ChoosingArgs};
use crate::config::Config;
use crate::coverage::CoverageArgs;
use crate::lane::{LANE, RECORDING};
use crate::output::JsonArgs;

/// Say why a test is kept, or which kept tests stand in for it
///
/// Without an INPUT, it explains the project's lane from the last recording.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  suitecut explain tests/test_cart.py::test_total
  suitecut explain t2 matrix.csv
  suitecut explain t2 matrix.csv --lane selection.json")]
pub struct Args {
    /// The test's id
    test: String,
    /// Explain this lane instead of choosing one [default, without an INPUT: suitecut.json]
    #[arg(long, value_name = "FILE")]
    lane: Option<PathBuf>,
    #[command(flatten)]
    output: JsonArgs,
    #[command(flatten)]
    choosing: ChoosingArgs,
    #[command(flatten, next_help_heading = None)]
    coverage: CoverageArgs,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let options = args.choosing.options(&Config::load()?);
    let (inputs, lane) = if args.coverage.inputs.paths.is_empty() {
        if !Path::new(RECORDING).exists() {
            let remedy =
                "name the coverage after the test, or run `suitecut record -- TEST COMMAND` first";
            return Err(Error::new("no input is named, and there is no recording here", remedy));
        }
        let own_lane = Some(Path::new(LANE)).filter(|lane| lane.exists());
        (vec![Input::new(RECORDING)], args.lane.as_deref().or(own_lane))
    } else {
        (args.coverage.inputs.open()?, args.lane.as_deref())
    };
    let matrix = args.coverage.matrix(&inputs)?;
    let plan = match lane {
        Some(lane) => {
            suitecut_select::adopt(&matrix, &options, &Selection::read(&Input::new(lane))?.dropped)?
        }
        None => choosing::choose(&matrix, &options)?.0,
    };
    let explanation = explain(&matrix, &plan, &args.test)?;
    args.output.print(&explanation, || explanation.text.clone())?;
    Ok(ExitCode::SUCCESS)
}
