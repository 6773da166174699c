//! OR-Library's set cover files: the numbers of requirements and of tests, each test's cost, then
//! for each requirement a count and that many tests, numbered from 1.

use suitecut_cover::{Incidence, Lists};
use suitecut_files::{Error, Input, Place, Result, counted};

use super::numbers::Numbers;
use crate::matrix::{Matrix, Requirement, Test, Text, Texts};

const MAX_COUNT: u64 = i32::MAX as u64;

pub(super) fn detect(input: &Input) -> bool {
    let only_numbers = |head: &[u8]| {
        head.iter().any(u8::is_ascii_digit)
            && head.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace())
    };
    match input.extension().as_str() {
        "scp" => true,
        "" | "txt" => input.head().is_ok_and(only_numbers),
        _ => false,
    }
}

pub(super) fn read(inputs: &[&Input]) -> Result<Matrix> {
    if let [_, second, ..] = inputs {
        let cause = "OR-Library files only number their tests, so two of them cannot be merged";
        return Err(second.error(cause, "give one at a time"));
    }
    let input = inputs[0];
    let mut numbers = Numbers::new(input)?;
    let header = || Place::Part("the header".into());
    let mut count = || match numbers.next()? {
        Some(count) if count <= MAX_COUNT => Ok(count as usize),
        Some(count) => Err(malformed(input, &format!("{count} is too large a count")).at(header())),
        None => Err(malformed(input, "the file ends early").at(header())),
    };
    let (requirements, tests) = (count()?, count()?);

    // Nothing is reserved from the header's counts, which a damaged file can make huge.
    let mut all = Vec::new();
    for number in 1..=tests {
        let early =
            || malformed(input, "the file ends early").at(Place::Part(format!("cost {number}")));
        let cost = Some(numbers.next()?.ok_or_else(early)?);
        all.push(Test { cost, declared: true, ..Test::new(number.to_string()) });
    }
    let lists = read_lists(input, &mut numbers, requirements, tests)?;
    if numbers.next()?.is_some() {
        return Err(malformed(
            input,
            &format!("numbers follow the last of {requirements} requirements"),
        ));
    }

    let numbered = |from| Requirement { from, ..Requirement::named(Text::default()) };
    let found = format!("{}, {}", counted(tests, "test"), counted(requirements, "requirement"));
    Ok(Matrix {
        unmeasured: Vec::new(),
        tests: all,
        requirements: (1..=requirements as i32).map(numbered).collect(),
        texts: Texts::default(),
        incidence: Incidence::from_elements(lists, tests),
        knows_every_test: true,
        costs_are_steps: false,
        readings: vec![input.reading("scp", found)],
    })
}

fn read_lists(
    input: &Input,
    numbers: &mut Numbers,
    requirements: usize,
    tests: usize,
) -> Result<Lists> {
    let (mut starts, mut entries) = (vec![0], Vec::<u32>::new());
    for requirement in 1..=requirements {
        let wrong = |cause: &str| {
            malformed(input, cause).at(Place::Part(format!("requirement {requirement}")))
        };
        let start = entries.len();
        let mut left = numbers.next()?.ok_or_else(|| wrong("the file ends early"))?;
        while left > 0 {
            let batch = numbers.take(usize::try_from(left).unwrap_or(usize::MAX))?;
            if batch.is_empty() {
                return Err(wrong("the file ends early"));
            }
            // One sign bit for the whole batch, so that the loop can be vectorised.
            let outside = batch.iter().fold(0, |bits, &test| {
                bits | test.wrapping_sub(1) | (tests as u64).wrapping_sub(test)
            });
            if outside >> 63 == 1 {
                return Err(wrong(&format!("it names a test outside 1 to {tests}")));
            }
            entries.extend(batch.iter().map(|&test| test as u32 - 1));
            left -= batch.len() as u64;
        }
        let list = &entries[start..];
        if !list.iter().zip(list.iter().skip(1)).fold(true, |rising, (a, b)| rising & (a < b)) {
            let mut list = entries.split_off(start);
            list.sort_unstable();
            list.dedup();
            entries.extend(list);
        }
        starts.push(entries.len());
    }
    Ok(Lists::from_parts(starts, entries))
}

fn malformed(input: &Input, cause: &str) -> Error {
    let remedy = "give the numbers of requirements and tests, each test's cost, then for each \
        requirement a count and its tests";
    input.error(cause, remedy)
}
