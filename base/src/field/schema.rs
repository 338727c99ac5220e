//! Which fields an index has, and of what kinds.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Each field costs every document at least a byte.
const MAX_FIELDS: usize = 256;

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FieldKind {
    /// Any text, or several, compared as written.
    Keyword,
    /// A 64-bit floating-point number.
    Number,
    /// A year, a month, a day or a time.
    Date,
}

impl FieldKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Keyword, Self::Number, Self::Date];

    /// As a declaration spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Keyword => "keyword",
            Self::Number => "number",
            Self::Date => "date",
        }
    }
}

impl fmt::Display for FieldKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

/// A field of an index. It prints as its declaration, such as `price:number`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Field {
    /// As records, filters and hits spell it.
    pub name: String,
    /// Fixed until the index is built again.
    pub kind: FieldKind,
}

impl fmt::Display for Field {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.name, self.kind)
    }
}

/// A request to keep a field: `NAME`, or `NAME:KIND`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Declaration {
    /// The field's name.
    pub name: String,
    /// If absent, the kind that the index has for it, or else a keyword.
    pub kind: Option<FieldKind>,
}

impl FromStr for Declaration {
    type Err = FieldError;

    fn from_str(text: &str) -> Result<Self, FieldError> {
        let refuse = || FieldError::BadDeclaration(text.to_owned());
        let (name, kind) = match text.rsplit_once([':', '：']) {
            None => (text, None),
            Some((name, given)) => {
                let is_given = |kind: &FieldKind| given.trim().eq_ignore_ascii_case(kind.name());
                let kind = FieldKind::ALL.into_iter().find(is_given);
                (name, Some(kind.ok_or_else(refuse)?))
            }
        };
        match name.trim() {
            "" => Err(refuse()),
            name => Ok(Self {
                name: name.to_owned(),
                kind,
            }),
        }
    }
}

impl TryFrom<String> for Declaration {
    type Error = FieldError;

    fn try_from(text: String) -> Result<Self, FieldError> {
        text.parse()
    }
}

impl From<Declaration> for String {
    fn from(Declaration { name, kind }: Declaration) -> Self {
        kind.map_or_else(|| name.clone(), |kind| format!("{name}:{kind}"))
    }
}

impl From<Field> for Declaration {
    fn from(Field { name, kind }: Field) -> Self {
        let kind = Some(kind);
        Self { name, kind }
    }
}

/// Why a field cannot be declared or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum FieldError {
    #[error(
        "{0:?} does not declare a field; write NAME, NAME:keyword, NAME:number or NAME:date (a name with a colon needs its kind)"
    )]
    BadDeclaration(String),
    #[error(
        "the field {:?} is a {}, and cannot also be a {other}; to change its kind, build the index again from its files",
        .field.name, .field.kind
    )]
    OtherKind { field: Field, other: FieldKind },
    #[error("an index may have {MAX_FIELDS} fields; name those to keep with --field")]
    TooMany,
    #[error("there is no field {name:?}; {}", .known.listing())]
    Unknown { name: String, known: Schema },
}

/// An index's fields, in the order in which they were declared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema(Vec<Field>);

impl Schema {
    /// Adds the field, unless it is there already.
    pub fn declare(&mut self, declaration: &Declaration) -> Result<(), FieldError> {
        match (self.get(&declaration.name), declaration.kind) {
            (Some(field), Some(other)) if other != field.kind => Err(FieldError::OtherKind {
                field: field.clone(),
                other,
            }),
            (Some(_), _) => Ok(()),
            (None, _) if self.0.len() == MAX_FIELDS => Err(FieldError::TooMany),
            (None, kind) => {
                self.0.push(Field {
                    name: declaration.name.clone(),
                    kind: kind.unwrap_or(FieldKind::Keyword),
                });
                Ok(())
            }
        }
    }

    /// The field with just this name.
    pub fn get(&self, name: &str) -> Option<&Field> {
        self.iter().find(|field| field.name == name)
    }

    /// The field that a person means: the one with this name, or the only one that has it in
    /// another letter case.
    pub fn find(&self, name: &str) -> Result<&Field, FieldError> {
        let mut alike = self
            .iter()
            .filter(|field| field.name.eq_ignore_ascii_case(name));
        let found = self.get(name);
        let found = found.or_else(|| alike.next().filter(|_| alike.next().is_none()));
        found.ok_or_else(|| FieldError::Unknown {
            name: name.to_owned(),
            known: self.clone(),
        })
    }

    /// Each field.
    pub fn iter(&self) -> std::slice::Iter<'_, Field> {
        self.0.iter()
    }

    /// Whether there is no field.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn listing(&self) -> String {
        match self.is_empty() {
            true => "the index has no fields; keep some with --field NAME or --all-fields".into(),
            false => format!("the index has {self}"),
        }
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<String> = self.iter().map(Field::to_string).collect();
        out.write_str(&fields.join(", "))
    }
}
