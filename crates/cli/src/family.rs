//! Which half of the library reads a set of inputs.

use suitecut_files::{Error, Input, Result};
use suitecut_select::read as coverage;
use suitecut_steps::suite::Suite;
use suitecut_steps::{json, read as manual};

use crate::manual::ManualArgs;
use crate::models::ModelArgs;

/// What a set of inputs is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Model,
    /// Tests that `generate` or `fold` wrote.
    OwnTests,
    ManualSuite,
    /// Coverage or a matrix, and whatever nothing else recognises.
    Coverage,
}

/// The options of every command that reads tests with steps.
#[derive(clap::Args)]
pub struct SuiteArgs {
    #[command(flatten)]
    pub manual: ManualArgs,
    #[command(flatten)]
    pub models: ModelArgs,
}

/// Every name that `--from` takes.
pub fn formats() -> impl Iterator<Item = (&'static str, Family)> {
    let coverage = [suitecut_lanes::recording::NAME]
        .into_iter()
        .chain(coverage::format_names())
        .map(|name| (name, Family::Coverage));
    let manual = manual::Format::ALL.map(|format| (format.name(), Family::ManualSuite));
    let models = suitecut_models::Format::names().map(|name| (name, Family::Model));
    coverage.chain(manual).chain(models).chain([(json::FORMAT, Family::OwnTests)])
}

impl SuiteArgs {
    pub fn family(&self, inputs: &[Input], from: Option<&str>) -> Result<Family> {
        let family = match formats().find(|format| Some(format.0) == from) {
            Some((_, named)) => named,
            None if self.manual.are_given() => Family::ManualSuite,
            None if ModelArgs::recognises(inputs) => Family::Model,
            None if inputs.iter().all(json::detect) => Family::OwnTests,
            // A numbered list of tests beside a chart could pass for one test's steps.
            None if inputs.iter().all(coverage::is_plain_matrix) => Family::Coverage,
            None if inputs.iter().any(manual::recognises) => Family::ManualSuite,
            None => Family::Coverage,
        };
        if self.models.are_given() && family != Family::Model {
            let remedy = "leave out the options that --help lists under Models, or name the model's format with --from";
            return Err(inputs[0]
                .error("an option for models is given, but this is not read as a model", remedy));
        }
        if self.manual.are_given() && family != Family::ManualSuite {
            return Err(Error::new(
                "--column is for manual suites, and --from names something else",
                "leave one out",
            ));
        }
        Ok(family)
    }

    /// The tests of a model, of our own JSON, or else of a manual suite.
    pub fn suite(&self, family: Family, inputs: &[Input], from: Option<&str>) -> Result<Suite> {
        match family {
            Family::Model => self.models.suite(inputs, from),
            Family::OwnTests => json::read(inputs),
            Family::Coverage if from.is_some() || inputs.iter().all(coverage::is_plain_matrix) => {
                let remedy = "use `suitecut minimize`, or say which column holds the steps with --column steps=HEADER";
                Err(inputs[0].error("it holds coverage, and no steps to fold", remedy))
            }
            Family::ManualSuite | Family::Coverage => self.manual.suite(inputs, from),
        }
    }
}
