//! The coverage maps of the instrumented binaries: which regions a function's counters stand for.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use llvm_profparser::coverage::coverage_mapping::read_object_file;
use llvm_profparser::{
    Counter, CounterType, CoverageMappingInfo, ExprKind, Expression, FunctionRecordV3, RegionKind,
};
use rayon::prelude::*;

use super::profile::FunctionKey;
use crate::runners::per_test::catalogue::{Catalogue, Span};
use crate::runners::per_test::suite::Point;

/// Any profile version from 5 on has the same list of files.
const PROFILE_VERSION: u64 = 10;

/// A source file that is measured.
#[derive(Debug, Clone)]
pub(super) struct Measured {
    pub name: String,
    /// The parts of it that are not.
    pub test_spans: Vec<Span>,
}

/// One region of one compiled copy of a function. A [`Point`] is the position of one.
#[derive(Debug, Clone, Copy)]
pub(super) struct Region {
    /// Its place in the source, as a position in the catalogue.
    pub place: Point,
    /// The first region of the same copy.
    pub copy: Point,
}

struct Function {
    first: Point,
    /// One for each of its regions.
    counters: Vec<Counter>,
    expressions: Vec<Expression>,
}

#[derive(Default)]
pub(super) struct Regions {
    functions: HashMap<FunctionKey, Function>,
    pub all: Vec<Region>,
}

impl Regions {
    /// The regions of `binaries` that lie in measured files. A child process may be any of them,
    /// and a function has the same key wherever it is linked, so one table serves all.
    pub fn of(
        binaries: &[PathBuf],
        catalogue: &Catalogue,
        mut measured: impl FnMut(&Path) -> Option<Measured>,
    ) -> Self {
        let mut regions = Self::default();
        let mut files: HashMap<PathBuf, Option<Measured>> = HashMap::default();
        for some in binaries.chunks(rayon::current_num_threads()) {
            // A binary without a map holds no instrumented code.
            let read = |binary: &PathBuf| read_object_file(binary, PROFILE_VERSION).ok();
            let maps: Vec<CoverageMappingInfo> = some.par_iter().filter_map(read).collect();
            for mut map in maps {
                let mut lists = HashMap::default();
                for record in std::mem::take(&mut map.cov_fun) {
                    let list = record.header.filenames_ref;
                    let list: &Vec<_> = lists.entry(list).or_insert_with(|| {
                        let paths = map.get_files_from_id(list).into_iter();
                        let file = |path| {
                            files.entry(path).or_insert_with_key(|path| measured(path)).clone()
                        };
                        paths.map(file).collect()
                    });
                    regions.add(record, list, catalogue);
                }
            }
        }
        regions
    }

    fn add(&mut self, record: FunctionRecordV3, files: &[Option<Measured>], catalogue: &Catalogue) {
        let key = (record.header.name_hash, record.header.fn_hash);
        if self.functions.contains_key(&key) {
            return;
        }
        let first = self.all.len() as Point;
        let mut counters = Vec::new();
        for region in &record.regions {
            let Some(Some(file)) = files.get(region.file_id) else { continue };
            let span = (region.loc.line_start as u32, region.loc.line_end as u32);
            let in_test = file.test_spans.iter().any(|test| (test.0..=test.1).contains(&span.0));
            if region.kind == RegionKind::Code && !region.count.is_zero() && !in_test {
                let (from, to) = (region.loc.column_start, region.loc.column_end);
                let place = catalogue.region(&file.name, span, &format!("columns {from}-{to}"));
                self.all.push(Region { place, copy: first });
                counters.push(region.count);
            }
        }
        if !counters.is_empty() {
            self.functions
                .insert(key, Function { first, counters, expressions: record.expressions });
        }
    }

    /// Adds the regions that a function with these `counts` reached to `points`.
    pub fn reached(&self, key: FunctionKey, counts: &[i64], points: &mut Vec<Point>) {
        let Some(function) = self.functions.get(&key) else { return };
        let mut known = vec![None; function.expressions.len()];
        for (point, &counter) in (function.first..).zip(&function.counters) {
            // A panic can leave a difference below zero, for a region that never ran.
            if function.value(counter, counts, &mut known) > 0 {
                points.push(point);
            }
        }
    }
}

impl Function {
    fn value(&self, counter: Counter, counts: &[i64], known: &mut [Option<i64>]) -> i64 {
        let index = counter.id as usize;
        match counter.kind {
            CounterType::Zero => 0,
            CounterType::ProfileInstrumentation => counts.get(index).copied().unwrap_or(0),
            CounterType::Expression(kind) => known[index].unwrap_or_else(|| {
                let Expression { lhs, rhs, .. } = self.expressions[index];
                let (left, right) =
                    (self.value(lhs, counts, known), self.value(rhs, counts, known));
                *known[index].insert(match kind {
                    ExprKind::Add => left.wrapping_add(right),
                    ExprKind::Subtract => left.wrapping_sub(right),
                })
            }),
        }
    }
}
