//! What a topic is doing and has done: the JSON of `topic list` and of the status page.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::Settings;
use crate::net::secrets::Secrets;
use crate::store::State;

const MAX_RECENT_ERRORS: usize = 20;

/// A topic's definition and state. Times are in RFC 3339, in UTC.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TopicStatus {
    /// The topic's name.
    pub name: String,
    /// Whether some process is crawling it now.
    pub crawler: PartState,
    /// Whether some process is indexing it now.
    pub indexer: PartState,
    /// When the latest round began.
    pub started: Option<String>,
    /// When the last whole crawl ended.
    pub last_run: Option<String>,
    /// When a control centre will start the next round, which is never in the past. `None` during
    /// a round, since the interval counts from its end.
    pub next_run: Option<String>,
    /// The pages in the index.
    pub documents: u64,
    /// The pages of earlier keywords or scopes, which return if those do.
    pub aside: u64,
    /// The URLs that an unfinished round has found and not yet requested.
    pub queued: u64,
    /// The counts of the latest round, which may still be going on.
    #[serde(flatten)]
    pub round: Round,
    /// Why the latest run could not finish.
    pub failure: Option<String>,
    /// The analyzer's name.
    pub analyzer: String,
    /// The rest of the definition.
    #[serde(flatten)]
    pub settings: Settings,
    /// The directory of the index.
    #[serde(serialize_with = "lossy")]
    pub index: PathBuf,
    /// The directory of the WARC files.
    #[serde(serialize_with = "lossy")]
    pub warc: PathBuf,
}

impl TopicStatus {
    /// As anyone may see it: with nothing in its URLs that could be a credential.
    #[must_use]
    pub fn for_visitors(mut self) -> Self {
        let secrets = Secrets::of(&self.settings.seed_urls().unwrap_or_default());
        let errors = self.round.recent_errors.iter_mut();
        let texts = (self.settings.seeds.iter_mut())
            .chain(&mut self.settings.scope)
            .chain(&mut self.failure)
            .chain(errors.flat_map(|error| [&mut error.url, &mut error.message]));
        self.settings
            .proxy
            .iter_mut()
            .for_each(|proxy| *proxy = "…".to_owned());
        texts.for_each(|text| *text = secrets.hide_in_urls(text));
        self
    }
}

/// The state of a topic's crawler or indexer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PartState {
    /// Not at work.
    Idle,
    /// At work, in this process or another.
    Running,
}

/// What a round did. A round that was interrupted goes on counting when it resumes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Round {
    /// URLs requested, whatever came of it; robots.txt is not counted. At every moment it is the sum
    /// of `kept`, `filtered`, `redirected`, `missing` and `failed`.
    pub fetched: u64,
    /// Pages found to be on topic.
    pub kept: u64,
    /// Those of the kept pages that are new or changed.
    pub changed: u64,
    /// Responses that were off topic, marked `noindex`, or not pages.
    pub filtered: u64,
    /// Responses that led elsewhere.
    pub redirected: u64,
    /// Responses of 404 or 410.
    pub missing: u64,
    /// Requests that brought nothing usable.
    pub failed: u64,
    /// Pages kept before that are now gone, moved, forbidden, off topic or set aside.
    pub dropped: u64,
    /// Pages kept before that stay as they were, since a challenge, a login or a blank page came in
    /// their place.
    pub held: u64,
    /// Pages that had been set aside, and that the topic covers again.
    pub restored: u64,
    /// URLs that robots.txt forbids.
    pub blocked: u64,
    /// URLs passed over because their host was unavailable or their URL space looks endless.
    pub skipped: u64,
    /// Problems reported: failed requests, broken links, and those of a whole host.
    pub errors: u64,
    /// The last 20 of them.
    pub recent_errors: Vec<PageError>,
    /// Whether the page limit ended the crawl.
    pub limit_reached: bool,
    /// Whether the indexer ran after it.
    pub indexed: bool,
}

/// A request that failed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageError {
    /// What was asked for.
    pub url: String,
    /// What went wrong. It may quote the server: treat it as untrusted text.
    pub message: String,
}

impl Round {
    pub(crate) fn count_fetch(&mut self, outcome: State) {
        self.fetched += 1;
        *match outcome {
            State::Kept => &mut self.kept,
            State::Filtered => &mut self.filtered,
            State::Redirected | State::Moved => &mut self.redirected,
            State::Gone => &mut self.missing,
            State::Failed | State::Queued | State::Skipped => &mut self.failed,
        } += 1;
    }

    pub(crate) fn add_error(&mut self, url: &Url, message: impl Into<String>) {
        self.errors += 1;
        if self.recent_errors.len() >= MAX_RECENT_ERRORS {
            self.recent_errors.remove(0);
        }
        self.recent_errors.push(PageError {
            url: url.to_string(),
            message: message.into(),
        });
    }
}

/// serde refuses a path that is not UTF-8.
fn lossy<S: serde::Serializer>(path: &std::path::Path, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&path.display())
}
