//! Modules that are there or not, and imported or not.

use foldhash::HashSet;

use super::Search;
use super::code::Edit;
use super::program::Version;
use super::reason::Reason;
use super::spread::Depth;
use crate::recording::Surroundings;
use crate::runners::Read;
use crate::source::{Checkout, Difference, Kind, Modules, Name, Owner, Snapshot, stem};

fn is_module(path: &str) -> bool {
    [".py", ".so", ".pyd"].iter().any(|ending| path.ends_with(ending))
}

impl Search<'_, '_, '_> {
    /// The file at `path` differs in `checkout`. The `known` folders have been looked at.
    pub(super) fn path_comes_or_goes(
        &mut self,
        path: &str,
        checkout: &Checkout,
        known: &mut HashSet<String>,
    ) {
        let (then, now) = (&self.evidence().surroundings.snapshot, &checkout.snapshot);
        if then.get(path).is_none()
            || now.get(path).is_none()
            || checkout.root.join(path).is_symlink()
        {
            if is_module(path) {
                self.module_comes_or_goes(path);
            }
            self.folders_come_or_go(path, now, known);
        }
    }

    /// pytest puts the folder of a test file or a `conftest.py` on the import path, with its modules.
    pub(super) fn import_folders(&mut self, now: &Snapshot) {
        let Surroundings { snapshot: then, import_folders, .. } = &self.evidence().surroundings;
        let changed = std::cell::LazyCell::new(|| Vec::from_iter(then.changes(now)));
        for folder in import_folders.symmetric_difference(&self.listing.import_folders) {
            let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
            let is_inside = |name: &&str| name.starts_with(&start);
            // Otherwise it is only that other tests are collected.
            if !changed.iter().any(is_inside) {
                continue;
            }
            for path in now.names().filter(is_inside).filter(|path| is_module(path)) {
                if !path[start.len()..].trim_end_matches("/__init__.py").contains('/') {
                    self.module_comes_or_goes(path);
                }
            }
            self.credit(|| Reason::Setting { name: "the import path".into() });
        }
    }

    /// Any folder can be imported, whatever it holds.
    pub(super) fn folders_come_or_go(
        &mut self,
        path: &str,
        now: &Snapshot,
        known: &mut HashSet<String>,
    ) {
        let then = &self.evidence().surroundings.snapshot;
        for folder in path.match_indices('/').map(|(slash, _)| &path[..slash]) {
            let is_a_name = !folder.rsplit('/').next().unwrap_or(folder).contains('.');
            if is_a_name && then.holds(folder) != now.holds(folder) && known.insert(folder.into()) {
                self.add_importers_of(&format!("{folder}/__init__.py"), now.holds(folder));
            }
        }
    }

    /// An import that failed may now succeed, or find this file instead of another.
    pub(super) fn module_comes_or_goes(&mut self, path: &str) {
        let (evidence, program) = (self.evidence(), self.spread.program);
        let is_found = self.add_importers_of(path, false);
        let hides_library = evidence.surroundings.modules.contains(stem(path))
            && evidence.is_known_to_libraries(stem(path))
            && program.modules.find(stem(path)).all(|file| !program.is_recorded(file));
        self.spread.is_everything |= hides_library && is_found;
        // It may be loaded by its path.
        let file = path.rsplit('/').next().filter(|&file| file != "__init__.py");
        for place in self.spread.mentions(file.map(Name::of)) {
            self.spread.add_statement(place, Depth::Identity);
        }
    }

    /// Says whether the file at `path` may be imported by its last name alone. What
    /// `is_new_folder` gives way to any module of that name that was found.
    fn add_importers_of(&mut self, path: &str, is_new_folder: bool) -> bool {
        let (evidence, program) = (self.evidence(), self.spread.program);
        let packages = program.names.iter().filter(|name| name.ends_with("/__init__.py"));
        let modules = Modules::new([(0, path)].into_iter().chain(packages.map(|name| (1, *name))));
        let is_hidden = |module: &str| {
            let package = module.split('.').next().unwrap_or(module);
            is_new_folder
                && package == stem(path)
                && evidence.surroundings.modules.contains(package)
        };
        let is_it =
            |module: &str| modules.find_with_packages(module).contains(&0) && !is_hidden(module);
        for (place, _) in program.uses(Name::of(stem(path))) {
            let is_imported =
                program.at(place).import.as_ref().is_some_and(|import| is_it(&import.path()));
            if is_imported || program.at(place).uses.iter().any(|used| used.owner == Owner::Module)
            {
                self.spread.add_statement(place, Depth::Identity);
            }
        }
        let asked = evidence.reads.keys().filter(
            |read| matches!(read, Read::Module(name) | Read::ModuleForLibrary(name) if is_it(name)),
        );
        asked.for_each(|read| self.spread.add_readers(read));
        // As `find_spec` looks for it.
        self.spread.add_readers(&Read::Word(Name::of(stem(path))));
        is_it(stem(path))
    }

    /// A module has its effects only if it is imported.
    pub(super) fn modules_loaded_or_not(&mut self) {
        let (evidence, program) = (self.evidence(), self.spread.program);
        let loaded: HashSet<&str> = self.listing.loaded.iter().map(String::as_str).collect();
        let removes_import = |edit: &Edit| {
            let outline = &evidence.body(edit.file).outline;
            let mut removed = edit
                .differences
                .iter()
                .filter_map(|each| {
                    if let Difference::Removed(at) = each {
                        Some(*at..outline.at(*at).end)
                    } else {
                        None
                    }
                })
                .flatten();
            removed.any(|at| outline.at(at).kind == Kind::Import)
        };
        // Otherwise it is only that fewer tests are collected.
        let may_be_dropped = self.changes.edits[0].iter().any(removes_import);
        for (file, &path) in (0..).zip(&program.names) {
            let outline = || program.outline(Version::Recorded, file);
            match evidence.files.get(file as usize) {
                None => {
                    self.spread.add_new_definitions(file, outline().inside(None));
                    if evidence.surroundings.snapshot.get(path).is_none() {
                        self.module_comes_or_goes(path);
                    }
                }
                Some(recorded)
                    if recorded.collected.is_some() != loaded.contains(path)
                        && program.tests_of(file).is_empty() =>
                {
                    let askers = &program.as_module(file).askers;
                    let may_be_dropped = may_be_dropped
                        || askers.iter().any(|units| !units.is_disjoint(&self.spread.units));
                    if recorded.collected.is_some() && !may_be_dropped
                        || recorded.collected.is_none() && self.changes.edits[0].is_empty()
                    {
                        continue;
                    }
                    self.spread.add_effects_of_file(file);
                    // `package.module` works only once someone has imported it.
                    let members = program.uses(Name::of(stem(path))).filter(|(_, used)| {
                        matches!(used.owner, Owner::Named(_)) && recorded.collected.is_some()
                    });
                    members
                        .for_each(|(place, _)| self.spread.add_statement(place, Depth::Identity));
                }
                Some(_) => continue,
            }
            self.credit(|| Reason::File { path: path.to_owned() });
        }
    }
}
