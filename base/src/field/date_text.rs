//! Dates as people write them. What could be read in two ways is refused.

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};

use super::date::{MAX_ZONE, Period, Unit};
use super::narrow;

const NOT_A_DATE: &str = "is not a date; write it like 2024-03-05";
const NO_SUCH_TIME: &str = "names a day or a time that does not exist";
pub(super) const DAY_OR_MONTH: &str =
    "is ambiguous, as day and month could be swapped; put the year first";
const SHORT_YEAR: &str = "is ambiguous; write the year with four digits";
const HOUR_OR_UNIX: &str = "is ambiguous: it could be a Unix time, or a day and an hour";

/// No date is longer, whatever names it spells out.
const MAX_BYTES: usize = 120;
/// The days from 1970 to 2050, as Excel numbers them.
const EXCEL_DAYS: std::ops::RangeInclusive<i64> = 25_569..=55_153;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];

type Parsed<T> = Result<T, &'static str>;

pub(super) fn parse(text: &str) -> Parsed<Period> {
    if text.len() > MAX_BYTES {
        return Err(NOT_A_DATE);
    }
    let text = with_arabic_digits(&narrow(text));
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    // `2024.3` is a month.
    if is_digits(whole) && is_digits(fraction) && whole.len() > 4 {
        return from_number(whole, fraction);
    }
    Reader(&text).period()
}

/// In lower case, and with 二〇二四年十二月 as 2024年12月.
fn with_arabic_digits(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let digit = |character: char| match character {
        '零' | '○' => Some(0),
        _ => "〇一二三四五六七八九"
            .chars()
            .position(|own| own == character),
    };
    let (mut out, mut rest) = (String::with_capacity(text.len()), text.chars().peekable());
    let mut follows_digit = false;
    while let Some(character) = rest.next() {
        let own = (!character.is_ascii()).then(|| digit(character)).flatten();
        match (character, own) {
            (_, Some(own)) => out.push(char::from(b'0' + own as u8)),
            ('十', _) => {
                out.extend((!follows_digit).then_some('1'));
                out.extend(
                    rest.peek()
                        .and_then(|&next| digit(next))
                        .is_none()
                        .then_some('0'),
                );
            }
            // The numeral of 星期二 is no part of the date.
            ('期' | '周' | '週', _) => {
                rest.next_if(|next| "一二三四五六日天".contains(*next));
                out.push('周');
            }
            _ => out.push(character.to_ascii_lowercase()),
        }
        follows_digit = own.is_some();
    }
    out
}

/// Digits alone: a date without its separators, a Unix time or Excel's number for a day.
fn from_number(whole: &str, fraction: &str) -> Parsed<Period> {
    let number: i64 = whole.parse().map_err(|_| NOT_A_DATE)?;
    let is_recent = whole.starts_with("19") || whole.starts_with("20");
    // A table that has a gap in a column of whole numbers is often saved with `.0` after each.
    let is_whole = fraction.bytes().all(|digit| digit == b'0');
    let packed = || {
        let mut reader = Reader(whole);
        let mut parts = Parts::default();
        parts.push(reader.fixed(4).ok_or(NOT_A_DATE)?);
        while let Some(part) = reader.fixed(2) {
            parts.push(part);
        }
        parts.period(None)
    };
    let unix = |micros: i64, unit| Period::at_unix_micros(micros, unit).ok_or(NOT_A_DATE);
    match whole.len() {
        5 if EXCEL_DAYS.contains(&number) => {
            let seconds = number * 86_400 + (millionths(fraction) * 86_400 + 500_000) / 1_000_000;
            let day_zero = civil::datetime(1899, 12, 30, 0, 0, 0, 0);
            let clock = day_zero.saturating_add(SignedDuration::from_secs(seconds));
            let unit = if is_whole { Unit::Day } else { Unit::Second };
            Period::new(clock, None, unit).ok_or(NOT_A_DATE)
        }
        6 | 12 if is_recent && is_whole => packed(),
        8 | 14 if is_whole => packed(),
        10 if is_recent && is_whole && packed().is_ok() => Err(HOUR_OR_UNIX),
        9 | 10 if is_whole => unix(number * 1_000_000, Unit::Second),
        9 | 10 => unix(number * 1_000_000 + millionths(fraction), Unit::Microsecond),
        12 | 13 => unix(number * 1000, Unit::Microsecond),
        16 => unix(number, Unit::Microsecond),
        19 => unix(number / 1000, Unit::Microsecond),
        _ => Err(NOT_A_DATE),
    }
}

/// The digits after a decimal point.
fn millionths(digits: &str) -> i64 {
    let padded = digits.bytes().chain(std::iter::repeat(b'0')).take(6);
    padded.fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'))
}

/// Year, month, day, hour, minute, second and microsecond, as far as they are given.
#[derive(Default)]
struct Parts {
    values: [i32; 7],
    len: usize,
}

impl Parts {
    fn push(&mut self, value: i32) {
        self.values[self.len] = value;
        self.len += 1;
    }

    fn period(&self, zone: Option<i16>) -> Parsed<Period> {
        use Unit::{Day, Hour, Microsecond, Minute, Month, Second, Year};
        let unit = [Year, Month, Day, Hour, Minute, Second, Microsecond][self.len - 1];
        let [year, month, day, hour, minute, second, micros] = self.values;
        let month = if unit < Month { 1 } else { month };
        let day = if unit < Day { 1 } else { day };
        let [month, day, hour, minute, second] =
            [month, day, hour, minute, second].map(|part| i8::try_from(part).unwrap_or(-1));
        let clock = DateTime::new(year as i16, month, day, hour, minute, second, 1000 * micros);
        let period = clock.ok().and_then(|clock| Period::new(clock, zone, unit));
        period.ok_or(NO_SUCH_TIME)
    }
}

/// What is left of a text.
struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn period(mut self) -> Parsed<Period> {
        let mut parts = Parts::default();
        self.weekday();
        self.day(&mut parts)?;
        self.weekday();
        let mut zone = None;
        if parts.len == 3 && !self.0.is_empty() {
            self.time(&mut parts).ok_or(NOT_A_DATE)?;
            if !self.0.is_empty() {
                zone = Some(self.zone().ok_or(NOT_A_DATE)?);
            }
        }
        match self.0 {
            "" => parts.period(zone),
            _ => Err(NOT_A_DATE),
        }
    }

    fn day(&mut self, parts: &mut Parts) -> Parsed<()> {
        const SEPARATORS: [&str; 3] = ["-", "/", "."];
        let is_republic = self.take(&["中华民国", "中華民國", "民国", "民國"]);
        let month_first = self.name(&MONTHS);
        let first = self.digits();
        let number = |digits: &str| digits.parse::<i16>().map(i32::from).or(Err(NOT_A_DATE));
        if first.len() == 8 {
            for part in [&first[..4], &first[4..6], &first[6..]] {
                parts.push(number(part)?);
            }
        } else if month_first.is_none() && (first.len() == 4 || is_republic) {
            parts.push(number(first)?.min(9999) + if is_republic { 1911 } else { 0 });
            for units in [&["年"][..], &["月份", "月"], &["日", "号", "號"]] {
                let has_unit = self.take(units);
                if parts.len == 3 || self.0.is_empty() {
                    break;
                } else if !has_unit && !self.take(&SEPARATORS) {
                    return Err(NOT_A_DATE);
                }
                parts.push(self.small().ok_or(NOT_A_DATE)?);
            }
        } else {
            self.take(&["st", "nd", "rd", "th"]);
            self.take(&["-", "/", ".", ",", "年"]);
            let named = month_first.or_else(|| self.name(&MONTHS));
            let second = named.or_else(|| self.small()).ok_or(NOT_A_DATE)?;
            self.take(&["-", "/", ".", ",", "月"]);
            let (first, year) = (number(first)?, self.digits());
            let (month, day) = match year.len() {
                1 | 2 => return Err(SHORT_YEAR),
                4 if named.is_some() || first > 12 || first == second => (second, first),
                4 if second > 12 => (first, second),
                4 => return Err(DAY_OR_MONTH),
                _ => return Err(NOT_A_DATE),
            };
            [number(year)?, month, day]
                .into_iter()
                .for_each(|part| parts.push(part));
        }
        Ok(())
    }

    fn time(&mut self, parts: &mut Parts) -> Option<()> {
        let is_iso = self.take(&["t"]);
        let mut is_morning = self.take(&["上午", "凌晨", "早上"]);
        let mut is_afternoon = self.take(&["下午", "晚上"]);
        if is_iso && matches!(Reader(self.0).digits().len(), 4 | 6) {
            std::iter::from_fn(|| self.fixed(2))
                .take(3)
                .for_each(|part| parts.push(part));
        } else {
            for units in [&["时", "時", "点", "點"][..], &["分"], &["秒"]] {
                parts.push(self.small()?);
                let has_unit = self.take(units) && self.0.starts_with(|c: char| c.is_ascii_digit());
                if !has_unit && !self.take(&[":"]) {
                    break;
                }
            }
        }
        if parts.len == 6 && self.take(&[".", ","]) {
            parts.push(millionths(self.digits()) as i32);
        }
        is_morning |= self.take(&["am"]);
        is_afternoon |= self.take(&["pm"]);
        let hour = &mut parts.values[3];
        match *hour {
            12 if is_morning => *hour = 0,
            ..12 if is_afternoon => *hour += 12,
            _ => {}
        }
        Some(())
    }

    /// Minutes east of UTC.
    fn zone(&mut self) -> Option<i16> {
        let is_named = self.take(&["z", "utc", "gmt"]);
        let sign = match () {
            () if self.take(&["+"]) => 1,
            () if self.take(&["-"]) => -1,
            () => return is_named.then_some(0),
        };
        let hours = self.fixed(2).or_else(|| self.fixed(1))?;
        self.take(&[":"]);
        let minutes = self.fixed(2).unwrap_or(0);
        // Java and JavaScript add the zone's name.
        if self.take(&["[", "("]) && self.0.ends_with([']', ')']) {
            self.0 = "";
        }
        let zone = (60 * hours + minutes) as i16;
        (minutes < 60 && zone <= MAX_ZONE).then_some(sign * zone)
    }

    fn weekday(&mut self) {
        if !self.take(&["星周", "周", "(星周)", "(周)"]) {
            self.name(&WEEKDAYS);
        }
        self.take(&[","]);
    }

    /// Passes over the first of the words that comes next, and the spaces around it.
    #[inline(always)]
    fn take(&mut self, words: &[&str]) -> bool {
        self.0 = self.0.trim_start();
        let rest = words.iter().find_map(|word| self.0.strip_prefix(word));
        self.0 = rest.map_or(self.0, str::trim_start);
        rest.is_some()
    }

    /// The number, from 1, of the English name that comes next, in full or cut short.
    fn name(&mut self, names: &[&str]) -> Option<i32> {
        let len = self.0.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (word, rest) = self.0.split_at(len);
        let at = names
            .iter()
            .position(|name| len >= 3 && name.starts_with(word))?;
        self.0 = rest.trim_start_matches(['.', ' ']);
        Some(at as i32 + 1)
    }

    fn digits(&mut self) -> &'a str {
        let len = self.0.bytes().take_while(u8::is_ascii_digit).count();
        let digits;
        (digits, self.0) = self.0.split_at(len);
        digits
    }

    /// A number of one or two digits.
    fn small(&mut self) -> Option<i32> {
        Some(self.digits())
            .filter(|digits| digits.len() <= 2)?
            .parse()
            .ok()
    }

    fn fixed(&mut self, len: usize) -> Option<i32> {
        let number = Reader(self.0).digits().get(..len)?.parse().ok()?;
        self.0 = &self.0[len..];
        Some(number)
    }
}
