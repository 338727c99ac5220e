//! A segment's totals, and where its tables are.

use crate::codec::u64_at;
use crate::error::{Decoded, ensure};

#[derive(Clone, Copy)]
pub(crate) enum Section {
    GroupMap,
    Groups,
    WordBlocks,
    WordIndex,
    Lengths,
    IdEnds,
    Ids,
    IdOrder,
    Hashes,
    SourceNumbers,
    SourceEnds,
    Sources,
    StoreIndex,
}

const SECTIONS: usize = Section::StoreIndex as usize + 1;
const TOTALS: usize = 6;
const MAX_DOCUMENTS: u64 = 1 << 30;

/// What ranking needs to know about a set of documents.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Totals {
    pub documents: u64,
    pub titled: u64,
    pub text_tokens: u64,
    pub title_tokens: u64,
}

impl Totals {
    pub fn of_document(text_tokens: u32, title_tokens: u32) -> Self {
        let titled = u64::from(title_tokens > 0);
        Self {
            documents: 1,
            titled,
            text_tokens: text_tokens.into(),
            title_tokens: title_tokens.into(),
        }
    }
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            documents: sum.documents.saturating_add(part.documents),
            titled: sum.titled.saturating_add(part.titled),
            text_tokens: sum.text_tokens.saturating_add(part.text_tokens),
            title_tokens: sum.title_tokens.saturating_add(part.title_tokens),
        })
    }
}

#[derive(Default)]
pub(crate) struct Footer {
    pub totals: Totals,
    pub terms: u64,
    /// What this segment adds to the memory of a merge.
    pub merge_memory: u64,
    /// Offset and length, by [`Section`].
    pub sections: [[u64; 2]; SECTIONS],
}

impl Footer {
    pub const BYTES: u64 = 8 * (TOTALS + 2 * SECTIONS) as u64;

    pub fn encode(&self) -> Vec<u8> {
        let Totals {
            documents,
            titled,
            text_tokens,
            title_tokens,
        } = self.totals;
        let totals: [u64; TOTALS] = [
            documents,
            titled,
            text_tokens,
            title_tokens,
            self.terms,
            self.merge_memory,
        ];
        totals
            .iter()
            .chain(self.sections.as_flattened())
            .flat_map(|value| value.to_le_bytes())
            .collect()
    }

    pub fn decode(bytes: &[u8], file_bytes: u64) -> Decoded<Self> {
        let field = |index: usize| u64_at(bytes, 8 * index);
        let [
            documents,
            titled,
            text_tokens,
            title_tokens,
            terms,
            merge_memory,
        ] = std::array::from_fn(field);
        let sections =
            std::array::from_fn(|section| [0, 1].map(|part| field(TOTALS + 2 * section + part)));
        let footer = Self {
            totals: Totals {
                documents,
                titled,
                text_tokens,
                title_tokens,
            },
            terms,
            merge_memory,
            sections,
        };
        let is_inside = |&[offset, len]: &[u64; 2]| offset.saturating_add(len) <= file_bytes;
        ensure(
            footer.sections.iter().all(is_inside) && terms <= file_bytes,
            "a table lies outside the file",
        )?;
        // Tying the count to the file's size keeps a wrong one from causing a huge allocation.
        let is_counted = documents <= MAX_DOCUMENTS
            && footer.sections[Section::Lengths as usize][1] == 8 * documents;
        ensure(is_counted, "the number of documents is wrong")?;
        Ok(footer)
    }
}
