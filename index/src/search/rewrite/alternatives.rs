//! Puts the other ways to write a piece of the query into the tree. Synonyms and pinyin say which
//! pieces have any; this says what the tree then looks like.

use super::check_conditions;
use crate::error::{IndexError, Result};
use crate::search::tree::{Form, Node, Text};
use std::ops::Range;

/// The most typed words that one piece may reach over.
const MAX_JOINED_WORDS: usize = 16;
/// The most ways to write a text that must occur unbroken, and has several pieces.
const MAX_COMBINATIONS: usize = 256;
/// Of such a text, which is copied for each way.
const MAX_UNBROKEN_CHARS: usize = 1000;
/// What another way is worth where the neighbour that it had in the query is missing.
const OUT_OF_CONTEXT: f32 = 0.7;

/// A piece of a text, and the other ways to write it.
pub(super) struct Piece {
    pub range: Range<usize>,
    /// Whether the piece as typed still counts.
    pub is_kept: bool,
    /// Best first, and never empty.
    pub others: Vec<Other>,
}

pub(super) struct Other {
    pub text: String,
    /// The text with a neighbouring character of the query, if that makes it a better match.
    pub in_context: Option<String>,
    /// Against the piece as typed, at most 1.
    pub worth: f32,
}

pub(super) trait Expander {
    /// Whether an exclusion also bars the other ways.
    const EXPANDS_EXCLUSIONS: bool;

    /// How many of the adjacent `words`, from the first on, are to be read together.
    fn joins(&self, words: &[&str]) -> usize;

    /// In order, and not overlapping.
    fn pieces(&self, text: &str) -> Result<Vec<Piece>>;
}

/// `must_hold` says whether every word is required.
pub(super) fn expand(tree: &mut Node<'_>, must_hold: bool, expander: &impl Expander) -> Result<()> {
    Expansion { expander, added: 0 }.visit(tree, must_hold)
}

struct Expansion<'e, E> {
    expander: &'e E,
    added: usize,
}

impl<E: Expander> Expansion<'_, E> {
    fn visit(&mut self, node: &mut Node<'_>, must_hold: bool) -> Result<()> {
        match node {
            Node::Text(text) => {
                if let Some(expanded) = self.text(text, must_hold)? {
                    *node = expanded;
                }
                Ok(())
            }
            Node::Group(nodes) => {
                *nodes = self.side_by_side(std::mem::take(nodes), must_hold)?;
                Ok(())
            }
            Node::Not(_) if !E::EXPANDS_EXCLUSIONS => Ok(()),
            Node::Alternatives { .. } => Ok(()),
            _ => (node.children_mut()).try_for_each(|child| self.visit(child, true)),
        }
    }

    fn side_by_side<'q>(&mut self, nodes: Vec<Node<'q>>, must_hold: bool) -> Result<Vec<Node<'q>>> {
        let (mut waiting, mut done) = (nodes.into_iter(), Vec::new());
        loop {
            if let Some((count, words)) = self.joined_words(waiting.as_slice())
                && let Some(expanded) = self.text(&words, must_hold)?
            {
                waiting.nth(count - 1);
                done.push(expanded);
            } else if let Some(mut node) = waiting.next() {
                self.visit(&mut node, must_hold)?;
                done.push(node);
            } else {
                return Ok(done);
            }
        }
    }

    /// The words that `nodes` start with, if several go together, and how many those are.
    fn joined_words(&self, nodes: &[Node<'_>]) -> Option<(usize, Text<'static>)> {
        let Node::Text(Text { scope, .. }) = *nodes.first()? else {
            return None;
        };
        let words = nodes.iter().map_while(|node| match node {
            Node::Text(own) if own.form == Form::Word && own.scope == scope => Some(&*own.text),
            _ => None,
        });
        let words: Vec<&str> = words.take(MAX_JOINED_WORDS).collect();
        let count = (words.len() > 1).then(|| self.expander.joins(&words));
        let count = count.filter(|&count| count > 1)?;
        let (text, form) = (words[..count].join(" ").into(), Form::Word);
        Some((count, Text { text, form, scope }))
    }

    fn text(&mut self, typed: &Text<'_>, must_hold: bool) -> Result<Option<Node<'static>>> {
        let pieces = self.expander.pieces(&typed.text)?;
        if pieces.is_empty() {
            return Ok(None);
        }
        self.added += pieces.iter().map(|piece| piece.others.len()).sum::<usize>();
        check_conditions(self.added)?;
        let node = |text: String| Node::text(text, typed.form, typed.scope);
        if must_hold || typed.is_condition() {
            if typed.text.chars().count() > MAX_UNBROKEN_CHARS {
                return Err(IndexError::BadOption(format!(
                    "with synonyms or pinyin, a text that must occur has at most {MAX_UNBROKEN_CHARS} characters; use --exact"
                )));
            }
            return Ok(Some(any_of(combinations(&typed.text, &pieces), node)));
        }
        // Each piece scores by itself, so that a sentence need not occur whole.
        let (mut nodes, mut done) = (Vec::new(), 0);
        let between = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        for piece in &pieces {
            nodes.extend(between(&typed.text[done..piece.range.start]).map(node));
            let ways = piece.ways(&typed.text);
            let in_context = piece
                .others
                .iter()
                .filter_map(|other| (other.in_context.clone()).map(|text| (text, other.worth)));
            let bare = ways.map(|(text, worth, has_context)| {
                (
                    text.to_owned(),
                    if has_context {
                        worth * OUT_OF_CONTEXT
                    } else {
                        worth
                    },
                )
            });
            nodes.push(any_of(bare.chain(in_context).collect(), node));
            done = piece.range.end;
        }
        nodes.extend(between(&typed.text[done..]).map(node));
        Ok(Some(Node::joined(nodes, Node::Group)))
    }
}

impl Piece {
    /// Each way to write it, its worth, and whether it is better in context.
    fn ways<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (&'a str, f32, bool)> {
        let typed = self
            .is_kept
            .then(|| (&text[self.range.clone()], 1.0, false));
        let others = self.others.iter();
        let others = others.map(|other| (&*other.text, other.worth, other.in_context.is_some()));
        typed.into_iter().chain(others)
    }
}

/// The whole text in each way that its pieces allow; those that stay nearest to it come first.
fn combinations(text: &str, pieces: &[Piece]) -> Vec<(String, f32)> {
    let (mut wholes, mut done) = (vec![(String::new(), 1.0, 0)], 0);
    for piece in pieces {
        let before = &text[done..piece.range.start];
        let longer = wholes.iter().flat_map(|(start, worth, distance)| {
            (piece.ways(text).zip(0..)).map(move |((way, own, _), rank)| {
                ([start, before, way].concat(), worth * own, distance + rank)
            })
        });
        wholes = longer.collect();
        wholes.sort_by_key(|whole| whole.2);
        wholes.truncate(MAX_COMBINATIONS);
        done = piece.range.end;
    }
    let finished = wholes.into_iter();
    (finished.map(|(start, worth, _)| (start + &text[done..], worth))).collect()
}

/// The first of `ways` takes the place of what was typed.
fn any_of(ways: Vec<(String, f32)>, node: impl Fn(String) -> Node<'static>) -> Node<'static> {
    let mut others: Vec<_> = (ways.into_iter().map(|(text, worth)| (node(text), worth))).collect();
    let typed = others.remove(0).0;
    if others.is_empty() {
        return typed;
    }
    Node::Alternatives {
        typed: Box::new(typed),
        others,
    }
}
