//! `--json`, `--out` and `--timings`, which mean the same in every command.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use suitecut_files::{Error, Input, Result};

use crate::console;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Print one JSON object instead of the summary
    #[arg(long)]
    pub json: bool,
    /// Write a file in the format that its extension names, or FORMAT:FILE; may be repeated
    ///
    /// FORMAT:- writes to standard output instead of the summary.
    #[arg(long, value_name = "FILE")]
    pub out: Vec<String>,
    /// Add the seconds spent reading and solving to the JSON
    #[arg(long)]
    pub timings: bool,
}

/// The output options of a command that writes no other format.
#[derive(clap::Args)]
pub struct JsonArgs {
    /// Print one JSON object instead of the summary
    #[arg(long)]
    pub json: bool,
}

impl JsonArgs {
    pub fn print(&self, json: &impl Serialize, summary: impl FnOnce() -> String) -> Result<()> {
        if self.json {
            console::stream(|out| write_json(out, json))
        } else {
            console::print(&summary())
        }
    }
}

/// A format that a command can write: its value, its name, and the extensions that mean it.
pub type Format<F> = (F, &'static str, &'static [&'static str]);

/// One `--out`, checked.
pub struct Target<F> {
    pub format: F,
    pub path: PathBuf,
}

/// Seconds spent on each half of a command.
#[derive(Clone, Copy, Serialize)]
pub struct Timings {
    read: f64,
    solve: f64,
}

/// A command's JSON object, with `timings` where the user asked for them.
#[derive(Serialize)]
pub struct Timed<T> {
    #[serde(flatten)]
    result: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    timings: Option<Timings>,
}

impl OutputArgs {
    /// Checks each `--out` before any work is done: its format, its folder, and that it is no input.
    pub fn targets<F: Copy>(
        &self,
        formats: &[Format<F>],
        inputs: &[Input],
    ) -> Result<Vec<Target<F>>> {
        let mut targets: Vec<Target<F>> = Vec::new();
        for text in &self.out {
            let target = Target::parse(text, formats)?;
            target.check(inputs)?;
            if targets.iter().any(|earlier| earlier.path == target.path) {
                let remedy = "give each --out its own file";
                return Err(Error::new("two outputs share it", remedy).in_file(target.path));
            }
            if self.json && target.is_standard_output() {
                let cause = format!("--json and --out {text} both write to standard output");
                return Err(Error::new(cause, "send one of them to a file"));
            }
            targets.push(target);
        }
        Ok(targets)
    }

    /// `result`, with the timings if they were asked for.
    pub fn timed<T>(&self, result: T, read: Duration, solve: Duration) -> Timed<T> {
        let timings = Timings { read: read.as_secs_f64(), solve: solve.as_secs_f64() };
        Timed { result, timings: self.timings.then_some(timings) }
    }

    /// Prints the JSON or the summary, unless an `--out` has taken standard output.
    pub fn print<F, T: Serialize>(
        &self,
        targets: &[Target<F>],
        json: impl FnOnce() -> T,
        summary: impl FnOnce() -> String,
    ) -> Result<()> {
        if self.json {
            return console::stream(|out| write_json(out, &json()));
        }
        if targets.iter().any(Target::is_standard_output) {
            return Ok(());
        }
        let wrote = targets.iter().map(|target| format!("Wrote {}\n", target.path.display()));
        console::print(&(summary() + &wrote.collect::<String>()))
    }
}

impl<F: Copy> Target<F> {
    pub fn parse(text: &str, formats: &[Format<F>]) -> Result<Self> {
        let named = text.split_once(':').and_then(|(name, path)| {
            formats.iter().find(|format| format.1 == name).map(|format| (format, path))
        });
        let extension = Path::new(text).extension().unwrap_or_default().to_ascii_lowercase();
        let by_extension = || {
            let format = formats.iter().find(|format| format.2.iter().any(|own| extension == *own));
            // One letter before a colon is a Windows drive; a longer word is a mistyped format.
            let word = |name: &str| name.len() > 1 && !name.contains(['/', '\\', '.']);
            let mistyped = text.split_once(':').is_some_and(|(name, _)| word(name));
            format.filter(|_| !mistyped).map(|format| (format, text))
        };
        let (format, path) = named.or_else(by_extension).ok_or_else(|| {
            let names: Vec<&str> = formats.iter().map(|format| format.1).collect();
            let remedy = format!("write --out FORMAT:FILE, with one of: {}", names.join(", "));
            Error::new(format!("--out {text} names no format that this command writes"), remedy)
        })?;
        Ok(Self { format: format.0, path: path.into() })
    }
}

impl<F> Target<F> {
    fn is_standard_output(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn check(&self, inputs: &[Input]) -> Result<()> {
        let refuse = |cause, remedy| Err(Error::new(cause, remedy).in_file(&self.path));
        if self.path.is_dir() || self.path.as_os_str().is_empty() {
            return refuse("the output is not a file name", "name a file after --out");
        }
        if !folder_of(&self.path).is_dir() {
            return refuse("the output's folder does not exist", "create the folder first");
        }
        let Ok(real) = self.path.canonicalize() else { return Ok(()) };
        if inputs.iter().any(|input| input.path().canonicalize().is_ok_and(|path| path == real)) {
            return refuse(
                "the output is also an input",
                "write to another file, outside any input folder",
            );
        }
        Ok(())
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if self.is_standard_output() {
            console::stream(write)
        } else {
            write_file(&self.path, write)
        }
    }
}

/// Writes a JSON object with a line per field and per item, so that diffs are readable.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    // Buffered again, so that the serialiser's many small writes are not dynamic calls.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Replaces the file at `path` whole or not at all.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, write).map_err(|cause| {
        let remedy =
            "check that its folder is writable and has room; any earlier file is unchanged";
        Error::new(format!("cannot write it: {cause}"), remedy).in_file(path)
    })
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let buffered = |file: &std::fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let earlier = path.metadata().ok();
    if earlier.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe is written to, never replaced.
        return buffered(&std::fs::File::options().write(true).open(path)?);
    }
    // Through a symbolic link, to the file that it names.
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    // Created by us and not by tempfile, whose files only their owner may read.
    let create = |name: &Path| std::fs::File::create_new(name);
    let temporary =
        tempfile::Builder::new().prefix(".suitecut-").make_in(folder_of(&path), create)?;
    if let Some(metadata) = earlier {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    buffered(temporary.as_file())?;
    temporary.as_file().sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
