use super::*;
use crate::matrix::{Hold, Outcome};

const SAMPLE: &str = include_str!("version-1.json");

fn parse(text: &str) -> Result<Recording> {
    Recording::read(&[&Input::from_bytes("recording", text)])
}

#[test]
fn opens_version_1() {
    assert!(detect(&Input::from_bytes("any", SAMPLE)));
    let Recording { matrix, files, .. } = parse(SAMPLE).unwrap();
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
    assert_eq!(files["tests/conftest.py"].hash, Hash(255));
    assert!(matrix.readings[0].warnings[0].starts_with("shard 2 of"));
}

#[test]
fn reads_what_it_writes() {
    let written = parse(SAMPLE).unwrap();
    let mut file = tempfile::NamedTempFile::new().unwrap();
    written.write(&mut file).unwrap();
    let input = Input::new(file.path());
    assert!(detect(&input));
    let read = Recording::read(&[&input]).unwrap();
    assert_eq!((&read.files, &read.matrix.tests), (&written.files, &written.matrix.tests));
    assert_eq!(read.matrix.requirements, written.matrix.requirements);
    assert_eq!(read.matrix.incidence.by_set(), written.matrix.incidence.by_set());
}

#[test]
fn refuses_a_later_version() {
    let later = parse(r#"{"format": "suitecut-recording", "version": 2, "tests": 7}"#);
    assert!(later.unwrap_err().to_string().contains("update suitecut"));
}

#[test]
fn refuses_to_merge_recordings_of_different_source() {
    let inputs = [SAMPLE.to_owned(), SAMPLE.replace("5f0c", "6f0c")];
    let [a, b] = inputs.map(|text| Input::from_bytes("shard", text));
    assert!(Recording::read(&[&a, &b]).unwrap_err().to_string().contains("`shop.py` differs"));
}

#[test]
fn mangled_copies_give_a_result_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let opened = (0..3000).filter(|_| parse(&stored::mangled(SAMPLE, &mut random)).is_ok());
    assert!((1..3000).contains(&opened.count()));
}
