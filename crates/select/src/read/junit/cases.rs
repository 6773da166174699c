//! The test cases of a JUnit file, in any of its dialects. The counts in its attributes are not
//! to be trusted, so they are ignored.

use suitecut_files::xml::{self, Node};
use suitecut_files::{Input, Result};

use crate::matrix::Outcome;

pub(super) struct Case {
    pub suite: String,
    pub class: String,
    pub name: String,
    pub file: String,
    pub micros: Option<u64>,
    pub outcome: Outcome,
}

impl Case {
    /// An id that is right for no runner in particular.
    pub fn id(&self) -> String {
        match [&self.class, &self.suite].into_iter().find(|owner| !owner.is_empty()) {
            Some(owner) if *owner != self.name => format!("{owner}::{}", self.name),
            _ => self.name.clone(),
        }
    }
}

pub(super) fn read(input: &Input) -> Result<Vec<Case>> {
    let text = input.tool_text()?;
    let document = xml::parse(input, &text)?;
    let nodes: Vec<Node> =
        document.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    // Surefire groups thousands with a comma; other writers follow the locale's decimal comma.
    let decimal_point =
        nodes.iter().any(|node| node.attribute("time").is_some_and(|t| t.contains('.')));
    let case = |node: Node| {
        let own = |name| node.attribute(name).unwrap_or_default().to_owned();
        let micros = micros(&own("time"), decimal_point).map_err(|()| {
            let cause = format!("`{}` is not a time in seconds", own("time"));
            input.error(cause, "produce the report again").at(xml::place(node))
        })?;
        let suite =
            node.parent().and_then(|suite| suite.attribute("name")).unwrap_or_default().into();
        let (class, name, file) = (own("classname"), own("name"), own("file"));
        Ok(Case { suite, class, name, file, micros, outcome: outcome(node) })
    };
    nodes.into_iter().map(case).collect()
}

fn micros(time: &str, decimal_point: bool) -> Result<Option<u64>, ()> {
    let time = time.trim().trim_end_matches('s').replace(',', if decimal_point { "" } else { "." });
    if time.is_empty() {
        return Ok(None);
    }
    let seconds: f64 = time.parse().map_err(drop)?;
    // Some runners write NaN or -1 for a test that did not run.
    Ok((seconds >= 0.0).then(|| (seconds * 1e6).round() as u64))
}

fn outcome(case: Node) -> Outcome {
    let children = case.children().map(|child| child.tag_name().name());
    let words =
        children.chain(["status", "result"].into_iter().filter_map(|name| case.attribute(name)));
    let outcome_of = |word: &str| match word.to_ascii_lowercase().as_str() {
        // A flaky test failed at least once, so it cannot stand in for another.
        "failure" | "error" | "fail" | "failed" | "flakyfailure" | "flakyerror"
        | "rerunfailure" | "rerunerror" => Outcome::Failed,
        "skipped" | "notrun" | "disabled" | "suppressed" | "ignored" => Outcome::Skipped,
        _ => Outcome::Passed,
    };
    let is_expected = |child: Node| child.attribute("type") == Some("pytest.xfail");
    let expected = case.children().any(is_expected).then_some(Outcome::ExpectedFailure);
    words.map(outcome_of).chain(expected).max().unwrap_or(Outcome::Passed)
}
