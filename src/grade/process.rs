//! One run of a program, and the ending of its processes.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::resource::{Resource, setrlimit};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::waitpid;
use nix::unistd::Pid;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::words::quoted;

/// What a program prints beyond this is dropped.
const MOST_OUTPUT: usize = 1 << 20;
/// The longest wait between two looks at the program and at the clock.
const LONGEST_WAIT: Duration = Duration::from_millis(10);
/// Where the path of a test goes among a program's words.
const PLACE_OF_PATH: &str = "{}";

pub(crate) struct Program {
    /// As the user wrote it.
    pub name: String,
    words: Vec<String>,
}

pub(super) enum Ending {
    Exited(i32),
    /// By the signal of this name.
    Killed(&'static str),
    TimedOut,
}

/// What a program printed on either stream.
pub(super) struct Printed {
    pub text: String,
    pub is_cut: bool,
}

impl Program {
    /// Splits a command into words, as a shell would.
    pub fn new(name: &str) -> Result<Self> {
        let words = shlex::split(name).filter(|words| !words.is_empty());
        let mut words = words.ok_or_else(|| {
            Error::invalid(format_args!("{} is empty, or has a quote that is not closed", quoted(name)))
        })?;
        if let Some(sign) = name
            .split(' ')
            .take_while(|word| !word.contains(['\'', '"']))
            .find(|word| ["<", ">", "|", "&&", "2>&1"].contains(word))
        {
            let (name, sign) = (quoted(name), quoted(sign));
            return Err(Error::invalid(format_args!(
                "{name} has {sign}, but is run without a shell; the test is on standard input already"
            )));
        }
        if !words.iter().any(|word| word.contains(PLACE_OF_PATH)) {
            words.push(PLACE_OF_PATH.to_owned());
        }
        Ok(Self { name: name.to_owned(), words })
    }

    /// Runs it on a copy of a test.
    pub(super) fn run(
        &self,
        file_name: &str,
        test: &[u8],
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<(Ending, Printed)> {
        cancel.check()?;
        let folder = tempfile::Builder::new().prefix("ninefold-").tempdir()?;
        let path = folder.path().join(file_name).to_string_lossy().into_owned();
        fs::write(&path, test).map_err(|error| Error::from(error).in_file(&path))?;
        let (mut group, mut pipe) = self.start(&path).map_err(|error| self.cannot_start(error))?;
        let (started, mut output, mut is_open) = (Instant::now(), Vec::new(), true);
        let mut pause = Duration::from_micros(20);
        let ending = loop {
            if let Some(status) = group.0.try_wait()? {
                let name_of = |number: i32| Signal::try_from(number).map_or("a signal", Signal::as_str);
                break status.signal().map_or(Ending::Exited(status.code().unwrap_or(-1)), |number| {
                    Ending::Killed(name_of(number))
                });
            }
            if started.elapsed() >= timeout {
                break Ending::TimedOut;
            }
            cancel.check()?;
            if is_open {
                is_open = read_some(&mut pipe, LONGEST_WAIT, &mut output)? != Some(0);
            } else {
                // A program closes its output just before it ends, so the first pauses are short.
                std::thread::sleep(pause);
                pause = LONGEST_WAIT.min(2 * pause);
            }
        };
        drop(group);
        while output.len() < MOST_OUTPUT
            && read_some(&mut pipe, Duration::ZERO, &mut output)?.is_some_and(|count| count > 0)
        {}
        // The path is ours, so no word in it is the program's verdict.
        let text = String::from_utf8_lossy(&output).replace(&path, PLACE_OF_PATH);
        Ok((ending, Printed { text, is_cut: output.len() == MOST_OUTPUT }))
    }

    fn start(&self, path: &str) -> io::Result<(ProcessGroup, PipeReader)> {
        let (reader, writer) = io::pipe()?;
        let words: Vec<String> = self.words.iter().map(|word| word.replace(PLACE_OF_PATH, path)).collect();
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(File::open(path)?)
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .process_group(0);
        Ok((ProcessGroup(command.spawn()?), reader))
    }

    fn cannot_start(&self, error: io::Error) -> Error {
        let (first, is_missing) = (&self.words[0], error.kind() == io::ErrorKind::NotFound);
        let advice = match std::path::Path::new(first).is_file() {
            true if is_missing && !first.contains('/') => "; put ./ before a file of this folder",
            true if is_missing => "; the file is there, so the interpreter in its first line is not",
            true if error.raw_os_error() == Some(nix::libc::ENOEXEC) => {
                "; a script needs a first line such as #!/bin/sh"
            }
            false if std::path::Path::new(&self.name).is_file() => {
                "; a name with spaces needs quotes of its own"
            }
            _ => "",
        };
        Error::invalid(format_args!("cannot start {}: {error}{advice}", quoted(&self.name)))
    }
}

/// Reads what comes within `wait`. Returns how many bytes that was, which is 0 at the end, or `None` if nothing came.
fn read_some(pipe: &mut PipeReader, wait: Duration, output: &mut Vec<u8>) -> io::Result<Option<usize>> {
    let wait = PollTimeout::try_from(wait).unwrap_or(PollTimeout::MAX);
    if !poll(&mut [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)], wait).is_ok_and(|ready| ready > 0) {
        return Ok(None);
    }
    let mut buffer = [0; 1 << 14];
    let count = pipe.read(&mut buffer)?;
    output.extend_from_slice(&buffer[..count.min(MOST_OUTPUT - output.len())]);
    Ok(Some(count))
}

/// A program and its children, which are ended when this is dropped.
struct ProcessGroup(Child);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let group = self.0.id() as i32;
        killpg(Pid::from_raw(group), Signal::SIGKILL).ok();
        // The program itself may have moved to another group.
        self.0.kill().and_then(|()| self.0.wait()).ok();
        while waitpid(Pid::from_raw(-group), None).is_ok() {}
    }
}

/// On Linux, it makes this process the parent of any that has left its program's group, and ends those when dropped.
pub(super) struct Descendants {
    /// The children that this process began with, such as the `tee` of a shell's `> >(tee log)`.
    spared: Vec<Pid>,
}

impl Descendants {
    /// From now on, no crash leaves a core file either.
    pub fn adopt() -> Self {
        setrlimit(Resource::RLIMIT_CORE, 0, 0).ok();
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_child_subreaper(true).ok();
        Self { spared: Self::children() }
    }

    fn children() -> Vec<Pid> {
        let own = std::process::id().to_string();
        let child_at = |entry: fs::DirEntry| {
            let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
            let status = fs::read(entry.path().join("status")).ok()?;
            let is_child = String::from_utf8_lossy(&status)
                .lines()
                .any(|line| line.strip_prefix("PPid:").map(str::trim) == Some(&own));
            is_child.then_some(pid)
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child_at).collect()
    }
}

impl Drop for Descendants {
    fn drop(&mut self) {
        // The children of one that is ended become ours in turn.
        let end = |&child: &Pid| kill(child, Signal::SIGKILL).and_then(|()| waitpid(child, None)).is_ok();
        while Self::children().into_iter().filter(|child| !self.spared.contains(child)).filter(end).count()
            > 0
        {}
    }
}
