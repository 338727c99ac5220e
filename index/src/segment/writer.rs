//! Puts a segment file together from parts that threads finish in any order.

use super::footer::Footer;
use super::pages::PageWriter;
use super::table::Arranged;
use super::term_writer::DictionaryRun;
use super::{DocumentTable, Part, Section, StoreWriter, Symbols, TermWriter, WrittenBlock};
use crate::codec::{Output, ranked_bits};
use crate::directory::SegmentEntry;
use crate::error::Result;
use crate::term::{GRAM_CHARACTERS, TermLayout};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// Fewer groups lie within one page, and a map of them could be many times larger.
const MAPPED_GROUPS: usize = 256;

pub(crate) struct SegmentWriter {
    pages: PageWriter,
    /// By [`Part`]: each run's ordinal in term order, and its dictionary.
    runs: Mutex<[Vec<(usize, DictionaryRun)>; 2]>,
}

impl SegmentWriter {
    pub fn create(dir: &Path) -> Result<Self> {
        Ok(Self {
            pages: PageWriter::create(dir)?,
            runs: Mutex::default(),
        })
    }

    /// Empties the store of its closed blocks, and returns them with their offsets in the file.
    pub fn write_store(&self, store: &mut StoreWriter) -> Result<Vec<WrittenBlock>> {
        let offset = self.pages.append(store.bytes.bytes())?;
        store.bytes.clear();
        let mut blocks = std::mem::take(&mut store.blocks);
        blocks
            .iter_mut()
            .for_each(|block| block.place.offset += offset);
        Ok(blocks)
    }

    /// Empties `terms`, whose grams and words follow those of the part's runs with a lower `ordinal`.
    pub fn write_terms(&self, part: Part, ordinal: usize, terms: &mut TermWriter) -> Result<()> {
        terms.close_group();
        let offset = self.pages.append(terms.out.bytes())?;
        terms.out.clear();
        let mut run = std::mem::take(&mut terms.run);
        run.groups
            .iter_mut()
            .for_each(|group| group.index_offset += offset);
        run.word_index
            .iter_mut()
            .for_each(|[_, list]| *list += offset);
        self.runs.lock().unwrap_or_else(PoisonError::into_inner)[part as usize]
            .push((ordinal, run));
        Ok(())
    }

    /// `store` lists the blocks in order of document. The file is durable when this returns.
    pub fn finish(
        self,
        layout: TermLayout,
        table: &DocumentTable,
        arranged: &Arranged,
        store: &[WrittenBlock],
    ) -> Result<SegmentEntry> {
        let runs = self.runs.into_inner();
        let dictionaries = runs
            .unwrap_or_else(PoisonError::into_inner)
            .map(DictionaryTables::join);
        let dictionary_memory: usize = dictionaries.iter().map(DictionaryTables::memory).sum();
        let mut footer = Footer {
            totals: table.totals(),
            terms: dictionaries[Part::Main as usize].terms,
            // Tables are held twice: while they grow, and while they are written.
            merge_memory: (2 * table.memory() + dictionary_memory) as u64,
            ..Footer::default()
        };
        let mut write = |section: Section, bytes: &[u8]| -> Result<()> {
            footer.sections[section] = [self.pages.append(bytes)?, bytes.len() as u64];
            Ok(())
        };
        for (part, tables) in Part::ALL.into_iter().zip(dictionaries) {
            let sections = part.sections();
            write(sections.group_map, tables.group_map.bytes())?;
            write(sections.groups, tables.groups.bytes())?;
            write(sections.word_blocks, tables.word_blocks.bytes())?;
            write(sections.word_index, tables.word_index.bytes())?;
        }
        write(Section::Columns, &arranged.columns)?;
        write(Section::StoreIndex, store_index(store).bytes())?;
        write(Section::Symbols, symbol_table(store).bytes())?;
        table.encode(&arranged.id_order, write)?;
        self.pages
            .append(footer.encode(table.longest(), layout).bytes())?;
        Ok(SegmentEntry {
            file: self.pages.finish()?,
            deleted: None,
            moves: Vec::new(),
        })
    }
}

fn store_index(blocks: &[WrittenBlock]) -> Output {
    let (mut index, mut first_doc) = (Output::default(), 0);
    for mut block in blocks.iter().map(|block| block.place) {
        block.first_doc = first_doc;
        block.encode(&mut index);
        first_doc += block.documents;
    }
    index
}

/// Empty if it would rule nothing out.
fn symbol_table(blocks: &[WrittenBlock]) -> Output {
    let mut table = Output::default();
    if blocks.iter().any(|block| block.symbols != Symbols::ANY) {
        for block in blocks {
            table.put(block.symbols.encode().as_flattened());
        }
    }
    table
}

#[derive(Default)]
struct DictionaryTables {
    group_map: Output,
    groups: Output,
    word_blocks: Output,
    word_index: Output,
    terms: u64,
    peak_memory: usize,
}

impl DictionaryTables {
    fn join(mut runs: Vec<(usize, DictionaryRun)>) -> Self {
        runs.sort_unstable_by_key(|run| run.0);
        let (mut tables, mut firsts) = (Self::default(), Vec::new());
        for (_, run) in runs {
            for group in &run.groups {
                firsts.push(group.first - GRAM_CHARACTERS.start);
                tables.groups.put(&group.first.to_le_bytes());
                tables.groups.put(&group.blocks.to_le_bytes());
                tables.groups.put(&group.index_offset.to_le_bytes());
            }
            for [block, list] in &run.word_index {
                let block = block + tables.word_blocks.len() as u64;
                tables.word_index.put(&block.to_le_bytes());
                tables.word_index.put(&list.to_le_bytes());
            }
            tables.word_blocks.put(run.word_blocks.bytes());
            tables.terms += run.terms;
            tables.peak_memory = tables.peak_memory.max(run.peak_memory);
        }
        if let Some(last) = firsts.last().filter(|_| firsts.len() >= MAPPED_GROUPS) {
            ranked_bits::encode(&firsts, last + 1, &mut tables.group_map);
        }
        tables
    }

    /// What merging the dictionary takes. Its words, too, are held twice.
    fn memory(&self) -> usize {
        2 * (self.word_blocks.len() + self.word_index.len()) + self.peak_memory
    }
}
