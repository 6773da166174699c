//! Chooses the cheapest tests that keep a suite's coverage.
//!
//! [`read`] turns files into a [`matrix::Matrix`], [`minimize`] turns that into a [`plan::Plan`],
//! and [`write`](mod@write) turns the two into text.

mod choose;
pub mod matrix;
pub mod plan;
pub mod read;
mod test_code;
pub mod time;
pub mod write;

pub use choose::{Algorithm, Amount, CostKind, Options, adopt, minimize, trace_pmmts};
pub use plan::stand_ins;
pub use test_code::{is_among_tests, is_test_code};
