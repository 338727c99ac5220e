//! A web site on loopback for the crawler to visit, which logs every request.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Instant;

use crate::authority::Authority;

/// A request as the site saw it.
#[derive(Clone, Debug)]
pub struct Visit {
    /// The path and query, as sent.
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    /// When it arrived.
    pub at: Instant,
    /// The status of the answer, or 0 if there was none.
    pub status: u16,
}

/// What a site does with a request.
#[derive(Clone)]
pub enum Reply {
    /// A status, headers and a body. A 200 gets an `ETag`, unless it has `Last-Modified`.
    Answer(u16, Vec<(&'static str, String)>, Vec<u8>),
    /// Sends the start of a page, and then nothing until the client gives up.
    Stall,
    /// Closes the connection without a word.
    HangUp,
    /// Sends these bytes as they are.
    Raw(Vec<u8>),
    /// Grants a proxy's `CONNECT`, and lets this site have the connection.
    Tunnel(Site),
}

impl Reply {
    /// A 200 of this media type.
    pub fn ok(media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        Self::Answer(200, Vec::new(), body.into()).header("Content-Type", media_type)
    }

    /// A page in UTF-8.
    pub fn html(page: &str) -> Self {
        Self::ok("text/html; charset=utf-8", page)
    }

    /// An answer with no body.
    pub fn status(status: u16) -> Self {
        Self::Answer(status, Vec::new(), Vec::new())
    }

    /// A redirect.
    pub fn redirect(status: u16, location: &str) -> Self {
        Self::status(status).header("Location", location)
    }

    /// Adds a header.
    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Answer(_, headers, _) = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }

    /// Answers a conditional request.
    fn validated(self, visit: &Visit) -> Self {
        let Self::Answer(200, headers, body) = &self else {
            return self;
        };
        let mut hasher = DefaultHasher::new();
        body.hash(&mut hasher);
        let (name, condition, value) =
            match headers.iter().find(|(name, _)| *name == "Last-Modified") {
                Some((_, date)) => (None, "if-modified-since", date.clone()),
                None => (
                    Some("ETag"),
                    "if-none-match",
                    format!("\"{:x}\"", hasher.finish()),
                ),
            };
        match name {
            _ if visit.headers.get(condition) == Some(&value) => Self::status(304),
            Some(name) => self.header(name, &value),
            None => self,
        }
    }
}

type Handler = Box<dyn FnMut(&Visit) -> Option<Reply> + Send>;

#[derive(Default)]
struct State {
    handler: Option<Handler>,
    pages: HashMap<String, Reply>,
    log: Vec<Visit>,
}

/// Serves until the test process ends, so that its port is never another program's.
#[derive(Clone)]
pub struct Site {
    address: SocketAddr,
    tls: Option<Arc<rustls::ServerConfig>>,
    state: Arc<Mutex<State>>,
}

impl Site {
    /// Serves on `127.0.0.number`: to a topic, each address is a site of its own.
    /// Linux has all these addresses; on macOS add them with `ifconfig lo0 alias`.
    pub fn start(number: u8) -> Self {
        Self::listen(number, None)
    }

    /// Serves HTTPS, with a certificate for `name`.
    pub fn secure(number: u8, authority: &Authority, name: &str) -> Self {
        Self::listen(number, Some(authority.certify(name)))
    }

    fn listen(number: u8, tls: Option<Arc<rustls::ServerConfig>>) -> Self {
        let listener = TcpListener::bind(SocketAddr::from(([127, 0, 0, number], 0)))
            .expect("the loopback address exists");
        let site = Self {
            address: listener.local_addr().expect("it is bound"),
            tls,
            state: Arc::default(),
        };
        let server = site.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = server.clone();
                // A client that leaves early is no fault of the site's.
                thread::spawn(move || server.accept(stream).ok());
            }
        });
        site
    }

    /// The whole URL of `path`.
    pub fn url(&self, path: &str) -> String {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{}{path}", self.address)
    }

    /// Adds or replaces a page. Any other path is a 404.
    pub fn put(&self, path: &str, reply: Reply) {
        self.state().pages.insert(path.to_owned(), reply);
    }

    /// Lets `handler` answer any path first, in place of an earlier handler.
    pub fn intercept(&self, mut handler: impl FnMut(&str) -> Option<Reply> + Send + 'static) {
        self.intercept_visits(move |visit| handler(&visit.path));
    }

    /// The same, for a handler that needs the headers.
    pub fn intercept_visits(&self, handler: impl FnMut(&Visit) -> Option<Reply> + Send + 'static) {
        self.state().handler = Some(Box::new(handler));
    }

    /// The requests since the last call, in order.
    pub fn take_log(&self) -> Vec<Visit> {
        std::mem::take(&mut self.state().log)
    }

    /// How many requests the log holds.
    pub fn visits(&self) -> usize {
        self.state().log.len()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no handler panicked")
    }

    fn accept(&self, mut stream: TcpStream) -> io::Result<()> {
        let tunnel = match &self.tls {
            None => self.answer(&mut stream)?,
            Some(tls) => {
                let mut tls =
                    rustls::ServerConnection::new(Arc::clone(tls)).map_err(io::Error::other)?;
                self.answer(&mut rustls::Stream::new(&mut tls, &mut stream))?
            }
        };
        tunnel.map_or(Ok(()), |site| site.accept(stream))
    }

    /// Returns the site that the connection now belongs to, if any.
    fn answer(&self, stream: &mut (impl Read + Write)) -> io::Result<Option<Self>> {
        let mut lines = BufReader::new(&mut *stream).lines().map_while(Result::ok);
        let request = lines.next().ok_or(io::ErrorKind::UnexpectedEof)?;
        let header = |line: String| {
            line.split_once(": ")
                .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let visit = Visit {
            path: request.split(' ').nth(1).unwrap_or_default().to_owned(),
            headers: lines.map_while(header).collect(),
            at: Instant::now(),
            status: 0,
        };
        match self.reply(visit) {
            Reply::Answer(status, headers, body) => {
                let headers: String = headers
                    .iter()
                    .map(|(name, value)| format!("{name}: {value}\r\n"))
                    .collect();
                let head = format!(
                    "HTTP/1.1 {status} -\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n",
                    body.len()
                );
                stream.write_all(&[head.as_bytes(), &body].concat())
            }
            Reply::Stall => {
                let start = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 999\r\n\r\n<p>电池";
                stream.write_all(start.as_bytes())?;
                io::copy(stream, &mut io::sink()).map(drop)
            }
            Reply::HangUp => Ok(()),
            Reply::Raw(bytes) => stream.write_all(&bytes),
            Reply::Tunnel(site) => {
                stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
                return Ok(Some(site));
            }
        }?;
        stream.flush().map(|()| None)
    }

    fn reply(&self, mut visit: Visit) -> Reply {
        let mut state = self.state();
        let intercepted = state.handler.as_mut().and_then(|handler| handler(&visit));
        let reply = intercepted.or_else(|| state.pages.get(&visit.path).cloned());
        let reply = reply.unwrap_or(Reply::status(404)).validated(&visit);
        if let Reply::Answer(status, ..) = reply {
            visit.status = status;
        }
        state.log.push(visit);
        reply
    }
}
