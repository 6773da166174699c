//! The requirements that tests have met, shared between the threads that read their coverage.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use suitecut_files::{Input, Result};
use suitecut_select::matrix::{Kind, MatrixBuilder, Requirement, Texts};
use suitecut_select::read::per_test::add_report;

use super::sources;
use super::suite::Point;
use crate::runners::TracedFile;

/// A first and a last line.
pub(super) type Span = (u32, u32);

#[derive(Default)]
pub(super) struct Catalogue(Mutex<Known>);

#[derive(Default)]
struct Known {
    texts: Texts,
    requirements: IndexSet<Requirement, foldhash::fast::RandomState>,
    /// The functions of those files whose source the adapter has read.
    functions: BTreeMap<String, Vec<Span>>,
}

impl Known {
    fn add(&mut self, file: &str, label: &str, rest: Requirement) -> Point {
        let (file, label) = (self.texts.intern(file), self.texts.intern(label));
        self.requirements.insert_full(Requirement { file, label, ..rest }).0 as Point
    }
}

impl Catalogue {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The position of a region of `file`.
    pub fn region(&self, file: &str, (from, to): Span, label: &str) -> Point {
        let line = Requirement::line(Default::default(), from as i32);
        self.known().add(file, label, Requirement { kind: Kind::Region, to: to as i32, ..line })
    }

    /// The position of a requirement like the one at `point`, with `suffix` added to its label.
    pub fn variant(&self, point: Point, suffix: &str) -> Point {
        let mut known = self.known();
        let original = known.requirements[point as usize];
        let label = format!("{}{suffix}", &known.texts[original.label]);
        let file = known.texts[original.file].to_owned();
        known.add(&file, &label, original)
    }

    /// Notes that `file` is measured, and that only `functions` in it belong to their callers.
    pub fn outline(&self, file: &str, functions: Vec<Span>) {
        self.known().functions.insert(file.to_owned(), functions);
    }

    /// What the reports in `folder` say was covered.
    pub fn read_folder(
        &self,
        folder: &Path,
        rename: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Vec<Point>> {
        let reports: Vec<Input> = sources::files_in(folder).into_iter().map(Input::new).collect();
        self.read(&reports, rename)
    }

    /// What `reports` say was covered.
    pub fn read(
        &self,
        reports: &[Input],
        rename: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Vec<Point>> {
        let mut builder = MatrixBuilder::default();
        let test = builder.test("");
        reports.iter().try_for_each(|report| add_report(&mut builder, test, report, rename))?;
        let part = builder.finish();
        let mut known = self.known();
        let covered = part.covered_by(test).iter().map(|&index| part.requirements[index as usize]);
        Ok(covered
            .map(|met| known.add(&part.texts[met.file], &part.texts[met.label], met))
            .collect())
    }

    /// Adds what `covers` hold to `builder`, and gives them its numbers. The order is that of the
    /// source, and not the one in which threads happened to finish.
    pub fn renumber(&self, covers: &mut [Vec<Point>], builder: &mut MatrixBuilder) {
        let known = self.known();
        let mut is_covered = vec![false; known.requirements.len()];
        covers.iter().flatten().for_each(|&point| is_covered[point as usize] = true);
        let mut covered: Vec<_> =
            known.requirements.iter().enumerate().filter(|(point, _)| is_covered[*point]).collect();
        covered.sort_unstable_by_key(|(_, met)| {
            (&known.texts[met.file], met.from, met.to, met.kind, &known.texts[met.label])
        });
        let mut numbers = vec![0; is_covered.len()];
        for (point, met) in covered {
            let file = builder.text(&known.texts[met.file]);
            let label = builder.text(&known.texts[met.label]);
            numbers[point] = builder.requirement(Requirement { file, label, ..*met });
        }
        covers.iter_mut().flatten().for_each(|point| *point = numbers[*point as usize]);
    }

    /// The measured files, and their lines that no test owns: those outside any function or, where
    /// functions are unknown, outside any requirement.
    pub fn files(&self) -> Vec<TracedFile> {
        let known = self.known();
        let mut owned: BTreeMap<&str, Vec<Span>> = BTreeMap::new();
        for met in &known.requirements {
            let span = (met.from.unsigned_abs(), met.to.max(met.from).unsigned_abs());
            owned.entry(&known.texts[met.file]).or_default().push(span);
        }
        owned.extend(known.functions.iter().map(|(file, spans)| (file.as_str(), spans.clone())));
        owned.remove("");
        let file = |(name, spans): (&str, _)| TracedFile {
            name: name.to_owned(),
            shared_lines: gaps(spans),
            ..TracedFile::default()
        };
        owned.into_iter().map(file).collect()
    }
}

fn gaps(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    let mut gaps = Vec::new();
    let mut next = 1;
    for (first, last) in spans {
        if first > next {
            gaps.push((next, first - 1));
        }
        next = next.max(last.saturating_add(1));
    }
    gaps.push((next, u32::MAX));
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_lie_between_overlapping_spans() {
        let spans = vec![(9, 9), (3, 7), (0, 0), (4, 5), (10, 12)];
        assert_eq!(gaps(spans), [(1, 2), (8, 8), (13, u32::MAX)]);
    }
}
