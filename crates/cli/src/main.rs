//! The `suitecut` command: arguments, printing and exit codes.

mod choosing;
mod commands;
mod config;
mod console;
mod coverage;
mod family;
mod inputs;
mod interrupt;
mod lane;
mod manual;
mod models;
mod output;

use std::process::ExitCode;

use clap::Parser;

/// The exit status of a check that failed.
const CHECK_FAILED: u8 = 1;
/// The exit status for bad input or usage, as clap also has it.
const BAD_INPUT: u8 = 2;

/// Makes a test suite cheaper to run, and shows that its coverage is intact.
#[derive(Parser)]
#[command(
    name = "suitecut",
    version,
    max_term_width = 100,
    after_help = "Examples:
  suitecut record -- pytest                   note what each test depends on
  suitecut run -- pytest                      run the tests that a change can affect
  suitecut minimize -- pytest                 choose a fast lane, and verify it
  suitecut minimize .coverage junit.xml       choose from coverage that you have
  suitecut fold suite.xlsx --out run.html     make a run sheet from a manual suite
  suitecut generate model.json --out run.xlsx make the shortest tests from a model"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    Cli::parse().command.run().unwrap_or_else(|error| {
        console::error(&error);
        ExitCode::from(BAD_INPUT)
    })
}
