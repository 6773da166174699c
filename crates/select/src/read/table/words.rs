//! The words that people put in a matrix's headers and cells.

use crate::matrix::Outcome;
use crate::read::Rows;
use crate::time;

/// What a header says of its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    /// Tests or requirements.
    Names(Rows),
    /// A cost, with the microseconds in its unit if the header names one.
    Cost(Option<u64>),
    Outcome,
    /// Nothing that bears on coverage.
    Remark,
    /// No word that we know: in a chart, a test's or a requirement's own name.
    Other,
}

/// Longer text is a name or a remark, and need not be searched for words.
const MAX_HEADING_BYTES: usize = 120;

const TESTS: &[&str] = &[
    "test",
    "testcase",
    "tc",
    "case",
    "scenario",
    "testscenario",
    "testscript",
    "coveredby",
    "testedby",
    "verifiedby",
    "testfall",
    "testfälle",
    "casdetest",
    "prueba",
    "casodeprueba",
    "casodeteste",
    "teste",
    "тест",
    "тесты",
    "тесткейс",
];
const REQUIREMENTS: &[&str] = &[
    "requirement",
    "req",
    "cover",
    "coverage",
    "feature",
    "userstory",
    "userstories",
    "story",
    "stories",
    "businessrequirement",
    "functionalrequirement",
    "anforderung",
    "anforderungen",
    "exigence",
    "requisito",
    "требование",
    "требования",
];
const COSTS: &[&str] = &[
    "cost", "weight", "duration", "time", "runtime", "effort", "estimate", "price", "kosten",
    "dauer", "coût", "durée", "coste", "costo", "custo",
];
const OUTCOMES: &[&str] = &["status", "result", "outcome", "verdict", "passfail"];
const REMARKS: &[&str] = &[
    "",
    "id",
    "no",
    "sno",
    "srno",
    "name",
    "title",
    "description",
    "desc",
    "summary",
    "note",
    "comment",
    "remark",
    "priority",
    "severity",
    "owner",
    "author",
    "tester",
    "type",
    "category",
    "module",
    "total",
    "grandtotal",
    "sum",
    "count",
    "date",
];

pub(super) fn heading(text: &str) -> Heading {
    if text.len() > MAX_HEADING_BYTES {
        return Heading::Other;
    }
    let text = text.to_lowercase();
    // The corner of a chart names its rows first: `Test \ Requirement`.
    if let Some((rows, columns)) = text.split_once(['\\', '/'])
        && let (Heading::Names(rows), Heading::Names(columns)) = (heading(rows), heading(columns))
        && rows != columns
    {
        return Heading::Names(rows);
    }
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    // `Req 1` and `Time 2` are names in a chart.
    if text.contains(|c: char| c.is_ascii_digit()) {
        return Heading::Other;
    }
    let is = |list: &[&str], word: &str| {
        list.contains(&word)
            || word.strip_suffix('s').is_some_and(|one| one.len() > 1 && list.contains(&one))
    };
    let bare: String = words
        .iter()
        .copied()
        .skip_while(|word| {
            is(&["linked", "covered", "related"], word) && words.get(1) != Some(&"by")
        })
        .collect();
    let ends = ["", "id", "ids", "name", "names", "no", "number", "key", "keys", "covered", "ref"];
    let names =
        |list| ends.iter().filter_map(|end| bare.strip_suffix(end)).any(|stem| is(list, stem));
    // `Test status` and `Execution time` say what their last word says.
    let qualifier = |word: &&str| {
        is(
            &[
                "test",
                "case",
                "requirement",
                "req",
                "execution",
                "exec",
                "run",
                "estimated",
                "last",
                "in",
                "avg",
                "average",
            ],
            word,
        )
    };
    let core: Vec<&str> = words.iter().copied().filter(|word| !qualifier(word)).collect();
    let unit = core.last().and_then(|word| time::unit(word));
    match core.as_slice() {
        _ if names(TESTS) => Heading::Names(Rows::Tests),
        _ if names(REQUIREMENTS) => Heading::Names(Rows::Requirements),
        [word] if is(COSTS, word) => Heading::Cost(None),
        [word, _] if is(COSTS, word) && (unit.is_some() || text.contains('(')) => {
            Heading::Cost(unit)
        }
        // One letter is more likely a name than a unit.
        [word] if unit.is_some() && word.len() > 1 => Heading::Cost(unit),
        _ if is(OUTCOMES, &core.concat()) => Heading::Outcome,
        _ if is(REMARKS, &core.concat()) || core.first().is_some_and(|word| *word == "total") => {
            Heading::Remark
        }
        _ => Heading::Other,
    }
}

/// Whether a line of a chart is no test or requirement, even if it holds only ones and noughts.
pub(super) fn never_names_a_member(name: &str) -> bool {
    let name = name.trim_end_matches(':');
    ["cost", "weight", "duration", "total", "totals", "grand total"]
        .iter()
        .any(|word| name.eq_ignore_ascii_case(word))
}

/// Whether a cell of a chart says "covers"; `None` if it is no mark.
pub(super) fn mark(text: &str) -> Option<bool> {
    match text {
        "1" => Some(true),
        "0" | "" => Some(false),
        _ => match text.to_lowercase().trim_end_matches('\u{fe0f}') {
            "x" | "х" | "×" | "y" | "yes" | "true" | "✓" | "✔" | "✅" | "☑" | "√" | "●" | "•"
            | "*" | "+" => Some(true),
            "-" | "–" | "—" | "." | "n" | "no" | "false" | "n/a" => Some(false),
            other => {
                let number: f64 = other.replace(',', ".").parse().ok()?;
                (number == 0.0 || number == 1.0).then_some(number == 1.0)
            }
        },
    }
}

/// Whether a cell of a list says that the list is empty.
pub(super) fn means_none(text: &str) -> bool {
    ["-", "–", "—", "none", "n/a", "tbd"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn outcome(text: &str) -> Option<Outcome> {
    match text.to_lowercase().as_str() {
        "pass" | "passed" | "ok" | "success" => Some(Outcome::Passed),
        "fail" | "failed" | "failure" | "error" | "broken" => Some(Outcome::Failed),
        "skip" | "skipped" | "blocked" | "ignored" | "disabled" => Some(Outcome::Skipped),
        "xfail" => Some(Outcome::ExpectedFailure),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headers_are_understood_as_people_write_them() {
        let cases = [
            ("Test Case ID", Heading::Names(Rows::Tests)),
            ("Covered by", Heading::Names(Rows::Tests)),
            ("Test(s)", Heading::Names(Rows::Tests)),
            ("REQ_ID", Heading::Names(Rows::Requirements)),
            ("Covered requirements", Heading::Names(Rows::Requirements)),
            ("Requirement \\ Test", Heading::Names(Rows::Requirements)),
            ("Cost", Heading::Cost(None)),
            ("Cost (EUR)", Heading::Cost(None)),
            ("Execution time (ms)", Heading::Cost(Some(1000))),
            ("seconds", Heading::Cost(Some(1_000_000))),
            ("Test status", Heading::Outcome),
            ("Requirement description", Heading::Remark),
            ("Test 1", Heading::Other),
            ("Time zone", Heading::Other),
            ("s", Heading::Other),
        ];
        for (text, expected) in cases {
            assert_eq!(heading(text), expected, "{text}");
        }
    }
}
