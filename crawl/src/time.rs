//! Moments and intervals, as they are stored and as they appear in JSON.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// Microseconds since the Unix epoch. Wall time, because other processes read it.
pub(crate) type Moment = u64;

pub(crate) fn now() -> Moment {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    after(0, elapsed.unwrap_or_default())
}

/// Saturates at the largest integer that SQLite stores.
pub(crate) fn after(moment: Moment, interval: Duration) -> Moment {
    (u128::from(moment) + interval.as_micros()).min(i64::MAX as u128) as Moment
}

pub(crate) fn until(moment: Moment) -> Duration {
    Duration::from_micros(moment.saturating_sub(now()))
}

/// As in `2025-03-01T08:30:00Z`.
pub(crate) fn rfc3339(moment: Moment) -> String {
    const END_OF_YEAR_9999: Duration = Duration::from_secs(253_402_300_799);
    let elapsed = Duration::from_micros(moment).min(END_OF_YEAR_9999);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + elapsed).to_string()
}

/// For `#[serde(with)]`: an interval as a number of seconds.
pub(crate) mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(interval: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_f64(interval.as_secs_f64())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        Duration::try_from_secs_f64(f64::deserialize(from)?).map_err(D::Error::custom)
    }
}
