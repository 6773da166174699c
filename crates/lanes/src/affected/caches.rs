//! Who may get the value of a cache that was filled for another.

use foldhash::HashSet;

use super::spread::{Depth, Spread};
use crate::recording::{FileIndex, Place, SetUp};
use crate::runners::{Unit, Units};
use crate::source::{Cache, Kind, Name, Owner, Purpose, Readers, Role, Scope};

/// Who has to do with a member that each object fills for itself.
struct Sharing {
    readers: Units,
    /// Those who set the member in no object themselves, and so must have got one from another.
    borrowers: Units,
    /// The set-ups, and the statements at import, that may have made an object for many tests.
    makers: (Units, Vec<Place>),
}

impl Spread<'_, '_> {
    /// What a cache holds may differ.
    pub fn follow_cache(&mut self, file: FileIndex, cache: &Cache) {
        let place = (file, cache.function);
        let function = self.program.at(place);
        if let Some(sharing) = self.sharing(file, cache) {
            return self.add_sharers(sharing);
        }
        match (cache.readers, function.scope) {
            (Readers::Guard(guard), _) => self.add_units(self.program.ran((file, guard))),
            // Whoever defined the function has handed it on.
            (_, Scope::Function) => self.add_units(self.program.ran(place)),
            // It stands for any name of its module.
            (_, Scope::File) if function.purpose == Purpose::Unknown => {
                let module = self.program.as_module(file);
                module.askers.iter().for_each(|askers| self.add_units(askers));
                for place in self.program.importers(file).chain(module.holders.iter().copied()) {
                    self.add_statement(place, Depth::Identity);
                }
            }
            (_, Scope::File) => function
                .binds
                .iter()
                .for_each(|name| self.add_name(file, Name::of(name), Depth::Members)),
            (Readers::Callers, Scope::Class) if function.kind == Kind::Function => {
                let holders = self.holders_of(self.class_of(place));
                self.add_member_users(&function.binds[0], &holders);
            }
            _ => self.add_statement(self.class_of(place), Depth::Members),
        }
    }

    /// `None` unless each object has the cache for itself.
    fn sharing(&mut self, file: FileIndex, cache: &Cache) -> Option<Sharing> {
        let (program, member, method) = (self.program, cache.member?, (file, cache.function));
        let (readers, setters) = match cache.readers {
            Readers::Guard(guard) => {
                let setters = program
                    .uses(member)
                    .filter(|&(place, used)| used.role == Role::Assigns && place != (file, guard));
                (program.ran((file, guard)).clone(), program.ran_any(setters.map(|it| it.0)))
            }
            Readers::Callers if program.at(method).scope == Scope::Class => {
                let roles = [Role::Reads, Role::Calls, Role::Qualifies, Role::Mentions];
                let reads = program
                    .uses(member)
                    .filter(|(_, used)| used.owner != Owner::File && roles.contains(&used.role));
                let readers = program.ran_any(reads.map(|it| it.0));
                let holders = self.holders_of(self.class_of(method));
                let readers =
                    if holders.is_everything { readers } else { readers & &holders.units };
                (readers, program.ran(method).clone())
            }
            _ => return None,
        };
        let names = program.at(self.class_of(method)).binds.iter();
        let made = names
            .flat_map(|name| program.uses(Name::of(name)))
            .filter(|(_, used)| used.role == Role::Calls);
        let (inside, at_import): (Vec<Place>, Vec<Place>) =
            made.map(|each| each.0).partition(|&place| program.at(place).scope == Scope::Function);
        let makers = program.ran_any(inside) | &setters;

        let set_up = |unit: &Unit| program.evidence.set_up(*unit);
        // A cache that uses an object is filled for some unit, which answers for it.
        let is_cache =
            |unit: &Unit| matches!(set_up(unit), Some(SetUp::Cache(..) | SetUp::FirstUse(_)));
        let borrowers = (&readers - setters).into_iter().filter(|unit| !is_cache(unit)).collect();
        let makers = makers.range(program.evidence.tests.len() as Unit..);
        let makers = makers.filter(|unit| !matches!(set_up(unit), Some(SetUp::FirstUse(_))));
        Some(Sharing { readers, borrowers, makers: (makers.collect(), at_import) })
    }

    /// Whether what the set-up `unit` has made may reach a second test. What is kept in a member
    /// of an object does so only if that object can.
    fn may_outlive_test(&mut self, unit: Unit) -> bool {
        if let Some(&known) = self.program.lasting.borrow().get(&unit) {
            return known;
        }
        let (mut waiting, mut seen, mut is_lasting) = (vec![unit], HashSet::default(), false);
        while let Some(unit) = waiting.pop().filter(|_| !is_lasting) {
            let sharing = match self.program.evidence.set_up(unit) {
                Some(SetUp::Cache(file, cache)) => self.sharing(*file, cache),
                _ => None,
            };
            is_lasting = sharing.is_none_or(|Sharing { borrowers, makers, .. }| {
                waiting.extend(makers.0.iter().filter(|&maker| seen.insert(maker)));
                !borrowers.is_empty() || !makers.1.is_empty()
            });
        }
        self.program.lasting.borrow_mut().insert(unit, is_lasting);
        is_lasting
    }

    fn add_sharers(
        &mut self,
        Sharing { readers, borrowers, makers: (makers, at_import) }: Sharing,
    ) {
        self.add_units(&borrowers);
        let makers: Units =
            makers.into_iter().filter(|&unit| self.may_outlive_test(unit)).collect();
        let is_made = !makers.is_empty() || !at_import.is_empty();
        if is_made && !readers.is_subset(&self.units) {
            let mut shared = self.nested();
            shared.add_units(&makers);
            at_import.into_iter().for_each(|place| shared.add_statement(place, Depth::Members));
            shared.settle();
            self.add_units_within(&readers, &shared);
        }
    }
}
