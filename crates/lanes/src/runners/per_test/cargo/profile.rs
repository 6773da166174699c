//! LLVM's raw profiles, versions 8 to 11: the counters that one process wrote as it ended.
//!
//! One is read for every test, so only the counters are looked at. The function names, which are
//! compressed and most of the file, are stepped over.

use suitecut_files::{Error, Result};

const MAGIC_64: &[u8] = b"\x81rforpl\xff";
const MAGIC_32: &[u8] = b"\x81Rforpl\xff";

/// A function's name and its shape, each hashed.
pub(super) type FunctionKey = (u64, u64);

/// Calls `visit` with the counters of each function that ran. Says whether the file was whole: a
/// process that is killed while writing leaves a part.
pub(super) fn read(mut bytes: &[u8], mut visit: impl FnMut(FunctionKey, &[i64])) -> Result<bool> {
    // Each instrumented library of a process, and each fork, appends a profile of its own.
    loop {
        let Some(version) = number(bytes, 8, 4) else { return Ok(false) };
        let pointer = match &bytes[..8] {
            MAGIC_64 if (8..=11).contains(&version) => 8,
            MAGIC_32 if (8..=11).contains(&version) => 4,
            _ => {
                let cause =
                    format!("this compiler's coverage profiles (version {version}) are unknown");
                return Err(Error::new(
                    cause,
                    "use a newer suitecut, or a stable Rust from 1.70 on",
                ));
            }
        };
        match read_one(bytes, version, pointer, &mut visit) {
            None => return Ok(false),
            Some([]) => return Ok(true),
            Some(rest) => bytes = rest,
        }
    }
}

/// The little-endian number of `width` bytes at `offset`.
fn number(bytes: &[u8], offset: usize, width: usize) -> Option<u64> {
    let mut word = [0; 8];
    word[..width].copy_from_slice(bytes.get(offset..offset + width)?);
    Some(u64::from_le_bytes(word))
}

/// Reads the profile at the start of `bytes`, and gives what follows it.
fn read_one<'b>(
    bytes: &'b [u8],
    version: u64,
    pointer: usize,
    visit: &mut impl FnMut(FunctionKey, &[i64]),
) -> Option<&'b [u8]> {
    let mut rest = bytes.get(16..)?;
    // The next field of the header, which versions before `since` lack.
    let mut field = |since: u64| {
        if version < since { Some(0) } else { number(rest.split_off(..8)?, 0, 8) }
    };
    let (build_ids, functions, padding) = (field(8)?, field(8)?, field(8)?);
    let (counters, counter_padding) = (field(8)?, field(8)?);
    let (bitmap, bitmap_padding) = (field(9)?, field(9)?);
    let (uniform_counters, uniform_padding, _) = (field(11)?, field(11)?, field(11)?);
    let (names, counters_delta) = (field(8)?, field(8)?);
    for since in [9, 8, 10, 10, 8] {
        field(since)?;
    }

    // A record has two hashes, its pointers, the number of its counters, and a few small fields.
    let (pointers, tail) = match version {
        8 => (3, 8),
        9 | 10 => (4, if version == 9 { 12 } else { 16 }),
        _ => (5, 16),
    };
    let record_size = (16 + pointers * pointer + tail).next_multiple_of(8);
    let mut section =
        |count: u64, size: usize| rest.split_off(..usize::try_from(count).ok()?.checked_mul(size)?);
    section(build_ids, 1)?;
    let records = section(functions, record_size)?;
    section(padding, 1)?;
    let (counters, _) = section(counters, 8)?.as_chunks::<8>();
    section(uniform_counters, 8)?;
    for length in [counter_padding, bitmap, bitmap_padding, uniform_padding] {
        section(length, 1)?;
    }
    section(names.div_ceil(8), 8)?;

    let mut counts = Vec::new();
    for (index, record) in records.chunks_exact(record_size).enumerate() {
        // The pointer is relative to its own record, and the delta to the first.
        let distance = number(record, 16, pointer)?.wrapping_add((index * record_size) as u64);
        let first = distance.wrapping_sub(counters_delta) as u32 as usize / 8;
        let length = number(record, 16 + pointers * pointer, 4)? as usize;
        let own = counters.get(first..)?.get(..length)?;
        if own.iter().any(|count| *count != [0; 8]) {
            counts.clear();
            counts.extend(own.iter().map(|&count| i64::from_le_bytes(count)));
            visit((number(record, 0, 8)?, number(record, 8, 8)?), &counts);
        }
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Version 10, with two functions whose counters lie in the opposite order. Only one ran.
    fn sample() -> Vec<u8> {
        let header = [10, 0, 2, 0, 3, 0, 0, 0, 3, 1000, 0, 0, 0, 0, 2];
        let idle = [1, 2, 1000 + 16, 0, 0, 0, 1, 0];
        let busy = [3, 4, 1000 - 64, 0, 0, 0, 2, 0];
        let words = [&header[..], &idle, &busy, &[7, 0, 0], &[0]].concat();
        MAGIC_64.iter().copied().chain(words.into_iter().flat_map(u64::to_le_bytes)).collect()
    }

    #[test]
    fn every_profile_in_a_file_is_read() {
        let mut ran = Vec::new();
        let whole = read(&sample().repeat(2), |key, counts| ran.push((key, counts.to_vec())));
        assert_eq!(whole, Ok(true));
        assert_eq!(ran, [((3, 4), vec![7, 0]), ((3, 4), vec![7, 0])]);
    }

    #[test]
    fn a_truncated_profile_is_incomplete() {
        let sample = sample();
        for length in 0..sample.len() {
            assert_eq!(read(&sample[..length], |_, _| {}), Ok(false), "{length} bytes");
        }
    }

    #[test]
    fn a_newer_version_is_refused() {
        let mut sample = sample();
        sample[8] = 12;
        assert!(read(&sample, |_, _| {}).unwrap_err().to_string().contains("version 12"));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn a_mangled_profile_yields_no_more_than_it_holds(changes: Vec<(u8, u8)>) {
            let mut sample = sample();
            changes.iter().take(3).for_each(|&(at, byte)| sample[usize::from(at)] = byte);
            let _ = read(&sample, |_, counts| assert!(counts.len() * 8 < sample.len()));
        }
    }
}
