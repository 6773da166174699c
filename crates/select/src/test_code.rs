//! The one answer to "is this test code?", as far as a file's name can give it.

const FOLDERS: [&str; 6] = ["tests", "test", "unittests", "unittest", "__tests__", "__mocks__"];
const ENDINGS: [&str; 8] =
    ["_test", "_tests", "-test", "_unittest", "Test", "Tests", ".test", ".spec"];

/// Whether the file at `path`, which is relative and written with `/`, lies among tests or is
/// named like a file of tests.
pub fn is_test_code(path: &str) -> bool {
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
    is_among_tests(path)
        || FOLDERS.contains(&stem)
        || ["test_", "test-"].iter().any(|start| stem.starts_with(start))
        || ENDINGS.iter().any(|ending| stem.ends_with(ending))
}

/// The same, whatever the file's own name. A runner knows better which files hold tests:
/// `shop/test_utils.py` may be shipped.
pub fn is_among_tests(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let is_for_tests = |(depth, folder): (usize, &str)| match folder {
        "testing" => depth == 0,
        // Inside a Python package, it is often source: `django/test`.
        "test" | "unittest" => depth == 0 || !file.ends_with(".py"),
        _ => FOLDERS.contains(&folder),
    };
    file == "conftest.py" || folders.split('/').enumerate().any(is_for_tests)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_are_known_by_convention_and_not_by_letters() {
        for name in ["tests/a.c", "src/a_test.cc", "test_a.c", "a.spec.ts", "ATest.java", "test.c"]
        {
            assert!(is_test_code(name), "{name}");
        }
        for name in ["src/latest.c", "contest/a.c", "testament.js", "django/test/client.py"] {
            assert!(!is_test_code(name), "{name}");
        }
        assert!(is_among_tests("app/conftest.py") && !is_among_tests("app/test_utils.py"));
    }
}
