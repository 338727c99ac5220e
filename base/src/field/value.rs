//! A field's value, and the values of one document.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Date, FieldKind, date_text, number};

/// What a document has in one field.
///
/// Its serde form names the variant, for passing it between processes. People are shown
/// [`plain`](Self::plain).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value<'a> {
    /// One text.
    Keyword(#[serde(borrow)] Cow<'a, str>),
    /// An array of texts, none twice.
    Keywords(Vec<Cow<'a, str>>),
    /// A finite number.
    Number(f64),
    /// A date, perhaps with a time.
    Date(Date),
}

/// Text that is not a value of its field's kind.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} {cause}")]
pub struct BadValue {
    text: String,
    cause: &'static str,
}

impl BadValue {
    pub(super) fn new(text: &str, cause: &'static str) -> Self {
        let text = text.chars().take(60).collect();
        Self { text, cause }
    }
}

impl FieldKind {
    /// Reads a value as people save or type it. Blank text is no value.
    pub fn parse(self, text: &str) -> Result<Option<Value<'_>>, BadValue> {
        let text = text.trim();
        let value = match self {
            _ if text.is_empty() => return Ok(None),
            Self::Keyword => Ok(Value::Keyword(text.into())),
            Self::Number => number::parse(text).map(Value::Number),
            Self::Date => date_text::parse(text).map(|period| Value::Date(period.start())),
        };
        value.map(Some).map_err(|cause| BadValue::new(text, cause))
    }

    /// Reads an array. Only a keyword may have several values.
    pub fn parse_list(
        self,
        items: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Option<Value<'static>>, BadValue> {
        let items: Vec<_> = items.into_iter().collect();
        let mut seen = HashSet::new();
        let texts = items.iter().map(|item| item.as_ref().trim());
        let texts: Vec<&str> = texts
            .filter(|text| !text.is_empty() && seen.insert(*text))
            .collect();
        let value = match (self, &texts[..]) {
            (_, []) => None,
            (Self::Keyword, _) => Some(Value::Keywords(texts.into_iter().map(Cow::from).collect())),
            (_, [only]) => self.parse(only)?,
            _ => {
                let cause = "is several values, which only a keyword field may have";
                return Err(BadValue::new(&texts.join(", "), cause));
            }
        };
        Ok(value.map(Value::into_owned))
    }
}

impl Value<'_> {
    /// How many bytes at the start of a number's or a date's [key](Self::for_each_key) give its
    /// size or its moment. The others say how a date was written.
    pub const MAGNITUDE_BYTES: usize = 8;

    /// The kind of field that holds it.
    pub fn kind(&self) -> FieldKind {
        match self {
            Self::Keyword(_) | Self::Keywords(_) => FieldKind::Keyword,
            Self::Number(_) => FieldKind::Number,
            Self::Date(_) => FieldKind::Date,
        }
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Value<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        match self {
            Self::Keyword(text) => Value::Keyword(own(text)),
            Self::Keywords(texts) => Value::Keywords(texts.into_iter().map(own).collect()),
            Self::Number(number) => Value::Number(number),
            Self::Date(date) => Value::Date(date),
        }
    }

    /// Visits the value, or each of an array's, as bytes that sort as the values do. Indexes
    /// store these.
    pub fn for_each_key(&self, mut visit: impl FnMut(&[u8])) {
        match self {
            Self::Keyword(text) => visit(text.as_bytes()),
            Self::Keywords(texts) => texts.iter().for_each(|text| visit(text.as_bytes())),
            Self::Number(number) => visit(&number::to_key(*number)),
            Self::Date(date) => visit(&date.to_key()),
        }
    }

    /// The value that has this key, if any has.
    pub fn from_key(kind: FieldKind, key: &[u8]) -> Option<Value<'_>> {
        Some(match kind {
            FieldKind::Keyword => Value::Keyword(str::from_utf8(key).ok()?.into()),
            FieldKind::Number => Value::Number(number::from_key(key.try_into().ok()?)),
            FieldKind::Date => Value::Date(Date::from_key(key.try_into().ok()?)?),
        })
    }

    /// What people are shown as JSON: text, an array, a number, or a date in ISO 8601.
    pub fn plain(&self) -> impl Serialize {
        Plain(self)
    }
}

struct Plain<'a>(&'a Value<'a>);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Keyword(text) => text.serialize(to),
            Value::Keywords(texts) => texts.serialize(to),
            Value::Number(number) if number::is_whole(*number) => to.serialize_i64(*number as i64),
            Value::Number(number) => to.serialize_f64(*number),
            Value::Date(date) => to.collect_str(date),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keyword(text) => out.write_str(text),
            Self::Keywords(texts) => out.write_str(&texts.join("; ")),
            Self::Number(number) if number::is_whole(*number) => write!(out, "{number}"),
            // This form has an exponent where plain digits would claim to be exact.
            Self::Number(number) if number.abs() >= 1.0 && number.fract() == 0.0 => {
                write!(out, "{number:e}")
            }
            Self::Number(number) => write!(out, "{number:?}"),
            Self::Date(date) => date.fmt(out),
        }
    }
}

/// A document's values, in order of name. A field that it has no value for is absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields<'a>(#[serde(borrow)] Vec<(Cow<'a, str>, Value<'a>)>);

impl<'a> Fields<'a> {
    fn position(&self, name: &str) -> Result<usize, usize> {
        self.0.binary_search_by(|(own, _)| (**own).cmp(name))
    }

    /// Gives a field its value, in place of any other.
    pub fn set(&mut self, name: impl Into<Cow<'a, str>>, value: Value<'a>) {
        let name = name.into();
        match self.position(&name) {
            Ok(at) => self.0[at].1 = value,
            Err(at) => self.0.insert(at, (name, value)),
        }
    }

    /// The value of this field.
    pub fn get(&self, name: &str) -> Option<&Value<'a>> {
        Some(&self.0[self.position(name).ok()?].1)
    }

    /// Each name and value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value<'a>)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// Whether there is no value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Fields<'static> {
        let own = self.0.into_iter();
        let own = own.map(|(name, value)| (name.into_owned().into(), value.into_owned()));
        Fields(own.collect())
    }

    /// For `serialize_with`: what people are shown as JSON, an object of plain values.
    pub fn serialize_plain<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(self.iter().map(|(name, value)| (name, value.plain())))
    }

    /// Continues a content hash. With no value it is unchanged.
    pub(crate) fn hash(&self, mut hash: u64) -> u64 {
        for (name, value) in self.iter() {
            let shape = match value {
                Value::Keyword(_) => 1,
                Value::Number(_) => 2,
                Value::Date(_) => 3,
                Value::Keywords(texts) => 4 + texts.len() as u64,
            };
            hash = xxh3_64_with_seed(name.as_bytes(), hash.wrapping_add(shape));
            value.for_each_key(|key| hash = xxh3_64_with_seed(key, hash));
        }
        hash
    }
}
