//! Which tests an edit runs: one table of edits for every runner, and random edits to random programs.
//!
//! `rows.rs` lists the kinds of edit. A runner implements [`runner::Runner`] and keeps its cases as
//! TOML in a folder of its name; `case.rs` describes their fields.
//!
//! - `EDITS_CASE=cache,pool` tries only the cases whose `file/name on toolchain` has one of these texts.
//! - `EDITS_SEEDS=200` tries more random programs, and `EDITS_SEEDS=17..18` only one.

mod case;
mod check;
mod checkout;
mod pytest;
mod random;
mod rows;
mod runner;
#[path = "../support/mod.rs"]
mod support;
mod table;

use std::sync::LazyLock;

/// Shared by all tests here, so that together they keep two cores busy and no more.
static THREADS: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
