//! Makes requests and reads their answers, each on a thread of its own.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use url::Url;

use crate::Settings;
use crate::error::Result;
use crate::net::content::{self, Content};
use crate::net::http::{Client, NoAnswer, Response, Validators};
use crate::net::robots;
use crate::topic::keywords::Matcher;

#[derive(Clone)]
pub(super) enum Request {
    Page(Url, Validators),
    Robots(RobotsRequest),
}

#[derive(Clone)]
pub(super) struct RobotsRequest {
    /// The robots.txt whose rules are wanted.
    pub rules_of: Url,
    /// Where redirects have led.
    pub url: Url,
    pub redirects: u32,
    pub attempts: u32,
}

impl Request {
    pub fn url(&self) -> &Url {
        match self {
            Self::Page(url, _) | Self::Robots(RobotsRequest { url, .. }) => url,
        }
    }
}

pub(super) struct Answer {
    pub response: Response,
    /// What a page holds, if the response is a success.
    pub content: Option<Result<Content, String>>,
    pub redirect: Option<Redirect>,
}

pub(super) struct Redirect {
    pub target: Url,
    /// Never for a refresh, which is also how challenge pages send visitors on.
    pub is_permanent: bool,
    /// Whether the target would now be asked with a cookie or a session id.
    pub has_session: bool,
}

pub(super) type Reply = Result<Answer, NoAnswer>;

/// Dropping it abandons the requests in flight, which end by their timeout.
pub(super) struct Workers {
    client: Arc<Client>,
    keywords: Arc<Matcher>,
    sender: Sender<(Request, Reply)>,
    replies: Receiver<(Request, Reply)>,
    pub in_flight: u64,
}

impl Workers {
    pub fn new(settings: &Settings) -> Result<Self> {
        let (sender, replies) = mpsc::channel();
        Ok(Self {
            client: Arc::new(Client::new(
                settings.seed_urls()?,
                settings.timeout,
                settings.parsed_proxy()?,
            )),
            keywords: Arc::new(Matcher::new(&settings.keywords)),
            sender,
            replies,
            in_flight: 0,
        })
    }

    pub fn send(&mut self, request: Request) {
        let (client, keywords, sender) = (
            Arc::clone(&self.client),
            Arc::clone(&self.keywords),
            self.sender.clone(),
        );
        self.in_flight += 1;
        thread::spawn(move || {
            // A bug that one page triggers must not hold up its topic for ever.
            let reply =
                panic::catch_unwind(AssertUnwindSafe(|| fetch(&client, &request, &keywords)));
            let crashed = |_| {
                Err(NoAnswer {
                    message: "zici failed while reading it".to_owned(),
                    broke: false,
                })
            };
            let _ = sender.send((request, reply.unwrap_or_else(crashed)));
        });
    }

    pub fn receive(&mut self, patience: Duration) -> Option<(Request, Reply)> {
        self.replies
            .recv_timeout(patience)
            .ok()
            .inspect(|_| self.in_flight -= 1)
    }
}

fn fetch(client: &Client, request: &Request, keywords: &Matcher) -> Reply {
    match request {
        Request::Page(url, validators) => {
            let response = client.get(url, validators, content::body_limit)?;
            let content = response
                .status
                .is_success()
                .then(|| content::read(url, &response, keywords));
            let status = response.status.as_u16();
            let target = match &content {
                Some(Ok(content)) => content.refresh.clone(),
                _ => response
                    .location(url)
                    .filter(|_| matches!(status, 301..=303 | 307 | 308)),
            };
            let redirect = target.map(|target| Redirect {
                is_permanent: matches!(status, 301 | 308),
                has_session: client.is_known_at(&target),
                target,
            });
            Ok(Answer {
                response,
                content,
                redirect,
            })
        }
        Request::Robots(RobotsRequest { url, .. }) => {
            let response = client.get(url, &Validators::default(), |_| robots::MAX_BYTES)?;
            Ok(Answer {
                response,
                content: None,
                redirect: None,
            })
        }
    }
}
