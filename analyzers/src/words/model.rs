//! A model's file, format 1. It is used where it lies, so the built-in one takes no time to load.
//!
//! ```text
//! model   = "ZICIWORD" format:u32 weights{10} vocabulary:table tags tagger:table crc32:u32
//! weights = row{keys} | table       one for each template, as `Template::dense_keys` decides
//! tags    = bytes:u32 (name "\n")*  the tagger's rows have a byte for each name
//! ```
//! Integers are little-endian, and the CRC covers all bytes before it. `table.rs` has the layout of
//! a table. Features are part of the format: a change to any of them takes a new number.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::features::Template;
use super::table::{self, MAX_ROW_BYTES, Table, take_count};
use crate::simd;

const MAGIC: &[u8; 8] = b"ZICIWORD";
const FORMAT: usize = 1;

/// A weight of 1 is stored as this.
pub(super) const WEIGHT_SCALE: f32 = 24.0;

/// Records name it by naming no model, so it never changes; a better one will take a new name.
#[cfg(feature = "words-model")]
static BUILT_IN: Option<&[u8]> = Some(include_bytes!("../../data/words/gsd.model"));
#[cfg(not(feature = "words-model"))]
static BUILT_IN: Option<&[u8]> = None;

/// Why a model of `words` could not be read or trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelError {
    /// The bytes are not a model of ours.
    #[error(
        "this is not a zici model; other tools' models cannot be read, so make one with `zici train`"
    )]
    Foreign,
    /// The model is of a format that this release does not know.
    #[error("this model has format {0}, which this release of zici cannot read; upgrade zici")]
    Format(usize),
    /// The model was cut short or changed.
    #[error(
        "this model is damaged or incomplete; copy it again, or make it again with `zici train`"
    )]
    Damaged,
    /// The crate was built without its `words-model` feature.
    #[error(
        "this build has no built-in model; turn on the `words-model` feature, or use a model of your own"
    )]
    NotBuiltIn,
    /// Tags were asked of a model that has none.
    #[error("this model has no tags; train it on tagged text, or on top of the built-in model")]
    Untagged,
    /// The gold text has more tags than a model can hold.
    #[error(
        "the gold text has {0} different tags, and a model holds at most {MAX_ROW_BYTES}; merge some, or remove the tags"
    )]
    TooManyTags(usize),
    /// The caller stopped the training.
    #[error("training was stopped")]
    Stopped,
}

/// What `words` has learnt: where words end and, perhaps, their parts of speech. Clones share it.
#[derive(Clone, PartialEq)]
pub struct WordModel(Arc<Cow<'static, [u8]>>);

impl WordModel {
    /// The model trained on the Universal Dependencies treebank Chinese-GSD (CC BY-SA 4.0).
    pub fn built_in() -> Result<Self, ModelError> {
        let bytes = BUILT_IN.ok_or(ModelError::NotBuiltIn)?;
        Ok(Self(Arc::new(bytes.into())))
    }

    /// Whether a file that starts with `start` claims to be a model.
    pub fn starts(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// Checks the contents of a model's file.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, ModelError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(ModelError::Foreign)?;
        match take_count(&mut rest).ok_or(ModelError::Damaged)? {
            FORMAT => {}
            other => return Err(ModelError::Format(other)),
        }
        let is_whole = (bytes.split_last_chunk())
            .is_some_and(|(body, crc)| crc32fast::hash(body).to_le_bytes() == *crc);
        let names_are_words = |tables: Tables<'_>| tables.tags().all(is_tag);
        if !is_whole || !Tables::of(&bytes).is_some_and(names_are_words) {
            return Err(ModelError::Damaged);
        }
        Ok(Self(Arc::new(bytes.into())))
    }

    /// The contents of its file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// Whether it can tag words.
    pub fn has_tags(&self) -> bool {
        self.tables().tag_count > 0
    }

    pub(super) fn tables(&self) -> Tables<'_> {
        Tables::of(&self.0).expect("every model is checked or made here")
    }

    /// Rows are sorted by key, and a dense template has all of its keys.
    pub(super) fn assemble(
        weights: &[Rows],
        vocabulary: &Rows,
        tags: &[&str],
        tagger: &Rows,
    ) -> Self {
        let mut out = MAGIC.to_vec();
        out.extend((FORMAT as u32).to_le_bytes());
        for (template, rows) in Template::ALL.iter().zip(weights) {
            match template.dense_keys() {
                Some(_) => out.extend(rows.iter().flat_map(|row| &row.1)),
                None => table::write(rows, template.row_bytes(), &mut out),
            }
        }
        table::write(vocabulary, 1, &mut out);
        let names: String = tags.iter().flat_map(|&tag| [tag, "\n"]).collect();
        out.extend((names.len() as u32).to_le_bytes());
        out.extend(names.bytes());
        table::write(tagger, tags.len(), &mut out);
        out.extend(crc32fast::hash(&out).to_le_bytes());
        Self(Arc::new(out.into()))
    }
}

/// Whether `name` can stand after a word in a line of output.
pub(super) fn is_tag(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c: char| c.is_whitespace() || c.is_control())
}

/// Keys with their rows.
pub(super) type Rows = Vec<(u32, Vec<u8>)>;

/// The parts of a model. Finding them reads only their lengths.
#[derive(Default)]
pub(super) struct Tables<'a> {
    dense: [&'a [u8]; Template::ALL.len()],
    sparse: [Table<'a>; Template::ALL.len()],
    pub vocabulary: Table<'a>,
    tag_names: &'a str,
    pub tag_count: usize,
    pub tagger: Table<'a>,
}

impl<'a> Tables<'a> {
    fn of(model: &'a [u8]) -> Option<Self> {
        let (bytes, mut tables) = (&mut model.get(MAGIC.len() + 4..)?, Self::default());
        for (i, template) in Template::ALL.iter().enumerate() {
            let row_bytes = template.row_bytes();
            match template.dense_keys() {
                Some(keys) => tables.dense[i] = bytes.split_off(..keys as usize * row_bytes)?,
                None => tables.sparse[i] = Table::take(bytes, row_bytes)?,
            }
        }
        tables.vocabulary = Table::take(bytes, 1)?;
        let names = take_count(bytes)?;
        tables.tag_names = str::from_utf8(bytes.split_off(..names)?).ok()?;
        tables.tag_count = tables.tags().count();
        tables.tagger = Table::take(bytes, tables.tag_count)?;
        (bytes.len() == size_of::<u32>()).then_some(tables)
    }

    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.tag_names.split_terminator('\n')
    }

    /// Starts loading the row of `key`.
    #[inline(always)]
    pub fn prefetch(&self, template: Template, key: u32) {
        let row_bytes = template.row_bytes();
        let at = key as usize * row_bytes + row_bytes / 2;
        simd::prefetch(self.dense[template as usize], at);
    }

    /// Where the row of `key` is.
    #[inline(always)]
    pub fn find(&self, template: Template, key: u32) -> u32 {
        match template.dense_keys() {
            Some(_) => key,
            None => self.sparse[template as usize].find(key, template.row_bytes()),
        }
    }

    #[inline(always)]
    pub fn row(&self, template: Template, found: u32) -> &'a [u8] {
        let row_bytes = template.row_bytes();
        let at = found as usize * row_bytes;
        match template.dense_keys() {
            Some(_) => &self.dense[template as usize][at..at + row_bytes],
            None => self.sparse[template as usize].row_in(found, row_bytes),
        }
    }

    /// The keys that have rows in a table.
    pub fn sparse_keys(&self, template: Template) -> impl Iterator<Item = u32> {
        let rows = self.sparse[template as usize].rows(template.row_bytes());
        rows.map(|row| row.0)
    }
}

impl fmt::Debug for WordModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "WordModel({} bytes)", self.0.len())
    }
}

impl Serialize for WordModel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(self.as_bytes()))
    }
}

impl<'de> Deserialize<'de> for WordModel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        let model = bytes.map_or(Err(ModelError::Damaged), Self::from_bytes);
        model.map_err(serde::de::Error::custom)
    }
}
