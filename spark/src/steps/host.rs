//! What the Java job does for a step: Hadoop's file systems, and Spark's stages and shuffle.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::ops::Range;
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::wire;
use crate::error::{At, Result, SparkError};
use crate::event::Event;

/// What errors of the connection itself are blamed on.
pub(super) const SPARK: &str = "Spark";

type Fields = Vec<Vec<u8>>;

#[derive(Clone)]
pub(super) struct Host(Arc<Mutex<Connection>>);

struct Connection {
    requests: BufWriter<Stdout>,
    replies: Receiver<Fields>,
}

pub(super) fn to_json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("tasks and results have only strings, numbers and lists")
}

pub(super) fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json).at(SPARK)
}

fn text(field: &[u8]) -> String {
    String::from_utf8_lossy(field).into_owned()
}

/// What Hadoop says of a path.
#[derive(Clone, Copy)]
pub(super) struct Status {
    /// `None` for a directory.
    pub bytes: Option<u64>,
    /// Whether every user may read the file, or enter the directory.
    pub is_public: bool,
}

impl Status {
    /// `public 1024`, or for a directory `private `.
    fn parse(field: &[u8]) -> Self {
        let text = text(field);
        let (access, bytes) = text.split_once(' ').unwrap_or_default();
        Self {
            bytes: bytes.parse().ok(),
            is_public: access == "public",
        }
    }
}

impl Host {
    /// `on_loss` runs as soon as the host has gone, whatever the step is busy with.
    pub fn connect(on_loss: impl FnOnce() + Send + 'static) -> Result<Self> {
        let mut requests = BufWriter::new(io::stdout());
        let greeted = requests.write_all(wire::GREETING);
        greeted.and_then(|()| requests.flush()).at(SPARK)?;
        let (sender, replies) = mpsc::channel();
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while wire::read(&mut input).is_ok_and(|reply| sender.send(reply).is_ok()) {}
            on_loss();
        });
        Ok(Self(Arc::new(Mutex::new(Connection { requests, replies }))))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn tell(&self, verb: &str, fields: &[&[u8]]) -> Result<()> {
        wire::write(&mut self.connection().requests, verb, fields).at(SPARK)
    }

    fn ask(&self, verb: &str, fields: &[&[u8]]) -> io::Result<Fields> {
        let mut connection = self.connection();
        wire::write(&mut connection.requests, verb, fields)?;
        let mut reply = connection.replies.recv().unwrap_or_default().into_iter();
        let kind = match reply.next().as_deref() {
            Some(b"ok") => return Ok(reply.collect()),
            Some(b"missing") => ErrorKind::NotFound,
            Some(b"denied") => ErrorKind::PermissionDenied,
            Some(_) => ErrorKind::Other,
            None => return Err(io::Error::other("the JVM has ended")),
        };
        Err(io::Error::new(
            kind,
            text(&reply.next().unwrap_or_default()),
        ))
    }

    pub fn finish(&self, outcome: Result<()>) -> Result<()> {
        match outcome {
            Ok(()) => self.tell("done", &[]),
            Err(error) => self.tell("fail", &[error.to_string().as_bytes()]),
        }
    }

    pub fn status(&self, uri: &str) -> io::Result<Status> {
        Ok(Status::parse(
            &self.ask("status", &[uri.as_bytes()])?.concat(),
        ))
    }

    /// The size of a file, or `None` for a directory.
    pub fn size(&self, uri: &str) -> io::Result<Option<u64>> {
        Ok(self.status(uri)?.bytes)
    }

    /// The names in a directory, each with its status.
    pub fn list(&self, uri: &str) -> io::Result<Vec<(String, Status)>> {
        let fields = self.ask("list", &[uri.as_bytes()])?;
        let child = |[name, status]: &[Vec<u8>; 2]| (text(name), Status::parse(status));
        Ok(fields.as_chunks().0.iter().map(child).collect())
    }

    /// Exactly these bytes of a file.
    pub fn read(&self, uri: &str, range: Range<u64>) -> io::Result<Vec<u8>> {
        let [start, len] = [range.start, range.end - range.start].map(|number| number.to_string());
        let mut reply = self.ask("read", &[uri.as_bytes(), start.as_bytes(), len.as_bytes()])?;
        Ok(reply.pop().unwrap_or_default())
    }

    /// Durably writes a small file, and any directories above it.
    pub fn write(&self, uri: &str, bytes: &[u8]) -> Result<()> {
        self.change("write", uri, bytes)
    }

    /// Durably copies a local file to one that does not exist yet.
    pub fn upload(&self, local: &str, uri: &str) -> Result<()> {
        self.change("upload", uri, local.as_bytes())
    }

    /// Renames a file, over any other of that name.
    pub fn replace(&self, from: &str, to: &str) -> Result<()> {
        self.change("replace", to, from.as_bytes())
    }

    /// Closes a directory to all but its owner.
    pub fn make_private(&self, uri: &str) -> Result<()> {
        self.change("private", uri, &[])
    }

    /// Removes a file or an empty directory.
    pub fn delete(&self, uri: &str) -> Result<()> {
        self.change("delete", uri, &[])
    }

    fn change(&self, verb: &str, uri: &str, argument: &[u8]) -> Result<()> {
        self.ask(verb, &[uri.as_bytes(), argument])
            .map(drop)
            .at(uri)
    }

    /// On an executor: the next block of this task's input.
    pub fn next_block(&self) -> Result<Option<Vec<u8>>> {
        Ok(self.ask("next", &[]).at(SPARK)?.pop())
    }

    /// On an executor: the description that the driver gave this task.
    pub fn task<T: DeserializeOwned>(&self) -> Result<T> {
        from_json(&self.next_block()?.unwrap_or_default())
    }

    /// On an executor: hands Spark a block of this task's output.
    pub fn emit(&self, key: u64, block: &[u8]) -> Result<()> {
        self.tell("emit", &[key.to_string().as_bytes(), block])
    }

    /// On the driver: prints a line for the submitter.
    pub fn print(&self, event: &Event) -> Result<()> {
        self.ask("print", &[event.to_line().as_bytes()])
            .map(drop)
            .at(SPARK)
    }

    /// On the driver: runs Spark stages over `tasks`, and returns what the last one emits.
    pub fn stages<T: DeserializeOwned>(
        &self,
        verb: &str,
        settings: &[String],
        tasks: &[impl Serialize],
    ) -> Result<Vec<T>> {
        let tasks: Fields = tasks.iter().map(to_json).collect();
        let settings = settings.iter().map(String::as_bytes);
        let fields: Vec<_> = settings.chain(tasks.iter().map(Vec::as_slice)).collect();
        let results = self.ask(verb, &fields);
        let results = results.map_err(|error| SparkError::Failed(error.to_string()))?;
        results.iter().map(|json| from_json(json)).collect()
    }
}
