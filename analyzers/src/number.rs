//! Numbers that can be written in more than one way: `12,800`, and the 三十二 of 第三十二条.

use std::ops::Range;

/// The length of the number with thousands separators, and perhaps decimals, that starts `text`.
pub(crate) fn grouped_len(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let digits = |at: usize| {
        bytes[at..]
            .iter()
            .take_while(|b| b.is_ascii_digit())
            .count()
    };
    let after = |at: usize, mark: u8| (bytes.get(at) == Some(&mark)).then(|| digits(at + 1));
    let first = digits(0);
    if !(1..=3).contains(&first) || bytes[0] == b'0' {
        return None;
    }
    let mut end = first;
    while let Some(group @ 1..) = after(end, b',') {
        if group != 3 {
            return None;
        }
        end += 4;
    }
    let decimals = after(end, b'.').filter(|&len| len > 0);
    (end > first).then(|| end + decimals.map_or(0, |len| 1 + len))
}

/// What texts are divided into, and cite by number in either form. 第一次 and 第三方 are only words.
const DIVISIONS: [char; 17] = [
    '条', '款', '项', '章', '节', '编', '篇', '卷', '册', '回', '课', '集', '季', '期', '届', '页',
    '号',
];

/// Enough for 九千九百九十九.
const MAX_NUMERALS: usize = 7;

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
const UNITS: [(char, u32); 3] = [('千', 1000), ('百', 100), ('十', 10)];

/// The place and the value of the numerals in the 第三十二条 whose 第 is at byte `at`.
pub(crate) fn ordinal(text: &str, at: usize) -> Option<(Range<usize>, u32)> {
    let start = at + '第'.len_utf8();
    let mut following = text[start..].char_indices().take(MAX_NUMERALS + 1);
    let is_numeral = |c| digit(c).is_some() || UNITS.iter().any(|unit| unit.0 == c);
    let (len, after) = following.find(|&(_, c)| !is_numeral(c))?;
    let value = DIVISIONS
        .contains(&after)
        .then(|| value(&text[start..start + len]))??;
    Some((start..start + len, value))
}

fn digit(c: char) -> Option<u32> {
    match c {
        '〇' => Some(0),
        '两' => Some(2),
        _ => (0..)
            .zip(DIGITS)
            .find_map(|(n, own)| (own == c).then_some(n)),
    }
}

/// Reads 一百零五, and also 一〇五.
fn value(numerals: &str) -> Option<u32> {
    let (mut total, mut pending, mut last_unit) = (0, None, u32::MAX);
    for c in numerals.chars() {
        if let Some(digit) = digit(c) {
            pending = Some(pending.unwrap_or(0) * 10 + digit);
            continue;
        }
        let &(_, unit) = UNITS.iter().find(|unit| unit.0 == c)?;
        let times = pending.take().unwrap_or(1);
        if unit >= last_unit || times > 9 {
            return None;
        }
        (total, last_unit) = (total + times * unit, unit);
    }
    let ones = pending.unwrap_or(0);
    (!numerals.is_empty() && (total == 0 || ones < 10)).then_some(total + ones)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_are_read_with_units_or_digit_by_digit() {
        for (numerals, number) in [
            ("十", Some(10)),
            ("十二", Some(12)),
            ("三十二", Some(32)),
            ("一百零五", Some(105)),
            ("一百一十", Some(110)),
            ("一〇五", Some(105)),
            ("两千零二十", Some(2020)),
            ("九千九百九十九", Some(9999)),
            ("", None),
            ("十十", None),
            ("二三十", None),
            ("十二三", None),
            ("三方", None),
        ] {
            let found = ordinal(&format!("第{numerals}条"), 0);
            assert_eq!(found.map(|found| found.1), number, "{numerals}");
        }
    }

    #[test]
    fn only_groups_of_three_are_thousands() {
        for (text, len) in [
            ("12,480名", Some(6)),
            ("1,234,567.89.", Some(12)),
            ("1,000, 2", Some(5)),
            ("12", None),
            ("2019,2020", None),
            ("1,200,30", None),
            ("0,123", None),
        ] {
            assert_eq!(grouped_len(text), len, "{text}");
        }
    }
}
