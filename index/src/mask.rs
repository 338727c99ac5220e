//! A bit for each document of a segment, combined 64 at a time.

use crate::segment::IndexSegment;

/// No bit past the segment's last document is set.
#[derive(Clone)]
pub(crate) struct DocMask(Vec<u64>);

impl DocMask {
    pub fn none(segment: &IndexSegment) -> Self {
        Self(vec![0; segment.documents().div_ceil(64) as usize])
    }

    pub fn of(segment: &IndexSegment, docs: &[u32]) -> Self {
        let mut mask = Self::none(segment);
        let existing = docs.iter().filter(|&&doc| doc < segment.documents());
        existing.for_each(|&doc| mask.insert(doc));
        mask
    }

    /// The documents that are not deleted.
    pub fn live(segment: &IndexSegment) -> Self {
        let documents = segment.documents();
        let mut words = vec![u64::MAX; documents.div_ceil(64) as usize];
        if let Some(last) = words.last_mut() {
            *last >>= documents.wrapping_neg() % 64;
        }
        let deleted = segment.deleted.as_bytes();
        for (word, at) in words.iter_mut().zip((0..deleted.len()).step_by(8)) {
            *word &= !crate::codec::u64_at(deleted, at);
        }
        Self(words)
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// Whoever sets bits from a file must then [`keep`](Self::keep) those of a sound mask.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }

    pub fn len(&self) -> usize {
        count_ones(&self.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    #[inline(always)]
    pub fn contains(&self, doc: u32) -> bool {
        let word = self.0.get(doc as usize / 64);
        word.is_some_and(|word| word >> (doc % 64) & 1 == 1)
    }

    #[inline(always)]
    pub fn insert(&mut self, doc: u32) {
        if let Some(word) = self.0.get_mut(doc as usize / 64) {
            *word |= 1 << (doc % 64);
        }
    }

    pub fn keep(&mut self, other: &Self) {
        self.combine(other, |own, other| own & other);
    }

    pub fn add(&mut self, other: &Self) {
        self.combine(other, |own, other| own | other);
    }

    pub fn remove(&mut self, other: &Self) {
        self.combine(other, |own, other| own & !other);
    }

    fn combine(&mut self, other: &Self, rule: impl Fn(u64, u64) -> u64) {
        for (own, &other) in self.0.iter_mut().zip(&other.0) {
            *own = rule(*own, other);
        }
    }

    /// Rising.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let firsts = (0u32..).step_by(64);
        (firsts.zip(&self.0)).flat_map(|(first, &word)| set_bits(word).map(move |bit| first + bit))
    }

    pub fn to_vec(&self) -> Vec<u32> {
        let mut docs = Vec::with_capacity(self.len());
        self.iter().for_each(|doc| docs.push(doc));
        docs
    }
}

#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then_some(word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn count_ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
