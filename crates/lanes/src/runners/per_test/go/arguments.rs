//! The command line of `go test`, whose flags may stand on either side of the packages.

const BUILD_OPTIONS: [&str; 15] = [
    "p",
    "asmflags",
    "buildmode",
    "compiler",
    "gccgoflags",
    "gcflags",
    "installsuffix",
    "ldflags",
    "mod",
    "modfile",
    "overlay",
    "pgo",
    "pkgdir",
    "tags",
    "toolexec",
];
const BUILD_SWITCHES: [&str; 7] =
    ["race", "msan", "asan", "buildvcs", "linkshared", "modcacherw", "trimpath"];
const OTHER_OPTIONS: [&str; 29] = [
    "C",
    "bench",
    "benchtime",
    "blockprofile",
    "blockprofilerate",
    "count",
    "covermode",
    "coverpkg",
    "coverprofile",
    "cpu",
    "cpuprofile",
    "exec",
    "fuzz",
    "fuzzminimizetime",
    "fuzztime",
    "list",
    "memprofile",
    "memprofilerate",
    "mutexprofile",
    "mutexprofilefraction",
    "o",
    "outputdir",
    "parallel",
    "run",
    "shuffle",
    "skip",
    "timeout",
    "trace",
    "vet",
];
const OTHER_SWITCHES: [&str; 13] = [
    "a",
    "artifacts",
    "benchmem",
    "c",
    "cover",
    "failfast",
    "fullpath",
    "json",
    "n",
    "short",
    "v",
    "work",
    "x",
];

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Arguments {
    /// The flags that `go` knows, by name, with their values.
    flags: Vec<(String, Option<String>)>,
    pub packages: Vec<String>,
    /// What `go` passes on to each test binary.
    pub passed_on: Vec<String>,
}

impl Arguments {
    /// `words` are those after `go`, less `test`.
    pub fn parse(words: &[String]) -> Self {
        let mut arguments = Self::default();
        let mut words = words.iter().cloned();
        while let Some(word) = words.next() {
            let flag = word.trim_start_matches('-').trim_start_matches("test.");
            let (name, value) = flag
                .split_once('=')
                .map_or((flag, None), |(name, value)| (name, Some(value.to_owned())));
            if !word.starts_with('-') {
                let is_package = arguments.passed_on.is_empty();
                if is_package { &mut arguments.packages } else { &mut arguments.passed_on }
                    .push(word);
            } else if name == "args" {
                arguments.passed_on.extend(words.by_ref());
            } else if BUILD_OPTIONS.contains(&name) || OTHER_OPTIONS.contains(&name) {
                arguments.flags.push((name.to_owned(), value.or_else(|| words.next())));
            } else if BUILD_SWITCHES.contains(&name) || OTHER_SWITCHES.contains(&name) {
                arguments.flags.push((name.to_owned(), value));
            } else {
                arguments.passed_on.push(word);
            }
        }
        arguments
    }

    /// The last value of the flag called `name`, unless it is empty.
    pub fn value(&self, name: &str) -> Option<&str> {
        let last = self.flags.iter().rfind(|(flag, _)| flag == name)?;
        last.1.as_deref().filter(|value| !value.is_empty())
    }

    /// The flags whose names are `wanted`, each as one word that starts with `prefix`.
    pub fn flags(&self, prefix: &str, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let word = |(name, value): &(String, Option<String>)| match value {
            Some(value) => format!("{prefix}{name}={value}"),
            None => format!("{prefix}{name}"),
        };
        self.flags.iter().filter(|(name, _)| wanted(name)).map(word).collect()
    }

    /// The flags that decide what is compiled.
    pub fn build_flags(&self) -> Vec<String> {
        self.flags("-", |name| BUILD_OPTIONS.contains(&name) || BUILD_SWITCHES.contains(&name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_are_told_from_values_and_from_the_tests_own_flags() {
        let typed = "-tags a -race ./x ./y --run T -count=1 -golden dir -v -args -run z";
        let arguments = Arguments::parse(&shlex::split(typed).unwrap());
        assert_eq!(arguments.packages, ["./x", "./y"]);
        assert_eq!(arguments.build_flags(), ["-tags=a", "-race"]);
        assert_eq!(arguments.value("run"), Some("T"));
        assert_eq!(arguments.passed_on, ["-golden", "dir", "-run", "z"]);
    }
}
