//! What does a query mean for this index? Terms that score, and conditions that a hit must meet.

use super::condition::{Condition, Requirement};
use super::pattern::Pattern;
use super::recheck::{Recheck, is_symbol};
use super::rewrite::check_conditions;
use super::tokens::Tokens;
use super::tree::{Form, Node, Text};
use super::{Match, Mode, Scoring, SearchOptions};
use crate::Index;
use crate::columns::FieldTests;
use crate::error::Result;
use zici_analyzers::{Guarantees, Purpose};

/// The most characters and words in a query that is taken for the name of something. A longer one
/// is a question, and a document that repeats a question is seldom its best answer.
const SHORT_QUERY: u32 = 8;
/// The most in a line of a rest that someone would look for, such as an attachment's name.
const LINE: u32 = 64;

pub(super) struct Plan<'q> {
    pub tree: Node<'q>,
    pub scored: Tokens,
    pub choices: Vec<Choice<'q>>,
    /// A hit meets them all. Exclusions come last.
    pub requirements: Vec<Requirement<'q>>,
    /// The part of the tree that each requirement came from.
    pub sources: Vec<Node<'q>>,
    /// How many requirements are not exclusions.
    pub wanted: usize,
    /// Whether one of those is about text.
    pub wants_text: bool,
    /// Whether meeting the requirements is not enough for a hit, which must also score.
    pub needs_term: bool,
    pub whole_title: Option<Requirement<'q>>,
    /// Every word unbroken, if the query is short or may be in a rest.
    pub unbroken: Option<Requirement<'q>>,
    pub is_short: bool,
    /// Whether it is one word, which ranks higher where a rest holds it unbroken.
    pub may_be_in_rest: bool,
}

/// The terms of a [`Node::Alternatives`].
pub(super) struct Choice<'q> {
    pub typed: Tokens,
    pub others: Vec<Alternative<'q>>,
}

pub(super) struct Alternative<'q> {
    pub words: Vec<String>,
    pub tokens: Tokens,
    pub requirement: Requirement<'q>,
    pub worth: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Optional,
    Required,
    Excluded,
    /// To rank above the documents that lack it.
    Preferred,
}

impl Need {
    fn at_least_required(self) -> Self {
        if self == Self::Optional {
            Self::Required
        } else {
            self
        }
    }
}

impl<'q> Plan<'q> {
    pub fn new(index: &'q Index, tree: Node<'q>, options: &SearchOptions) -> Result<Self> {
        let mut planner = Planner {
            index,
            guarantees: index.analyzer.guarantees(),
            scored: Tokens::default(),
            conditions: 0,
        };
        let need = if options.matching == Match::All {
            Need::Required
        } else {
            Need::Optional
        };
        let mut parts = Vec::new();
        flatten(&tree, need, &mut parts);
        // A repeated condition changes nothing, and would cost as much again.
        let mut seen = foldhash::HashSet::default();
        if parts.len() > 1 {
            parts.retain(|&(node, need)| match (node, node.children().next()) {
                (Node::Text(text), _) => seen.insert((text, need)),
                (Node::Not(_), Some(Node::Text(text))) => seen.insert((text, Need::Excluded)),
                _ => true,
            });
            parts.sort_by_key(|(node, _)| only_excludes(node));
        }
        let (mut requirements, mut sources, mut wanted) = (Vec::new(), Vec::new(), 0);
        for (node, need) in parts {
            if let Some(requirement) = planner.requirement(node, need)? {
                requirements.push(requirement);
                sources.push(node.clone());
                wanted += usize::from(!only_excludes(node));
            }
        }
        let mut wants_text = false;
        requirements
            .iter()
            .for_each(|one| one.for_each_wanted(&mut |_| wants_text = true));

        let is_ranked =
            options.scoring == Scoring::Bm25 && matches!(options.mode, Mode::Syntax | Mode::Words);
        let (mut typed, mut words, mut has_optional_word) = (String::new(), 0, false);
        tree.for_each_scored(&mut |text| {
            if text.form != Form::Regex {
                planner
                    .scored
                    .extend(&*index.analyzer, Purpose::Query, &text.text);
            }
            if is_ranked {
                typed.reserve(text.text.len() + 1);
                typed.extend([&*text.text, " "]);
            }
            words += 1;
            has_optional_word |= need == Need::Optional && !text.is_condition();
        });
        let mut choices = Vec::new();
        planner.choices(&tree, &mut choices)?;
        let length = planner.scored.length;
        let may_be_broken = is_ranked && has_optional_word && length > 1;
        let is_short = may_be_broken && planner.guarantees.characters && length <= SHORT_QUERY;
        let may_be_in_rest =
            may_be_broken && words == 1 && !wants_text && length <= LINE && index.has_rests();
        let unbroken = match is_short || may_be_in_rest {
            true => planner.requirement(&tree, Need::Preferred)?,
            false => None,
        };
        let whole_title = (is_ranked && planner.scored.length > 0).then(|| {
            Requirement::WholeTitle(index.manifest.stored.then_some(Recheck::Whole(typed)))
        });
        Ok(Self {
            needs_term: !wants_text && (wanted == 0 || planner.scored.length > 0),
            wants_text,
            tree,
            scored: planner.scored,
            choices,
            requirements,
            sources,
            wanted,
            whole_title,
            unbroken,
            is_short,
            may_be_in_rest,
        })
    }
}

/// Lists the parts that stand side by side and may be conditions.
fn flatten<'t, 'q>(node: &'t Node<'q>, need: Need, parts: &mut Vec<(&'t Node<'q>, Need)>) {
    match node {
        Node::Group(nodes) => nodes.iter().for_each(|node| flatten(node, need, parts)),
        Node::Require(node) => flatten(node, Need::Required, parts),
        Node::Text(text) if need == Need::Optional && !text.is_condition() => {}
        _ => parts.push((node, need)),
    }
}

fn only_excludes(node: &Node<'_>) -> bool {
    match node {
        Node::Not(_) => true,
        Node::Group(nodes) | Node::Or(nodes) => nodes.iter().all(only_excludes),
        _ => false,
    }
}

/// Whether a text occurs as a substring, rather than as tokens.
pub(super) fn is_literal(text: &Text<'_>, guarantees: Guarantees) -> bool {
    match text.form {
        Form::Word => guarantees.pairs && guarantees.characters && text.text.contains(is_symbol),
        Form::Quoted => guarantees.pairs && guarantees.characters,
        Form::Phrase => false,
        Form::Exact | Form::Verbatim | Form::Regex => true,
    }
}

struct Planner<'i> {
    index: &'i Index,
    guarantees: Guarantees,
    scored: Tokens,
    conditions: usize,
}

impl<'i> Planner<'i> {
    /// None if the node asks for nothing.
    fn requirement(&mut self, node: &Node<'_>, need: Need) -> Result<Option<Requirement<'i>>> {
        Ok(match node {
            Node::Text(text) if need == Need::Optional && !text.is_condition() => None,
            Node::Text(text) => self.text(text, need)?,
            Node::Not(_) | Node::Require(_) | Node::Field(_) if need == Need::Preferred => None,
            Node::Field(filters) => Some(Requirement::Field(FieldTests::new(
                self.index.schema(),
                filters,
            )?)),
            Node::Not(node) => self
                .requirement(node, Need::Excluded)?
                .map(|inner| Requirement::Not(Box::new(inner))),
            Node::Group(nodes) => Requirement::joined(self.each(nodes, need)?, Requirement::All),
            Node::Or(nodes) => Requirement::joined(
                self.each(nodes, need.at_least_required())?,
                Requirement::Any,
            ),
            Node::Require(node) => self.requirement(node, need.at_least_required())?,
            Node::Prefer(node) if need == Need::Preferred => self.requirement(node, need)?,
            Node::Prefer(_) => None,
            Node::Alternatives { typed, others } => match self.requirement(typed, need)? {
                None => None,
                Some(typed) => {
                    let mut any = self.each(
                        others.iter().map(|other| &other.0),
                        need.at_least_required(),
                    )?;
                    any.push(typed);
                    Requirement::joined(any, Requirement::Any)
                }
            },
        })
    }

    fn each<'t, 'q: 't>(
        &mut self,
        nodes: impl IntoIterator<Item = &'t Node<'q>>,
        need: Need,
    ) -> Result<Vec<Requirement<'i>>> {
        let each = nodes.into_iter().map(|node| self.requirement(node, need));
        each.filter_map(Result::transpose).collect()
    }

    fn text(&mut self, typed: &Text<'_>, need: Need) -> Result<Option<Requirement<'i>>> {
        self.conditions += 1;
        check_conditions(self.conditions)?;
        let (index, text, scope) = (self.index, &*typed.text, typed.scope);
        let condition = match (typed.form, need) {
            _ if text.is_empty() => None,
            (Form::Verbatim, _) => return Ok(Some(Pattern::verbatim(index, text)?.requirement)),
            (Form::Regex, _) => {
                let pattern = Pattern::regex(index, text)?;
                for literal in &pattern.literals {
                    self.scored
                        .extend(&*index.analyzer, Purpose::Query, literal);
                }
                return Ok(Some(pattern.requirement));
            }
            (Form::Word, Need::Preferred) => Condition::unbroken(index, text, scope)?,
            _ if is_literal(typed, self.guarantees) => Condition::literal(index, text, scope)?,
            (_, Need::Excluded) => Condition::phrase(index, text, scope, Purpose::Exclusion)?,
            _ => Condition::phrase(index, text, scope, Purpose::Matching)?,
        };
        Ok(condition.map(Requirement::from))
    }

    fn choices(&mut self, node: &Node<'_>, choices: &mut Vec<Choice<'i>>) -> Result<()> {
        let (typed, others) = match node {
            Node::Alternatives { typed, others } => (typed, others),
            Node::Not(_) | Node::Require(_) => return Ok(()),
            _ => {
                return node
                    .children()
                    .try_for_each(|child| self.choices(child, choices));
            }
        };
        let analyzer = &*self.index.analyzer;
        let tokens_of = |node: &Node<'_>| {
            let mut tokens = Tokens::default();
            node.for_each_scored(&mut |text| tokens.extend(analyzer, Purpose::Query, &text.text));
            tokens
        };
        let mut choice = Choice {
            typed: tokens_of(typed),
            others: Vec::new(),
        };
        for (node, worth) in others {
            if let Some(requirement) = self.requirement(node, Need::Preferred)? {
                let mut words = Vec::new();
                node.for_each_scored(&mut |text| words.push(text.text.to_string()));
                choice.others.push(Alternative {
                    words,
                    tokens: tokens_of(node),
                    requirement,
                    worth: worth.clamp(0.0, 1.0),
                });
            }
        }
        choices.push(choice);
        Ok(())
    }
}
