//! Native code opens files without telling. Whoever handed it the path had to get that somewhere.

use super::spread::{Depth, Spread};
use crate::recording::Place;
use crate::runners::{Read, Units};
use crate::source::{Name, Role, mentions_of};

impl Spread<'_, '_> {
    /// Those who may have read the file at `path` without being seen to.
    pub fn add_unseen_readers(&mut self, path: &str) {
        let (program, evidence) = (self.program, self.program.evidence);
        let (folder, file) = path.rsplit_once('/').unwrap_or(("", path));
        if let Some(readers) = evidence.readers(&Read::File(path.into())) {
            for place in self.mentions([Name::of(file)]) {
                // Where a reader ran the statement, the name is for code that is seen.
                if !program.ran(place).is_empty() && program.ran(place).is_disjoint(readers) {
                    self.add_statement(place, Depth::Identity);
                }
            }
            return;
        }
        self.add_all_cases(self.mentions(mentions_of(path)), Read::Exists(path.into()), None);

        let mut folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        let holds_code = |folder: &&str| program.names.iter().any(|name| name.starts_with(folder));
        // Any path into a folder of data spells its name.
        if let Some(outermost) = folders.find(|folder| !holds_code(folder)) {
            let places = self.mentions(outermost.rsplit('/').nth(1).map(Name::of));
            self.add_all_cases(places, Read::Folder(folder.into()), Some(outermost));
        }
    }

    pub fn mentions(&self, names: impl IntoIterator<Item = Name>) -> Vec<Place> {
        let uses = names.into_iter().flat_map(|name| self.program.uses(name));
        uses.filter(|(_, used)| used.role == Role::Mentions).map(|each| each.0).collect()
    }

    /// All that `places` and the readers of `read` reach, whatever a test's values are. Those who were
    /// seen to open a file in `folder` would have been seen to open another.
    fn add_all_cases(&mut self, places: Vec<Place>, read: Read, folder: Option<&str>) {
        let (evidence, mut reach) = (self.program.evidence, Self::new(self.program));
        reach.reaches_every_case = true;
        places.into_iter().for_each(|place| reach.add_statement(place, Depth::Identity));
        reach.add_readers(&read);
        reach.settle_fully();
        let mut seen = Units::new();
        if let Some(folder) = folder.filter(|_| !reach.units.is_empty()) {
            let reads = evidence.reads.range(Read::File(folder.into())..);
            let is_inside = |read: &Read| matches!(read, Read::File(it) if it.starts_with(folder));
            reads.take_while(|each| is_inside(each.0)).for_each(|each| seen |= &*each.1.1);
        }
        self.is_everything |= reach.is_everything;
        self.files_to_import.extend(reach.files_to_import);
        self.add_units(&(reach.units - seen).range(..evidence.tests.len() as u32).collect());
    }
}
