//! Why a test runs, as data.

use std::fmt;

use serde::Serialize;

use crate::runners::{Condition, Read};

/// Why a test runs.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields' names say all")]
pub enum Reason {
    /// There is no recording that could vouch for it.
    NoRecording { cause: String },
    /// The recording or the lane does not know it.
    New,
    /// It failed, was skipped or was expected to fail.
    NotPassed,
    /// The command names it by its id.
    Named,
    /// Its parameters, its marks or its fixtures are not the same. Where its language has no
    /// outline: its source.
    Call,
    /// A change to this code can reach it. `name` is the definition that has changed.
    Code { file: String, line: u32, name: Option<String> },
    /// It imports this file, which has changed, and which collecting the tests does not import.
    Import { file: String },
    /// This file is now imported before others, and one of them affects what another does.
    Order { file: String },
    /// Importing now leaves another value in this variable.
    Value { file: String, name: String },
    /// Importing now leaves this library, or this part of the process, in another state.
    State { name: String },
    /// This file has changed, come or gone.
    File { path: String },
    /// This folder holds other names.
    Folder { path: String },
    /// This environment variable has changed; with no name, any.
    Variable { name: Option<String> },
    /// This option or setting of the runner differs.
    Setting { name: String },
    /// This package was installed, removed or replaced.
    Package { name: String },
    /// The interpreter, its flags or the platform differ.
    Interpreter,
    /// It starts a process that cannot be followed, and something has changed.
    Untraced,
    /// It uses what an affected test leaves behind.
    Follows,
    /// The lane keeps it.
    Lane,
    /// The lane drops it, but its own code or inputs have changed.
    Edited,
    /// The lane drops it, but cannot tell whether it has changed.
    Unjudged,
    /// The lane drops it, but a test that stands in for it is gone, changed or not passing.
    StandIn,
    /// It is in this build's slice of the other tests.
    Rotation,
    /// A test that runs needs it.
    Needed,
}

impl From<&Condition> for Reason {
    fn from(condition: &Condition) -> Self {
        match condition {
            Condition::Interpreter => Self::Interpreter,
            Condition::Setting(name) => Self::Setting { name: name.clone() },
            Condition::Package(name) => Self::Package { name: name.clone() },
        }
    }
}

impl From<&Read> for Reason {
    fn from(read: &Read) -> Self {
        match read {
            Read::File(path) | Read::Exists(path) => Self::File { path: path.clone() },
            Read::Folder(path) => {
                Self::Folder { path: if path.is_empty() { ".".into() } else { path.clone() } }
            }
            Read::Variable(name) => Self::Variable { name: Some(name.clone()) },
            Read::Metadata(name) => Self::Package { name: name.clone() },
            Read::Environment => Self::Variable { name: None },
            _ => Self::Untraced,
        }
    }
}

/// Words that follow "because".
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoRecording { cause } => f.write_str(cause),
            Self::New => f.write_str("it is new"),
            Self::NotPassed => f.write_str("it did not pass when it was recorded"),
            Self::Named => f.write_str("the command names it"),
            Self::Call => f.write_str("its parameters, marks or fixtures have changed"),
            Self::Code { file, line, name: Some(name) } => {
                write!(f, "{name} has changed, at {file}:{line}")
            }
            Self::Code { file, line, name: None } => write!(f, "{file}:{line} has changed"),
            Self::Import { file } => write!(f, "it imports {file}, which has changed"),
            Self::Order { file } => write!(f, "{file} is imported earlier than it was"),
            Self::Value { file, name } => write!(f, "{name} in {file} has another value"),
            Self::State { name } => write!(f, "importing leaves {name} in another state"),
            Self::File { path } => write!(f, "{path} has changed"),
            Self::Folder { path } => write!(f, "the folder {path} holds other files"),
            Self::Variable { name: Some(name) } => write!(f, "the variable {name} has changed"),
            Self::Variable { name: None } => {
                f.write_str("the environment has changed, and all of it is read")
            }
            Self::Setting { name } => write!(f, "{name} differs from the recording"),
            Self::Package { name } => write!(f, "the package {name} differs from the recording"),
            Self::Interpreter => f.write_str("the interpreter differs from the recording"),
            Self::Untraced => f.write_str("a process is started that cannot be followed"),
            Self::Follows => f.write_str("it uses what an affected test leaves behind"),
            Self::Lane => f.write_str("the lane keeps it"),
            Self::Edited => f.write_str("its own code or inputs have changed"),
            Self::Unjudged => {
                f.write_str("the lane cannot tell whether it has changed; if it is from an earlier release, make it again")
            }
            Self::StandIn => {
                f.write_str("a test that stands in for it is gone, changed or not passing")
            }
            Self::Rotation => f.write_str("it is its turn in the rotation"),
            Self::Needed => f.write_str("another test needs it"),
        }
    }
}
