//! Which kind is a field that nobody declared? The one that loses none of its values.

use super::{FieldKind, date_text, narrow, number};

/// What tables hold in place of a number or a date.
const PLACEHOLDERS: [&str; 20] = [
    "-", "--", "—", "/", "?", "\\n", "n/a", "#n/a", "na", "nan", "nat", "null", "none", "无",
    "暂无", "未知", "不详", "待定", "面议", "無",
];
/// Words in the name of a field whose long numbers are Unix times.
const TIME_WORDS: [&str; 9] = [
    "time",
    "date",
    "created",
    "updated",
    "published",
    "modified",
    "时间",
    "時間",
    "日期",
];
/// More digits than this are an id, even where a float could hold them.
const MAX_DIGITS: usize = 15;

/// Works out a field's kind from its first [`SAMPLE`](Self::SAMPLE) values.
#[derive(Clone, Debug, Default)]
pub struct KindGuess {
    seen: usize,
    /// Those seen that are not placeholders. The counts below are of these.
    values: usize,
    numbers: usize,
    dates: usize,
    /// Dates with separators or units.
    written_dates: usize,
    /// Numbers such as 20240305.
    packed_days: usize,
    /// Other numbers that are dates, if the field's name says so.
    long_dates: usize,
}

impl KindGuess {
    /// How many values decide.
    pub const SAMPLE: usize = 1000;

    /// Takes the field's next value. A blank one does not count.
    pub fn see(&mut self, text: &str) {
        let text = text.trim();
        if text.is_empty() || self.is_settled() {
            return;
        }
        self.seen += 1;
        if PLACEHOLDERS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
        {
            return;
        }
        let text = narrow(text);
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let (is_number, is_date) = (
            number::parse(&text).is_ok(),
            date_text::parse(&text).is_ok(),
        );
        // As numbers, 007 would lose its zeros and a telephone number its plus.
        let is_code = digits > 1 && text.starts_with('0')
            || digits > MAX_DIGITS
            || text.starts_with('+') && text.len() > 10;
        let is_recent = text.starts_with("19") || text.starts_with("20");
        let is_packed_day = is_date && digits == 8 && is_recent;
        self.values += 1;
        self.numbers += usize::from(is_number && !is_code);
        self.dates += usize::from(is_date);
        self.written_dates += usize::from(is_date && !is_number && digits < text.len());
        self.packed_days += usize::from(is_packed_day);
        self.long_dates += usize::from(is_date && digits >= 8 && !is_packed_day);
    }

    /// Takes an array, which only a keyword can hold.
    pub fn see_list(&mut self) {
        if !self.is_settled() {
            self.seen += 1;
            self.values += 1;
        }
    }

    /// Whether more values would change nothing.
    pub fn is_settled(&self) -> bool {
        self.seen >= Self::SAMPLE
    }

    /// The kind of the field, which has this name.
    pub fn kind(&self, name: &str) -> FieldKind {
        let name = name.to_ascii_lowercase();
        let names_a_time = TIME_WORDS.iter().any(|word| name.contains(word))
            || name.ends_with("_at")
            || name == "ts";
        let all = |count: usize| count == self.values && count > 0;
        // Digits alone may be anything, so something else must vouch for them.
        let is_vouched_for = self.written_dates > 0
            || all(self.packed_days)
            || names_a_time && all(self.packed_days + self.long_dates);
        if all(self.dates) && is_vouched_for {
            FieldKind::Date
        } else if all(self.numbers) {
            FieldKind::Number
        } else {
            FieldKind::Keyword
        }
    }
}
