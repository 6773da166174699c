//! Makes a test suite cheaper to run, and shows that its coverage is intact.
//!
//! This library is what the `suitecut` command is made of. It neither prints nor exits.
//!
//! # Fewer tests
//!
//! ```
//! use suitecut::Input;
//! use suitecut::select::{Options, minimize, read};
//!
//! let coverage = r#"{"add": ["cart"], "pay": ["cart", "card"], "quit": ["menu"]}"#;
//! let inputs = [Input::from_bytes("coverage.json", coverage)];
//! let matrix = read::read(&inputs, read::Hints::default())?;
//! let plan = minimize(&matrix, &Options::default())?;
//!
//! let kept: Vec<&str> = plan.kept().map(|test| &*matrix.tests[test as usize].id).collect();
//! assert_eq!(kept, ["pay", "quit"]);
//! assert!(plan.is_optimal());
//! # Ok::<(), suitecut::Error>(())
//! ```
//!
//! # Fewer steps
//!
//! ```
//! use suitecut::Input;
//! use suitecut::steps::{fold, read};
//!
//! let table = "ID,Steps\nT1,1. Open the shop 2. Log in\nT2,1. Open the shop 2. Search\n";
//! let suite = read::read(&[Input::from_bytes("suite.csv", table)], None, &[])?;
//! let plan = fold::Plan::new(&suite, &fold::Options::default())?;
//!
//! assert_eq!((plan.after().steps_performed, plan.after().steps_checked), (4, 3));
//! # Ok::<(), suitecut::Error>(())
//! ```
//!
//! [`models`] makes such a suite from use cases or a state machine.

pub use suitecut_files::{Error, Input, Reading, Result};
pub use suitecut_lanes as lanes;
pub use suitecut_models as models;
pub use suitecut_select as select;
pub use suitecut_steps as steps;
