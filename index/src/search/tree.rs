//! A query as a small tree. [`syntax`](super::syntax) makes it, [`rewrite`](super::rewrite) changes
//! it, and [`plan`](super::plan) turns it into terms and conditions.

use crate::FieldFilter;
use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Node<'q> {
    Text(Text<'q>),
    /// Filters on one field, of which one must pass.
    Field(Vec<FieldFilter>),
    /// Must not hold in the title or the text.
    Not(Box<Node<'q>>),
    /// Side by side. Where the group must hold, each of them must.
    Group(Vec<Node<'q>>),
    /// At least one must hold, and all score.
    Or(Vec<Node<'q>>),
    /// Must hold, and scores nothing.
    Require(Box<Node<'q>>),
    /// Scores, and need never hold.
    Prefer(Box<Node<'q>>),
    /// Ways to write one thing, of which a document scores for its best. Where `typed` must hold,
    /// any will do. Another counts only where it occurs whole, and weighs its number, at most 1,
    /// times what `typed` weighs.
    Alternatives {
        typed: Box<Node<'q>>,
        others: Vec<(Node<'q>, f32)>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Text<'q> {
    pub text: Cow<'q, str>,
    pub form: Form,
    pub scope: Scope,
}

/// What it takes for a text to occur. Only a word may be optional.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Word,
    Quoted,
    Exact,
    Phrase,
    Verbatim,
    Regex,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scope {
    Anywhere,
    Title,
}

impl Text<'_> {
    pub fn is_condition(&self) -> bool {
        self.form != Form::Word || self.scope != Scope::Anywhere
    }
}

impl<'q> Node<'q> {
    pub fn text(text: impl Into<Cow<'q, str>>, form: Form, scope: Scope) -> Self {
        let text = text.into();
        Self::Text(Text { text, form, scope })
    }

    /// `join` of the nodes, unless there is only one.
    pub fn joined(mut nodes: Vec<Self>, join: fn(Vec<Self>) -> Self) -> Self {
        match nodes.len() {
            1 => nodes.remove(0),
            _ => join(nodes),
        }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (nodes, others): (&[Self], &[(Self, f32)]) = match self {
            Self::Text(_) | Self::Field(_) => (&[], &[]),
            Self::Group(nodes) | Self::Or(nodes) => (nodes, &[]),
            Self::Not(node) | Self::Require(node) | Self::Prefer(node) => {
                (std::slice::from_ref(node), &[])
            }
            Self::Alternatives { typed, others } => (std::slice::from_ref(typed), others),
        };
        nodes.iter().chain(others.iter().map(|other| &other.0))
    }

    pub fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (nodes, others): (&mut [Self], &mut [(Self, f32)]) = match self {
            Self::Text(_) | Self::Field(_) => (&mut [], &mut []),
            Self::Group(nodes) | Self::Or(nodes) => (nodes, &mut []),
            Self::Not(node) | Self::Require(node) | Self::Prefer(node) => {
                (std::slice::from_mut(node), &mut [])
            }
            Self::Alternatives { typed, others } => (std::slice::from_mut(typed), others),
        };
        nodes
            .iter_mut()
            .chain(others.iter_mut().map(|other| &mut other.0))
    }

    /// Puts what `replace` gives in the place of each text, and does not look into that again.
    /// Its second argument says whether the text is excluded.
    pub fn replace_texts(&mut self, replace: &mut dyn FnMut(&Text<'q>, bool) -> Option<Self>) {
        match self {
            Self::Text(text) => {
                if let Some(node) = replace(text, false) {
                    *self = node;
                }
            }
            Self::Not(node) => node.replace_texts(&mut |text, _| replace(text, true)),
            _ => self
                .children_mut()
                .for_each(|child| child.replace_texts(replace)),
        }
    }

    /// Visits the texts that score as they were typed, in order.
    pub fn for_each_scored<'t>(&'t self, visit: &mut dyn FnMut(&'t Text<'q>)) {
        match self {
            Self::Text(text) => visit(text),
            Self::Not(_) | Self::Require(_) => {}
            Self::Alternatives { typed, .. } => typed.for_each_scored(visit),
            _ => self
                .children()
                .for_each(|child| child.for_each_scored(visit)),
        }
    }

    /// How many of its leaves are looked for one by one, even when any word will do.
    pub fn conditions(&self) -> usize {
        match self {
            Self::Text(text) => usize::from(text.is_condition()),
            Self::Field(_) | Self::Not(_) | Self::Or(_) | Self::Require(_) => self.leaves(),
            _ => self.children().map(Self::conditions).sum(),
        }
    }

    fn leaves(&self) -> usize {
        self.children().map(Self::leaves).sum::<usize>().max(1)
    }

    /// As a person would type it.
    pub fn typed(&self) -> String {
        let list = |separator| {
            self.children()
                .map(Self::typed)
                .collect::<Vec<_>>()
                .join(separator)
        };
        match self {
            Self::Text(Text { text, form, scope }) => {
                let prefix = if *scope == Scope::Title { "title:" } else { "" };
                let quote = if *form == Form::Quoted { "\"" } else { "" };
                format!("{prefix}{quote}{text}{quote}")
            }
            Self::Field(filters) => {
                let each: Vec<String> = filters.iter().map(FieldFilter::to_string).collect();
                each.join(" or ")
            }
            Self::Not(node) => format!("-{}", node.typed()),
            Self::Group(_) => format!("({})", list(" ")),
            Self::Or(_) => format!("({})", list(" OR ")),
            Self::Require(node) | Self::Prefer(node) | Self::Alternatives { typed: node, .. } => {
                node.typed()
            }
        }
    }
}

/// `group(word("专利"), not(quoted("外观")))`
impl Display for Node<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Text(Text { text, form, scope }) => {
                let form = format!("{form:?}").to_lowercase();
                return match scope {
                    Scope::Anywhere => write!(out, "{form}({text:?})"),
                    Scope::Title => write!(out, "title({form}({text:?}))"),
                };
            }
            Self::Field(_) => return write!(out, "field({:?})", self.typed()),
            Self::Not(_) => "not",
            Self::Group(_) => "group",
            Self::Or(_) => "or",
            Self::Require(_) => "require",
            Self::Prefer(_) => "prefer",
            Self::Alternatives { .. } => "alternatives",
        };
        let children: Vec<String> = self.children().map(Self::to_string).collect();
        write!(out, "{name}({})", children.join(", "))
    }
}
