//! Numbers as people write them: `1,299`, `￥89.5`, `１２`, `1.2万`, `15%`.

use super::narrow;

/// Up to here, every whole number has a float of its own.
const MAX_EXACT: u64 = 1 << 53;

const CURRENCIES: [&str; 14] = [
    "¥",
    "￥",
    "$",
    "€",
    "£",
    "NT$",
    "HK$",
    "US$",
    "CN¥",
    "RMB",
    "CNY",
    "USD",
    "人民币",
    "人民幣",
];
const CURRENCY_UNITS: [&str; 6] = ["美元", "港元", "元", "圆", "块", "塊"];
/// Each with its power of ten.
const SCALES: [(&str, i32); 8] = [
    ("千", 3),
    ("万", 4),
    ("萬", 4),
    ("百", 2),
    ("亿", 8),
    ("億", 8),
    ("%", -2),
    ("‰", -3),
];

const NOT_A_NUMBER: &str = "is not a number";
const AMBIGUOUS: &str = "is ambiguous: a comma must group thousands, as in 1,299.5";
const TOO_LONG: &str = "has too many digits to be kept exactly; keep the field as a keyword";

pub(super) fn parse(text: &str) -> Result<f64, &'static str> {
    let text = narrow(text);
    // The sign may stand on either side of the currency.
    let (outer_sign, rest) = split_sign(&text);
    let bare = CURRENCIES.iter().find_map(|sign| rest.strip_prefix(sign));
    let (sign, rest) = match (outer_sign, bare.unwrap_or(rest).trim_start()) {
        ("", rest) => split_sign(rest),
        signed => signed,
    };
    let bare = CURRENCY_UNITS
        .iter()
        .find_map(|unit| rest.strip_suffix(unit));
    let (mut rest, mut power) = (bare.unwrap_or(rest).trim_end(), 0);
    // Twice, for 千万 and 万亿.
    for _ in 0..2 {
        if let Some((scale, own)) = SCALES.iter().find(|(scale, _)| rest.ends_with(scale)) {
            (rest, power) = (rest[..rest.len() - scale.len()].trim_end(), power + own);
        }
    }
    let (digits, exponent) = match rest.split_once(['e', 'E']) {
        Some((digits, exponent)) => (digits, Some(exponent.parse::<i16>())),
        None => (rest, None),
    };
    let exponent = exponent.transpose().map_err(|_| NOT_A_NUMBER)?;
    let is_part = |byte: u8| byte.is_ascii_digit() || matches!(byte, b',' | b'.');
    if !digits.bytes().all(is_part) || !digits.bytes().any(|byte| byte.is_ascii_digit()) {
        return Err(NOT_A_NUMBER);
    }
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if fraction.contains(',') || !is_grouped(whole) {
        return Err(AMBIGUOUS);
    }
    let whole = whole.replace(',', "");
    let is_exact = whole.is_empty() || whole.parse().is_ok_and(|whole: u64| whole <= MAX_EXACT);
    if exponent.is_none() && !is_exact {
        return Err(TOO_LONG);
    }
    // Scaled as text, 1.1万 is exactly 11000.
    let power = power + i32::from(exponent.unwrap_or(0));
    let number = format!("{sign}{whole}.{fraction}e{power}").parse::<f64>();
    let number = number.ok().filter(|number| number.is_finite());
    Ok(number.ok_or(NOT_A_NUMBER)? + 0.0)
}

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with(['-', '+'])))
}

fn is_grouped(whole: &str) -> bool {
    whole.split_once(',').is_none_or(|(first, others)| {
        (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && others.split(',').all(|group| group.len() == 3)
    })
}

pub(super) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= MAX_EXACT as f64
}

const SIGN: u64 = 1 << 63;

pub(super) fn to_key(number: f64) -> [u8; 8] {
    // Adding zero makes -0 the same as 0.
    let bits = (number + 0.0).to_bits();
    (if bits & SIGN == 0 { bits | SIGN } else { !bits }).to_be_bytes()
}

pub(super) fn from_key(key: [u8; 8]) -> f64 {
    let bits = u64::from_be_bytes(key);
    f64::from_bits(if bits & SIGN == 0 { !bits } else { bits ^ SIGN })
}
