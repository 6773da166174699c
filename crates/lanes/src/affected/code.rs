//! Where each difference between two outlines starts to spread from.

use super::members::Metadata;
use super::program::Version;
use super::reason::Reason;
use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place};
use crate::source::{Difference, Kind, Name, Outline, Owner, Purpose, Scope, has_parser};

/// A recorded file as it is in another version.
pub(super) struct Edit {
    pub file: FileIndex,
    pub is_gone: bool,
    pub outline: Outline,
    pub differences: Vec<Difference>,
}

impl Edit {
    /// Names the place in the new version where it can, since that is what the user has open.
    pub fn reason(&self, old: &Outline, name: &str, difference: Difference) -> Reason {
        let (outline, at) = match difference {
            Difference::Inserted { new, .. } | Difference::Head { new, .. } => (&self.outline, new),
            Difference::Removed(at)
            | Difference::Moved(at)
            | Difference::Docs(at)
            | Difference::Annotations(at) => (old, at),
        };
        Reason::Code {
            file: name.to_owned(),
            line: outline.at(at).lines.0,
            name: outline.name_at(at),
        }
    }
}

impl Spread<'_, '_> {
    /// Changes to docs and annotations are only noted in `metadata`: following many at once is quicker.
    pub fn add_difference(
        &mut self,
        edit: &Edit,
        difference: Difference,
        metadata: &mut Vec<(Metadata, Place)>,
    ) {
        let file = edit.file;
        if !has_parser(self.program.names[file as usize]) {
            return self.add_line(edit, difference);
        }
        self.files_to_compile.insert(file);
        let old = &self.program.evidence.body(file).outline;
        match difference {
            Difference::Removed(at) | Difference::Moved(at) => self.add_import(
                Version::Recorded,
                (file, at),
                matches!(difference, Difference::Removed(_)),
            ),
            Difference::Inserted { new, .. } => {
                self.add_import(Version::Current, (file, new), false)
            }
            _ => {}
        }
        let declaration = match difference {
            Difference::Removed(at) => Some((old.at(at), old.at(at).parent)),
            Difference::Inserted { new, parent, .. } => Some((edit.outline.at(new), parent)),
            _ => None,
        };
        if let Some((statement, Some(class))) = declaration
            && (statement.purpose, statement.scope) == (Purpose::Declaration, Scope::Class)
        {
            self.files_to_import.insert(file);
            return metadata.push((Metadata::Annotations, (file, class)));
        }
        match difference {
            Difference::Removed(at) => self.add_removed((file, at)),
            Difference::Inserted { new, place, parent } => {
                self.add_inserted(file, new, place, parent)
            }
            Difference::Head { old, new } => self.add_head(file, old, new),
            Difference::Moved(at) => self.add_moved((file, at)),
            Difference::Docs(at) => metadata.push((Metadata::Docs, (file, at))),
            // Python itself does not evaluate a local variable's.
            Difference::Annotations(at) if old.at(at).scope == Scope::Function => {
                if self.program.is_rewritten() {
                    self.add_statement((file, at), Depth::Identity);
                }
            }
            Difference::Annotations(at) => {
                self.files_to_import.insert(file);
                metadata.push((Metadata::Annotations, (file, at)));
            }
        }
    }

    /// With no outline, a line inside a function reaches all who ran its file, and any other line
    /// reaches everyone.
    fn add_line(&mut self, edit: &Edit, difference: Difference) {
        let body = self.program.evidence.body(edit.file);
        let lines = match difference {
            Difference::Inserted { new, place, .. } => {
                [Some(edit.outline.at(new)), place.map(|at| body.outline.at(at))]
            }
            Difference::Removed(at) => [Some(body.outline.at(at)); 2],
            _ => [None; 2],
        };
        self.is_everything |=
            lines.iter().any(|line| line.is_none_or(|line| line.purpose == Purpose::Unknown));
        self.add_units(&body.loaders);
    }

    /// What an import that comes, goes or moves does to other files.
    fn add_import(&mut self, version: Version, (file, at): Place, is_removed: bool) {
        let statement = self.program.statement(version, (file, at));
        let (program, Some(import)) = (self.program, &statement.import) else { return };
        let imported = program.modules.find_with_packages(&import.path());
        if statement.scope != Scope::Function && !imported.is_empty() {
            self.acts_at_import = true;
            // It makes no difference to a module that was loaded before this one.
            if imported.iter().any(|&other| other > file) {
                self.add_order_in_file(file, (version == Version::Current).then_some(at));
            }
            // A circle of imports may fail only in a child process, which enters it elsewhere.
            self.add_units(&program.evidence.body(file).loaders);
            // Or only on the first attempt, which someone has caught.
            let files = program.with_importers(&[file], |_| !is_removed).into_iter();
            let attempts = files.flat_map(|file| program.importers(file));
            for place in attempts.filter(|&place| program.is_guarded(place)) {
                if program.at(place).scope == Scope::File {
                    self.add_statement(place, Depth::Identity);
                }
            }
        }
        // The first import of a module replaces what its package had by that name.
        for module in [import.module.clone(), import.path()] {
            let is_first = program.modules.find(&module).any(|file| !program.is_recorded(file));
            if let (Some((package, name)), true) = (module.rsplit_once('.'), is_first) {
                let name = Name::of(name);
                let packages = program
                    .modules
                    .find(package)
                    .filter(|&file| !program.binders(Version::Recorded, file, name).is_empty());
                packages.for_each(|file| self.add_name(file, name, Depth::Identity));
            }
        }
        // `xml.dom.minidom` works everywhere, once any file has imported it.
        let path = import.path();
        let mut parts = path.rsplit('.').map(Name::of);
        if let (Some(name), Some(package), true) =
            (parts.next(), parts.next(), is_removed && import.member.is_none())
        {
            let members =
                program.uses(name).filter(|(_, used)| used.owner == Owner::Named(package));
            members.for_each(|(place, _)| self.add_statement(place, Depth::Identity));
        }
    }

    fn add_moved(&mut self, place: Place) {
        let program = self.program;
        self.files_to_import.insert(place.0);
        match program.at(place).scope {
            Scope::Class => self.add_order_of_members(self.class_of(place)),
            _ => self.add_holders_of_file(place.0),
        }
        // A module that is imported only for its effects now has them in another order.
        let is_used = |name: &str| {
            program.uses_in(place.0, Name::of(name)).any(|(_, used)| used.owner == Owner::File)
        };
        let import = program.at(place).import.as_ref().filter(|import| {
            !is_used(&import.name) || import.module.contains('.') && import.member.is_none()
        });
        for module in import
            .into_iter()
            .flat_map(|import| Vec::from_iter(program.modules.find(&import.path())))
        {
            self.add_effects_of_file(module);
        }
        // In a circle of imports, the other file now finds more or less of this one.
        let moved = program.at(place).import.iter();
        for module in moved.flat_map(|import| program.modules.find_with_packages(&import.path())) {
            if module != place.0 && program.importers(place.0).any(|(file, _)| file == module) {
                let top = program.outline(Version::Recorded, module).indexed();
                top.filter(|(_, each)| each.scope == Scope::File && each.kind == Kind::Plain)
                    .for_each(|(at, _)| self.add_statement((module, at), Depth::Identity));
            }
        }
    }

    /// All that importing `file` did, besides binding its names.
    pub fn add_effects_of_file(&mut self, file: FileIndex) {
        for place in self.loaded_statements([file]) {
            self.add_effects(Version::Recorded, place);
        }
    }

    fn add_removed(&mut self, place: Place) {
        let statement = self.program.at(place);
        self.add_statement(place, Depth::Identity);
        if statement.scope == Scope::Class {
            self.add_member(self.class_of(place), statement);
        } else if statement.scope == Scope::Function && !self.program.ran(place).is_empty() {
            self.add_lasting_effects(Version::Recorded, place);
        }
    }

    fn add_inserted(&mut self, file: FileIndex, new: u32, place: Option<u32>, parent: Option<u32>) {
        let body = self.program.evidence.body(file);
        let outline = self.program.outline(Version::Current, file);
        let statement = outline.at(new);
        match (statement.scope, parent) {
            (Scope::Function, _) => {
                let reached = place.map(|at| body.ran(at).clone()).unwrap_or_default();
                self.add_units(&reached);
                parent.into_iter().for_each(|parent| self.add_copies((file, parent)));
                if self.program.evidence.loads_among(&reached).next().is_some() {
                    (new..statement.end)
                        .for_each(|at| self.add_effects(Version::Current, (file, at)));
                }
                if !reached.is_empty() {
                    self.add_lasting_effects(Version::Current, (file, new));
                }
            }
            (Scope::Class, Some(parent)) => {
                let class = self.class_of((file, parent));
                self.add_units(&body.runners);
                if body.was_loaded(Some(class.1)) {
                    self.add_member(class, statement);
                    self.add_effects(Version::Current, (file, new));
                }
            }
            _ => {
                self.add_units(&body.runners);
                if body.was_loaded(place) {
                    self.add_new_definitions(file, new..statement.end);
                    let regions = parent.into_iter().flat_map(|at| body.outline.outwards(at));
                    for region in regions.filter(|&at| body.outline.at(at).kind == Kind::Region) {
                        self.add_definition((file, region), Depth::Identity);
                    }
                }
            }
        }
    }

    /// The statements at the top of today's `file` that are among `statements`.
    pub fn add_new_definitions(&mut self, file: FileIndex, statements: std::ops::Range<u32>) {
        let outline = self.program.outline(Version::Current, file);
        for at in statements
            .filter(|&at| outline.at(at).scope == Scope::File && !outline.is_for_scripts(at))
        {
            self.add_bindings(Version::Current, (file, at), Depth::Identity);
        }
    }

    fn add_head(&mut self, file: FileIndex, old: u32, new: u32) {
        let (before, after) =
            (self.program.at((file, old)), self.program.outline(Version::Current, file).at(new));
        let was_loaded = self.program.evidence.body(file).was_loaded(Some(old));
        self.add_statement((file, old), Depth::Identity);
        if before.scope == Scope::Class && before.kind == Kind::Function {
            [before, after]
                .into_iter()
                .for_each(|member| self.add_member(self.class_of((file, old)), member));
            self.annotated.extend((before.purpose != Purpose::Test).then_some((file, old)));
        }
        match after.scope {
            Scope::File if was_loaded => {
                self.add_bindings(Version::Current, (file, new), Depth::Identity)
            }
            Scope::Class if was_loaded => self.add_effects(Version::Current, (file, new)),
            _ => {}
        }
    }
}
