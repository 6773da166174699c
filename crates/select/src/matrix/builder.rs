//! Gathers a matrix from facts that arrive in any order, and more than once.

use std::collections::BTreeSet;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;
use suitecut_cover::{Incidence, Lists};
use suitecut_files::Reading;

use super::{Matrix, Requirement, RequirementIndex, Test, TestIndex, Text, Texts};

/// A matrix in the making.
#[derive(Debug, Default)]
pub struct MatrixBuilder {
    tests: Vec<Test>,
    index_of: HashMap<Box<str>, TestIndex>,
    requirements: IndexSet<Requirement, FixedState>,
    texts: Texts,
    covers: Vec<Vec<RequirementIndex>>,
    /// See [`Matrix::knows_every_test`].
    pub knows_every_test: bool,
    /// See [`Matrix::unmeasured`].
    pub unmeasured: BTreeSet<String>,
    /// See [`Matrix::readings`].
    pub readings: Vec<Reading>,
}

impl MatrixBuilder {
    /// The test called `id`, added if it is new.
    pub fn test(&mut self, id: &str) -> TestIndex {
        if let Some(&index) = self.index_of.get(id) {
            return index;
        }
        let index = self.tests.len() as TestIndex;
        self.index_of.insert(id.into(), index);
        self.tests.push(Test::new(id));
        self.covers.push(Vec::new());
        index
    }

    /// What is known of a test so far, to add to.
    pub fn test_mut(&mut self, test: TestIndex) -> &mut Test {
        &mut self.tests[test as usize]
    }

    /// The handle for a file name or a label.
    pub fn text(&mut self, text: &str) -> Text {
        self.texts.intern(text)
    }

    /// The position of `requirement`, added if it is new.
    pub fn requirement(&mut self, requirement: Requirement) -> RequirementIndex {
        self.requirements.insert_full(requirement).0 as RequirementIndex
    }

    /// How many requirements there are so far.
    pub(crate) fn requirements(&self) -> usize {
        self.requirements.len()
    }

    /// The position of the requirement called `name`, added if it is new.
    pub fn named(&mut self, name: &str) -> RequirementIndex {
        let label = self.text(name);
        self.requirement(Requirement::named(label))
    }

    /// Notes that `test` covers `requirements`.
    pub fn cover(
        &mut self,
        test: TestIndex,
        requirements: impl IntoIterator<Item = RequirementIndex>,
    ) {
        self.covers[test as usize].extend(requirements);
    }

    /// Adds all of `part`.
    pub fn absorb(&mut self, part: Matrix) {
        let mut own = |theirs: &Requirement| {
            let file = self.text(&part.texts[theirs.file]);
            let label = self.text(&part.texts[theirs.label]);
            self.requirement(Requirement { file, label, ..*theirs })
        };
        let requirements: Vec<RequirementIndex> = part.requirements.iter().map(&mut own).collect();
        let tests: Vec<TestIndex> = part.tests.iter().map(|test| self.test(&test.id)).collect();
        for ((theirs, &test), covered) in
            part.tests.iter().zip(&tests).zip(part.incidence.by_set().iter())
        {
            let ours = self.test_mut(test);
            ours.merge(theirs);
            ours.needs.extend(theirs.needs.iter().map(|&needed| tests[needed as usize]));
            self.cover(test, covered.iter().map(|&index| requirements[index as usize]));
        }
        self.knows_every_test |= part.knows_every_test;
        self.unmeasured.extend(part.unmeasured);
        self.readings.extend(part.readings);
    }

    /// The finished matrix.
    pub fn finish(self) -> Matrix {
        let mut starts = vec![0];
        let mut entries = Vec::with_capacity(self.covers.iter().map(Vec::len).sum());
        for mut covered in self.covers {
            covered.sort_unstable();
            covered.dedup();
            entries.extend(covered);
            starts.push(entries.len());
        }
        Matrix {
            incidence: Incidence::from_sets(
                Lists::from_parts(starts, entries),
                self.requirements.len(),
            ),
            tests: self.tests,
            requirements: self.requirements.into_iter().collect(),
            texts: self.texts,
            knows_every_test: self.knows_every_test,
            costs_are_steps: false,
            unmeasured: self.unmeasured.into_iter().collect(),
            readings: self.readings,
        }
    }
}
