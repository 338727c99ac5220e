//! Which kind is a field that nobody declared? The one that loses none of its values.

use serde::{Deserialize, Serialize};

use super::{FieldKind, date_text, narrow, number};

/// What tables hold in place of a number or a date.
const PLACEHOLDERS: [&str; 23] = [
    "#div/0!", "#value!", "#ref!", "-", "--", "—", "/", "?", "\\n", "n/a", "#n/a", "na", "nan",
    "nat", "null", "none", "无", "暂无", "未知", "不详", "待定", "面议", "無",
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
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KindGuess {
    seen: usize,
    /// Each way that a value has looked, with how many values came before the first such.
    /// Placeholders are left out.
    looks: Vec<(Look, usize)>,
}

/// What one value could be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Look {
    is_number: bool,
    date: Option<DateForm>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum DateForm {
    /// With separators or units.
    Written,
    /// A number such as 20240305.
    PackedDay,
    /// Another long number, which is a date if the field's name says so.
    Long,
    /// A number such as 2024.
    Short,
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
            // As a date, 01/02/2024 gets a warning. As a keyword it would sort wrongly in silence.
            matches!(
                date_text::parse(&text),
                Ok(_) | Err(date_text::DAY_OR_MONTH)
            ),
        );
        // As numbers, 007 would lose its zeros and a telephone number its plus.
        let is_code = digits > 1 && text.starts_with('0')
            || digits > MAX_DIGITS
            || text.starts_with('+') && text.len() > 10;
        let is_recent = text.starts_with("19") || text.starts_with("20");
        let form = match digits {
            _ if !is_number && digits < text.len() => DateForm::Written,
            8 if is_recent => DateForm::PackedDay,
            8.. => DateForm::Long,
            _ => DateForm::Short,
        };
        let look = Look {
            is_number: is_number && !is_code,
            date: is_date.then_some(form),
        };
        self.note(look, self.seen - 1);
    }

    /// Takes an array, which only a keyword can hold.
    pub fn see_list(&mut self) {
        self.note(Look::default(), self.seen);
        self.seen += 1;
    }

    /// Takes the values that another guess saw, as if they had come next.
    pub fn append(&mut self, later: &Self) {
        for &(look, before) in &later.looks {
            self.note(look, self.seen + before);
        }
        self.seen += later.seen;
    }

    fn note(&mut self, look: Look, before: usize) {
        if before < Self::SAMPLE && self.looks.iter().all(|(known, _)| *known != look) {
            self.looks.push((look, before));
        }
    }

    /// Whether it has seen no value.
    pub fn is_empty(&self) -> bool {
        self.seen == 0
    }

    /// Whether more values would change nothing.
    pub fn is_settled(&self) -> bool {
        let is_keyword = |(look, _): &(Look, usize)| *look == Look::default();
        self.seen >= Self::SAMPLE || self.looks.iter().any(is_keyword)
    }

    /// The kind of the field, which has this name.
    pub fn kind(&self, name: &str) -> FieldKind {
        let name = name.to_ascii_lowercase();
        let names_a_time = TIME_WORDS.iter().any(|word| name.contains(word))
            || name.ends_with("_at")
            || name == "ts";
        let looks = || self.looks.iter().map(|(look, _)| look);
        let all = |holds: fn(&Look) -> bool| !self.looks.is_empty() && looks().all(holds);
        // Digits alone may be anything, so something else must vouch for them.
        let is_vouched_for = looks().any(|look| look.date == Some(DateForm::Written))
            || all(|look| look.date == Some(DateForm::PackedDay))
            || names_a_time && all(|look| look.date != Some(DateForm::Short));
        if all(|look| look.date.is_some()) && is_vouched_for {
            FieldKind::Date
        } else if all(|look| look.is_number) {
            FieldKind::Number
        } else {
            FieldKind::Keyword
        }
    }
}
