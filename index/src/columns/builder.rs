//! Columns while their documents are gathered: each value as it came, numbered only at the end.

use super::{IS_ARRAY, code_bytes};
use crate::codec::{Output, u64_at};
use crate::error::{Decoded, Result};
use crate::segment::IndexSegment;
use rayon::prelude::*;
use zici_base::{Field, FieldKind, Fields, Schema, Value};

/// An entry, and what sorting and numbering it takes.
const ENTRY_MEMORY: usize = 32;

#[derive(Default)]
pub(crate) struct ColumnsBuilder {
    /// In order of field.
    columns: Vec<ColumnBuilder>,
    memory: usize,
}

struct ColumnBuilder {
    field: Field,
    /// For each value, its document, perhaps with [`IS_ARRAY`]. Documents never fall.
    docs: Vec<u32>,
    key_ends: Vec<u32>,
    keys: Vec<u8>,
}

impl ColumnsBuilder {
    /// For so many documents, each of which gets a code in every column.
    pub fn memory(&self, documents: usize) -> usize {
        self.memory + 4 * documents * self.columns.len()
    }

    fn column(&mut self, name: &str, kind: FieldKind) -> usize {
        let own =
            |column: &ColumnBuilder| (&*column.field.name, column.field.kind).cmp(&(name, kind));
        self.columns.binary_search_by(own).unwrap_or_else(|at| {
            let name = name.to_owned();
            let column = ColumnBuilder {
                field: Field { name, kind },
                docs: Vec::new(),
                key_ends: Vec::new(),
                keys: Vec::new(),
            };
            self.columns.insert(at, column);
            at
        })
    }

    fn push_key(&mut self, column: usize, doc: u32, key: &[u8]) {
        let column = &mut self.columns[column];
        column.docs.push(doc);
        column.keys.extend_from_slice(key);
        column.key_ends.push(column.keys.len() as u32);
        self.memory += ENTRY_MEMORY + key.len();
    }

    /// Takes the values of the latest document.
    pub fn push(&mut self, doc: u32, fields: &Fields<'_>) {
        for (name, value) in fields.iter() {
            let column = self.column(name, value.kind());
            let flag = if matches!(value, Value::Keywords(_)) {
                IS_ARRAY
            } else {
                0
            };
            value.for_each_key(|key| self.push_key(column, doc | flag, key));
        }
    }

    /// Takes another builder's values, whose documents are numbered from `first_doc` here.
    pub fn append(&mut self, first_doc: u32, other: &Self) {
        for theirs in &other.columns {
            let column = self.column(&theirs.field.name, theirs.field.kind);
            for (at, doc) in theirs.docs.iter().enumerate() {
                self.push_key(column, first_doc + doc, theirs.key(at));
            }
        }
    }

    /// Takes the values of a segment's live documents, which are numbered from `first_doc` here.
    pub fn append_live(&mut self, first_doc: u32, source: &IndexSegment) -> Decoded<()> {
        let columns = source.columns()?;
        for (own, doc) in (first_doc..).zip(source.live()) {
            self.push(own, &columns.values(doc)?);
        }
        Ok(())
    }

    /// The section; empty if there is no value.
    pub fn encode(&self, documents: u32) -> Result<Vec<u8>> {
        if self.columns.is_empty() {
            return Ok(Vec::new());
        }
        // Too many fields are refused before each takes room for every document.
        let mut schema = Schema::default();
        for column in &self.columns {
            schema.declare(&column.field.clone().into())?;
        }
        let columns = self.columns.par_iter();
        let (entries, bodies): (Vec<_>, Vec<_>) = columns.map(|own| own.encode(documents)).unzip();
        let list_bytes: usize = entries.iter().map(Output::len).sum();
        let mut section = (list_bytes as u32).to_le_bytes().to_vec();
        for part in entries.into_iter().chain(bodies) {
            section.extend_from_slice(part.bytes());
        }
        Ok(section)
    }
}

impl ColumnBuilder {
    fn key(&self, at: usize) -> &[u8] {
        let start = at.checked_sub(1).map_or(0, |before| self.key_ends[before]);
        &self.keys[start as usize..self.key_ends[at] as usize]
    }

    /// The code of each entry, and an entry for each code.
    fn number(&self) -> (Vec<u32>, Vec<u32>) {
        // Most comparisons end at the first eight bytes, which travel with the entry.
        let head = |at: u32| (u64_at(self.key(at as usize), 0).swap_bytes(), at);
        let compare = |a: &(u64, u32), b: &(u64, u32)| {
            let whole = || self.key(a.1 as usize).cmp(self.key(b.1 as usize));
            a.0.cmp(&b.0).then_with(whole)
        };
        let mut order: Vec<(u64, u32)> = (0..self.docs.len() as u32).map(head).collect();
        order.sort_unstable_by(compare);
        let (mut codes, mut distinct) = (vec![0; order.len()], Vec::new());
        for same in order.chunk_by(|a, b| compare(a, b).is_eq()) {
            distinct.push(same[0].1);
            for &(_, at) in same {
                codes[at as usize] = distinct.len() as u32;
            }
        }
        (codes, distinct)
    }

    /// The column's entry in the list of columns, and its body.
    fn encode(&self, documents: u32) -> (Output, Output) {
        let ((codes, distinct), mut body) = (self.number(), Output::default());
        let has_arrays = self.docs.iter().any(|doc| doc & IS_ARRAY != 0);
        let width = code_bytes(distinct.len() as u32) as usize;
        if has_arrays {
            let (mut entries, mut end) = (self.docs.iter().peekable(), 0u32);
            for doc in 0..documents {
                let mut flag = 0;
                while let Some(entry) = entries.next_if(|&&entry| entry & !IS_ARRAY == doc) {
                    (end, flag) = (end + 1, entry & IS_ARRAY);
                }
                body.put(&(end | flag).to_le_bytes());
            }
            codes
                .iter()
                .for_each(|code| body.put(&code.to_le_bytes()[..width]));
        } else {
            body.put(&vec![0; documents as usize * width]);
            for (&doc, code) in self.docs.iter().zip(&codes) {
                body.overwrite(doc as usize * width, &code.to_le_bytes()[..width]);
            }
        }
        let (keys, mut key_bytes) = (distinct.iter().map(|&at| self.key(at as usize)), 0);
        for key in keys.clone() {
            key_bytes += key.len() as u32;
            if self.field.kind == FieldKind::Keyword {
                body.put(&key_bytes.to_le_bytes());
            }
        }
        keys.for_each(|key| body.put(key));

        let mut entry = Output::default();
        entry.prefixed(self.field.name.as_bytes());
        entry.put(&[self.field.kind as u8]);
        let array_codes = if has_arrays { codes.len() as u32 } else { 0 };
        for count in [distinct.len() as u32, array_codes, key_bytes] {
            entry.put(&count.to_le_bytes());
        }
        (entry, body)
    }
}
