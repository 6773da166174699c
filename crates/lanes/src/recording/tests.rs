use suitecut_select::matrix::Hold;

use super::*;
use crate::stored::mangled;

const SAMPLE: &str = include_str!("version-1.json");

fn parse(content: impl AsRef<[u8]>) -> Result<Recording> {
    Recording::read(&Input::from_bytes("recording", content.as_ref()))
}

/// The sample, in today's format.
fn rewritten() -> Vec<u8> {
    let mut bytes = Vec::new();
    parse(SAMPLE).unwrap().write(&mut bytes).unwrap();
    bytes
}

#[test]
fn opens_version_1() {
    assert!(detect(&Input::from_bytes("any", SAMPLE)));
    let Recording { sources, evidence, .. } = parse(SAMPLE).unwrap();
    let matrix = read_matrix(&[&Input::from_bytes("recording", SAMPLE)]).unwrap();
    let described = |test| {
        let covered = matrix.covered_by(test).iter();
        covered
            .map(|&at| matrix.requirements[at as usize].describe(&matrix.texts))
            .collect::<Vec<_>>()
    };
    assert_eq!(described(0), ["shop.py:2", "shop.py:2->3", "shop.py:3"]);
    assert_eq!(described(1), ["shop.py:2", "shop.py:4"]);
    assert_eq!((matrix.tests[0].hold, &*matrix.tests[1].needs), (Some(Hold::Repair), &[0][..]));
    assert_eq!(matrix.tests[2].outcome, Some(Outcome::Skipped));
    assert_eq!(sources["shop.py"], Hash(0x5f0c_1d2e_3a4b_6978));
    assert!(evidence.is_none());
    assert!(matrix.readings[0].warnings[0].starts_with("shard 2 of"));
}

#[test]
fn reads_what_it_writes() {
    let written = parse(SAMPLE).unwrap();
    let input = Input::from_bytes("any", rewritten());
    assert!(detect(&input));
    let read = Recording::read(&input).unwrap();
    assert_eq!((&read.sources, read.shard), (&written.sources, written.shard));
    assert_eq!(read.matrix.tests, written.matrix.tests);
    assert_eq!(read.matrix.requirements, written.matrix.requirements);
    assert_eq!(read.matrix.incidence.by_set(), written.matrix.incidence.by_set());
}

#[test]
fn refuses_a_later_version() {
    let later = parse(r#"{"format": "suitecut-recording", "version": 3, "tests": 7}"#);
    assert!(later.err().unwrap().to_string().contains("update suitecut"));
}

#[test]
fn refuses_to_merge_recordings_of_different_source() {
    let inputs = [SAMPLE.to_owned(), SAMPLE.replace("5f0c", "6f0c")];
    let [a, b] = inputs.map(|text| Input::from_bytes("shard", text));
    assert!(read_matrix(&[&a, &b]).unwrap_err().to_string().contains("`shop.py` differs"));
}

#[test]
fn mangled_copies_give_a_result_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let opened = (0..3000).filter(|_| parse(mangled(SAMPLE, &mut random)).is_ok());
    assert!((1..3000).contains(&opened.count()));
}

#[test]
fn version_2_gives_an_error_wherever_it_is_cut_short_or_altered() {
    let whole = rewritten();
    let header = whole.iter().position(|&byte| byte == b'\n').unwrap();
    let is_refused = |bytes: &[u8]| {
        parse(bytes).is_err_and(|error| error.to_string().contains("not a whole recording"))
    };
    for at in 0..whole.len() {
        assert!(is_refused(&whole[..at]), "cut at {at}");
    }
    let mut passed = Vec::new();
    for at in header..whole.len() {
        let mut altered = whole.clone();
        altered[at] ^= 1;
        passed.extend((!is_refused(&altered)).then_some(at));
    }
    // The last section's length may grow unnoticed, since the file ends there.
    let length = header + 1 + 16 + postcard::to_stdvec(&None::<Evidence>).unwrap().len();
    assert!(passed.iter().all(|at| (length..length + 8).contains(at)), "{passed:?}");
}
