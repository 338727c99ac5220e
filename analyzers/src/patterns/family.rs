//! Which patterns can be one? `a\w+` and `b\w+` match as `(?:a|b)\w+` does, which has one copy of
//! the thousand states that a Unicode `\w` takes.

use regex_syntax::hir::{Capture, Class, Hir, HirKind, Literal};

use super::Action;

/// What an automaton is charged for each pattern, and for each lead that is not plain text: every
/// search follows all of these at once.
const PATTERN_SIZE: usize = 256;
const BRANCH_SIZE: usize = 64;

/// A part of a pattern is worth sharing from this size on, as `\d` is.
const LARGE_PART: usize = 32;

/// How many families back a pattern looks for its own.
const REACH: usize = 64;

/// Patterns with one action and one tail, in order of priority.
pub(super) struct Family<'a> {
    pub first_written: &'a str,
    pub action: Action,
    pub size: usize,
    leads: Vec<Hir>,
    tail: Vec<Hir>,
    /// For each lead, text that all its matches start with.
    openings: Vec<Vec<u8>>,
    is_plain: bool,
}

impl Family<'_> {
    pub fn tree(&self) -> Hir {
        // A group, which is compiled away, keeps the library from lifting a common start out of
        // the alternatives. That could change which of them wins.
        let enclosed = |lead: &Hir| {
            Hir::capture(Capture {
                index: 1,
                name: None,
                sub: Box::new(lead.clone()),
            })
        };
        let leads = match self.is_plain || self.leads.len() == 1 {
            true => self.leads.clone(),
            false => self.leads.iter().map(enclosed).collect(),
        };
        Hir::concat([&[Hir::alternation(leads)], &self.tail[..]].concat())
    }
}

/// In order of priority.
pub(super) struct Families<'a> {
    families: Vec<Family<'a>>,
    max_size: usize,
}

impl<'a> Families<'a> {
    pub fn new(max_size: usize) -> Self {
        Self {
            families: Vec::new(),
            max_size,
        }
    }

    pub fn as_slice(&self) -> &[Family<'a>] {
        &self.families
    }

    /// Returns by how much their size grew.
    pub fn add(&mut self, written: &'a str, tree: Hir, action: Action) -> usize {
        let (lead, tail) = split(tree);
        let (opening, is_plain) = (opening(&lead), literal(&lead).is_some());
        let lead_size = size(&lead).saturating_add(if is_plain { 0 } else { BRANCH_SIZE });
        for family in self.families.iter_mut().rev().take(REACH) {
            if (family.action, family.is_plain) == (action, is_plain)
                && family.size.saturating_add(lead_size) <= self.max_size
                && family.tail == tail
            {
                family.size += lead_size;
                family.leads.push(lead);
                family.openings.push(opening);
                return lead_size;
            }
            // It may go ahead only of patterns that never match where it does.
            let differs = |other: &Vec<u8>| other.iter().zip(&opening).any(|(a, b)| a != b);
            if !family.openings.iter().all(differs) {
                break;
            }
        }
        // The regex library refuses one that is far larger, and names the cause.
        let size = (tail.iter().map(size).chain([lead_size]))
            .fold(PATTERN_SIZE, usize::saturating_add)
            .min(super::MAX_SIZE / 4);
        self.families.push(Family {
            first_written: written,
            action,
            size,
            leads: vec![lead],
            tail,
            openings: vec![opening],
            is_plain,
        });
        size
    }
}

/// The tail follows the last plain text that comes before any large part.
fn split(tree: Hir) -> (Hir, Vec<Hir>) {
    let mut parts = parts(&tree).to_vec();
    let small = parts
        .iter()
        .take_while(|part| literal(part).is_some() || size(part) < LARGE_PART);
    let last_text = parts[..small.count()]
        .iter()
        .rposition(|part| literal(part).is_some());
    let tail = parts.split_off(last_text.map_or(0, |last| last + 1));
    (Hir::concat(parts), tail)
}

fn parts(tree: &Hir) -> &[Hir] {
    match tree.kind() {
        HirKind::Concat(parts) => parts,
        _ => std::slice::from_ref(tree),
    }
}

fn literal(tree: &Hir) -> Option<&[u8]> {
    match tree.kind() {
        HirKind::Literal(Literal(bytes)) => Some(bytes),
        _ => None,
    }
}

fn opening(lead: &Hir) -> Vec<u8> {
    let takes_text = |part: &&Hir| !matches!(part.kind(), HirKind::Look(_));
    let first = parts(lead).iter().find(takes_text);
    first.and_then(literal).unwrap_or_default().to_vec()
}

/// Roughly the states that it compiles to.
fn size(tree: &Hir) -> usize {
    match tree.kind() {
        HirKind::Empty | HirKind::Look(_) => 1,
        HirKind::Literal(Literal(bytes)) => 2 * bytes.len(),
        HirKind::Class(Class::Unicode(class)) => class.ranges().len(),
        HirKind::Class(Class::Bytes(class)) => class.ranges().len(),
        HirKind::Repetition(repeated) => {
            let copies = repeated.max.unwrap_or(repeated.min).max(1);
            size(&repeated.sub).saturating_mul(copies as usize)
        }
        HirKind::Capture(group) => size(&group.sub),
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(size).fold(0, usize::saturating_add)
        }
    }
}
