//! The inputs of every command that works on coverage. A model or a manual suite is coverage too:
//! of its steps.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use suitecut_files::{Input, Result};
use suitecut_select::matrix::{Hold, Matrix, MatrixBuilder, Requirement};
use suitecut_select::read::{self, Hints, Rows};
use suitecut_steps::coverage::{Coverage, Stay};
use suitecut_steps::suite::Suite;

use crate::console;
use crate::family::{Family, SuiteArgs};
use crate::inputs::InputArgs;

#[derive(clap::Args)]
pub struct CoverageArgs {
    #[command(flatten)]
    pub inputs: InputArgs,
    /// What a matrix's rows are, where its headers do not say
    #[arg(long, value_parser = PossibleValuesParser::new(["tests", "requirements"])
        .map(|rows| if rows == "tests" { Rows::Tests } else { Rows::Requirements }))]
    rows: Option<Rows>,
    /// Leave out the coverage of source files that match, such as the tests' own; may be repeated
    #[arg(long, value_name = "PATTERN")]
    omit: Vec<String>,
    #[command(flatten)]
    pub suite: SuiteArgs,
}

impl CoverageArgs {
    pub fn from(&self) -> Option<&str> {
        self.inputs.from.as_deref()
    }

    pub fn family(&self, inputs: &[Input]) -> Result<Family> {
        if self.rows.is_some() {
            Ok(Family::Coverage)
        } else {
            self.suite.family(inputs, self.from())
        }
    }

    /// Reads `inputs`, and passes on the readers' warnings.
    pub fn matrix(&self, inputs: &[Input]) -> Result<Matrix> {
        self.matrix_of(self.family(inputs)?, inputs)
    }

    /// The same, for inputs whose family is known.
    pub fn matrix_of(&self, family: Family, inputs: &[Input]) -> Result<Matrix> {
        let matrix = match family {
            Family::Coverage => {
                let more_formats = &[suitecut_lanes::recording::FORMAT];
                read::read(
                    inputs,
                    Hints { from: self.from(), rows: self.rows, omit: &self.omit, more_formats },
                )?
            }
            family => {
                let suite = self.suite.suite(family, inputs, self.from())?;
                if suite.steps_total() == 0 {
                    let remedy = "check how `suitecut inspect` reads it; a requirements matrix needs no --column";
                    return Err(inputs[0].error(
                        "none of its tests has a step, so none can stand in for another",
                        remedy,
                    ));
                }
                of_suite(suite)
            }
        };
        console::warn_of(&matrix.readings);
        Ok(matrix)
    }
}

fn of_suite(suite: Suite) -> Matrix {
    let coverage = Coverage::of(&suite);
    let mut builder = MatrixBuilder::default();
    builder.knows_every_test = true;
    // Two steps may have one label, so each requirement keeps its own number too.
    let numbered = |(from, label): (i32, &String)| {
        let named = Requirement::named(builder.text(label));
        builder.requirement(Requirement { from, ..named })
    };
    let requirements: Vec<u32> = (1..).zip(&coverage.requirements).map(numbered).collect();
    for (at, (source, covered)) in suite.tests.iter().zip(coverage.covered.iter()).enumerate() {
        let index = builder.test(&source.id);
        builder.cover(index, covered.iter().map(|&requirement| requirements[requirement as usize]));
        let test = builder.test_mut(index);
        (test.cost, test.declared) = (Some(coverage.costs[at]), true);
        test.hold = coverage.must_stay[at].map(|stay| match stay {
            Stay::NoSteps => Hold::NoCoverage,
            Stay::DependedOn => Hold::DependedOn,
        });
    }
    builder.readings = suite.readings;
    Matrix { costs_are_steps: true, ..builder.finish() }
}
