//! Which field or column holds the id, the title, the URL and the text?

use crate::ReadOptions;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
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

    fn word(self) -> &'static str {
        self.usual_names()[0]
    }
}

/// For each role, the user's name for it, if the usual ones are not to be used.
pub(super) struct FieldNames([Option<String>; 4]);

impl FieldNames {
    pub fn new(options: &ReadOptions) -> Self {
        let ReadOptions {
            id_field,
            title_field,
            url_field,
            text_field,
            ..
        } = options;
        Self([id_field, title_field, url_field, text_field].map(Clone::clone))
    }

    pub fn chosen(&self, role: Role) -> Option<&str> {
        self.0[role as usize].as_deref()
    }

    /// How well a field of this name suits the role, if at all; lower is better.
    pub fn rank(&self, role: Role, name: &str) -> Option<usize> {
        let name = name.trim();
        let rank = |(index, wanted): (usize, &str)| {
            name.eq_ignore_ascii_case(wanted)
                .then(|| 2 * index + usize::from(name != wanted))
        };
        match self.chosen(role) {
            Some(wanted) => rank((0, wanted.trim())),
            None => role
                .usual_names()
                .iter()
                .copied()
                .enumerate()
                .find_map(rank),
        }
    }

    /// Says that a record or table has nothing for the role. `noun` is "field" or "column".
    pub fn missing(&self, role: Role, noun: &str, found: &[impl AsRef<str>]) -> String {
        const MAX_NAMES: usize = 20;
        const MAX_NAME_CHARS: usize = 30;
        let short = |name: &str| name.chars().take(MAX_NAME_CHARS).collect::<String>();
        let mut names: Vec<_> = found
            .iter()
            .take(MAX_NAMES)
            .map(|name| format!("{:?}", short(name.as_ref())))
            .collect();
        if found.len() > MAX_NAMES {
            names.push("…".to_owned());
        }
        let names = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        let word = role.word();
        let wanted = self
            .chosen(role)
            .map_or_else(|| word.to_owned(), |name| format!("{name:?}"));
        format!("no {wanted} {noun} (found {names}); name the right one with --{word}-field")
    }
}
