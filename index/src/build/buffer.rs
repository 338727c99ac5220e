//! One shard's next segment, while its chunks collect in memory.

use super::invert::{self, Inversion};
use super::{Chunk, ChunkBuilder, Workspace};
use crate::error::{Blame, Result};
use crate::segment::{DocumentTable, IndexSegment, Part, SegmentWriter};
use crate::term::TermLayout;
use rayon::prelude::*;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub(crate) struct ShardBuffer(Mutex<Option<Contents>>);

struct Contents {
    file: Arc<SegmentWriter>,
    chunks: Vec<Chunk>,
}

impl ShardBuffer {
    fn with<T>(&self, dir: &Path, change: impl FnOnce(&mut Contents) -> T) -> Result<T> {
        Ok(change(
            match &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(contents) => contents,
                none => none.insert(Contents {
                    file: Arc::new(SegmentWriter::create(dir)?),
                    chunks: Vec::new(),
                }),
            },
        ))
    }

    /// Empties the builder into the buffer, and its stored text straight into the file.
    /// Returns the memory that the chunk takes from now until the segment is written.
    pub fn absorb(
        &self,
        dir: &Path,
        builder: &mut ChunkBuilder,
        workspace: &mut Workspace,
        threads: usize,
    ) -> Result<usize> {
        let mut chunk = builder.seal(workspace).blame(dir)?;
        chunk.store = self
            .with(dir, |contents| contents.file.clone())?
            .write_store(&mut builder.store)?;
        builder.store.shrink();
        let memory = invert::memory(&chunk, threads);
        self.with(dir, |contents| contents.chunks.push(chunk))?;
        Ok(memory)
    }

    /// Writes the segment. `is_obsolete` sees each document's id and place in the input, and
    /// whether a later one in this segment has the same id; those it picks are marked as deleted.
    pub fn flush(
        &mut self,
        dir: &Path,
        layout: TermLayout,
        mut is_obsolete: impl FnMut(&[u8], u64, bool) -> bool,
    ) -> Result<Option<IndexSegment>> {
        let contents = self
            .0
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        let Some(Contents { file, mut chunks }) = contents else {
            return Ok(None);
        };
        let file =
            Arc::into_inner(file).expect("`&mut self` shows that no thread is still absorbing");
        chunks.sort_by_key(|chunk| chunk.sequence.first().copied());
        let (mut table, mut sequence, mut store, mut first_docs) =
            (DocumentTable::default(), vec![], vec![], vec![]);
        for chunk in &mut chunks {
            first_docs.push(table.len());
            let own = std::mem::take(&mut chunk.table);
            table.columns.append(table.len(), &own.columns);
            own.rows().for_each(|row| table.push(row));
            sequence.append(&mut chunk.sequence);
            store.append(&mut chunk.store);
        }
        let invert = |part: Part| {
            let inversion = Inversion {
                part,
                pieces: (chunks.iter().zip(&first_docs))
                    .flat_map(|(chunk, &first_doc)| {
                        let pieces = chunk.parts[part as usize].iter();
                        pieces.map(move |piece| (piece, first_doc))
                    })
                    .collect(),
                documents: table.len(),
                layout,
            };
            inversion.write(&file)
        };
        let (inverted, arranged) = rayon::join(
            || Part::ALL.into_iter().try_for_each(invert),
            || table.arrange(),
        );
        let arranged = inverted.and(arranged)?;
        let (entry, ()) = rayon::join(
            || file.finish(layout, &table, &arranged, &store),
            move || chunks.into_par_iter().for_each(drop),
        );
        let mut segment = IndexSegment::open(dir, entry?)?;
        segment.release();
        for same_id in arranged
            .id_order
            .chunk_by(|&a, &b| table.id(a) == table.id(b))
        {
            let latest = same_id.iter().max_by_key(|&&doc| sequence[doc as usize]);
            for doc in same_id {
                if is_obsolete(table.id(*doc), sequence[*doc as usize], Some(doc) != latest) {
                    segment.deleted.insert(*doc);
                }
            }
        }
        Ok(Some(segment))
    }
}
