//! Runs an external segmenter: lines in, one answer per line out.
//!
//! All input is written while answers are read, and then closed, because most programs hold back
//! their output when it goes to a pipe.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{EvalError, Result, excerpt};
use crate::progress::Progress;

/// How often a wait is interrupted to report progress.
const TICK: Duration = Duration::from_millis(50);
/// How much of a failed program's standard error is quoted.
const STDERR_BYTES: usize = 600;
const CONTRACT: &str = "it must answer each line of standard input with one line: the same text, with spaces between words";

#[derive(Clone)]
pub(crate) struct Program {
    pub command: String,
    pub timeout: Duration,
}

impl Program {
    /// Passes each line's index and answer to `accept`, whose error says what is wrong with it.
    pub fn run(
        &self,
        lines: &[&str],
        progress: &mut Progress,
        mut accept: impl FnMut(usize, &str) -> Result<(), String>,
    ) -> Result<()> {
        let cannot_start = |error| self.error(format!("cannot start: {error}"));
        let mut process = Process::start(&self.command, lines).map_err(cannot_start)?;
        let task = format!("exec:{}", self.command);
        let mut answered = 0;
        let mut last_answer = Instant::now();
        let mut last_step = last_answer;
        let status = loop {
            match process.answers.recv_timeout(TICK) {
                Ok(answer) => {
                    let Ok(answer) = String::from_utf8(answer) else {
                        return Err(self
                            .error("wrote text that is not UTF-8; for Python, set PYTHONUTF8=1"));
                    };
                    if answered < lines.len() {
                        accept(answered, &answer)
                            .map_err(|problem| self.error(format!("{problem}; {CONTRACT}")))?;
                        answered += 1;
                        last_answer = Instant::now();
                    } else if !answer.trim().is_empty() {
                        let extra = excerpt(answer.trim());
                        return Err(self.error(format!(
                            "wrote more lines than it was given: {extra}; {CONTRACT}"
                        )));
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    match process.child.try_wait().map_err(cannot_start)? {
                        Some(status) => break status,
                        None => thread::sleep(Duration::from_millis(2)),
                    }
                }
            }
            if last_answer.elapsed() > self.timeout {
                return Err(self.error(format!(
                    "stalled: nothing for {:?} after answering {answered} of {} lines; if it is only slow, raise --exec-timeout",
                    self.timeout,
                    lines.len()
                )));
            }
            if last_step.elapsed() >= TICK {
                progress.step(&task, answered, lines.len())?;
                last_step = Instant::now();
            }
        };
        if status.success() && answered == lines.len() {
            return Ok(());
        }
        let said = process
            .last_words
            .recv_timeout(Duration::from_secs(1))
            .unwrap_or_default();
        let detail = if said.is_empty() {
            CONTRACT.to_owned()
        } else {
            format!("it said: {said}")
        };
        Err(self.error(format!(
            "ended ({status}) after answering {answered} of {} lines; {detail}",
            lines.len()
        )))
    }

    fn error(&self, problem: impl Into<String>) -> EvalError {
        EvalError::Program {
            command: self.command.clone(),
            problem: problem.into(),
        }
    }
}

/// A running program, killed on drop.
struct Process {
    child: Child,
    _group: Group,
    answers: Receiver<Vec<u8>>,
    last_words: Receiver<String>,
}

impl Process {
    fn start(command: &str, lines: &[&str]) -> io::Result<Self> {
        let (group, mut shell) = Group::shell(command)?;
        let mut child = shell
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams were piped");
        };
        let input = lines.join("\n");
        // A failed write means that the program ended early, which `run` reports.
        thread::spawn(move || {
            if input.is_empty() {
                Ok(())
            } else {
                writeln!(BufWriter::new(stdin), "{input}")
            }
        });

        // No right answer is this long, so a program that never ends a line cannot fill memory.
        let longest = lines
            .iter()
            .map(|line| line.len() as u64)
            .max()
            .unwrap_or(0)
            * 8
            + 4096;
        let (answer, answers) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            loop {
                let mut line = Vec::new();
                let read = stdout.by_ref().take(longest).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || answer.send(line).is_err() {
                    break;
                }
            }
        });
        let (say, last_words) = mpsc::channel();
        thread::spawn(move || say.send(tail(stderr)));
        Ok(Self {
            child,
            _group: group,
            answers,
            last_words,
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the program is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The end of a stream, on one line.
fn tail(mut stream: impl Read) -> String {
    let mut kept = Vec::new();
    let mut buffer = [0; 4096];
    while let Ok(read @ 1..) = stream.read(&mut buffer) {
        kept.extend(&buffer[..read]);
        kept.drain(..kept.len().saturating_sub(STDERR_BYTES));
    }
    String::from_utf8_lossy(&kept)
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The process group of a command and all that it starts. The leader waits on a pipe and kills the
/// group when that closes, so nothing outlives us, even if we are interrupted.
#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn shell(command: &str) -> io::Result<(Self, Command)> {
        use std::os::unix::process::CommandExt;

        let leader = Command::new("sh")
            .args(["-c", "read _; kill -s KILL -- -$$"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut shell = Command::new("sh");
        shell
            .args(["-c", command])
            .process_group(leader.id() as i32);
        Ok((Self(leader), shell))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // `wait` closes the leader's input first.
        let _ = self.0.wait();
    }
}

#[cfg(windows)]
struct Group;

#[cfg(windows)]
impl Group {
    fn shell(command: &str) -> io::Result<(Self, Command)> {
        use std::os::windows::process::CommandExt;

        let mut shell = Command::new("cmd");
        shell.arg("/C").raw_arg(command);
        Ok((Self, shell))
    }
}
