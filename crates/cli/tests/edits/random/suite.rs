//! The tests of a random program, which expect whatever it gives when they are written.

use crate::checkout::{Checked, Checkout};

const FILES: usize = 3;

/// Prints the value of each argument. A fixture's name stands for its value.
const PROBE: &str = "\
import sys, types
sys.modules['pytest'] = types.SimpleNamespace(fixture=lambda scope: lambda make: make())
from conftest import *
for expression in sys.argv[1:]:
    print(eval(expression))
";

pub struct Test {
    /// A Python expression for a function of one number.
    pub function: String,
    /// With more than one, the test is parametrised.
    pub inputs: Vec<u32>,
    /// Its value is added to the input.
    pub fixture: Option<String>,
}

impl Test {
    fn call(&self, input: impl std::fmt::Display) -> String {
        match &self.fixture {
            Some(fixture) => format!("{}({input} + {fixture})", self.function),
            None => format!("{}({input})", self.function),
        }
    }

    fn text(&self, number: usize, results: &[&str]) -> String {
        let fixture = self.fixture.as_deref().unwrap_or_default();
        if let ([input], [result]) = (&self.inputs[..], results) {
            let call = self.call(input);
            return format!("def test_{number}({fixture}):\n    assert {call} == {result}\n");
        }
        let cases = self.inputs.iter().zip(results).map(|(x, result)| format!("({x}, {result})"));
        let cases = cases.collect::<Vec<_>>().join(", ");
        // The first form has the values in its ids, and the second only numbers them.
        let (names, input, result) = if number.is_multiple_of(2) {
            ("x, y", "x", "y")
        } else {
            ("case", "case[0]", "case[1]")
        };
        format!(
            "@pytest.mark.parametrize('{names}', [{cases}])\n\
             def test_{number}({names}, {fixture}):\n    assert {} == {result}\n",
            self.call(input)
        )
    }
}

pub struct Suite {
    pub imports: String,
    pub tests: Vec<Test>,
}

impl Suite {
    /// The test files, by name, for the program that is in `checkout`.
    pub fn files(&self, checkout: &Checkout) -> Checked<Vec<(String, String)>> {
        let calls = self.tests.iter().flat_map(|test| test.inputs.iter().map(|x| test.call(x)));
        let words: Vec<_> =
            ["python", "-c", PROBE].map(String::from).into_iter().chain(calls).collect();
        let probe = checkout.shell(&shlex::try_join(words.iter().map(String::as_str)).unwrap());
        probe.exits(0)?;
        let mut results = probe.ran.stdout.lines();

        let header = format!("import pytest\n{}", self.imports);
        let mut files: Vec<_> =
            (0..FILES).map(|file| (format!("tests/test_{file}.py"), header.clone())).collect();
        for (number, test) in self.tests.iter().enumerate() {
            let results: Vec<&str> = results.by_ref().take(test.inputs.len()).collect();
            files[number % FILES].1 += &test.text(number, &results);
        }
        Ok(files)
    }
}
