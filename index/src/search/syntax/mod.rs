//! Reads a query into a tree. Nothing is a syntax error: what is not syntax is text.

mod parentheses;
#[cfg(test)]
mod tests;

use super::tree::{Form, Node, Scope, Text};
use crate::columns::FieldTests;
use crate::{Comparison, FieldFilter, Schema};
use parentheses::{Parentheses, parentheses};
use std::ops::Range;

/// Of a field's name.
const MAX_NAME_CHARS: usize = 64;
const DASHES: [char; 2] = ['-', '－'];
const COLONS: [char; 2] = [':', '：'];
/// These also quote inside sentences, so they are syntax only around a whole part of the query.
const QUOTATION_MARKS: [[char; 2]; 4] = [['“', '”'], ['「', '」'], ['『', '』'], ['＂', '＂']];

/// Spaces inside the `unbroken` ranges, which are sorted, separate nothing.
pub(super) fn parse<'q>(
    query: &'q str,
    has_syntax: bool,
    schema: &Schema,
    unbroken: &[Range<usize>],
) -> Node<'q> {
    let mut parser = Parser {
        query,
        has_syntax,
        schema,
        unbroken,
        at: 0,
        end: query.len(),
        part_start: 0,
        last_quote: query.rfind('"').filter(|_| has_syntax).unwrap_or(0),
        parentheses: if has_syntax {
            parentheses(query)
        } else {
            Vec::new()
        },
    };
    parser.group(Scope::Anywhere)
}

struct Parser<'q, 'u> {
    query: &'q str,
    has_syntax: bool,
    schema: &'u Schema,
    unbroken: &'u [Range<usize>],
    at: usize,
    /// Of the group being read.
    end: usize,
    /// Where that group starts.
    part_start: usize,
    last_quote: usize,
    parentheses: Vec<Parentheses>,
}

impl<'q> Parser<'q, '_> {
    fn ahead(&self) -> &'q str {
        &self.query[self.at..self.end]
    }

    fn skip_character(&mut self) {
        self.at += self.ahead().chars().next().map_or(0, char::len_utf8);
    }

    /// `OR` binds tighter than standing side by side.
    fn group(&mut self, scope: Scope) -> Node<'q> {
        let mut nodes: Vec<Node<'q>> = Vec::new();
        let mut is_in_or = false;
        while let Some(node) = self.part(scope) {
            let is_or = self.has_syntax
                && matches!(&node, Node::Text(word) if word.form == Form::Word
                    && word.scope == scope
                    && matches!(&*word.text, "OR" | "ＯＲ"));
            if is_or
                && let Some(left) = nodes.last_mut()
                && let Some(right) = self.part(scope)
            {
                match left {
                    Node::Or(sides) if is_in_or => sides.push(right),
                    _ => {
                        *left = Node::Or(vec![std::mem::replace(left, Node::Group(vec![])), right])
                    }
                }
                is_in_or = true;
            } else {
                nodes.push(node);
                is_in_or = false;
            }
        }
        if !self.schema.is_empty() {
            join_values_of_one_field(&mut nodes);
        }
        Node::joined(nodes, Node::Group)
    }

    fn part(&mut self, mut scope: Scope) -> Option<Node<'q>> {
        self.at = self.end - self.ahead().trim_start().len();
        if self.at == self.end {
            return None;
        }
        let starts_part = self.has_syntax
            && (self.at == self.part_start || self.query[..self.at].ends_with(char::is_whitespace));
        if !starts_part {
            return Some(self.operand(scope, false));
        }
        let starts_operand = |text: &str| text.starts_with(|next: char| !next.is_whitespace());
        // `-` and `--flag` are text.
        let after_dash = self.ahead().strip_prefix(DASHES);
        let is_excluded =
            after_dash.is_some_and(|rest| starts_operand(rest) && !rest.starts_with(DASHES));
        if is_excluded {
            self.skip_character();
        }
        let mut field = None;
        if let Some((name, rest)) = self.name_ahead().filter(|(_, rest)| starts_operand(rest)) {
            if name.eq_ignore_ascii_case("title") {
                (scope, self.at) = (Scope::Title, self.end - rest.len());
            } else if let Ok(known) = self.schema.find(name) {
                (field, self.at) = (Some(&known.name), self.end - rest.len());
            }
        }
        let mut node = self.operand(scope, true);
        if let Some(field) = field {
            node.replace_texts(&mut |value, _| Some(self.filter(field, value)));
        }
        Some(if is_excluded {
            Node::Not(Box::new(node))
        } else {
            node
        })
    }

    /// What stands before a colon, and what follows it.
    fn name_ahead(&self) -> Option<(&'q str, &'q str)> {
        let ahead = self.ahead();
        let most = if self.schema.is_empty() {
            "title".len()
        } else {
            MAX_NAME_CHARS
        };
        let mut word = ahead
            .char_indices()
            .take(most + 1)
            .take_while(|(_, next)| !next.is_whitespace());
        let (at, colon) = word.find(|(_, next)| COLONS.contains(next))?;
        Some((&ahead[..at], &ahead[at + colon.len_utf8()..]))
    }

    /// `price:>100` compares. A value that the field cannot have makes it all a word.
    fn filter(&self, field: &str, value: &Text<'q>) -> Node<'q> {
        let compared = format!("_{}", value.text).parse::<FieldFilter>().ok();
        let (comparison, text) =
            match compared.filter(|own| own.field == "_" && value.form == Form::Word) {
                Some(own) => (own.comparison, own.value),
                None => (Comparison::Equal, value.text.to_string()),
            };
        let filters = vec![FieldFilter {
            field: field.into(),
            comparison,
            value: text,
        }];
        match FieldTests::new(self.schema, &filters) {
            Ok(_) => Node::Field(filters),
            Err(_) => Node::text(format!("{field}:{}", value.text), value.form, value.scope),
        }
    }

    fn operand(&mut self, scope: Scope, starts_part: bool) -> Node<'q> {
        if let Some(pair) = self.parentheses_at(self.at)
            && (pair.has_or || starts_part && self.ends_part(pair.close))
        {
            self.skip_character();
            let outer = (self.end, self.part_start);
            (self.end, self.part_start) = (pair.close, self.at);
            let group = self.group(scope);
            (self.end, self.part_start) = outer;
            self.skip_character();
            return group;
        }
        if let Some(close) = self.closing_quote(starts_part) {
            self.skip_character();
            let text = &self.query[std::mem::replace(&mut self.at, close)..close];
            self.skip_character();
            return Node::text(text, Form::Quoted, scope);
        }
        let (start, ahead) = (self.at, self.ahead());
        let ends_word = |&(offset, next): &(usize, char)| match (start + offset, next) {
            (at, '"') => at < self.last_quote,
            (at, '(' | '（') => self.parentheses_at(at).is_some_and(|pair| pair.has_or),
            (at, next) => next.is_whitespace() && !self.is_unbroken(at),
        };
        let len = ahead.char_indices().skip(1).find(ends_word);
        let word = &ahead[..len.map_or(ahead.len(), |(offset, _)| offset)];
        self.at += word.len();
        Node::text(word, Form::Word, scope)
    }

    /// Where the quotation that opens here closes.
    fn closing_quote(&self, starts_part: bool) -> Option<usize> {
        let mut characters = self.ahead().chars();
        let opener = characters.next()?;
        let (inside, start) = (characters.as_str(), self.at + opener.len_utf8());
        if opener == '"' && self.at < self.last_quote {
            return Some(start + inside.find('"')?);
        }
        let marks = QUOTATION_MARKS
            .iter()
            .find(|marks| starts_part && marks[0] == opener)?;
        let close = start + inside.find(marks)?;
        (self.query[close..].starts_with(marks[1]) && self.ends_part(close)).then_some(close)
    }

    /// Whether the character here is the last of a part.
    fn ends_part(&self, at: usize) -> bool {
        self.query[at..self.end]
            .chars()
            .nth(1)
            .is_none_or(char::is_whitespace)
    }

    fn parentheses_at(&self, at: usize) -> Option<Parentheses> {
        let found = self.parentheses.binary_search_by_key(&at, |pair| pair.open);
        Some(self.parentheses[found.ok()?]).filter(|pair| pair.close < self.end)
    }

    fn is_unbroken(&self, at: usize) -> bool {
        let next = self.unbroken.partition_point(|range| range.end <= at);
        self.unbroken
            .get(next)
            .is_some_and(|range| range.start <= at)
    }
}

/// As with `--filter`, several values of one field mean any of them.
fn join_values_of_one_field(nodes: &mut Vec<Node<'_>>) {
    let mut joined: Vec<Vec<FieldFilter>> = Vec::new();
    nodes.retain_mut(|node| match node {
        Node::Field(filters) if filters[0].comparison == Comparison::Equal => {
            match joined
                .iter_mut()
                .find(|others| others[0].field == filters[0].field)
            {
                Some(others) => others.append(filters),
                None => joined.push(std::mem::take(filters)),
            }
            false
        }
        _ => true,
    });
    nodes.extend(joined.into_iter().map(Node::Field));
}
