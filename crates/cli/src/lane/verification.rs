//! What running a lane showed, in words.

use suitecut_files::counted;
use suitecut_lanes::{Doubt, Verification, WallTime};
use suitecut_select::time;

/// How many unstable files and flaky tests are named.
const SHOWN: usize = 5;

pub fn summary(verification: &Verification) -> String {
    let Verification { doubt, unstable, flaky, wall_time, .. } = verification;
    let verdict = match doubt {
        None if unstable.is_empty() => "Verified: run alone, the lane covers what it should.",
        None => "Verified: run alone, the lane covers what it should, unstable code aside.",
        Some(Doubt::Differs) => {
            "Not verified: run alone, the lane failed or lost coverage, and no repair helped."
        }
        Some(Doubt::FailsPlainly) => {
            "Not verified: without coverage, the lane failed and the whole suite passed. \
             `suitecut run --only lane` shows why, and --keep pins a test that others need."
        }
        Some(Doubt::SourceChanged) => {
            "Not verified: the source changed while it was being recorded."
        }
    };
    let mut text = format!("{verdict}\n");
    text += &listed("Unstable, covered in one run and not in another", unstable, "file");
    text += &listed("Flaky, and so kept", flaky, "test");
    if let Some(WallTime { lane, suite }) = wall_time {
        let (lane, suite) = (time::describe(*lane), time::describe(*suite));
        text += &format!("Wall time: {lane} instead of {suite}, both without coverage.\n");
    }
    text
}

fn listed(lead: &str, items: &[String], noun: &str) -> String {
    let shown = items[..items.len().min(SHOWN)].join("; ");
    match items.len() {
        0 => String::new(),
        1..=SHOWN => format!("{lead}: {shown}.\n"),
        count => format!("{lead}: {shown}; --json lists all {}.\n", counted(count, noun)),
    }
}
