//! The documents that one thread has gathered for a shard: their tokens, rows and stored text.

use super::sink::{Field, add_text};
use super::sorted::SortedTokens;
use super::token::MAX_DOCUMENTS;
use super::tokens::TokenBuffer;
use crate::segment::{
    Compressor, DocumentTable, Row, StoreWriter, StoredFields, Symbols, WrittenBlock,
};
use zici_analyzers::Analyzer;
use zici_base::Document;

/// A thread's scratch space, shared by its builders.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By key; all zero between uses.
    counts: Vec<u32>,
    compressor: Compressor,
}

#[derive(Default)]
pub(crate) struct ChunkBuilder {
    /// By [`Part`](crate::segment::Part).
    parts: [TokenBuffer; 2],
    table: DocumentTable,
    sequence: Vec<u64>,
    pub(super) store: StoreWriter,
}

pub(crate) struct Chunk {
    /// By [`Part`](crate::segment::Part), in one piece unless a document is huge.
    pub(super) parts: [Vec<SortedTokens>; 2],
    pub(super) table: DocumentTable,
    /// Each document's place in the input.
    pub(super) sequence: Vec<u64>,
    pub(super) store: Vec<WrittenBlock>,
}

impl ChunkBuilder {
    pub fn is_empty(&self) -> bool {
        self.sequence.is_empty()
    }

    pub fn memory(&self) -> usize {
        let tokens: usize = self.parts.iter().map(TokenBuffer::memory).sum();
        tokens + self.table.memory() + self.store.memory()
    }

    pub fn is_full(&self) -> bool {
        self.parts.iter().any(TokenBuffer::is_full) || self.table.len() == MAX_DOCUMENTS
    }

    /// Adds the document or, on an error, nothing.
    pub fn add(
        &mut self,
        document: &Document<'_>,
        (sequence, hash): (u64, u64),
        analyzer: &dyn Analyzer,
        is_stored: bool,
        workspace: &mut Workspace,
    ) -> Result<(), &'static str> {
        let ([main, rest], doc) = (&mut self.parts, self.table.len());
        main.begin_document();
        rest.begin_document();
        let mut add_parts = || -> Result<_, &'static str> {
            let mut symbols = Symbols::default();
            let mut add = |tokens: &mut TokenBuffer, field, text| {
                let symbols = is_stored.then_some(&mut symbols);
                add_text(
                    (tokens, &mut workspace.counts),
                    (doc, field),
                    text,
                    analyzer,
                    symbols,
                )
            };
            let lengths = (
                add(main, Field::Title, &document.title)?,
                add(main, Field::Text, &document.text)?,
            );
            add(rest, Field::Text, &document.rest)?;
            if is_stored {
                let fields = StoredFields {
                    title: &document.title,
                    url: &document.url,
                    text: &document.text,
                    rest: &document.rest,
                };
                self.store
                    .push(fields, &symbols, &mut workspace.compressor)
                    .map_err(|_| "its text could not be compressed")?;
            }
            Ok(lengths)
        };
        let (title_tokens, text_tokens) = add_parts().inspect_err(|_| {
            main.drop_document();
            rest.drop_document();
        })?;
        self.table.push(Row {
            id: document.id.as_bytes(),
            source: document.source.as_bytes(),
            source_name: document.source_name.as_bytes(),
            hash,
            text_tokens,
            title_tokens,
            has_rest: !document.rest.is_empty(),
        });
        self.table.columns.push(doc, &document.fields);
        self.sequence.push(sequence);
        Ok(())
    }

    /// Sorts and hands over everything but the stored text, whose last block it closes.
    pub(super) fn seal(&mut self, workspace: &mut Workspace) -> std::io::Result<Chunk> {
        self.store.close_block(&mut workspace.compressor)?;
        let parts = self.parts.each_mut();
        Ok(Chunk {
            parts: parts.map(|tokens| tokens.sort(&mut workspace.counts)),
            table: std::mem::take(&mut self.table),
            sequence: std::mem::take(&mut self.sequence),
            store: Vec::new(),
        })
    }
}
