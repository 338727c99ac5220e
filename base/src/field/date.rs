//! A date keeps the clock and the zone that it was written with.
//!
//! It belongs to the day that it names, so `2024-01-01T02:00+08:00` is in 2024 although UTC's year
//! had not begun. Dates are ordered by their moments.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use jiff::civil::{self, DateTime};
use jiff::{SignedDuration, Span};
use serde::{Deserialize, Serialize};

use super::{BadValue, date_text};

/// The zone of a time that names none, in minutes east of UTC: that of China, Taiwan and Singapore.
const HOME_ZONE: i16 = 8 * 60;
pub(super) const MAX_ZONE: i16 = 18 * 60;
const NO_ZONE: i16 = i16::MIN;
const MINUTE: i64 = 60_000_000;
const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
/// The years 1 to 9999, in microseconds from the epoch.
const CLOCKS: Range<i64> = -62_135_596_800_000_000..253_402_300_800_000_000;

/// The smallest unit that a text names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Microsecond,
}

/// A year, a month, a day, or a time to the microsecond. It prints as ISO 8601.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "[u8; 11]", try_from = "[u8; 11]")]
pub struct Date {
    /// In [`CLOCKS`].
    clock: i64,
    zone: Option<i16>,
    /// Every time has [`Unit::Hour`], so that 10:30 equals 10:30:00.
    unit: Unit,
}

impl Date {
    /// The most that a [`clock`](Self::clock) and its [`moment`](Self::moment) differ by.
    pub const MAX_SHIFT: i64 = MAX_ZONE as i64 * MINUTE;

    /// The time so many microseconds after the Unix epoch, as clocks at UTC+8 show it. None
    /// outside the years 1 to 9999.
    pub fn from_unix_micros(micros: i64) -> Option<Self> {
        let clock = micros.checked_add(i64::from(HOME_ZONE) * MINUTE)?;
        Self::new(clock, Some(HOME_ZONE), Unit::Hour)
    }

    fn new(clock: i64, zone: Option<i16>, unit: Unit) -> Option<Self> {
        let is_zone = |zone: i16| (-MAX_ZONE..=MAX_ZONE).contains(&zone);
        let unit = unit.min(Unit::Hour);
        (CLOCKS.contains(&clock) && zone.is_none_or(is_zone)).then_some(Self { clock, zone, unit })
    }

    /// When it starts by its own calendar and clock, in microseconds from 1970.
    pub fn clock(self) -> i64 {
        self.clock
    }

    /// When it starts, in microseconds from the Unix epoch. With no zone it is at UTC+8.
    pub fn moment(self) -> i64 {
        self.clock - i64::from(self.zone.unwrap_or(HOME_ZONE)) * MINUTE
    }

    /// The year that it names.
    pub fn year(self) -> Period {
        self.period(Unit::Year, self.civil().first_of_year())
    }

    /// The month that it names.
    pub fn month(self) -> Period {
        self.period(Unit::Month, self.civil().first_of_month())
    }

    /// The day that it names.
    pub fn day(self) -> Period {
        self.period(Unit::Day, self.civil())
    }

    /// A date that names only a year has no month, and stays a year.
    fn period(self, unit: Unit, day: DateTime) -> Period {
        let (clock, unit) = (micros(day.start_of_day()), unit.min(self.unit));
        let zone = None;
        let start = Self { clock, zone, unit };
        Period { start, unit }
    }

    fn civil(self) -> DateTime {
        EPOCH.saturating_add(SignedDuration::from_micros(self.clock))
    }

    pub(super) fn to_key(self) -> [u8; 11] {
        let mut key = [self.unit as u8; 11];
        key[..8].copy_from_slice(&(self.moment() ^ i64::MIN).to_be_bytes());
        key[9..].copy_from_slice(&self.zone.unwrap_or(NO_ZONE).to_be_bytes());
        key
    }

    pub(super) fn from_key([moment @ .., unit, high, low]: [u8; 11]) -> Option<Self> {
        let zone = Some(i16::from_be_bytes([high, low])).filter(|&zone| zone != NO_ZONE);
        let shift = i64::from(zone.unwrap_or(HOME_ZONE)) * MINUTE;
        let clock = (i64::from_be_bytes(moment) ^ i64::MIN).checked_add(shift)?;
        let units = [Unit::Year, Unit::Month, Unit::Day, Unit::Hour];
        Self::new(clock, zone, *units.get(usize::from(unit))?)
    }
}

fn micros(clock: DateTime) -> i64 {
    clock.duration_since(EPOCH).as_micros() as i64
}

impl From<Date> for [u8; 11] {
    fn from(date: Date) -> Self {
        date.to_key()
    }
}

impl TryFrom<[u8; 11]> for Date {
    type Error = &'static str;

    fn try_from(key: [u8; 11]) -> Result<Self, Self::Error> {
        Self::from_key(key).ok_or("not a date")
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let civil = self.civil();
        match self.unit {
            Unit::Year => write!(out, "{:04}", civil.year()),
            Unit::Month => write!(out, "{:04}-{:02}", civil.year(), civil.month()),
            Unit::Day => write!(out, "{}", civil.date()),
            _ => write!(out, "{civil}"),
        }?;
        match self.zone {
            None => Ok(()),
            Some(0) => out.write_str("Z"),
            Some(zone) => {
                let (sign, minutes) = (if zone < 0 { '-' } else { '+' }, zone.abs());
                write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
        }
    }
}

/// All the time that a text names: `2024` is a year long, and `2024-03-05 10:30` a minute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    start: Date,
    unit: Unit,
}

impl Period {
    pub(super) fn new(start: DateTime, zone: Option<i16>, unit: Unit) -> Option<Self> {
        let start = Date::new(micros(start), zone, unit)?;
        Some(Self { start, unit })
    }

    pub(super) fn at_unix_micros(micros: i64, unit: Unit) -> Option<Self> {
        let start = Date::from_unix_micros(micros)?;
        Some(Self { start, unit })
    }

    /// The date that a document keeps for it.
    pub fn start(self) -> Date {
        self.start
    }

    /// Where the period lies, on the line that [`locate`](Self::locate) puts dates on.
    pub fn bounds(self) -> Range<i64> {
        let length = match self.unit {
            Unit::Year => Span::new().years(1),
            Unit::Month => Span::new().months(1),
            Unit::Day => Span::new().days(1),
            Unit::Hour => Span::new().hours(1),
            Unit::Minute => Span::new().minutes(1),
            Unit::Second => Span::new().seconds(1),
            Unit::Microsecond => Span::new().microseconds(1),
        };
        let end = self.start.civil().checked_add(length);
        let start = self.locate(self.start);
        start..start + (end.map_or(CLOCKS.end, micros) - self.start.clock)
    }

    /// A date's moment if the period has a zone, and otherwise its clock.
    pub fn locate(self, date: Date) -> i64 {
        match self.start.zone {
            Some(_) => date.moment(),
            None => date.clock,
        }
    }
}

impl FromStr for Period {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        date_text::parse(text.trim()).map_err(|cause| BadValue::new(text, cause))
    }
}
