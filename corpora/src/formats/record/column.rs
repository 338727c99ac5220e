//! What a column is for, worked out once from its name.

use zici_base::{Field, FieldKind};

use super::names::{Names, Rank, Role, is_named};
use crate::columns::Summary;
use crate::formats::Request;

/// A part of the records that `extract --json` and `export` write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exported {
    Content,
    Encoding,
    /// The value of the field whose name follows `fields.`.
    Field,
    /// The kind of the field whose name follows `kinds.`.
    Kind,
}

pub(super) const EXPORTED_OBJECTS: [&str; 2] = ["fields", "kinds"];

pub(super) struct Column<'a> {
    pub summary: Summary,
    ranks: [Option<Rank>; Role::ALL.len()],
    /// Its role, if it has just one and its values are used for nothing else.
    pub sole_role: Option<Role>,
    pub is_html: bool,
    /// The field that its values are kept in.
    pub field: Option<&'a Field>,
    pub exported: Option<Exported>,
    pub is_sampled: bool,
}

impl<'a> Column<'a> {
    /// `full_name` is from the top of the file, if that wraps its records in an object.
    pub fn new(name: &str, full_name: &str, request: Request<'a>) -> Self {
        let names = request.names();
        let is_asked = |wanted: &str| is_named(name, wanted) || is_named(full_name, wanted);
        let schema = &request.settings.schema;
        let field = (schema.get(name)).or_else(|| schema.iter().find(|own| is_asked(&own.name)));
        let exported = match name.split_once('.') {
            Some(("fields", _)) => Some(Exported::Field),
            Some(("kinds", _)) => Some(Exported::Kind),
            _ if name == "encoding" => Some(Exported::Encoding),
            _ => (["id", "title", "url", "text", "rest"].contains(&name))
                .then_some(Exported::Content),
        };
        let ranks = Role::ALL.map(|role| rank(names, role, name, full_name));
        let mut roles = Role::ALL
            .into_iter()
            .filter(|&role| ranks[role as usize].is_some());
        let is_html = names.0.html_field.iter().any(|wanted| is_asked(wanted));
        Self {
            summary: Summary::new(name, full_name, field.is_some()),
            ranks,
            sole_role: roles
                .next()
                .filter(|_| roles.next().is_none() && field.is_none() && !is_html),
            is_html,
            field,
            exported,
            is_sampled: field.is_none() && !name.is_empty() && request.samples(name),
        }
    }

    pub fn rank(&self, role: Role) -> Option<Rank> {
        self.ranks[role as usize]
    }

    /// For a column below `fields` or `kinds`.
    pub fn exported_field(&self) -> &str {
        (self.summary.name.split_once('.')).map_or("", |(_, field)| field)
    }
}

fn rank(names: Names<'_>, role: Role, name: &str, full_name: &str) -> Option<Rank> {
    names
        .rank(role, name)
        .or_else(|| names.rank(role, full_name))
}

pub(super) fn kind_named(name: &str) -> Option<FieldKind> {
    FieldKind::ALL.into_iter().find(|kind| kind.name() == name)
}
