//! Tells the functions that may have to do with state which outlives a test.

use foldhash::HashSet;

use super::evidence::DraftFile;
use crate::runners::Unit;
use crate::source::{
    Action, Kind, Name, Outline, Purpose, Role, Scope, Statement, StatementIndex, Verb,
};

pub(super) struct Lasting {
    tests: Unit,
    /// The project's functions and classes.
    defined: HashSet<Name>,
    /// Those of modules and classes that hold something which can be altered.
    variables: HashSet<Name>,
    /// The functions that touch such state themselves.
    touching: HashSet<Name>,
    /// The functions and classes that are handed some, or are called as a file is imported.
    handed: HashSet<Name>,
}

fn names_of(statement: &Statement) -> impl Iterator<Item = Name> {
    statement.binds.iter().map(|name| Name::of(name))
}

fn called_by(statement: &Statement) -> impl Iterator<Item = Name> {
    statement.uses.iter().filter(|used| used.role == Role::Calls).map(|used| used.name)
}

impl Lasting {
    /// The units from `tests` on are set-ups.
    pub fn new(files: &[DraftFile], tests: Unit) -> Self {
        let (defined, variables, touching, handed) = Default::default();
        let mut lasting = Self { tests, defined, variables, touching, handed };
        for statement in files.iter().flat_map(|file| &file.outline.statements) {
            match (statement.kind, statement.purpose) {
                (Kind::Function | Kind::Class, _) => lasting.defined.extend(names_of(statement)),
                (Kind::Plain, Purpose::None | Purpose::AlteredByReading) => {
                    lasting.variables.extend(names_of(statement))
                }
                _ => {}
            }
        }
        for outline in files.iter().map(|file| &file.outline) {
            for (at, statement) in outline.indexed().filter(|it| !outline.is_for_scripts(it.0)) {
                if statement.scope != Scope::Function {
                    lasting.handed.extend(called_by(statement));
                } else if lasting.is_touched_by(statement) {
                    lasting.handed.extend(called_by(statement));
                    lasting.touching.extend(names_of(outline.at(outline.function_around(at))));
                }
            }
        }
        lasting
    }

    fn is_touched_by(&self, statement: &Statement) -> bool {
        statement.actions.iter().any(|Action { verb, path }| match verb {
            Verb::Alters | Verb::AltersPartOf | Verb::AltersMember => true,
            // What a library is told to do, it may remember.
            Verb::CallsForEffect if path.len() > 1 && !self.defined.contains(&path[1]) => true,
            _ => path.iter().any(|name| self.variables.contains(name)),
        })
    }

    /// Whether the function around the statement at `at` touches such state, or is handed some.
    pub fn is_seen_at(&self, outline: &Outline, at: StatementIndex) -> bool {
        let function = outline.function_around(at);
        names_of(outline.at(function)).any(|name| self.handed.contains(&name))
            || outline.inside(Some(function)).any(|inner| self.is_touched_by(outline.at(inner)))
    }

    /// Whether it may see some through a function that it calls, or in an object that outlives a test.
    pub fn may_be_seen_at(&self, file: &DraftFile, at: StatementIndex) -> bool {
        let (outline, whole) = (&file.outline, file.outline.top_level(at));
        let body = outline.inside(Some(outline.function_around(at)));
        let ran = &file.ran[whole as usize..outline.at(whole).end as usize];
        ran.iter().any(|units| units.max() >= Some(self.tests))
            || names_of(outline.at(whole)).any(|name| self.handed.contains(&name))
            || body
                .flat_map(|inner| called_by(outline.at(inner)))
                .any(|it| self.touching.contains(&it))
    }
}
