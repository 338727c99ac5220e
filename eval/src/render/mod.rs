//! Results as terminal text, CSV and web pages.

mod charts;
mod csv;
mod html;
mod page;
mod query_cards;
mod ranking_sections;
mod scores;
mod sections;
mod table;
mod text;
mod token_rows;

pub(crate) use page::Page;

/// Replaces what would break a line, steer a terminal or reverse the text around it.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c: char| match c {
        c if c.is_whitespace() && c != '\u{3000}' => ' ',
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(shown).collect()
}

/// `1234567` as `1,234,567`.
pub(crate) fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub(crate) fn size(bytes: f64) -> String {
    if bytes >= 1e6 {
        format!("{:.1} MB", bytes / 1e6)
    } else {
        format!("{:.1} kB", bytes / 1e3)
    }
}

/// A score between 0 and 1, or a dash if there is none.
fn score(value: impl Into<Option<f64>>) -> String {
    value
        .into()
        .map_or_else(|| "-".to_owned(), |value| format!("{value:.3}"))
}

pub(crate) fn p_value(p: f64) -> String {
    if p < 0.001 {
        "p < 0.001".into()
    } else {
        format!("p = {p:.3}")
    }
}

/// A difference with its corrected p-value, or a dash if there is none.
fn tested(test: Option<&crate::Difference>) -> String {
    test.map_or("-".into(), |test| {
        format!("{:+.3} ({})", test.difference, p_value(test.p_adjusted))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_are_grouped_in_threes() {
        assert_eq!(
            [0, 999, 1000, 123_456, 1_234_567].map(super::grouped),
            ["0", "999", "1,000", "123,456", "1,234,567"]
        );
    }
}
