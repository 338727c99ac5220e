//! What does a number in a cell mean? Only its format says that 45356 is 5 March 2024.
//!
//! A number is never rounded as its format would round it, nor given commas or a currency.

use std::collections::HashMap;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

/// Excel keeps no more.
const SIGNIFICANT_DIGITS: usize = 15;
const SECONDS_A_DAY: f64 = 86_400.0;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    /// With at least so many digits before and after the point.
    Number {
        whole: usize,
        decimals: usize,
    },
    Percent {
        decimals: usize,
    },
    Date,
    /// `2024年3月5日`.
    ChineseDate,
    /// Hours, minutes and seconds.
    Time,
}

const GENERAL: Format = Format::Number {
    whole: 0,
    decimals: 0,
};

#[derive(Default)]
pub(super) struct Formats {
    /// Those that the file defines, by id.
    defined: HashMap<u32, Format>,
    /// The id of each cell style's format.
    pub styles: Vec<u32>,
    /// Excel for Mac long did.
    pub counts_from_1904: bool,
}

impl Formats {
    pub fn define(&mut self, id: u32, code: &str) {
        self.defined.insert(id, Format::of_code(code));
    }

    pub fn show(&self, value: f64, style: usize) -> String {
        let id = self.styles.get(style).copied().unwrap_or(0);
        let format = self.defined.get(&id).copied();
        match format.unwrap_or_else(|| Format::built_in(id)) {
            Format::Number { whole, decimals } => number(value, whole, decimals),
            Format::Percent { decimals } => number(value * 100.0, 0, decimals) + "%",
            format => (self.moment(value, format)).unwrap_or_else(|| number(value, 0, 0)),
        }
    }

    fn moment(&self, days: f64, format: Format) -> Option<String> {
        // The year 10000 is past the last.
        (0.0..2_958_466.0).contains(&days).then_some(())?;
        let seconds = (days * SECONDS_A_DAY).round() as i64;
        let clock = |seconds: i64| {
            let (hours, minutes) = (seconds / 3600, seconds / 60 % 60);
            format!("{hours:02}:{minutes:02}:{:02}", seconds % 60)
        };
        // A time of day is often a whole moment, of which the format shows a part.
        if days < 1.0 || (format == Format::Time && days < 366.0) {
            return Some(clock(seconds));
        }
        // Excel counts a 29 February 1900, which never was.
        let epoch: DateTime = match self.counts_from_1904 {
            true => date(1904, 1, 1),
            false => date(1899, 12, if days < 60.0 { 31 } else { 30 }),
        }
        .into();
        let moment = epoch.checked_add(SignedDuration::from_secs(seconds)).ok()?;
        let (year, month, day) = (moment.year(), moment.month(), moment.day());
        let day = match format {
            Format::ChineseDate => format!("{year}年{month}月{day}日"),
            _ => format!("{year:04}-{month:02}-{day:02}"),
        };
        Some(match seconds % SECONDS_A_DAY as i64 {
            0 => day,
            seconds => format!("{day} {}", clock(seconds)),
        })
    }
}

impl Format {
    /// Ids 27 to 36 and 50 to 58 are as on a Chinese Windows (ECMA-376, 18.8.30).
    fn built_in(id: u32) -> Self {
        match id {
            2 | 4 | 7 | 8 | 39 | 40 | 43 | 44 => Self::of_code("0.00"),
            9 => Self::Percent { decimals: 0 },
            10 => Self::Percent { decimals: 2 },
            14..=17 | 22 | 30 => Self::Date,
            27..=29 | 31 | 36 | 50..=54 | 57 | 58 => Self::ChineseDate,
            18..=21 | 32..=35 | 45..=47 | 55 | 56 => Self::Time,
            _ => GENERAL,
        }
    }

    fn of_code(code: &str) -> Self {
        let symbols = symbols(code).replace("general", "");
        let (whole, decimals) = symbols.split_once('.').unwrap_or((&symbols, ""));
        let zeros = |part: &str| part.matches('0').count().min(2 * SIGNIFICANT_DIGITS);
        match () {
            _ if symbols.contains(['y', 'd']) && code.contains(['年', '月']) => Self::ChineseDate,
            _ if symbols.contains(['y', 'd']) => Self::Date,
            _ if symbols.contains(['h', 's']) => Self::Time,
            _ if symbols.contains('m') => Self::Date,
            _ if symbols.contains(['e', '/']) => GENERAL,
            _ if symbols.contains('%') => Self::Percent {
                decimals: zeros(decimals),
            },
            _ => Self::Number {
                whole: zeros(whole),
                decimals: zeros(decimals),
            },
        }
    }
}

/// A code's first section in lower case, less its literal text, colours and locale.
fn symbols(code: &str) -> String {
    let (mut symbols, mut chars) = (String::new(), code.chars());
    while let Some(c) = chars.next() {
        match c {
            ';' => break,
            '"' => _ = chars.find(|&c| c == '"'),
            '\\' | '_' | '*' => _ = chars.next(),
            '[' => {
                let inside: String = chars.by_ref().take_while(|&c| c != ']').collect();
                let is_elapsed = inside.chars().all(|c| "hmsHMS".contains(c));
                symbols.extend(is_elapsed.then_some('h'));
            }
            c => symbols.push(c.to_ascii_lowercase()),
        }
    }
    symbols
}

fn number(value: f64, whole: usize, decimals: usize) -> String {
    // So that 0.1 + 0.2 is 0.3.
    let kept = match value.fract() == 0.0 {
        true => value,
        false => (format!("{value:.0$e}", SIGNIFICANT_DIGITS - 1).parse()).unwrap_or(value),
    };
    if kept != 0.0 && !(1e-20..1e21).contains(&kept.abs()) {
        return format!("{kept:E}");
    }
    let (sign, digits) = (if kept < 0.0 { "-" } else { "" }, kept.abs().to_string());
    let (before, after) = digits.split_once('.').unwrap_or((&digits, ""));
    let point = if after.is_empty() && decimals == 0 {
        ""
    } else {
        "."
    };
    format!("{sign}{before:0>whole$}{point}{after:0<decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_shown_as_its_format_means_it() {
        for (code, value, shown) in [
            ("General", 0.1 + 0.2, "0.3"),
            ("General", 13_800_138_000.0, "13800138000"),
            ("000000", 10_020.0, "010020"),
            ("\"¥\"#,##0.00;[Red]\\-0.00", -1299.5, "-1299.50"),
            ("0.0", 1.25, "1.25"),
            ("0.0%", 0.07, "7.0%"),
            ("0\" days\"", 3.0, "3"),
            ("0.00E+00", 1500.0, "1500"),
            ("yyyy/m/d", 45_356.0, "2024-03-05"),
            ("yyyy/m/d", 59.0, "1900-02-28"),
            ("yyyy/m/d", -1.0, "-1"),
            ("yyyy-mm-dd h:mm", 45_356.437_5, "2024-03-05 10:30:00"),
            ("[$-804]yyyy\"年\"m\"月\"d\"日\"", 45_356.0, "2024年3月5日"),
            ("h:mm", 0.4375, "10:30:00"),
            ("[mm]", 1.5, "36:00:00"),
        ] {
            let mut formats = Formats::default();
            formats.define(164, code);
            formats.styles.push(164);
            assert_eq!(formats.show(value, 0), shown, "{code}");
        }
    }
}
