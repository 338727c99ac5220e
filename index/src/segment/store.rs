//! The documents' own words: title, URL, text and rest, compressed a block at a time.

use super::Section;
use super::table::as_text;
use super::{IndexSegment, Symbols, partition_point};
use crate::codec::short_text::{restore, shorten};
use crate::codec::{Input, Output, u32_at, u64_at};
use crate::error::{Damage, Decoded, ensure};
use crate::mask::DocMask;
use std::io;
use std::ops::Range;
use zici_base::Document;
use zstd::zstd_safe::{CParameter, ParamSwitch};

/// A block closes at this size. Larger ones compress a little better and make each snippet slower.
const BLOCK_BYTES: usize = 24 << 10;
/// The most that Zstandard can expand: a run of 128 KiB takes four bytes.
const MAX_RATIO: u64 = 32 << 10;
/// No URL holds this byte. A rest follows it in the URL's string, so that it takes no space where
/// there is none.
const BEFORE_REST: u8 = 0xff;

#[derive(Clone, Copy)]
pub(crate) struct StoredFields<'a> {
    pub title: &'a str,
    pub url: &'a str,
    pub text: &'a str,
    pub rest: &'a str,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct StoreBlock {
    pub first_doc: u32,
    pub documents: u32,
    pub offset: u64,
    bytes: u32,
    pub plain_bytes: u32,
}

impl StoreBlock {
    const BYTES: u64 = 24;

    pub(super) fn encode(&self, out: &mut Output) {
        for value in [self.first_doc, self.documents, self.bytes, self.plain_bytes] {
            out.put(&value.to_le_bytes());
        }
        out.put(&self.offset.to_le_bytes());
    }

    fn decode(record: &[u8]) -> Self {
        let [first_doc, documents, bytes, plain_bytes] =
            std::array::from_fn(|field| u32_at(record, 4 * field));
        Self {
            first_doc,
            documents,
            offset: u64_at(record, 16),
            bytes,
            plain_bytes,
        }
    }

    pub fn docs(&self) -> Range<u32> {
        self.first_doc..self.first_doc.saturating_add(self.documents)
    }

    /// Whether a merge should copy the block rather than fill it up.
    pub fn is_full(&self) -> bool {
        self.plain_bytes as usize >= BLOCK_BYTES
    }
}

/// What a segment's tables will say of a block.
pub(crate) struct WrittenBlock {
    pub(super) place: StoreBlock,
    pub(super) symbols: Symbols,
}

/// A thread's compression state, made on first use.
#[derive(Default)]
pub(crate) struct Compressor(Option<zstd::bulk::Compressor<'static>>);

/// Short text has few repeats that are worth their cost, so it looks for one only every few bytes.
/// That would also turn off the coding of single bytes, which gains the most.
fn new_compressor() -> io::Result<zstd::bulk::Compressor<'static>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    compressor.set_parameter(CParameter::TargetLength(12))?;
    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
    Ok(compressor)
}

/// Compressed blocks waiting to be written, with offsets counted from the first.
#[derive(Default)]
pub(crate) struct StoreWriter {
    plain: Output,
    /// One field at a time.
    short: Output,
    open_documents: u32,
    open_symbols: Symbols,
    pub(super) bytes: Output,
    pub(super) blocks: Vec<WrittenBlock>,
}

impl StoreWriter {
    pub fn memory(&self) -> usize {
        self.plain.len() + self.bytes.len()
    }

    /// Gives back what a huge document took. Call it only when nothing is waiting.
    pub fn shrink(&mut self) {
        if self.plain.capacity() > 64 * BLOCK_BYTES {
            *self = Self::default();
        }
    }

    pub fn push(
        &mut self,
        fields: StoredFields<'_>,
        symbols: &Symbols,
        compressor: &mut Compressor,
    ) -> io::Result<()> {
        let StoredFields {
            title,
            url,
            text,
            rest,
        } = fields;
        // Small neighbours should not pay for decompressing a huge document.
        if title.len() + url.len() + text.len() + rest.len() > 6 * BLOCK_BYTES {
            self.close_block(compressor)?;
        }
        self.plain.prefixed(shorten(title, &mut self.short));
        if rest.is_empty() {
            self.plain.prefixed(url.as_bytes());
        } else {
            let rest = shorten(rest, &mut self.short);
            self.plain.varint((url.len() + 1 + rest.len()) as u64);
            for piece in [url.as_bytes(), &[BEFORE_REST], rest] {
                self.plain.put(piece);
            }
        }
        self.plain.prefixed(shorten(text, &mut self.short));
        self.open_documents += 1;
        self.open_symbols.unite(symbols);
        if self.plain.len() >= BLOCK_BYTES {
            self.close_block(compressor)
        } else {
            Ok(())
        }
    }

    pub fn close_block(&mut self, compressor: &mut Compressor) -> io::Result<()> {
        if self.open_documents == 0 {
            return Ok(());
        }
        let compressor = match &mut compressor.0 {
            Some(compressor) => compressor,
            none => none.insert(new_compressor()?),
        };
        let room = self
            .bytes
            .room(zstd::zstd_safe::compress_bound(self.plain.len()));
        let bytes = compressor.compress_to_buffer(self.plain.bytes(), room)?;
        let (documents, plain_bytes) = (
            std::mem::take(&mut self.open_documents),
            self.plain.len() as u32,
        );
        let block = StoreBlock {
            documents,
            bytes: bytes as u32,
            plain_bytes,
            ..StoreBlock::default()
        };
        let symbols = std::mem::take(&mut self.open_symbols);
        self.record(block, symbols);
        self.plain.clear();
        Ok(())
    }

    /// Takes over another segment's block as it is.
    pub fn copy(
        &mut self,
        block: StoreBlock,
        bytes: &[u8],
        symbols: Symbols,
        compressor: &mut Compressor,
    ) -> io::Result<()> {
        self.close_block(compressor)?;
        self.bytes.room(bytes.len()).copy_from_slice(bytes);
        self.record(block, symbols);
        Ok(())
    }

    fn record(&mut self, block: StoreBlock, symbols: Symbols) {
        let offset = self.bytes.len() as u64;
        let place = StoreBlock { offset, ..block };
        self.blocks.push(WrittenBlock { place, symbols });
        self.bytes.advance(block.bytes as usize);
    }
}

impl IndexSegment {
    fn store_block(&self, index: u64) -> Decoded<StoreBlock> {
        self.record(Section::StoreIndex, StoreBlock::BYTES, index)
            .map(StoreBlock::decode)
    }

    /// As [`store_block_of`](Self::store_block_of), for the document that follows the last block read.
    pub fn store_block_from(&self, first_doc: u32) -> Decoded<(StoreBlock, &[u8])> {
        let (block, bytes) = self.store_block_of(first_doc)?;
        ensure(
            block.first_doc == first_doc,
            "blocks of stored text overlap",
        )?;
        Ok((block, bytes))
    }

    fn store_index_of(&self, doc: u32) -> Decoded<u64> {
        let blocks = self.section_len(Section::StoreIndex) / StoreBlock::BYTES;
        partition_point(blocks, |index| {
            Ok(self.store_block(index)?.docs().end <= doc)
        })
    }

    /// Whether the tables have a row for each of so many blocks and no more. Symbols may have none.
    pub(super) fn lists_store_blocks(&self, blocks: u64) -> bool {
        self.section_len(Section::StoreIndex) == blocks * StoreBlock::BYTES
            && [0, blocks * Symbols::BYTES as u64].contains(&self.section_len(Section::Symbols))
    }

    /// Of the block that holds a document.
    pub fn symbols_around(&self, doc: u32) -> Decoded<Symbols> {
        if self.section_len(Section::Symbols) == 0 {
            return Ok(Symbols::ANY);
        }
        let index = self.store_index_of(doc)?;
        let row = self.record(Section::Symbols, Symbols::BYTES as u64, index)?;
        Ok(Symbols::decode(row))
    }

    /// The documents of the blocks that may hold these symbols, if the segment can tell.
    pub fn holders_of(&self, symbols: &Symbols) -> Decoded<Option<DocMask>> {
        let rows = self.section(Section::Symbols)?;
        if rows.is_empty() {
            return Ok(None);
        }
        let mut holders = DocMask::none(self);
        let mut next = 0;
        for (index, row) in (0..).zip(rows.chunks_exact(Symbols::BYTES)) {
            if Symbols::decode(row).covers(symbols) {
                let docs = self.store_block(index)?.docs();
                let is_sound = next <= docs.start && docs.end <= self.documents();
                ensure(is_sound, "the table of stored text is wrong")?;
                next = docs.end;
                docs.for_each(|doc| holders.insert(doc));
            }
        }
        Ok(Some(holders))
    }

    /// The block that holds a document, and its compressed bytes.
    pub fn store_block_of(&self, doc: u32) -> Decoded<(StoreBlock, &[u8])> {
        let block = self.store_block(self.store_index_of(doc)?)?;
        let is_sound = block.docs().contains(&doc)
            && block.docs().end <= self.documents()
            && u64::from(block.plain_bytes) <= u64::from(block.bytes) * MAX_RATIO;
        ensure(is_sound, "the table of stored text is wrong")?;
        Ok((block, self.pages.bytes(block.offset, block.bytes.into())?))
    }
}

/// Keeps the last block decompressed, so it is fastest in rising order of document.
pub(crate) struct StoreReader<'a> {
    segment: &'a IndexSegment,
    decompressor: Option<zstd::bulk::Decompressor<'static>>,
    plain: Vec<u8>,
    /// A title, a text and a rest.
    restored: [Output; 3],
    /// The documents from the one at `offset` to the end of the block.
    ahead: Range<u32>,
    offset: usize,
}

impl<'a> StoreReader<'a> {
    pub fn new(segment: &'a IndexSegment) -> Self {
        Self {
            segment,
            decompressor: None,
            plain: Vec::new(),
            restored: Default::default(),
            ahead: 0..0,
            offset: 0,
        }
    }

    pub fn get(&mut self, doc: u32) -> Decoded<StoredFields<'_>> {
        if !self.ahead.contains(&doc) {
            self.ahead = 0..0;
            let (block, bytes) = self.segment.store_block_of(doc)?;
            let unreadable = Damage("stored text does not decompress");
            self.plain.clear();
            self.plain
                .try_reserve(block.plain_bytes as usize)
                .map_err(|_| unreadable)?;
            let decompressor = self.decompressor.get_or_insert_default();
            decompressor
                .decompress_to_buffer(bytes, &mut self.plain)
                .map_err(|_| unreadable)?;
            (self.ahead, self.offset) = (block.docs(), 0);
        }
        let mut input = Input(&self.plain[self.offset..]);
        for _ in 0..3 * (doc - self.ahead.start) {
            input.prefixed()?;
        }
        (self.ahead.start, self.offset) = (doc, self.plain.len() - input.0.len());
        let [title, url_and_rest, text] = [input.prefixed()?, input.prefixed()?, input.prefixed()?];
        let (url, rest) = match memchr::memchr(BEFORE_REST, url_and_rest) {
            Some(at) => (&url_and_rest[..at], &url_and_rest[at + 1..]),
            None => (url_and_rest, &[][..]),
        };
        let [for_title, for_text, for_rest] = &mut self.restored;
        Ok(StoredFields {
            title: as_text(restore(title, for_title))?,
            url: as_text(url)?,
            text: as_text(restore(text, for_text))?,
            rest: as_text(restore(rest, for_rest))?,
        })
    }

    /// Everything that the segment keeps of a document.
    pub fn document(&mut self, doc: u32) -> Decoded<Document<'_>> {
        let segment = self.segment;
        let fields = self.get(doc)?;
        let mut document = Document::new(segment.id_text(doc)?, fields.text)
            .title(fields.title)
            .url(fields.url)
            .rest(fields.rest)
            .source(segment.source(doc)?);
        document.fields = segment.columns()?.values(doc)?;
        document.source_name = segment.source_name(doc)?.into();
        Ok(document)
    }
}
