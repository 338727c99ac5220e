//! Puts a segment file together from parts that threads finish in any order.

use super::footer::{Footer, Section};
use super::pages::PageWriter;
use super::term_writer::DictionaryPart;
use super::{DocumentTable, StoreBlock, StoreWriter, TermWriter};
use crate::codec::{Output, ranked_bits};
use crate::directory::SegmentEntry;
use crate::error::Result;
use crate::term::GRAM_CHARACTERS;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// Fewer groups lie within one page, and a map of them could be many times larger.
const MAPPED_GROUPS: usize = 256;

pub(crate) struct SegmentWriter {
    pages: PageWriter,
    /// Each run's place in term order, and its dictionary.
    parts: Mutex<Vec<(usize, DictionaryPart)>>,
}

impl SegmentWriter {
    pub fn create(dir: &Path) -> Result<Self> {
        Ok(Self {
            pages: PageWriter::create(dir)?,
            parts: Mutex::default(),
        })
    }

    /// Empties the store of its closed blocks, and returns them with their offsets in the file.
    pub fn write_store(&self, store: &mut StoreWriter) -> Result<Vec<StoreBlock>> {
        let offset = self.pages.append(store.bytes.bytes())?;
        store.bytes.clear();
        let mut blocks = std::mem::take(&mut store.blocks);
        blocks.iter_mut().for_each(|block| block.offset += offset);
        Ok(blocks)
    }

    /// Empties `terms`, whose grams and words follow those of every run with a lower `place`.
    pub fn write_terms(&self, place: usize, terms: &mut TermWriter) -> Result<()> {
        terms.close_group();
        let offset = self.pages.append(terms.out.bytes())?;
        terms.out.clear();
        let mut part = std::mem::take(&mut terms.part);
        part.groups
            .iter_mut()
            .for_each(|group| group.index_offset += offset);
        part.word_index
            .iter_mut()
            .for_each(|[_, list]| *list += offset);
        self.parts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((place, part));
        Ok(())
    }

    /// `store` lists the blocks in order of document. The file is durable when this returns.
    pub fn finish(
        self,
        table: &DocumentTable,
        id_order: &[u32],
        store: &[StoreBlock],
    ) -> Result<SegmentEntry> {
        let mut parts = self
            .parts
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        parts.sort_unstable_by_key(|part| part.0);
        let mut footer = Footer {
            totals: table.totals(),
            ..Footer::default()
        };
        let [
            mut group_map,
            mut groups,
            mut word_blocks,
            mut word_index,
            mut store_index,
        ]: [Output; 5] = Default::default();
        let (mut firsts, mut peak_memory) = (Vec::new(), 0);
        for (_, part) in parts {
            for group in &part.groups {
                firsts.push(group.first - GRAM_CHARACTERS.start);
                groups.put(&group.first.to_le_bytes());
                groups.put(&group.blocks.to_le_bytes());
                groups.put(&group.index_offset.to_le_bytes());
            }
            for [block, list] in &part.word_index {
                word_index.put(&(block + word_blocks.len() as u64).to_le_bytes());
                word_index.put(&list.to_le_bytes());
            }
            word_blocks.put(part.word_blocks.bytes());
            footer.terms += part.terms;
            peak_memory = peak_memory.max(part.peak_memory);
        }
        if let Some(last) = firsts.last().filter(|_| firsts.len() >= MAPPED_GROUPS) {
            ranked_bits::encode(&firsts, last + 1, &mut group_map);
        }
        let mut first_doc = 0;
        for mut block in store.iter().copied() {
            block.first_doc = first_doc;
            block.encode(&mut store_index);
            first_doc += block.documents;
        }
        // Tables and words are held twice: while they grow, and while they are written.
        footer.merge_memory =
            (2 * (table.memory() + word_blocks.len() + word_index.len()) + peak_memory) as u64;
        let mut write = |section: Section, bytes: &[u8]| -> Result<()> {
            footer.sections[section as usize] = [self.pages.append(bytes)?, bytes.len() as u64];
            Ok(())
        };
        write(Section::GroupMap, group_map.bytes())?;
        write(Section::Groups, groups.bytes())?;
        write(Section::WordBlocks, word_blocks.bytes())?;
        write(Section::WordIndex, word_index.bytes())?;
        write(Section::StoreIndex, store_index.bytes())?;
        table.encode(id_order, write)?;
        self.pages.append(&footer.encode())?;
        Ok(SegmentEntry {
            file: self.pages.finish()?,
            deleted: None,
        })
    }
}
