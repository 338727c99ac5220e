//! A finished answer, and the headers that every answer carries.

use askama::Template;
use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use hyper::{Response, StatusCode};
use serde::Serialize;

use crate::language::Language;
use crate::problem::Problem;

/// Templates escape all text. Should one ever fail to, the browser still runs none of it.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub(crate) struct Reply {
    status: StatusCode,
    content_type: &'static str,
    headers: HeaderMap,
    body: Bytes,
}

impl Reply {
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        Self {
            status: StatusCode::OK,
            content_type,
            headers: HeaderMap::new(),
            body: body.into(),
        }
    }

    pub fn html(page: &impl Template) -> Result<Self, Problem> {
        let html = page.render().map_err(Problem::failed)?;
        Ok(Self::new("text/html; charset=utf-8", html))
    }

    /// One line, as the command line prints it.
    pub fn json(value: &impl Serialize) -> Result<Self, Problem> {
        let mut line = serde_json::to_vec(value).map_err(Problem::failed)?;
        line.push(b'\n');
        Ok(Self::new("application/json; charset=utf-8", line))
    }

    /// A refusal that reveals nothing about what is served.
    pub fn plain(problem: &Problem) -> Self {
        let lines = [Language::English, Language::Chinese].map(|it| problem.message(it) + "\n");
        Self::new("text/plain; charset=utf-8", lines.concat()).with_status(problem.status())
    }

    pub fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// A value that no header can hold is left out.
    pub fn with_header(mut self, name: HeaderName, value: &str) -> Self {
        let value = HeaderValue::from_bytes(value.as_bytes());
        self.headers.extend(value.map(|value| (name, value)));
        self
    }

    pub fn into_response(self) -> Response<Full<Bytes>> {
        let mut response = Response::new(Full::new(self.body));
        *response.status_mut() = self.status;
        *response.headers_mut() = self.headers;
        let headers = [
            (header::CONTENT_TYPE, self.content_type),
            (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            // A site that is opened from a hit does not learn the query.
            (header::REFERRER_POLICY, "no-referrer"),
            (header::CACHE_CONTROL, "private, no-cache"),
            (header::VARY, "Accept-Language"),
            (header::ALLOW, "GET, HEAD"),
        ];
        let headers = headers.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(headers);
        response
    }
}
