//! Which documents have a value like this? From `price<=100` to a mask.

use super::Column;
use crate::error::{Decoded, IndexError, Result};
use crate::mask::DocMask;
use crate::segment::IndexSegment;
use std::fmt;
use std::ops::Range;
use std::str::FromStr;
use zici_base::{Date, Field, FieldKind, Period, Schema};

/// How a field is compared with a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Comparison {
    Equal,
    /// Whatever [`Equal`](Self::Equal) leaves out, documents with no value included.
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Each sign stands before those that it starts with, and the usual one before its other forms.
const SIGNS: [(&str, Comparison); 18] = [
    ("!=", Comparison::NotEqual),
    ("！=", Comparison::NotEqual),
    ("！＝", Comparison::NotEqual),
    ("<>", Comparison::NotEqual),
    ("≠", Comparison::NotEqual),
    ("<=", Comparison::AtMost),
    ("＜＝", Comparison::AtMost),
    ("≤", Comparison::AtMost),
    (">=", Comparison::AtLeast),
    ("＞＝", Comparison::AtLeast),
    ("≥", Comparison::AtLeast),
    ("<", Comparison::Less),
    ("＜", Comparison::Less),
    (">", Comparison::Greater),
    ("＞", Comparison::Greater),
    ("==", Comparison::Equal),
    ("=", Comparison::Equal),
    ("＝", Comparison::Equal),
];

/// What a hit must have in a field. It parses from text such as `date>=2024-03`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FieldFilter {
    /// The field's name.
    pub field: String,
    /// How it is compared.
    pub comparison: Comparison,
    /// Read as the field's values are. Blank stands for no value.
    pub value: String,
}

impl FromStr for FieldFilter {
    type Err = IndexError;

    fn from_str(text: &str) -> Result<Self> {
        let split = text.char_indices().find_map(|(at, _)| {
            let (sign, comparison) = SIGNS.iter().find(|sign| text[at..].starts_with(sign.0))?;
            Some(Self {
                field: text[..at].trim().to_owned(),
                comparison: *comparison,
                value: text[at + sign.len()..].trim().to_owned(),
            })
        });
        split.filter(|filter| !filter.field.is_empty()).ok_or_else(|| {
            IndexError::BadOption(format!(
                "{text:?} is not a filter; write NAME=VALUE, or use != < <= > or >=, in quotes on a command line"
            ))
        })
    }
}

impl fmt::Display for FieldFilter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.comparison {
            Comparison::Equal => "=",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::AtMost => "<=",
            Comparison::Greater => ">",
            Comparison::AtLeast => ">=",
        };
        write!(out, "{}{sign}{}", self.field, self.value)
    }
}

enum Operand {
    Nothing,
    Key(Vec<u8>),
    Period(Period),
}

/// Filters on one field, of which a document must pass any.
pub(crate) struct FieldTest<'a> {
    field: &'a Field,
    comparison: Comparison,
    /// Several only for [`Comparison::Equal`].
    operands: Vec<(Operand, String)>,
}

impl<'a> FieldTest<'a> {
    pub fn new(schema: &'a Schema, filter: &FieldFilter) -> Result<Self> {
        let field = schema.find(&filter.field)?;
        let refuse = |cause: &dyn fmt::Display| {
            IndexError::BadOption(format!("cannot filter by {filter}: {cause}"))
        };
        let text = filter.value.trim();
        let is_range = !matches!(filter.comparison, Comparison::Equal | Comparison::NotEqual);
        let is_of = |kind: FieldKind| kind.parse(text).is_ok();
        let operand = match field.kind.parse(text).map_err(|bad| refuse(&bad))? {
            None if is_range => return Err(refuse(&"it has no value to compare with")),
            None => Operand::Nothing,
            Some(_) if field.kind == FieldKind::Date => {
                Operand::Period(text.parse().map_err(|bad| refuse(&bad))?)
            }
            Some(_)
                if is_range
                    && field.kind == FieldKind::Keyword
                    && (is_of(FieldKind::Number) || is_of(FieldKind::Date)) =>
            {
                return Err(refuse(&format_args!(
                    "{0} is a keyword, and as text 9 comes after 10; build the index with --field {0}:number or {0}:date",
                    field.name
                )));
            }
            Some(value) => {
                let mut own = Vec::new();
                value.for_each_key(|key| own.extend(key));
                Operand::Key(own)
            }
        };
        Ok(Self {
            field,
            comparison: filter.comparison,
            operands: vec![(operand, filter.to_string())],
        })
    }

    /// Keeps the documents that pass.
    pub fn keep(&self, segment: &IndexSegment, docs: &mut DocMask) -> Decoded<()> {
        let column = segment.column(self.field)?;
        let having = |ranges: &[Range<u32>]| -> Decoded<DocMask> {
            let Some(column) = column.filter(|_| !ranges.is_empty()) else {
                return Ok(DocMask::none(segment));
            };
            let mut found = docs.clone();
            column.codes()?.keep(ranges, &mut found);
            Ok(found)
        };
        let mut ranges = Vec::new();
        if let Some(column) = &column {
            for (operand, _) in &self.operands {
                self.add_ranges(column, operand, &mut ranges)?;
            }
        }
        let mut found = having(&joined(ranges))?;
        if (self.operands.iter()).any(|operand| matches!(operand.0, Operand::Nothing)) {
            let mut lacking = docs.clone();
            lacking.remove(&having(column.map(|column| column.all_codes()).as_slice())?);
            found.add(&lacking);
        }
        match self.comparison {
            Comparison::NotEqual => docs.remove(&found),
            _ => *docs = found,
        }
        Ok(())
    }

    /// The codes that pass; for [`Comparison::NotEqual`], those that fail.
    fn add_ranges(
        &self,
        column: &Column<'_>,
        operand: &Operand,
        ranges: &mut Vec<Range<u32>>,
    ) -> Decoded<()> {
        match operand {
            Operand::Nothing => {}
            Operand::Key(key) => {
                ranges.push(self.beside(column.codes_equal_to(key)?, column.all_codes()));
            }
            // Codes follow moments, and near a bound only each date's own clock can tell.
            Operand::Period(period) => {
                let wanted = self.beside(period.bounds(), i64::MIN..i64::MAX);
                let code_at = |bound: i64, shift| column.first_from(bound.saturating_add(shift));
                let first = code_at(wanted.start, -Date::MAX_SHIFT)?;
                let sure_start = code_at(wanted.start, Date::MAX_SHIFT)?;
                let sure_end = code_at(wanted.end, -Date::MAX_SHIFT)?.max(sure_start);
                let end = code_at(wanted.end, Date::MAX_SHIFT)?;
                ranges.push(sure_start..sure_end);
                for code in (first..sure_start).chain(sure_end..end) {
                    if wanted.contains(&period.locate(column.date(code)?)) {
                        ranges.push(code..code + 1);
                    }
                }
            }
        }
        Ok(())
    }

    /// The part of `all` that the comparison picks, given the part that is `equal`.
    fn beside<T>(&self, equal: Range<T>, all: Range<T>) -> Range<T> {
        match self.comparison {
            Comparison::Equal | Comparison::NotEqual => equal,
            Comparison::Less => all.start..equal.start,
            Comparison::AtMost => all.start..equal.end,
            Comparison::Greater => equal.end..all.end,
            Comparison::AtLeast => equal.start..all.end,
        }
    }
}

impl fmt::Display for FieldTest<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let filters: Vec<&str> = self.operands.iter().map(|operand| &*operand.1).collect();
        out.write_str(&filters.join(" or "))
    }
}

/// In order, with none empty and none that meets another.
fn joined(mut ranges: Vec<Range<u32>>) -> Vec<Range<u32>> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|later, first| {
        let meets = later.start <= first.end;
        if meets {
            first.end = first.end.max(later.end);
        }
        meets
    });
    ranges
}

/// A search's filters. `=` repeated on one field means any of the values; otherwise all must hold.
pub(crate) struct FieldTests<'a>(Vec<FieldTest<'a>>);

impl<'a> FieldTests<'a> {
    pub fn new(schema: &'a Schema, filters: &[FieldFilter]) -> Result<Self> {
        let mut tests: Vec<FieldTest<'a>> = Vec::new();
        for filter in filters {
            let test = FieldTest::new(schema, filter)?;
            let is_alike = |other: &&mut FieldTest<'_>| {
                other.field == test.field
                    && [other.comparison, test.comparison] == [Comparison::Equal; 2]
            };
            match tests.iter_mut().find(is_alike) {
                Some(alike) => alike.operands.extend(test.operands),
                None => tests.push(test),
            }
        }
        Ok(Self(tests))
    }

    /// The live documents that pass; none if there is no filter.
    #[inline]
    pub fn mask(&self, segment: &IndexSegment) -> Decoded<Option<DocMask>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let mut docs = DocMask::live(segment);
        (self.0.iter()).try_for_each(|test| test.keep(segment, &mut docs))?;
        Ok(Some(docs))
    }

    pub fn each(&self) -> &[FieldTest<'a>] {
        &self.0
    }

    /// What a hit must have, in words.
    pub fn described(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(FieldTest::to_string)
    }

    /// Each filter that keeps the document out, in words.
    pub fn failed_by(&self, segment: &IndexSegment, doc: u32) -> Decoded<Vec<String>> {
        let mut failed = Vec::new();
        for test in &self.0 {
            let mut docs = DocMask::none(segment);
            docs.insert(doc);
            test.keep(segment, &mut docs)?;
            failed.extend(
                docs.is_empty()
                    .then(|| format!("it fails the filter {test}")),
            );
        }
        Ok(failed)
    }
}
