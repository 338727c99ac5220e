//! What every page knows: its request, its language, and how to link to the others.

use url::form_urlencoded;
use zici_base::Cancel;
use zici_index::Parameter;

use crate::Source;
use crate::language::Language;
use crate::params::Params;

/// Choices that follow the visitor from page to page, in the URL.
const LASTING: [&str; 2] = ["topic", "lang"];
const SEARCH: [&str; 7] = ["q", "collapse", "page", "dates", "from", "to", "more"];

pub(crate) struct Frame<'a> {
    pub source: &'a Source,
    pub path: &'a str,
    pub params: &'a Params,
    pub language: Language,
    pub cancel: &'a Cancel,
}

/// A parameter's name and new value. An empty value removes it.
type Change<'a> = (&'a str, &'a str);

impl<'a> Frame<'a> {
    pub fn new(
        source: &'a Source,
        path: &'a str,
        params: &'a Params,
        preferred: Language,
        cancel: &'a Cancel,
    ) -> Self {
        let chosen = params.get("lang").and_then(Language::from_tag);
        Self {
            source,
            path,
            params,
            language: chosen.unwrap_or(preferred),
            cancel,
        }
    }

    pub fn say<'t>(&self, chinese: &'t str, english: &'t str) -> &'t str {
        self.language.pick(chinese, english)
    }

    pub fn is_chinese(&self) -> bool {
        self.language == Language::Chinese
    }

    /// Path and label of each page in the header.
    pub fn sections(&self) -> [(&'static str, &'static str); 4] {
        [
            ("/", self.say("搜索", "Search")),
            ("/corpus", self.say("语料", "Corpus")),
            ("/playground", self.say("分词对比", "Playground")),
            ("/status", self.say("状态", "Status")),
        ]
    }

    pub fn section_link(&self, path: &str) -> String {
        self.link(path, &[])
    }

    pub fn link(&self, path: &str, changes: &[Change<'_>]) -> String {
        self.url(path, |name| LASTING.contains(&name), changes)
    }

    /// A link that also carries these parameters.
    pub fn link_keeping(&self, path: &str, kept: &[&str], changes: &[Change<'_>]) -> String {
        self.url(
            path,
            |name| LASTING.contains(&name) || kept.contains(&name),
            changes,
        )
    }

    /// A link that also carries the current query, its switches and its page.
    pub fn search_link(&self, path: &str, changes: &[Change<'_>]) -> String {
        self.url(
            path,
            |name| {
                LASTING.contains(&name)
                    || SEARCH.contains(&name)
                    || Parameter::named(name).is_some()
            },
            changes,
        )
    }

    /// This very page, with some parameters changed.
    pub fn same_link(&self, changes: &[Change<'_>]) -> String {
        self.url("", |_| true, changes)
    }

    pub fn other_language_link(&self) -> String {
        self.same_link(&[("lang", self.language.other().tag())])
    }

    fn url(&self, path: &str, keeps: impl Fn(&str) -> bool, changes: &[Change<'_>]) -> String {
        let is_changed = |name: &str| changes.iter().any(|change| change.0 == name);
        let kept = self
            .params
            .iter()
            .filter(|(name, _)| keeps(name) && !is_changed(name));
        let pairs = kept
            .chain(changes.iter().copied())
            .filter(|(_, value)| !value.is_empty());
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs)
            .finish();
        if query.is_empty() {
            path.to_owned()
        } else {
            format!("{path}?{query}")
        }
    }
}
