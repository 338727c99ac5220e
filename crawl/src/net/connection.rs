//! Connections for ureq, with two things that it lacks: it refuses untidy headers, and it tunnels
//! plain HTTP through a proxy, which most proxies allow only for HTTPS.

use std::collections::VecDeque;
use std::fmt;
use std::io::{BufReader, Read, Write};
use std::sync::Arc;

use data_encoding::BASE64;
use ureq::Proxy;
use ureq::http::Uri;
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, LazyBuffers, NextTimeout,
    RustlsConnector, TcpConnector, Transport, TransportAdapter,
};

use super::head;

/// The whole way to a site: through any proxy, then TLS, then tidying.
pub(super) fn connector(proxy: Option<&Proxy>) -> impl Connector + use<> {
    ().chain(Forwarding(().chain(TcpConnector::default())))
        .chain(ConnectProxyConnector::default())
        .chain(TcpConnector::default())
        .chain(RustlsConnector::default())
        .chain(Tidying {
            has_proxy: proxy.is_some(),
        })
}

/// The proxy that takes this connection's requests as they are, with no tunnel.
fn forwarder<'a>(details: &ConnectionDetails<'a>) -> Option<&'a Proxy> {
    details.config.proxy().filter(|_| !details.needs_tls())
}

/// Connects to the proxy in place of a plain HTTP site.
#[derive(Debug)]
struct Forwarding<C>(C);

impl<C: Connector> Connector for Forwarding<C> {
    type Out = C::Out;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let Some(uri) = forwarder(details).map(Proxy::uri) else {
            return Ok(None);
        };
        let to_proxy = ConnectionDetails {
            uri,
            addrs: (details.resolver).resolve(uri, details.config, details.timeout)?,
            current_time: Arc::clone(&details.current_time),
            run_connector: Arc::clone(&details.run_connector),
            register_shutdown: Arc::clone(&details.register_shutdown),
            ..*details
        };
        self.0.connect(&to_proxy, None)
    }
}

#[derive(Debug)]
struct Tidying {
    has_proxy: bool,
}

impl<In: Transport> Connector<In> for Tidying {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails,
        chained: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        let transport = chained.ok_or(ureq::Error::ConnectionFailed)?.boxed();
        // For a tunnel, ureq first runs the whole chain towards the proxy itself.
        if self.has_proxy && details.config.proxy().is_none() {
            return Ok(Some(transport));
        }
        let stream = TransportAdapter::new(transport, Arc::clone(&details.current_time));
        Ok(Some(Box::new(Connection {
            stream: BufReader::new(stream),
            buffers: LazyBuffers::new(2 * head::MAX_BYTES, details.config.output_buffer_size()),
            forwarded: forwarder(details).map(|proxy| (proxy.clone(), details.uri.clone())),
            head: None,
        })))
    }
}

struct Connection {
    stream: BufReader<TransportAdapter>,
    buffers: LazyBuffers,
    /// The proxy at the other end, and a URL of the site that requests are meant for.
    forwarded: Option<(Proxy, Uri)>,
    /// What ureq has yet to read of the tidied head; `None` until it has come.
    head: Option<VecDeque<u8>>,
}

impl fmt::Debug for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.stream.get_ref().get_ref().fmt(f)
    }
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    /// A request has no body, and so is sent in one call.
    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), ureq::Error> {
        self.head = None;
        let (stream, request) = (self.stream.get_mut(), &self.buffers.output()[..amount]);
        stream.set_timeout(timeout);
        Ok(match &self.forwarded {
            Some((proxy, site)) => stream.write_all(&for_proxy(request, proxy, site)),
            None => stream.write_all(request),
        }?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, ureq::Error> {
        self.stream.get_mut().set_timeout(timeout);
        let head = match &mut self.head {
            Some(head) => head,
            None => self.head.insert(head::read_tidy(&mut self.stream)?.into()),
        };
        let mut response = head.chain(&mut self.stream);
        let amount = response.read(self.buffers.input_append_buf())?;
        self.buffers.input_appended(amount);
        Ok(amount > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.buffer().is_empty() && self.stream.get_mut().get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        self.stream.get_ref().get_ref().is_tls()
    }
}

/// The request with its whole URL (RFC 9112, 3.2.2) and the proxy's password.
fn for_proxy(request: &[u8], proxy: &Proxy, site: &Uri) -> Vec<u8> {
    let request = String::from_utf8_lossy(request);
    let host = site.authority().map_or("", |host| host.as_str());
    let mut request = request.replacen("GET /", &format!("GET http://{host}/"), 1);
    if let Some(user) = proxy.username() {
        let login = format!("{user}:{}", proxy.password().unwrap_or_default());
        let login = BASE64.encode(login.as_bytes());
        request = request.replacen(
            "\r\n",
            &format!("\r\nProxy-Authorization: Basic {login}\r\n"),
            1,
        );
    }
    request.into_bytes()
}
