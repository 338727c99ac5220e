//! Who may read the site?

use std::net::SocketAddr;
use std::str::FromStr;

use hyper::StatusCode;
use hyper::header::{ACCEPT, AUTHORIZATION, COOKIE, LOCATION, SET_COOKIE, WWW_AUTHENTICATE};
use hyper::http::request::Parts;
use hyper::http::uri::PathAndQuery;
use subtle::ConstantTimeEq;

use crate::problem::Problem;
use crate::reply::Reply;
use crate::{ServeError, host};

/// Who a [`Server`](crate::Server) answers.
#[derive(Clone, Default)]
pub enum Access {
    /// On loopback, this machine. Anywhere else, whoever has a token that is made at the start.
    #[default]
    Private,
    /// Whoever has this token, on loopback too.
    Token(Token),
    /// Whoever can connect, under any host name.
    Public,
}

/// A secret that stands in a URL, a header or a cookie as it is.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    /// One of 122 random bits.
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    fn is(&self, given: &str) -> bool {
        self.0.as_bytes().ct_eq(given.as_bytes()).into()
    }
}

impl FromStr for Token {
    type Err = ServeError;

    fn from_str(text: &str) -> Result<Self, ServeError> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~".contains(c);
        let is_fit = text.len() >= 16 && text.chars().all(is_plain);
        is_fit
            .then(|| Self(text.to_owned()))
            .ok_or(ServeError::BadToken)
    }
}

/// The rule for one listening address.
pub(crate) enum Gate {
    /// Only under this machine's own names.
    Local,
    Locked {
        token: Token,
        cookie: String,
    },
    Open,
}

impl Gate {
    pub fn new(access: Access, address: SocketAddr) -> Self {
        let token = match access {
            Access::Public => return Self::Open,
            Access::Private if address.ip().to_canonical().is_loopback() => return Self::Local,
            Access::Private => Token::random(),
            Access::Token(token) => token,
        };
        // Browsers keep one set of cookies for all the ports of a host.
        let cookie = format!("zici-{}", address.port());
        Self::Locked { token, cookie }
    }

    /// What a first visit must have in its address.
    pub fn query(&self) -> String {
        match self {
            Self::Locked { token, .. } => format!("?token={}", token.0),
            Self::Local | Self::Open => String::new(),
        }
    }

    /// Lets the request pass, without its token; or else gives the reply to it.
    pub fn stop(&self, request: &mut Parts) -> Option<Reply> {
        let (token, cookie) = match self {
            Self::Local if !host::is_local(request) => {
                return Some(Reply::plain(&Problem::ForeignHost));
            }
            Self::Local | Self::Open => return None,
            Self::Locked { token, cookie } => (token, cookie),
        };
        let is_in_address = take_tokens(request).iter().any(|given| token.is(given));
        if is_in_address && values(request, ACCEPT).any(|kinds| kinds.contains("text/html")) {
            // A cookie takes over, so that no bookmark or copied link holds the token.
            let target = request.uri.to_string();
            let here = format!("/{}", target.trim_start_matches(['/', '\\']));
            let cookie = format!("{cookie}={}; Path=/; HttpOnly; SameSite=Lax", token.0);
            let reply = Reply::new("text/plain", "").with_status(StatusCode::SEE_OTHER);
            return Some(
                reply
                    .with_header(LOCATION, &here)
                    .with_header(SET_COOKIE, &cookie),
            );
        }
        let in_header = values(request, AUTHORIZATION).filter_map(|value| value.split(' ').nth(1));
        let in_cookie = values(request, COOKIE)
            .flat_map(|pairs| pairs.split(';'))
            .filter_map(|pair| pair.trim().strip_prefix(cookie)?.strip_prefix('='));
        let is_admitted = is_in_address || in_header.chain(in_cookie).any(|given| token.is(given));
        let refusal = || Reply::plain(&Problem::NoToken).with_header(WWW_AUTHENTICATE, "Bearer");
        (!is_admitted).then(refusal)
    }
}

/// Another program's cookie on this host may not be ASCII, and shares a line with ours.
fn values(request: &Parts, name: hyper::header::HeaderName) -> impl Iterator<Item = &str> {
    let lines = request.headers.get_all(name).iter();
    lines.flat_map(|line| line.as_bytes().utf8_chunks().map(|chunk| chunk.valid()))
}

/// Removes each `token` from the query string, so that no page repeats it in a link.
fn take_tokens(request: &mut Parts) -> Vec<String> {
    let pairs = request.uri.query().unwrap_or_default().split('&');
    let (tokens, others): (Vec<_>, Vec<_>) = pairs.partition(|pair| pair.starts_with("token="));
    let tokens = tokens
        .iter()
        .map(|pair| pair["token=".len()..].to_owned())
        .collect();
    let target = match others.join("&") {
        query if query.is_empty() => request.uri.path().to_owned(),
        query => format!("{}?{query}", request.uri.path()),
    };
    request.uri = PathAndQuery::try_from(target)
        .map(Into::into)
        .unwrap_or_default();
    tokens
}

/// These tests handle addresses as values. None opens a socket.
#[cfg(test)]
mod tests {
    use super::*;

    fn admits(gate: &Gate, query: &str) -> bool {
        let request = hyper::Request::get(format!("/{query}")).header("host", "localhost");
        gate.stop(&mut request.body(()).unwrap().into_parts().0)
            .is_none()
    }

    #[test]
    fn beyond_loopback_a_new_token_is_needed_unless_the_site_is_public() {
        let gate = |access, address: &str| Gate::new(access, address.parse().unwrap());
        for address in ["0.0.0.0:80", "[::]:80", "192.0.2.1:80"] {
            let [one, another] = [(); 2].map(|()| gate(Access::default(), address));
            assert!(admits(&one, &one.query()), "{address}");
            assert!(
                !admits(&one, "") && !admits(&one, &another.query()),
                "{address}"
            );
            assert!(admits(&gate(Access::Public, address), ""), "{address}");
        }
        for address in ["127.0.0.1:80", "[::1]:80", "[::ffff:127.0.0.2]:80"] {
            assert!(admits(&gate(Access::default(), address), ""), "{address}");
        }
    }
}
