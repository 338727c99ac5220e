//! Requirements against one segment: cheap candidates first, the costly proof only on demand.

use super::condition::{Condition, Requirement};
use super::positions::{Chains, FEW_TO_CONFIRM, keep_counted};
use super::recheck::{Fields, Recheck};
use super::scoring::Scorer;
use super::tree::Scope;
use crate::bitset::DocSet;
use crate::error::Decoded;
use crate::mask::DocMask;
use crate::postings::List;
use crate::segment::{IndexSegment, Part};
use crate::term::Term;
use zici_base::Cancel;

/// Scanning the words costs about as much as rechecking this many documents.
const FEW_CANDIDATES: usize = 32;

/// The documents that may meet some requirements, and what is left to prove of them.
#[derive(Default)]
pub(super) struct Matcher<'a> {
    /// Rising. None leaves every document in question.
    pub candidates: Option<Vec<u32>>,
    /// A candidate that clears them all meets the requirements.
    pub doubts: Vec<Doubt<'a>>,
}

pub(super) enum Doubt<'a> {
    Positions(Chains<'a>),
    Stored(&'a Recheck, Fields),
    Any(Vec<Matcher<'a>>),
    Not(Matcher<'a>),
}

impl<'a> Matcher<'a> {
    pub fn within(candidates: Option<Vec<u32>>) -> Self {
        Self {
            candidates,
            doubts: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.candidates.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn clear(&mut self) {
        *self = Self::within(Some(Vec::new()));
    }

    /// Leaves out the documents that meet `other`.
    pub fn exclude(&mut self, other: Self) {
        match (&mut self.candidates, &other.candidates) {
            _ if other.is_empty() => {}
            (_, None) if other.doubts.is_empty() => self.clear(),
            (Some(docs), Some(barred)) if other.doubts.is_empty() => {
                docs.retain(|doc| barred.binary_search(doc).is_err());
            }
            _ => self.doubts.push(Doubt::Not(other)),
        }
    }

    /// Keeps the documents that meet one of `sides`, each of which started from these candidates.
    fn keep_any(&mut self, mut sides: Vec<Self>) {
        sides.retain(|side| !side.is_empty());
        let each: Option<Vec<&[u32]>> = sides
            .iter()
            .map(|side| side.candidates.as_deref())
            .collect();
        if let Some(each) = each {
            self.candidates = Some(union(each));
        }
        if sides.len() == 1 {
            self.doubts.append(&mut sides[0].doubts);
        } else if sides.iter().any(|side| !side.doubts.is_empty()) {
            self.doubts.push(Doubt::Any(sides));
        }
    }
}

/// Of sets that rise.
pub(super) fn union<'d>(sets: impl IntoIterator<Item = &'d [u32]>) -> Vec<u32> {
    let mut all = Vec::new();
    sets.into_iter().for_each(|set| all.extend_from_slice(set));
    // The stable sort merges runs that are already in order.
    all.sort();
    all.dedup();
    all
}

/// Which parts of a document can meet a condition.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Main,
    Both,
    Rest,
}

/// Makes the matchers of one query for one segment. Once cancelled, they match nothing.
#[derive(Clone, Copy)]
pub(super) struct Narrower<'a, 's> {
    pub segment: &'a IndexSegment,
    /// The segment's number in the index.
    pub number: usize,
    pub scorer: &'s Scorer<'a>,
    pub cancel: &'s Cancel,
}

impl<'a> Narrower<'a, '_> {
    pub fn narrow(
        &self,
        matcher: &mut Matcher<'a>,
        requirements: &'a [Requirement<'a>],
        reach: Reach,
    ) -> Decoded<()> {
        for requirement in requirements {
            if matcher.is_empty() || self.cancel.is_cancelled() {
                matcher.clear();
                break;
            }
            match requirement {
                Requirement::All(all) => self.narrow(matcher, all, reach)?,
                Requirement::Any(any) => {
                    let sides = any.iter().map(|side| self.among(matcher, side, reach));
                    let sides = sides.collect::<Decoded<_>>()?;
                    matcher.keep_any(sides);
                }
                Requirement::Not(inner) => {
                    matcher.exclude(self.among(matcher, inner, Reach::Main)?)
                }
                Requirement::Field(tests) => {
                    let within = matcher.candidates.as_deref();
                    let mut docs = within.map_or_else(
                        || DocMask::live(self.segment),
                        |docs| DocMask::of(self.segment, docs),
                    );
                    tests
                        .each()
                        .iter()
                        .try_for_each(|test| test.keep(self.segment, &mut docs))?;
                    matcher.candidates = Some(docs.to_vec());
                }
                Requirement::WholeTitle(recheck) => {
                    let mut docs = self.scorer.with_whole_title(self.segment, self.number)?;
                    if let Some(within) = &matcher.candidates {
                        docs.retain(|doc| within.binary_search(doc).is_ok());
                    }
                    let recheck = recheck.as_ref().filter(|_| !docs.is_empty());
                    matcher
                        .doubts
                        .extend(recheck.map(|recheck| Doubt::Stored(recheck, Fields::Title)));
                    matcher.candidates = Some(docs);
                }
                Requirement::Text(condition) if condition.scope == Scope::Title => {
                    self.by_text(matcher, condition, Fields::Title)?;
                }
                Requirement::Text(condition) if reach == Reach::Rest => {
                    self.by_text(matcher, condition, Fields::Rest)?
                }
                Requirement::Text(condition)
                    if reach == Reach::Both && self.segment.has_rests() =>
                {
                    let side =
                        |fields| self.branch(matcher, |side| self.by_text(side, condition, fields));
                    let sides = vec![side(Fields::TitleAndText)?, side(Fields::Rest)?];
                    matcher.keep_any(sides);
                }
                Requirement::Text(condition) => {
                    self.by_text(matcher, condition, Fields::TitleAndText)?
                }
            }
        }
        Ok(())
    }

    /// A matcher for one more requirement, which is right only for the candidates of `outer`.
    pub fn among(
        &self,
        outer: &Matcher<'a>,
        requirement: &'a Requirement<'a>,
        reach: Reach,
    ) -> Decoded<Matcher<'a>> {
        self.branch(outer, |inner| {
            self.narrow(inner, std::slice::from_ref(requirement), reach)
        })
    }

    fn branch(
        &self,
        outer: &Matcher<'a>,
        narrow: impl FnOnce(&mut Matcher<'a>) -> Decoded<()>,
    ) -> Decoded<Matcher<'a>> {
        let mut inner = Matcher::within(outer.candidates.clone());
        narrow(&mut inner)?;
        // Many branches that narrow nothing must not each keep a copy.
        let outer_len = outer.candidates.as_ref().map(Vec::len);
        inner
            .candidates
            .take_if(|docs| !docs.is_empty() && Some(docs.len()) == outer_len);
        if let Some(docs) = &mut inner.candidates {
            docs.shrink_to_fit();
        }
        Ok(inner)
    }

    fn list(&self, term: Term<'_>, part: Part) -> Decoded<Option<List<'a>>> {
        match self.scorer.known_list(term, self.number, part) {
            Some(known) => Ok(known.copied()),
            None => self.segment.dictionary(part).list(term),
        }
    }

    fn by_text(
        &self,
        matcher: &mut Matcher<'a>,
        condition: &'a Condition,
        fields: Fields,
    ) -> Decoded<()> {
        let part = if fields == Fields::Rest {
            Part::Rest
        } else {
            Part::Main
        };
        let Some(chains) = Chains::look_up(condition, fields, |term| self.list(term, part))? else {
            matcher.clear();
            return Ok(());
        };
        let candidates = &mut matcher.candidates;
        let chains = chains.intersect(candidates)?;
        if let Some(docs) = candidates {
            for (key, least) in &condition.counts {
                if let Some(list) = self.list(key.term(), part)? {
                    keep_counted(&list, docs, |frequency| frequency.total() >= *least)?;
                }
            }
            match chains {
                Some(chains) if docs.len() <= FEW_TO_CONFIRM => chains.confirm(docs)?,
                chains => matcher.doubts.extend(chains.map(Doubt::Positions)),
            }
            if let Some(word) = &condition.whole_word {
                super::camel_case::keep_whole(self.segment, word, fields, docs)?;
            }
        }
        let are_few =
            |docs: &Option<Vec<u32>>| docs.as_ref().is_some_and(|own| own.len() <= FEW_CANDIDATES);
        if let Some(symbols) = condition.symbols.as_ref().filter(|_| !are_few(candidates))
            && let Some(holders) = self.segment.holders_of(symbols)?
        {
            match candidates {
                Some(docs) => docs.retain(|&doc| holders.contains(doc)),
                None => *candidates = Some(holders.to_vec()),
            }
        }
        for fragment in &condition.fragments {
            if are_few(candidates) {
                break;
            }
            let mut holders = DocSet::default();
            for (_, list) in self
                .segment
                .dictionary(part)
                .words_containing(fragment.as_bytes())?
            {
                list.for_each(|doc, _| {
                    holders.insert(doc);
                })?;
            }
            match candidates {
                Some(docs) => docs.retain(|&doc| holders.contains(doc)),
                None => *candidates = Some(holders.iter().collect()),
            }
        }
        matcher.doubts.extend(
            condition
                .recheck
                .as_ref()
                .map(|recheck| Doubt::Stored(recheck, fields)),
        );
        Ok(())
    }
}
