//! A running `zici serve`, and requests to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::Sandbox;

/// A server on a free loopback port, which is stopped on drop.
pub struct Served {
    process: Child,
    /// As in `127.0.0.1:41234`.
    pub address: String,
    /// What follows that in the printed URL: `/`, or `/?token=…`.
    pub entrance: String,
}

/// An HTTP response.
#[derive(Debug)]
pub struct Answer {
    /// The status code.
    pub status: u16,
    /// The status line and headers, in lower case.
    pub head: String,
    /// All that follows them.
    pub body: String,
}

impl Served {
    /// Runs `zici serve ARGS` in the sandbox, and waits until it listens.
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::spawn(sandbox.zici(), args)
    }

    /// The same, for a command that has been given an environment or a user.
    pub fn spawn(mut command: Command, args: &[&str]) -> Self {
        command.args(["serve", "--port", "0"]).args(args);
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("zici starts");
        let log = BufReader::new(process.stderr.take().expect("it is piped"));
        // By way of `eprintln!`, the log is shown only if the test fails.
        thread::spawn(|| {
            log.lines()
                .map_while(Result::ok)
                .for_each(|line| eprintln!("{line}"))
        });
        let stdout = BufReader::new(process.stdout.take().expect("it is piped"));
        let url = stdout
            .lines()
            .next()
            .expect("an address is printed")
            .expect("it is text");
        let url = url.trim_start_matches("http://");
        let (address, entrance) = url.split_at(url.find('/').expect("it has a path"));
        Self {
            process,
            address: address.to_owned(),
            entrance: entrance.to_owned(),
        }
    }

    /// Indexes these records as `idx` in the sandbox, with extra flags for `zici index`, and serves them.
    pub fn records(sandbox: &Sandbox, records: &[Value], flags: &[&str]) -> Self {
        let lines: Vec<String> = records.iter().map(Value::to_string).collect();
        sandbox.write("corpus.jsonl", lines.join("\n"));
        sandbox
            .run(["index", "corpus.jsonl", "-o", "idx"].iter().chain(flags))
            .success();
        Self::start(sandbox, &["idx"])
    }

    /// The URL of a path and query.
    pub fn url(&self, target: &str) -> String {
        format!("http://{}{target}", self.address)
    }

    /// Gets a path and query. Chinese in it is sent as raw UTF-8, as curl sends it.
    pub fn get(&self, target: &str) -> Answer {
        self.send(&format!("GET {target} HTTP/1.1\r\nHost: {}", self.address))
    }

    /// Sends a request line and headers as they are.
    pub fn send(&self, head: &str) -> Answer {
        let mut stream = TcpStream::connect(&self.address).expect("the server listens");
        let mut response = Vec::new();
        // A server may answer an oversized request and hang up before it has all been sent.
        let _ = stream.write_all(format!("{head}\r\nConnection: close\r\n\r\n").as_bytes());
        let _ = stream.read_to_end(&mut response);
        let response = String::from_utf8(response).expect("the response is UTF-8");
        let (head, body) = response
            .split_once("\r\n\r\n")
            .expect("there is a response");
        let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
        Answer {
            status: status.expect("there is a status code"),
            head: head.to_lowercase(),
            body: body.to_owned(),
        }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Answer {
    /// Asserts the status code, and that the body mentions `text`.
    #[track_caller]
    pub fn is(self, status: u16, text: &str) -> Self {
        assert_eq!(self.status, status, "{}", self.body);
        assert!(self.body.contains(text), "{text:?} is not in {}", self.body);
        self
    }

    /// The body of a successful answer, as JSON.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).expect("the body is JSON")
    }
}

/// Waits until `holds`, and panics if `what` has not happened after a minute.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(50));
    }
}
