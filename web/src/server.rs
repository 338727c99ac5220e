//! Connections: one thread moves the bytes, and a few more do the work of requests.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::{self, Runtime};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;
use zici_base::Cancel;

use crate::access::Gate;
use crate::problem::Problem;
use crate::reply::Reply;
use crate::{Access, ServeError, Source, routes};

/// Under the usual limit of 1,024 open files. Further clients wait to be accepted.
const MAX_CONNECTIONS: usize = 900;
/// The request line and headers. Room for the longest text allowed, percent-encoded.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a client may idle, take over its request, or leave the answer unread.
const PATIENCE: Duration = Duration::from_secs(30);
/// Many, so that quick searches share the cores with slow ones and do not queue behind them.
const WORKERS_PER_CORE: usize = 16;
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

/// An HTTP server that is listening, and answers once it is [run](Self::run).
pub struct Server {
    runtime: Runtime,
    listener: TcpListener,
    site: Site,
}

struct Site {
    source: Source,
    address: SocketAddr,
    gate: Gate,
    time_limit: Duration,
}

/// Stops a request's work when hyper drops the request, as it does once the client has gone.
struct CancelOnDrop(Cancel);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

impl Server {
    /// Listens on a host name or address of this machine. Port 0 picks a free port.
    /// Access is [private](Access::Private).
    pub fn bind(source: Source, host: &str, port: u16) -> Result<Self, ServeError> {
        let listen = || -> io::Result<Self> {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            let runtime = runtime::Builder::new_current_thread()
                .max_blocking_threads(cores * WORKERS_PER_CORE)
                .enable_all()
                .build()?;
            let bare_host = host.trim_matches(['[', ']']);
            let listener = runtime.block_on(TcpListener::bind((bare_host, port)))?;
            let address = listener.local_addr()?;
            let site = Site {
                source,
                address,
                gate: Gate::new(Access::Private, address),
                time_limit: DEFAULT_TIME_LIMIT,
            };
            Ok(Self {
                runtime,
                listener,
                site,
            })
        };
        listen().map_err(|cause| ServeError::Listen {
            host: host.to_owned(),
            port,
            cause,
        })
    }

    /// Sets who is answered.
    pub fn set_access(&mut self, access: Access) {
        self.site.gate = Gate::new(access, self.site.address);
    }

    /// Sets how long one request may be worked on, by default 10 s.
    pub fn set_time_limit(&mut self, limit: Duration) {
        self.site.time_limit = limit;
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.site.address
    }

    /// What to open in a browser, with the token if one is needed.
    pub fn url(&self) -> String {
        format!("http://{}/{}", self.site.address, self.site.gate.query())
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> ! {
        let places = Arc::new(Semaphore::new(MAX_CONNECTIONS));
        let site = Arc::new(self.site);
        self.runtime.block_on(async {
            loop {
                let place = Arc::clone(&places).acquire_owned().await;
                let Ok((stream, _)) = self.listener.accept().await else {
                    // Most likely out of file descriptors, which a closing connection will mend.
                    tokio::time::sleep(Duration::from_millis(50)).await;
                    continue;
                };
                let site = Arc::clone(&site);
                tokio::spawn(async move {
                    site.converse(stream).await;
                    drop(place);
                });
            }
        })
    }
}

impl Site {
    /// An error here is one client's hang-up or malformed request, and concerns nobody else.
    async fn converse(self: Arc<Self>, stream: TcpStream) {
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(PATIENCE));
        let service = service_fn(|request| async {
            Ok::<_, Infallible>(Arc::clone(&self).answer(request).await.into_response())
        });
        let _ = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
            .await;
    }

    async fn answer(self: Arc<Self>, request: hyper::Request<Incoming>) -> Reply {
        // No route takes a body, so none is read.
        let (mut request, _) = request.into_parts();
        if let Some(reply) = self.gate.stop(&mut request) {
            return reply;
        }
        let waiting = CancelOnDrop(Cancel::default());
        let cancel = waiting.0.within(self.time_limit);
        // A connection has one request at a time, so the limit on connections bounds this queue.
        let work =
            tokio::task::spawn_blocking(move || routes::answer(&self.source, &request, &cancel));
        work.await
            .unwrap_or_else(|panic| Reply::plain(&Problem::failed(panic)))
    }
}
