//! Gives each cache that was filled a unit of its own, which ran all that went into the cache.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::evidence::{DraftFile, Place, SetUp};
use crate::runners::{Fill, Filler, Read, Unit, Units, Watch};
use crate::source::{Cache, Kind, Name, Outline, Readers, Scope};

/// The caches of a file, those included that another file has made of its functions.
fn caches_of(outline: &Outline, wrappers: &Wrappers) -> Vec<Cache> {
    let is_memoized = |name: &String| wrappers.memoized.contains(&Name::of(name));
    let functions = outline
        .indexed()
        .filter(|(_, each)| each.kind == Kind::Function && each.binds.iter().any(is_memoized));
    let wrapped = functions.map(|(at, function)| {
        let readers =
            if function.scope == Scope::Class { Readers::Class } else { Readers::Callers };
        Cache::of_function(outline, at, readers)
    });
    let is_real =
        |cache: &Cache| cache.decorator.is_none_or(|name| !wrappers.plain.contains(&name));
    outline.caches.iter().copied().filter(is_real).chain(wrapped).collect()
}

/// The caches of each of `files` that their shape gives away.
pub(super) fn of_files(files: &[DraftFile]) -> Vec<Vec<Cache>> {
    let wrappers = Wrappers::of(files.iter().map(|file| &file.outline));
    files.iter().map(|file| caches_of(&file.outline, &wrappers)).collect()
}

/// What the project's files say of each other's functions.
struct Wrappers {
    memoized: HashSet<Name>,
    plain: HashSet<Name>,
}

impl Wrappers {
    fn of<'a>(outlines: impl Iterator<Item = &'a Outline> + Clone) -> Self {
        let memoized = outlines.clone().flat_map(|outline| &outline.memoized).copied().collect();
        Self {
            memoized,
            plain: outlines.flat_map(|outline| &outline.plain_decorators).copied().collect(),
        }
    }
}

/// The lines to watch for `cache`. A frame fills one at a time, so those that overlap are joined.
fn watched_lines(cache: &Cache, all: &[Cache]) -> (u32, u32) {
    let others = all.iter().filter(|other| other.function == cache.function && other.has_calls);
    let mut sorted: Vec<(u32, u32)> = others.map(|other| other.lines).collect();
    sorted.sort_unstable();
    sorted.dedup_by(|next, joined| {
        let overlaps = next.0 <= joined.1;
        joined.1 = if overlaps { joined.1.max(next.1) } else { joined.1 };
        overlaps
    });
    sorted.into_iter().find(|lines| cache.lines.0 <= lines.1).unwrap_or(cache.lines)
}

/// What a runner is to watch in the files that have these outlines.
pub(crate) fn watches(outlines: &HashMap<String, Outline>) -> Vec<Watch> {
    let wrappers = Wrappers::of(outlines.values());
    let mut watches = Vec::new();
    for (file, outline) in outlines {
        let caches = caches_of(outline, &wrappers);
        for cache in caches.iter().filter(|cache| cache.has_calls) {
            let (holder, lines) = (outline.at(cache.function), watched_lines(cache, &caches));
            let mut joined = caches.iter().filter(|other| {
                other.function == cache.function && (lines.0..=lines.1).contains(&other.lines.0)
            });
            let is_for_each_object = joined.all(|other| other.member.is_some() && !other.has_keys);
            // A lambda may start on any line of its statement.
            let last = if holder.kind == Kind::Function { holder.lines.0 } else { holder.lines.1 };
            watches.extend((holder.lines.0..=last).map(|function| Watch {
                file: file.clone(),
                function,
                lines,
                is_for_each_object,
            }));
        }
    }
    watches
}

/// The statements of the functions that were called during `fill`.
fn statements_of(fill: &Fill, files: &[DraftFile]) -> Vec<Place> {
    let mut statements = Vec::new();
    for &(file, line) in &fill.functions {
        let outline = &files[file as usize].outline;
        for at in outline.on_line(line) {
            let is_function = outline.at(at).kind == Kind::Function;
            let end = if is_function { outline.at(at).end } else { at + 1 };
            statements.extend((at..end).map(|inner| (file, inner)));
        }
    }
    statements
}

/// Adds the units, from `first_unit` on, to `files` and `reads`. A file that `was_watched` has
/// its `fills` listed; in any other, all that a cache's fillers ran counts.
pub(super) fn add_units(
    files: &mut [DraftFile],
    caches: &[Vec<Cache>],
    reads: &mut BTreeMap<Read, Units>,
    fills: &BTreeMap<Filler, Fill>,
    was_watched: impl Fn(&str) -> bool,
    first_unit: Unit,
) -> Vec<SetUp> {
    let (mut set_ups, mut additions, mut more_reads) = (Vec::new(), Vec::new(), Vec::new());
    // Of all that it may have run and read, a cache has only what its `fillers` did.
    let mut add = |set_up, fillers: &Units, mut statements: Vec<Place>, mut read: Vec<&Read>| {
        read.retain(|each| reads.get(each).is_some_and(|readers| !readers.is_disjoint(fillers)));
        statements
            .retain(|&(file, at)| !files[file as usize].ran[at as usize].is_disjoint(fillers));
        let unit = first_unit + set_ups.len() as Unit;
        more_reads.extend(read.into_iter().map(|each| (each.clone(), unit)));
        additions.push((unit, statements));
        set_ups.push(set_up);
    };
    for fill in fills.values().filter(|fill| !fill.callers.is_empty() && !fill.functions.is_empty())
    {
        let (statements, read) = (statements_of(fill, files), fill.reads.iter().collect());
        add(SetUp::FirstUse(fill.callers.clone()), &fill.callers, statements, read);
    }
    for ((number, file), caches) in (0..).zip(&*files).zip(caches) {
        for cache in caches {
            let is_inside =
                |&at: &u32| (cache.lines.0..=cache.lines.1).contains(&file.outline.at(at).lines.0);
            let own = (cache.function..file.outline.at(cache.function).end).filter(is_inside);
            let fillers = own.clone().fold(Units::new(), |all, at| all | &file.ran[at as usize]);
            if fillers.is_empty() {
                continue;
            }
            let mut statements: Vec<Place> = own.map(|at| (number, at)).collect();
            let mut read: Vec<&Read> = Vec::new();
            if !was_watched(&file.name) {
                let all = (0..).zip(&*files).flat_map(|(number, file)| {
                    file.outline.inside(None).map(move |at| (number, at))
                });
                statements.extend(all);
                read.extend(reads.keys());
            } else if let Some(fill) = fills
                .get(&Filler::Own((number, watched_lines(cache, caches).0)))
                .filter(|_| cache.has_calls)
            {
                statements.extend(statements_of(fill, files));
                read.extend(&fill.reads);
            }
            add(SetUp::Cache(number, *cache), &fillers, statements, read);
        }
    }
    for (unit, statements) in additions {
        statements
            .into_iter()
            .for_each(|(file, at)| _ = files[file as usize].ran[at as usize].insert(unit));
    }
    more_reads.into_iter().for_each(|(read, unit)| _ = reads.entry(read).or_default().insert(unit));
    set_ups
}
