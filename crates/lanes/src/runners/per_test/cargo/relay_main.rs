//! A small program that Cargo starts in place of rustc, rustdoc or a test binary. It is compiled by
//! the user's own rustc, so it uses only the standard library of the 2021 edition.
//!
//! | Arguments | What it does |
//! |---|---|
//! | `--note FOLDER BINARY ...` | Writes how the binary would have been started |
//! | `--note-and-run FOLDER BINARY ...` | The same, and starts it |
//! | `--select FOLDER BINARY ...` | Starts it once for each list of arguments in its plan |
//! | `RUSTC ...` | Compiles with coverage |
//! | Any other option | Runs doctests as if there were no relay; while noting, does nothing |

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, exit};
use std::{env, fs, io};

/// Ends each field of a note, and each argument of a plan.
const FIELD_END: char = '\0';
/// Ends each part of a note, and each list of a plan.
const LIST_END: char = '\u{1e}';

/// Relocated counters can live in the profile itself, where they survive a kill.
const COVERAGE: &[&str] = if cfg!(target_os = "linux") {
    &["-Cinstrument-coverage", "-Cllvm-args=-runtime-counter-relocation"]
} else {
    &["-Cinstrument-coverage"]
};

/// Where the note or the plan for `binary` is kept. Cargo gives each binary a name of its own.
pub fn file_for(folder: &Path, binary: &Path) -> PathBuf {
    folder.join(binary.file_name().unwrap_or_default())
}

/// Writes lists of fields as text.
pub fn encode(lists: &[Vec<String>]) -> String {
    let list = |fields: &Vec<String>| {
        fields.iter().map(|field| format!("{field}{FIELD_END}")).collect::<String>()
    };
    lists.iter().map(|fields| format!("{}{LIST_END}", list(fields))).collect()
}

/// Undoes [`encode`].
pub fn decode(text: &str) -> Vec<Vec<String>> {
    let fields = |list: &str| list.split_terminator(FIELD_END).map(str::to_owned).collect();
    text.split_terminator(LIST_END).map(fields).collect()
}

fn main() -> io::Result<()> {
    let arguments: Vec<OsString> = env::args_os().skip(1).collect();
    let first = arguments[0].to_string_lossy();
    if ["--note", "--note-and-run", "--select"].contains(&&*first) {
        let binary = Path::new(&arguments[2]);
        as_runner(&first, &file_for(Path::new(&arguments[1]), binary), binary, &arguments[3..])
    } else if first.starts_with('-') {
        as_rustdoc(&arguments)
    } else {
        hand_over(Command::new(&arguments[0]).args(&arguments[1..]).args(COVERAGE))
    }
}

fn as_runner(mode: &str, file: &Path, binary: &Path, arguments: &[OsString]) -> io::Result<()> {
    if mode != "--select" {
        note(file, arguments)?;
    } else if let Ok(plan) = fs::read_to_string(file) {
        return follow(binary, &decode(&plan));
    }
    if mode == "--note" { Ok(()) } else { hand_over(Command::new(binary).args(arguments)) }
}

/// Cargo names its runner to rustdoc too, which would then run all doctests in one process.
fn as_rustdoc(arguments: &[OsString]) -> io::Result<()> {
    if arguments.iter().any(|word| word == "--note") {
        return Ok(());
    }
    let name = format!("rustdoc{}", env::consts::EXE_SUFFIX);
    let beside_cargo = env::var_os("CARGO").map(|cargo| Path::new(&cargo).with_file_name(&name));
    let mut rustdoc =
        Command::new(beside_cargo.filter(|path| path.exists()).unwrap_or(name.into()));
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        if word == "--test-runtool" || word == "--test-runtool-arg" {
            words.next();
        } else {
            rustdoc.arg(word);
        }
    }
    hand_over(&mut rustdoc)
}

fn note(file: &Path, arguments: &[OsString]) -> io::Result<()> {
    let folder = vec![env::current_dir()?.to_string_lossy().into_owned()];
    let arguments = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    // A variable that cannot be written is not Cargo's, so the test inherits it anyway.
    let variables = env::vars_os()
        .filter_map(|(name, value)| Some(format!("{}={}", name.to_str()?, value.to_str()?)))
        .filter(|variable| !variable.contains(LIST_END));
    // nextest lists each binary twice, perhaps at once.
    let draft = file.with_extension(std::process::id().to_string());
    fs::write(&draft, encode(&[folder, arguments, variables.collect()]))?;
    fs::rename(draft, file)
}

fn follow(binary: &Path, plan: &[Vec<String>]) -> io::Result<()> {
    if let [arguments] = plan {
        return hand_over(Command::new(binary).args(arguments));
    }
    let mut failure = None;
    for arguments in plan {
        let status = Command::new(binary).args(arguments).status()?;
        failure = failure.or((!status.success()).then(|| status.code().unwrap_or(101)));
    }
    exit(failure.unwrap_or(0))
}

#[cfg(unix)]
fn hand_over(command: &mut Command) -> io::Result<()> {
    Err(std::os::unix::process::CommandExt::exec(command))
}

#[cfg(not(unix))]
fn hand_over(command: &mut Command) -> io::Result<()> {
    exit(command.status()?.code().unwrap_or(101))
}
