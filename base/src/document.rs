//! The document: what readers yield, and what an index takes and gives back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{FieldKind, Fields, Value};

/// One unit of search: a file, a record or a page. It borrows where it can, and absent parts are
/// empty.
///
/// Its serde form is the whole of it, paths on disk included, for passing it between processes.
/// People are shown its [`record`](Self::record).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document<'a> {
    /// Unique in an index.
    #[serde(borrow)]
    pub id: Cow<'a, str>,
    /// A match here counts more than one in the text.
    #[serde(borrow)]
    pub title: Cow<'a, str>,
    /// Stored but not searched.
    #[serde(borrow)]
    pub url: Cow<'a, str>,
    /// The decoded text, without markup.
    #[serde(borrow)]
    pub text: Cow<'a, str>,
    /// What else it visibly holds: a page's other text, a record's other values. A match here
    /// counts far less than one in the text.
    #[serde(borrow)]
    pub rest: Cow<'a, str>,
    /// Its values to filter, sort and count by.
    #[serde(borrow)]
    pub fields: Fields<'a>,
    /// Where the id comes from.
    pub id_kind: IdKind,
    /// The canonical path of its file. Empty for standard input and other streams.
    #[serde(borrow)]
    pub source: Cow<'a, str>,
    /// Its file's path as it was typed, which ids and messages use.
    #[serde(borrow)]
    pub source_name: Cow<'a, str>,
    /// For one of a file's several documents, its line, or its number in a JSON array. An index
    /// does not keep this.
    pub line: Option<u64>,
    /// The encoding it was read in, as the Encoding Standard names it: `UTF-8`, `GBK`, `Big5`. An
    /// index does not keep this.
    #[serde(skip)]
    pub encoding: &'static str,
}

/// Where a document's id comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum IdKind {
    /// The record or the caller gave it.
    #[default]
    Given,
    /// It had none, so the id is its file's name and its line, if any.
    Place,
}

impl<'a> Document<'a> {
    /// A document with only an id and a text.
    pub fn new(id: impl Into<Cow<'a, str>>, text: impl Into<Cow<'a, str>>) -> Self {
        Self {
            id: id.into(),
            text: text.into(),
            ..Self::default()
        }
    }

    /// Sets the title.
    #[must_use]
    pub fn title(mut self, title: impl Into<Cow<'a, str>>) -> Self {
        self.title = title.into();
        self
    }

    /// Sets the URL.
    #[must_use]
    pub fn url(mut self, url: impl Into<Cow<'a, str>>) -> Self {
        self.url = url.into();
        self
    }

    /// Sets the rest.
    #[must_use]
    pub fn rest(mut self, rest: impl Into<Cow<'a, str>>) -> Self {
        self.rest = rest.into();
        self
    }

    /// Gives a field its value.
    #[must_use]
    pub fn field(mut self, name: impl Into<Cow<'a, str>>, value: Value<'a>) -> Self {
        self.fields.set(name, value);
        self
    }

    /// Sets the source.
    #[must_use]
    pub fn source(mut self, source: impl Into<Cow<'a, str>>) -> Self {
        self.source = source.into();
        self
    }

    /// The size of the title, URL, text and rest.
    pub fn content_bytes(&self) -> usize {
        self.title.len() + self.url.len() + self.text.len() + self.rest.len()
    }

    /// Tells a changed document from an unchanged one, whatever its id and source. Indexes store
    /// it, so a part that is added here must leave the hash of a document without that part alone.
    pub fn content_hash(&self) -> u64 {
        let chain = |seed, part: &str| xxh3_64_with_seed(part.as_bytes(), seed);
        let hash = [&*self.title, &self.url, &self.text]
            .into_iter()
            .fold(0, chain);
        self.fields.hash(match &*self.rest {
            "" => hash,
            rest => chain(hash, rest),
        })
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Document<'static> {
        let own = |part: Cow<'_, str>| Cow::Owned(part.into_owned());
        Document {
            id: own(self.id),
            title: own(self.title),
            url: own(self.url),
            text: own(self.text),
            rest: own(self.rest),
            fields: self.fields.into_owned(),
            id_kind: self.id_kind,
            source: own(self.source),
            source_name: own(self.source_name),
            line: self.line,
            encoding: self.encoding,
        }
    }

    /// The JSON that reads back as this document: the parts that it has, and its fields' kinds.
    pub fn export(&self) -> impl Serialize {
        let kinds = self.fields.iter().map(|(name, value)| (name, value.kind()));
        Export {
            id: &self.id,
            title: &self.title,
            url: &self.url,
            text: &self.text,
            rest: &self.rest,
            fields: &self.fields,
            kinds: kinds.collect(),
        }
    }

    /// What people are shown as JSON.
    pub fn record(&self) -> Record<'_> {
        Record {
            id: &self.id,
            title: &self.title,
            url: &self.url,
            text: &self.text,
            rest: &self.rest,
            fields: &self.fields,
        }
    }
}

/// A [`Document`]'s id and content, to serialize.
#[derive(Serialize)]
pub struct Record<'a> {
    id: &'a str,
    title: &'a str,
    url: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    rest: &'a str,
    #[serde(skip_serializing_if = "Fields::is_empty")]
    #[serde(serialize_with = "Fields::serialize_plain")]
    fields: &'a Fields<'a>,
}

#[derive(Serialize)]
struct Export<'a> {
    id: &'a str,
    title: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    url: &'a str,
    text: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    rest: &'a str,
    #[serde(skip_serializing_if = "Fields::is_empty")]
    #[serde(serialize_with = "Fields::serialize_plain")]
    fields: &'a Fields<'a>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    kinds: BTreeMap<&'a str, FieldKind>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_covers_every_part_of_the_content_and_nothing_else() {
        let plain = || Document::new("a", "文");
        let changed = [
            plain(),
            Document::new("a", "").title("文"),
            Document::new("a", "").rest("文"),
            plain().title("题"),
            plain().url("题"),
            plain().rest("题"),
            plain().field("价", Value::Number(1.0)),
            plain().field("价", Value::Number(2.0)),
            plain().field("量", Value::Number(2.0)),
            plain().field("价", Value::Keyword("2".into())),
            plain().field("价", Value::Keywords(vec!["2".into()])),
        ];
        let hashes: std::collections::HashSet<_> =
            changed.iter().map(Document::content_hash).collect();
        assert_eq!(hashes.len(), changed.len());
        let moved = Document::new("b", "文").source("/elsewhere");
        assert_eq!(moved.content_hash(), plain().content_hash());
    }
}
