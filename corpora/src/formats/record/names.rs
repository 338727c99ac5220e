//! Which field or column holds the id, the title, the URL and the text?

use crate::ReadOptions;
use crate::columns::listing;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Id,
    Title,
    Url,
    Text,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Id, Self::Title, Self::Url, Self::Text];

    /// Best first: a record with both `text` and `content` is read by its `text`.
    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Id => &["id", "_id", "docid", "doc_id", "编号", "編號"],
            Self::Title => &["title", "标题", "標題"],
            Self::Url => &["url", "网址", "網址", "链接", "連結"],
            Self::Text => &[
                "text", "content", "body", "contents", "正文", "内容", "內容", "文本", "內文",
            ],
        }
    }

    pub fn word(self) -> &'static str {
        self.usual_names()[0]
    }
}

/// How well a name suits a role; lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    /// Which of the role's names it is.
    pub choice: usize,
    is_inexact: bool,
}

/// The names that the options give, or else the usual ones.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a>(pub &'a ReadOptions);

impl<'a> Names<'a> {
    /// The user's names for the role.
    pub fn chosen(self, role: Role) -> &'a [String] {
        match role {
            Role::Id => self.0.id_field.as_slice(),
            Role::Title => self.0.title_field.as_slice(),
            Role::Url => self.0.url_field.as_slice(),
            Role::Text => &self.0.text_field,
        }
    }

    /// Best first. A field of HTML is the text of a record that has no other.
    pub fn of(self, role: Role) -> impl Iterator<Item = &'a str> {
        let (usual, given) = match (self.chosen(role), role) {
            ([], Role::Text) => (role.usual_names(), &*self.0.html_field),
            ([], _) => (role.usual_names(), &[][..]),
            (chosen, _) => (&[][..], chosen),
        };
        (usual.iter().copied()).chain(given.iter().map(String::as_str))
    }

    pub fn rank(self, role: Role, name: &str) -> Option<Rank> {
        let (choice, wanted) = (self.of(role).enumerate()).find(|(_, own)| is_named(name, own))?;
        let is_inexact = name.trim() != wanted;
        Some(Rank { choice, is_inexact })
    }

    /// Every name that the user gave, each with its flag.
    pub fn asked(self) -> impl Iterator<Item = (String, &'a str)> {
        let with = |flag: String, name: &'a String| (flag, name.as_str());
        let roles = Role::ALL.into_iter().flat_map(move |role| {
            let flag = format!("--{}-field", role.word());
            (self.chosen(role).iter()).map(move |name| with(flag.clone(), name))
        });
        let html = (self.0.html_field.iter()).map(move |name| with("--html-field".into(), name));
        let fields = (self.0.fields.iter()).map(move |field| with("--field".into(), &field.name));
        roles.chain(html).chain(fields)
    }

    /// Says that a record or table has nothing for the role. `noun` is "field" or "column".
    pub fn missing(
        wanted: Option<&str>,
        role: Role,
        noun: &str,
        found: &[impl AsRef<str>],
    ) -> String {
        let (word, found) = (role.word(), listing(found));
        let wanted = wanted.map_or_else(|| word.to_owned(), |name| format!("{name:?}"));
        format!("no {wanted} {noun} (found {found}); name the right one with --{word}-field")
    }
}

/// Whether the user means this field: in any letter case, and with or without jq's `[]`.
pub(crate) fn is_named(name: &str, wanted: &str) -> bool {
    let (name, wanted) = (name.trim(), wanted.trim());
    name.eq_ignore_ascii_case(wanted)
        || wanted.contains('[') && name.eq_ignore_ascii_case(&without_brackets(wanted))
}

/// Whether `wanted` is the dotted name of something inside the field.
pub(crate) fn is_inside(name: &str, wanted: &str) -> bool {
    let wanted = without_brackets(wanted);
    let mut dots = wanted.match_indices('.');
    dots.any(|(at, _)| is_named(name, &wanted[..at]))
}

fn without_brackets(path: &str) -> String {
    path.replace("[]", "").replace("[*]", "")
}
