//! Tells the functions that may have to do with state which outlives a test.

use foldhash::HashSet;

use super::evidence::DraftFile;
use crate::runners::Unit;
use crate::source::{Action, Kind, Name, Purpose, Role, Scope, Statement, StatementIndex, Verb};

pub(super) struct Lasting {
    tests: Unit,
    functions: HashSet<Name>,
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
        let (functions, variables, touching, handed) = Default::default();
        let mut lasting = Self { tests, functions, variables, touching, handed };
        for statement in files.iter().flat_map(|file| &file.outline.statements) {
            match (statement.kind, statement.purpose) {
                (Kind::Function, _) => lasting.functions.extend(names_of(statement)),
                (Kind::Plain, Purpose::None) => lasting.variables.extend(names_of(statement)),
                _ => {}
            }
        }
        for outline in files.iter().map(|file| &file.outline) {
            for (at, statement) in outline.indexed() {
                if statement.scope != Scope::Function {
                    lasting.handed.extend(called_by(statement));
                } else if lasting.is_touched_by(statement) {
                    lasting.handed.extend(called_by(statement));
                    let mut around = outline.outwards(at).map(|outer| outline.at(outer));
                    let function = around.find(|outer| outer.scope != Scope::Function);
                    lasting.touching.extend(function.into_iter().flat_map(names_of));
                }
            }
        }
        lasting
    }

    fn is_touched_by(&self, statement: &Statement) -> bool {
        statement.actions.iter().any(|Action { verb, path }| match verb {
            Verb::Alters | Verb::AltersPartOf | Verb::AltersMember => true,
            // What a library is told to do, it may remember.
            Verb::CallsForEffect if path.len() > 1 && !self.functions.contains(&path[1]) => true,
            _ => path.iter().any(|name| self.variables.contains(name)),
        })
    }

    /// Whether the function around the statement at `at` may see such state: itself, through a
    /// function that it calls, from its caller, or in an object that a set-up has made.
    pub fn may_be_seen_at(&self, file: &DraftFile, at: StatementIndex) -> bool {
        let outline = &file.outline;
        let function = outline.outwards(at).find(|&it| outline.at(it).scope != Scope::Function);
        let (function, whole) = (function.unwrap_or(at), outline.top_level(at));
        let mut body = outline.inside(Some(function)).map(|inner| outline.at(inner));
        let mut names = [function, whole].into_iter().flat_map(|it| names_of(outline.at(it)));
        file.ran[whole as usize..outline.at(whole).end as usize]
            .iter()
            .any(|units| units.max() >= Some(self.tests))
            || names.any(|name| self.handed.contains(&name))
            || body.any(|statement| {
                self.is_touched_by(statement)
                    || called_by(statement).any(|name| self.touching.contains(&name))
            })
    }
}
