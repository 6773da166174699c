//! `suitecut check`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use suitecut_files::{Input, Result, counted};
use suitecut_lanes::lane::check::{Findings, Selection, check};
use suitecut_select::matrix::Matrix;

use crate::CHECK_FAILED;
use crate::coverage::CoverageArgs;
use crate::output::JsonArgs;

/// How many of each kind of finding the summary names.
const SHOWN: usize = 10;

/// Confirm, independently of the solver, that a lane still covers the input
///
/// Exits with 1 if the lane is stale. Tests that the lane does not know count as kept, since
/// they run.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  suitecut check suitecut.json .suitecut/recording
  suitecut check suitecut.json .coverage junit.xml")]
pub struct Args {
    /// The lane that `minimize` wrote
    lane: PathBuf,
    #[command(flatten)]
    output: JsonArgs,
    #[command(flatten)]
    coverage: CoverageArgs,
}

#[derive(Serialize)]
struct Json<'a> {
    version: u32,
    stale: bool,
    tests: usize,
    requirements: usize,
    covered: usize,
    lost: Vec<Lost<'a>>,
    must_keep: Vec<MustKeep<'a>>,
    new: Vec<&'a str>,
    gone: &'a [String],
}

#[derive(Serialize)]
struct Lost<'a> {
    requirement: String,
    covered_by: &'a str,
}

#[derive(Serialize)]
struct MustKeep<'a> {
    test: &'a str,
    reason: &'static str,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let selection = Selection::read(&Input::new(&args.lane))?;
    let matrix = args.coverage.matrix(&args.coverage.inputs.open()?)?;
    let findings = check(&selection, &matrix).map_err(|error| error.in_file(&args.lane))?;
    let json = Json::new(&matrix, &findings);
    args.output.print(&json, || json.summary())?;
    Ok(if json.stale { ExitCode::from(CHECK_FAILED) } else { ExitCode::SUCCESS })
}

impl<'a> Json<'a> {
    fn new(matrix: &'a Matrix, findings: &'a Findings) -> Self {
        let id = |test: u32| matrix.tests[test as usize].id.as_str();
        let lost = |&(requirement, test): &(u32, u32)| Lost {
            requirement: matrix.requirements[requirement as usize].describe(&matrix.texts),
            covered_by: id(test),
        };
        let must_keep = findings.wrongly_dropped.iter();
        Self {
            version: 1,
            stale: findings.is_stale(),
            tests: matrix.tests.len(),
            requirements: matrix.requirements.len(),
            covered: findings.coverable - findings.lost.len(),
            lost: findings.lost.iter().map(lost).collect(),
            must_keep: must_keep
                .map(|&(test, hold)| MustKeep { test: id(test), reason: hold.words() })
                .collect(),
            new: findings.new.iter().copied().map(id).collect(),
            gone: &findings.gone,
        }
    }

    fn summary(&self) -> String {
        let mut lines = Vec::new();
        let mut section =
            |count: usize, noun: &str, rest: &str, items: &mut dyn Iterator<Item = String>| {
                if count > 0 {
                    lines.push(format!("{} {rest}:\n", counted(count, noun)));
                    lines.extend(items.take(SHOWN).map(|item| format!("  {item}\n")));
                    lines.extend((count > SHOWN).then(|| "  ... (--json lists them all)\n".into()));
                }
            };
        let mut lost = self
            .lost
            .iter()
            .map(|lost| format!("{}, which {} covers", lost.requirement, lost.covered_by));
        section(self.lost.len(), "requirement", "lost", &mut lost);
        let mut must_keep =
            self.must_keep.iter().map(|kept| format!("{}, which {}", kept.test, kept.reason));
        section(self.must_keep.len(), "dropped test", "that must now be kept", &mut must_keep);
        section(self.gone.len(), "kept test", "not in the input", &mut self.gone.iter().cloned());
        section(
            self.new.len(),
            "new test",
            "that will run too",
            &mut self.new.iter().map(ToString::to_string),
        );
        let details = lines.concat();
        if self.stale {
            format!(
                "The lane is stale.\n{details}Next: choose it again with `suitecut minimize`.\n"
            )
        } else {
            format!(
                "The lane covers all that the suite covers: {}.\n{details}",
                counted(self.covered, "requirement")
            )
        }
    }
}
