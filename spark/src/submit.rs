//! Runs `spark-submit`, and picks zici's own words out of what it prints.

use std::collections::VecDeque;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Sender};

use crate::error::{At, Result, SparkError};
use crate::event::Event;
use crate::toolchain::Spark;
use crate::{Job, Notice, Report, bundle};

/// Lines of Spark's log that explain a job which seems to hang, and what we say for each.
const WAITS: [(&str, &str); 2] = [
    (
        "Initial job has not accepted any resources",
        "waiting for executors; check that the cluster has free cores and enough memory",
    ),
    (
        "Failed to connect to master",
        "the Spark master does not answer; Spark will try again",
    ),
];

/// How much of the log is shown when Spark ends without a word from zici.
const LAST_LINES: usize = 8;

/// Where and how to run a [`Job`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Submission {
    master: String,
    binary: PathBuf,
    /// A `zici` of the same version for the executors, if their platform is not this machine's.
    pub executor_binary: Option<PathBuf>,
    /// More arguments for `spark-submit`.
    pub options: Vec<String>,
    /// A file to keep Spark's log in.
    pub log: Option<PathBuf>,
}

impl Submission {
    /// `master` is as `spark-submit --master` takes it, and `binary` is a `zici` of this version.
    pub fn new(master: impl Into<String>, binary: impl Into<PathBuf>) -> Self {
        Self {
            master: master.into(),
            binary: binary.into(),
            executor_binary: None,
            options: Vec::new(),
            log: None,
        }
    }

    /// Writes all that the job needs to `directory`, and returns the command line that runs it.
    pub fn prepare(&self, job: &Job, directory: &Path) -> Result<Vec<OsString>> {
        job.check()?;
        self.command_line(job, &Spark::find()?, directory)
    }

    fn command_line(&self, job: &Job, spark: &Spark, directory: &Path) -> Result<Vec<OsString>> {
        let executor = self.executor_binary.as_ref().unwrap_or(&self.binary);
        let jar = bundle::write(directory, job, spark, [&self.binary, executor])?;
        let mut line = vec![spark.submit.clone().into()];
        line.extend(["--master", &self.master].map(OsString::from));
        line.extend(self.options.iter().map(OsString::from));
        line.extend([jar.into(), directory.into()]);
        Ok(line)
    }

    /// Runs the job to its end. If this process dies first, so does the job.
    pub fn run(&self, job: &Job, notify: &mut dyn FnMut(Notice)) -> Result<Report> {
        let options = self.options.join("=");
        if options.contains("--deploy-mode=cluster") || options.contains("deployMode=cluster") {
            return Err(SparkError::ClusterMode);
        }
        job.check()?;
        let spark = Spark::find()?;
        let directory = zici_base::temporary_dir().at(env::temp_dir())?;
        let line = self.command_line(job, &spark, directory.path())?;
        let log = self.log.as_ref().map(|path| File::create(path).at(path));
        let mut transcript = Transcript {
            log: log.transpose()?,
            ..Transcript::default()
        };

        let mut command = Command::new(&line[0]);
        command
            .args(["--deploy-mode", "client"])
            .args(&line[1..])
            .arg("attached");
        // In the POSIX locale, Java cannot open a file with a Chinese name.
        command
            .env("LC_ALL", "C.UTF-8")
            .env("SPARK_HOME", &spark.home);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().at(&spark.submit)?;
        // The driver exits when this closes, which `wait` would otherwise do.
        let _lifeline = child.stdin.take();
        let (sender, lines) = mpsc::channel();
        forward_lines(child.stdout.take(), sender.clone());
        forward_lines(child.stderr.take(), sender);
        for line in lines {
            transcript.follow(line, notify);
        }
        let status = child.wait().at(&spark.submit)?;
        transcript.outcome.unwrap_or_else(|| {
            Err(SparkError::Failed(format!(
                "spark-submit ended early ({status}); --spark-log keeps its whole log, which ends:\n  {}",
                Vec::from(transcript.last_lines).join("\n  ")
            )))
        })
    }
}

fn forward_lines(stream: Option<impl Read + Send + 'static>, lines: Sender<String>) {
    let Some(stream) = stream else { return };
    std::thread::spawn(move || {
        let mut read = BufReader::new(stream)
            .split(b'\n')
            .map_while(io::Result::ok);
        read.try_for_each(|line| lines.send(String::from_utf8_lossy(&line).into_owned()))
    });
}

#[derive(Default)]
struct Transcript {
    log: Option<File>,
    last_lines: VecDeque<String>,
    has_waited: [bool; WAITS.len()],
    outcome: Option<Result<Report>>,
}

impl Transcript {
    fn follow(&mut self, line: String, notify: &mut dyn FnMut(Notice)) {
        match Event::from_line(&line) {
            Some(Event::Notice(notice)) => notify(notice),
            Some(Event::Summary(report)) => self.outcome = Some(Ok(report)),
            Some(Event::Error(message)) => self.outcome = Some(Err(SparkError::Failed(message))),
            None => self.record(line, notify),
        }
    }

    fn record(&mut self, line: String, notify: &mut dyn FnMut(Notice)) {
        if let Some(log) = &mut self.log {
            // A full disk here is no reason to abandon hours of the cluster's work.
            let _ = log.write_all(format!("{line}\n").as_bytes());
        }
        for ((sign, advice), has_waited) in WAITS.iter().zip(&mut self.has_waited) {
            if line.contains(sign) && !std::mem::replace(has_waited, true) {
                notify(Notice::Waiting((*advice).to_owned()));
            }
        }
        // Stack frames, usage text and routine news would push out the cause.
        if line.starts_with(|c: char| !c.is_whitespace()) && !line.contains(" INFO ") {
            self.last_lines.push_back(line);
            if self.last_lines.len() > LAST_LINES {
                self.last_lines.pop_front();
            }
        }
    }
}
