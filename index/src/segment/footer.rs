//! A segment's version, totals and term layout, and where its tables are.

use super::format_1;
use super::pages::Pages;
use super::section::{Section, TAGS};
use crate::codec::{Input, Output, u32_at};
use crate::directory::FORMAT;
use crate::error::{Blame, Damage, Decoded, IndexError, Result, ensure};
use crate::term::TermLayout;
use std::path::Path;
use std::sync::OnceLock;

const MAX_DOCUMENTS: u64 = 1 << 30;
/// A tag, an offset and a length.
const ENTRY_BYTES: u64 = 20;
/// The longest text and title, the layout, the number of entries and the version.
const TAIL_BYTES: u64 = 20;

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
    /// In titles and texts.
    pub terms: u64,
    /// What this segment adds to the memory of a merge.
    pub merge_memory: u64,
    /// The most tokens in a text, and in a title. Format 1 leaves them to be counted.
    pub longest: OnceLock<[u32; 2]>,
    /// Format 1 leaves it to the analyzer.
    pub layout: Option<TermLayout>,
    /// Offset and length, by [`Section`].
    pub sections: Sections,
}

pub(crate) struct Sections([[u64; 2]; TAGS.len()]);

impl Default for Sections {
    fn default() -> Self {
        Self([[0; 2]; TAGS.len()])
    }
}

impl std::ops::Index<Section> for Sections {
    type Output = [u64; 2];

    #[inline(always)]
    fn index(&self, section: Section) -> &[u64; 2] {
        &self.0[section as usize]
    }
}

impl std::ops::IndexMut<Section> for Sections {
    fn index_mut(&mut self, section: Section) -> &mut [u64; 2] {
        &mut self.0[section as usize]
    }
}

impl Footer {
    pub(super) const COUNT_BYTES: u64 = 6 * 8;

    pub fn encode(&self, longest: [u32; 2], layout: TermLayout) -> Output {
        let (mut out, mut entries) = (Output::default(), 0);
        for (tag, [offset, len]) in TAGS.iter().zip(self.sections.0) {
            if len > 0 {
                out.put(&[&tag[..], &offset.to_le_bytes(), &len.to_le_bytes()].concat());
                entries += 1;
            }
        }
        for count in [
            self.totals.documents,
            self.totals.titled,
            self.totals.text_tokens,
            self.totals.title_tokens,
            self.terms,
            self.merge_memory,
        ] {
            out.put(&count.to_le_bytes());
        }
        for value in [longest[0], longest[1], layout as u32, entries, FORMAT] {
            out.put(&value.to_le_bytes());
        }
        out
    }

    pub fn read(pages: &Pages, path: &Path) -> Result<Self> {
        let footer = if pages.is_format_1() {
            format_1::read_footer(pages)
        } else {
            match u32_at(pages.last(4).blame(path)?, 0) {
                FORMAT => Self::read_tagged(pages),
                found if found > FORMAT => {
                    let path = path.to_owned();
                    return Err(IndexError::NewerFormat { path, found });
                }
                _ => Err(Damage("its version is wrong")),
            }
        };
        footer
            .and_then(|footer| footer.checked(pages.len()))
            .blame(path)
    }

    fn read_tagged(pages: &Pages) -> Decoded<Self> {
        let entries = u64::from(u32_at(pages.last(8)?, 0));
        let mut input = Input(pages.last(entries * ENTRY_BYTES + Self::COUNT_BYTES + TAIL_BYTES)?);
        let mut sections = Sections::default();
        for _ in 0..entries {
            let tag = input.array()?;
            let section = TAGS.iter().position(|known| *known == tag);
            sections.0[section.ok_or(Damage("a table has an unknown tag"))?] =
                [input.u64()?, input.u64()?];
        }
        let counts = Self::read_counts(&mut input)?;
        Ok(Self {
            longest: [input.u32()?, input.u32()?].into(),
            layout: Some(TermLayout::from_code(input.u32()?)?),
            sections,
            ..counts
        })
    }

    pub(super) fn read_counts(input: &mut Input<'_>) -> Decoded<Self> {
        Ok(Self {
            totals: Totals {
                documents: input.u64()?,
                titled: input.u64()?,
                text_tokens: input.u64()?,
                title_tokens: input.u64()?,
            },
            terms: input.u64()?,
            merge_memory: input.u64()?,
            ..Self::default()
        })
    }

    fn checked(self, file_bytes: u64) -> Decoded<Self> {
        let is_inside = |&[offset, len]: &[u64; 2]| offset.saturating_add(len) <= file_bytes;
        ensure(
            self.sections.0.iter().all(is_inside) && self.terms <= file_bytes,
            "a table lies outside the file",
        )?;
        // Tying the count to the file's size keeps a wrong one from causing a huge allocation.
        let documents = self.totals.documents;
        let is_counted = documents <= MAX_DOCUMENTS
            && [4 * documents, 8 * documents].contains(&self.sections[Section::Lengths][1]);
        ensure(is_counted, "the number of documents is wrong")?;
        Ok(self)
    }
}
