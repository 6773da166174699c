//! Starts a child, waits for it, and leaves none of its descendants running.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use suitecut_files::{Error, Result};

/// How long an interrupted child has to tear its fixtures down before it is killed.
const GRACE: Duration = Duration::from_secs(5);

/// How a child ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ended {
    /// By itself. As in a shell, death by a signal is 128 plus the signal's number.
    Exited(i32),
    /// It was killed for taking too long.
    TimedOut,
}

/// What a child wrote, and how it ended.
#[derive(Debug)]
pub(crate) struct Captured {
    pub ended: Ended,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Runs `command` with no input, and collects its output.
pub(crate) fn capture(
    mut command: Command,
    stop: &AtomicBool,
    timeout: Option<Duration>,
) -> Result<Captured> {
    // Files and not pipes: a grandchild that holds a pipe open would keep us reading.
    let (stdout, stderr) = (Log::new()?, Log::new()?);
    command.stdout(stdout.sink()?).stderr(stderr.sink()?);
    let ended = Child::apart(command)?.wait(stop, timeout)?;
    Ok(Captured { ended, stdout: stdout.read()?, stderr: stderr.read()? })
}

/// The error that ends any work after Ctrl-C.
pub(crate) fn interrupted() -> Error {
    Error::new("interrupted", "run the command again; earlier results are unchanged")
}

/// The last lines of a child's output, to quote in an error.
pub(crate) fn tail(output: &[u8]) -> String {
    const LINES: usize = 30;
    let text = String::from_utf8_lossy(output);
    let lines: Vec<&str> = text.trim_end().lines().collect();
    let last = &lines[lines.len().saturating_sub(LINES)..];
    last.iter().map(|line| format!("\n  | {line}")).collect()
}

/// A nameless file that takes a child's output.
pub(crate) struct Log(File);

impl Log {
    pub fn new() -> Result<Self> {
        tempfile::tempfile().map(Self).map_err(Self::failure)
    }

    pub fn sink(&self) -> Result<File> {
        self.0.try_clone().map_err(Self::failure)
    }

    pub fn read(mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.rewind().and_then(|()| self.0.read_to_end(&mut bytes)).map_err(Self::failure)?;
        Ok(bytes)
    }

    fn failure(cause: io::Error) -> Error {
        let remedy = "check that the folder for temporary files is writable and has room";
        Error::new(format!("cannot keep a command's output: {cause}"), remedy)
    }
}

/// A running command. Dropping it kills all that is left of it.
pub(crate) struct Child {
    process: Box<dyn ChildWrapper>,
    /// It is in our process group, so the terminal's Ctrl-C reaches it without our help.
    shares_terminal: bool,
}

impl Child {
    /// Starts `command` in a process group of its own, with no input. The caller says where its
    /// output goes.
    pub fn apart(mut command: Command) -> Result<Self> {
        command.stdin(Stdio::null());
        Self::start(command, false)
    }

    /// Starts `command` as the user's shell would: with their input, output and terminal.
    pub fn shown(command: Command) -> Result<Self> {
        // Only the foreground process group may use a terminal.
        let terminal =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        Self::start(command, terminal)
    }

    fn start(command: Command, shares_terminal: bool) -> Result<Self> {
        let program = command.get_program().display().to_string();
        let mut command = CommandWrap::from(command);
        if !shares_terminal {
            #[cfg(unix)]
            command.wrap(process_wrap::std::ProcessGroup::leader());
            #[cfg(windows)]
            command.wrap(process_wrap::std::JobObject);
        }
        let process = command.spawn().map_err(|cause| {
            let remedy = "check that it is installed, and that the same command works in a shell";
            Error::new(format!("cannot start `{program}`: {cause}"), remedy)
        })?;
        Ok(Self { process, shares_terminal })
    }

    /// Waits for the end, or for `timeout`. Once `stop` is set, ends the child and fails.
    pub fn wait(mut self, stop: &AtomicBool, timeout: Option<Duration>) -> Result<Ended> {
        let start = Instant::now();
        let late = || timeout.is_some_and(|timeout| start.elapsed() >= timeout);
        let status = self.poll_until(|| Ok(stop.load(Ordering::Relaxed) || late()))?;
        self.obey(stop)?;
        Ok(status.map_or(Ended::TimedOut, Ended::Exited))
    }

    /// Waits for the exit status, calling `tick` every few milliseconds meanwhile. Once `stop` is
    /// set, ends the child and fails.
    pub fn status(
        mut self,
        stop: &AtomicBool,
        mut tick: impl FnMut() -> Result<()>,
    ) -> Result<i32> {
        let status = self.poll_until(|| tick().map(|()| stop.load(Ordering::Relaxed)))?;
        self.obey(stop)?;
        status.ok_or_else(interrupted)
    }

    fn obey(&mut self, stop: &AtomicBool) -> Result<()> {
        if !stop.load(Ordering::Relaxed) {
            return Ok(());
        }
        // Through a terminal it has probably been told, and a second signal would cut its
        // teardown short.
        if !(self.shares_terminal && self.ends_in_grace()?) {
            #[cfg(unix)]
            {
                const SIGINT: i32 = 2;
                // It fails only if nothing is left to signal.
                let _ = self.process.signal(SIGINT);
                self.ends_in_grace()?;
            }
        }
        Err(interrupted())
    }

    fn ends_in_grace(&mut self) -> Result<bool> {
        let start = Instant::now();
        Ok(self.poll_until(|| Ok(start.elapsed() >= GRACE))?.is_some())
    }

    /// The exit status, unless `give_up` says so first.
    fn poll_until(&mut self, mut give_up: impl FnMut() -> Result<bool>) -> Result<Option<i32>> {
        let start = Instant::now();
        loop {
            let status = self.process.try_wait().map_err(|cause| {
                Error::new(format!("lost track of a command: {cause}"), "run it again")
            })?;
            if status.is_some() || give_up()? {
                return Ok(status.map(shell_status));
            }
            // Naps in proportion keep a measured duration within 2% of the true one.
            let nap = start.elapsed() / 50;
            std::thread::sleep(nap.clamp(Duration::from_micros(50), Duration::from_millis(10)));
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if self.shares_terminal && matches!(self.process.try_wait(), Ok(Some(_))) {
            // With no group behind it, its number may be another process's by now.
            return;
        }
        // It fails only if nothing is left to kill.
        let _ = self.process.kill();
    }
}

fn shell_status(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn shell(script: &str) -> Command {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }

    #[test]
    fn captures_output_and_status() {
        let ran = capture(shell("echo a; echo b >&2; exit 3"), &false.into(), None).unwrap();
        assert_eq!(ran.ended, Ended::Exited(3));
        assert_eq!((&*ran.stdout, &*ran.stderr), (&b"a\n"[..], &b"b\n"[..]));
    }

    #[test]
    fn death_by_signal_is_a_failure() {
        let ran = capture(shell("kill -9 $$"), &false.into(), None).unwrap();
        assert_eq!(ran.ended, Ended::Exited(137));
    }

    #[test]
    fn a_time_out_ends_grandchildren_too() {
        let (mut reader, writer) = io::pipe().unwrap();
        let mut command = shell("(sleep 20; echo survived) & wait");
        command.stdout(writer);
        let timeout = Some(Duration::from_millis(50));
        assert_eq!(
            Child::apart(command).unwrap().wait(&false.into(), timeout),
            Ok(Ended::TimedOut)
        );
        assert_eq!(io::read_to_string(&mut reader).unwrap(), "");
    }

    #[test]
    fn the_stop_flag_is_an_error() {
        let stopped = capture(shell("exec sleep 20"), &true.into(), None);
        assert_eq!(stopped.unwrap_err(), interrupted());
    }
}
