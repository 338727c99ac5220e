//! What a crawl knows of one host, and the pace that it keeps there.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::worker::RobotsRequest;
use crate::Settings;

/// A host that wants a longer wait than this and than its usual delay is left for a later round.
pub(super) const MAX_WAIT: Duration = Duration::from_secs(120);
/// As long as a topic's own delay can be.
const MAX_CRAWL_DELAY: Duration = Duration::from_secs(3600);
/// A slow host gets this many requests in a round, however short the topic's interval.
const MIN_SLOW_TURNS: u32 = 10;

#[derive(Default)]
pub(super) struct Host {
    /// At least the priority of its best queued URL; `None` if it has none.
    pub promise: Option<f64>,
    pub robots_requests: VecDeque<RobotsRequest>,
    pub awaits_robots: bool,
    pub in_flight: bool,
    pub not_before: Option<Instant>,
    pub crawl_delay: Duration,
    /// Requests sent in this run.
    pub turns: u32,
    pub failures: u32,
    pub given_up: bool,
}

impl Host {
    /// How much it wants its next turn, unless it has no use for one.
    pub fn urgency(&self) -> Option<f64> {
        if self.in_flight {
            None
        } else if self.robots_requests.is_empty() {
            self.promise.filter(|_| !self.awaits_robots)
        } else {
            Some(f64::INFINITY)
        }
    }

    pub fn wait(&self, now: Instant) -> Duration {
        self.not_before.map_or(Duration::ZERO, |moment| {
            moment.saturating_duration_since(now)
        })
    }

    pub fn delay(&self, topic: &Settings) -> Duration {
        topic.delay.max(self.crawl_delay)
    }

    /// The longest that its turn is waited for.
    pub fn patience(&self, topic: &Settings) -> Duration {
        self.delay(topic).clamp(MAX_WAIT, MAX_CRAWL_DELAY)
    }

    /// Whether it asks for a pace at which a whole site would take weeks.
    pub fn is_slow(&self, topic: &Settings) -> bool {
        self.crawl_delay > MAX_WAIT.max(topic.delay)
    }

    /// Whether going on with it would keep the topic's other hosts from their next round.
    pub fn has_had_its_share(&self, topic: &Settings, elapsed: Duration) -> bool {
        self.is_slow(topic) && self.turns > MIN_SLOW_TURNS && elapsed >= topic.every
    }

    /// A slow host could spend every round on checking kept pages, so they get every other turn.
    pub fn is_due_for_news(&self, topic: &Settings) -> bool {
        self.is_slow(topic) && self.turns.is_multiple_of(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_host_is_waited_for_until_the_interval_is_over_and_it_has_had_ten_turns() {
        let host = |seconds, turns| Host {
            crawl_delay: Duration::from_secs(seconds),
            turns,
            ..Host::default()
        };
        let topic = Settings::default();
        assert_eq!(host(300, 0).patience(&topic).as_secs(), 300);
        assert!(host(300, 11).has_had_its_share(&topic, topic.every));
        assert!(!host(300, 11).has_had_its_share(&topic, topic.every / 2));
        assert!(!host(300, 5).has_had_its_share(&topic, topic.every));
        assert!(!host(60, 11).has_had_its_share(&topic, topic.every));
    }
}
