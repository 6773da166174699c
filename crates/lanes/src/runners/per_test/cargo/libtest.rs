//! The command line and the output of Rust's own test harness.

use crate::runners::per_test::commands::{self, take_flag, take_values};

const WITH_VALUES: [&str; 6] =
    ["--test-threads", "--logfile", "--format", "--color", "-Z", "--shuffle-seed"];

/// The user's `arguments` without those that choose tests by name.
pub(super) fn without_filters(arguments: &[String]) -> Vec<String> {
    let mut arguments = arguments.to_vec();
    take_values(&mut arguments, &["--skip"]);
    take_flag(&mut arguments, &["--exact"]);
    let mut is_value = false;
    arguments.truncate(arguments.iter().position(|word| word == "--").unwrap_or(arguments.len()));
    arguments.retain(|word| {
        std::mem::replace(&mut is_value, WITH_VALUES.contains(&word.as_str()))
            || word.starts_with('-')
    });
    arguments
}

/// The user's `arguments` without those that change what is printed, or where.
pub(super) fn without_reporting(arguments: &[String]) -> Vec<String> {
    let mut arguments = arguments.to_vec();
    take_values(&mut arguments, &["--format", "--logfile", "--color"]);
    take_flag(&mut arguments, &["-q", "--quiet"]);
    arguments
}

/// `options`, and arguments that select exactly `names`.
pub(super) fn selecting<'n>(
    options: &[String],
    names: impl IntoIterator<Item = &'n str>,
) -> Vec<String> {
    let mut names = names.into_iter().peekable();
    // With no name at all, every test would run.
    let nothing = names.peek().is_none().then_some("");
    let selection = ["--exact"].into_iter().chain(nothing).chain(names);
    options.iter().cloned().chain(selection.map(str::to_owned)).collect()
}

/// Whether the user runs one test at a time.
pub(super) fn is_serial(arguments: &[String]) -> bool {
    let threads = commands::value(arguments, &["--test-threads"]);
    threads.or_else(|| std::env::var("RUST_TEST_THREADS").ok()).is_some_and(|count| count == "1")
}

/// The names in the output of `--list`.
pub(super) fn listed(output: &str) -> Vec<String> {
    let name = |line| str::strip_suffix(line, ": test").or(line.strip_suffix(": benchmark"));
    output.lines().filter_map(name).map(str::to_owned).collect()
}

/// The names under the closing `failures:` of a run that reached its end.
pub(super) fn failures(output: &str) -> Vec<String> {
    let list = output.rsplit_once("\nfailures:\n").map_or("", |(_, list)| list);
    list.lines().map_while(|line| line.strip_prefix("    ")).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn filters_are_told_from_the_values_of_options() {
        let typed =
            shlex::split("a --test-threads 2 --skip b --exact c --nocapture --skip=d -- -e");
        assert_eq!(without_filters(&typed.unwrap()), ["--test-threads", "2", "--nocapture"]);
    }

    #[test]
    fn failures_are_read_from_the_summary_and_not_from_a_tests_output() {
        let output =
            "\nfailures:\n\n---- a stdout ----\n    b\n\nfailures:\n    a\n    c::d\n\ntest result";
        assert_eq!(failures(output), ["a", "c::d"]);
    }
}
