//! What does each document have in a field? Columns; `docs/format.md` gives their bytes.
//!
//! A column holds the field's distinct values in order, and for each document a *code*: 0 for no
//! value, or the value's number from 1. So a filter is a range of codes, sorting compares codes
//! and a facet counts them, whatever the field's kind.

mod builder;
mod codes;
mod filter;

pub(crate) use builder::ColumnsBuilder;
pub(crate) use codes::{Codes, NO_VALUE, Order};
pub(crate) use filter::FieldTests;
pub use filter::{Comparison, FieldFilter};

use crate::codec::{Input, u32_at};
use crate::error::{Damage, Decoded, ensure};
use crate::segment::{IndexSegment, Section, as_text, partition_point};
use std::ops::Range;
use zici_base::{Date, Field, FieldKind, Fields, Schema, Value};

const BAD_VALUE: Damage = Damage("a field's value is unreadable");
/// In the end of a document's codes: they were given as an array, even if of one.
const IS_ARRAY: u32 = 1 << 31;

/// The bytes of each code, in a column of so many values.
fn code_bytes(values: u32) -> u64 {
    match values {
        ..=0xFF => 1,
        0x100..=0xFFFF => 2,
        _ => 4,
    }
}

/// One field of one segment. Its parts are read, and verified, on demand.
#[derive(Clone, Copy)]
pub(crate) struct Column<'a> {
    segment: &'a IndexSegment,
    name: &'a str,
    kind: FieldKind,
    /// Distinct values.
    values: u32,
    /// Where each part starts in the section. The first is empty unless a document has an array,
    /// and the third unless the field is a keyword.
    code_ends: u64,
    codes: u64,
    key_ends: u64,
    keys: u64,
    /// The length of each key, if the field is no keyword.
    key_bytes: u64,
}

impl IndexSegment {
    /// Visits the columns, in order of name.
    fn for_each_column<'a>(&'a self, mut visit: impl FnMut(Column<'a>)) -> Decoded<()> {
        if self.section_len(Section::Columns) == 0 {
            return Ok(());
        }
        let mut at = 4 + u64::from(u32_at(self.slice(Section::Columns, 0, 4)?, 0));
        let mut list = Input(self.slice(Section::Columns, 4, at)?);
        while !list.is_empty() {
            let name = as_text(list.prefixed()?)?;
            let [kind] = list.array()?;
            let kind = *FieldKind::ALL.get(usize::from(kind)).ok_or(BAD_VALUE)?;
            let [values, array_codes, all_keys] = [list.u32()?, list.u32()?, list.u32()?];
            let documents = u64::from(self.documents());
            let (ends, code_count) = match array_codes {
                0 => (0, documents),
                count => (documents, count.into()),
            };
            let (code_ends, codes) = (at, at + 4 * ends);
            let key_ends = codes + code_count * code_bytes(values);
            let keys = key_ends + 4 * u64::from(values) * u64::from(kind == FieldKind::Keyword);
            at = keys + u64::from(all_keys);
            // Tying the count to the file's size keeps a wrong one from causing a huge allocation.
            let fits = at <= self.section_len(Section::Columns)
                && (kind == FieldKind::Keyword || values <= all_keys);
            ensure(fits, "a column lies outside its table")?;
            visit(Column {
                segment: self,
                name,
                kind,
                values,
                code_ends,
                codes,
                key_ends,
                keys,
                key_bytes: (all_keys / values.max(1)).into(),
            });
        }
        Ok(())
    }

    pub fn columns(&self) -> Decoded<SegmentColumns<'_>> {
        let mut columns = Vec::new();
        self.for_each_column(|column| columns.push(column))?;
        Ok(SegmentColumns(columns))
    }

    /// None if no document here has a value in the field.
    pub fn column(&self, field: &Field) -> Decoded<Option<Column<'_>>> {
        let mut found = None;
        self.for_each_column(|column| {
            if column.name == field.name && column.kind == field.kind {
                found = Some(column);
            }
        })?;
        Ok(found)
    }
}

/// All the columns of a segment.
pub(crate) struct SegmentColumns<'a>(Vec<Column<'a>>);

impl<'a> SegmentColumns<'a> {
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        self.0.iter().map(|column| Field {
            name: column.name.to_owned(),
            kind: column.kind,
        })
    }

    pub fn values(&self, doc: u32) -> Decoded<Fields<'a>> {
        let mut fields = Fields::default();
        for column in &self.0 {
            if let Some(value) = column.value_of(doc)? {
                fields.set(column.name, value);
            }
        }
        Ok(fields)
    }

    /// Checks everything that a filter or a sort takes for granted.
    pub fn verify(&self, schema: &Schema) -> Decoded<()> {
        let is_declared = |field: Field| schema.get(&field.name) == Some(&field);
        ensure(
            self.fields().all(is_declared) && self.0.is_sorted_by(|a, b| a.name < b.name),
            "it has a field that the index lacks",
        )?;
        for column in &self.0 {
            let mut before = None;
            for code in column.all_codes() {
                let key = Some(column.key(code)?);
                ensure(before < key, "a field's values are out of order")?;
                column.value(code)?;
                before = key;
            }
            (0..column.segment.documents()).try_for_each(|doc| column.value_of(doc).map(drop))?;
        }
        Ok(())
    }
}

impl<'a> Column<'a> {
    #[inline]
    fn bytes(&self, part: u64, range: Range<u64>) -> Decoded<&'a [u8]> {
        (self.segment).slice(Section::Columns, part + range.start, part + range.end)
    }

    /// The entry before `index` and the entry at it, in a part that lists where things end.
    #[inline]
    fn span(&self, ends: u64, index: u32) -> Decoded<Range<u32>> {
        let after = 4 * (u64::from(index) + 1);
        let around = self.bytes(ends, after.saturating_sub(8)..after)?;
        let start = if index == 0 { 0 } else { u32_at(around, 0) };
        Ok(start..u32_at(around, around.len() - 4))
    }

    /// The codes of the values.
    pub fn all_codes(&self) -> Range<u32> {
        1..self.values.saturating_add(1)
    }

    /// The code of every document.
    pub fn codes(&self) -> Decoded<Codes<'a>> {
        Ok(Codes {
            ends: self
                .bytes(self.code_ends, 0..self.codes - self.code_ends)?
                .as_chunks()
                .0,
            codes: self.bytes(self.codes, 0..self.key_ends - self.codes)?,
            width: code_bytes(self.values) as usize,
        })
    }

    /// The codes of one document, and whether they are an array.
    pub fn codes_of(&self, doc: u32) -> Decoded<(impl Iterator<Item = u32> + use<'a>, bool)> {
        let span = match self.code_ends == self.codes {
            true => doc..doc + 1,
            false => self.span(self.code_ends, doc)?,
        };
        let width = code_bytes(self.values);
        let [start, end] = [span.start, span.end].map(|at| u64::from(at & !IS_ARRAY) * width);
        let codes = self
            .bytes(self.codes, start..end)?
            .chunks_exact(width as usize);
        let codes = codes.map(codes::read).filter(|&code| code != NO_VALUE);
        Ok((codes, span.end & IS_ARRAY != 0))
    }

    /// The value with this code, as bytes that sort as values do.
    #[inline]
    pub fn key(&self, code: u32) -> Decoded<&'a [u8]> {
        ensure(self.all_codes().contains(&code), BAD_VALUE.0)?;
        let range = match self.kind {
            FieldKind::Keyword => {
                let span = self.span(self.key_ends, code - 1)?;
                span.start.into()..span.end.into()
            }
            _ => u64::from(code - 1) * self.key_bytes..u64::from(code) * self.key_bytes,
        };
        self.bytes(self.keys, range)
    }

    /// What of its key orders a value: one moment is the same in every zone.
    pub fn sort_key(&self, code: u32) -> Decoded<&'a [u8]> {
        match self.kind {
            FieldKind::Keyword => self.key(code),
            _ => self
                .key(code)?
                .get(..Value::MAGNITUDE_BYTES)
                .ok_or(BAD_VALUE),
        }
    }

    pub fn value(&self, code: u32) -> Decoded<Value<'a>> {
        Value::from_key(self.kind, self.key(code)?).ok_or(BAD_VALUE)
    }

    pub fn date(&self, code: u32) -> Decoded<Date> {
        match self.value(code)? {
            Value::Date(date) => Ok(date),
            _ => Err(BAD_VALUE),
        }
    }

    fn value_of(&self, doc: u32) -> Decoded<Option<Value<'a>>> {
        let (mut codes, is_array) = self.codes_of(doc)?;
        if !is_array {
            return codes.next().map(|code| self.value(code)).transpose();
        }
        ensure(self.kind == FieldKind::Keyword, BAD_VALUE.0)?;
        let texts = codes.map(|code| Ok(as_text(self.key(code)?)?.into()));
        Ok(Some(Value::Keywords(texts.collect::<Decoded<_>>()?)))
    }

    /// The first code that is not before something, or the one after the last.
    fn first_code(&self, mut is_before: impl FnMut(u32) -> Decoded<bool>) -> Decoded<u32> {
        let before = partition_point(self.values.into(), |at| is_before(at as u32 + 1))?;
        Ok((before as u32).saturating_add(1))
    }

    /// The codes with this [`sort_key`](Self::sort_key): if there are none, where they would be.
    pub fn codes_equal_to(&self, key: &[u8]) -> Decoded<Range<u32>> {
        let start = self.first_code(|code| Ok(self.sort_key(code)? < key))?;
        Ok(start..self.first_code(|code| Ok(self.sort_key(code)? <= key))?)
    }

    /// The code of the first date at or after this moment.
    pub fn first_from(&self, moment: i64) -> Decoded<u32> {
        self.first_code(|code| Ok(self.date(code)?.moment() < moment))
    }
}
