//! Several segments to one, without their deleted documents. It needs no stored text.

use crate::Move;
use crate::error::{Blame, Result, ensure};
use crate::postings::Postings;
use crate::segment::{
    Compressor, DocumentTable, IndexSegment, Part, Row, SegmentWriter, StoreReader, StoreWriter,
    TermWriter, WrittenBlock, merged_terms,
};
use crate::term::TermLayout;
use std::ops::ControlFlow;
use std::path::Path;

/// Output is written, and the sources' pages are released, after about this much input.
const STEP_BYTES: usize = 4 << 20;
const GONE: u32 = u32::MAX;

pub(super) fn merge(
    dir: &Path,
    sources: &[&IndexSegment],
    stored: bool,
    layout: TermLayout,
) -> Result<IndexSegment> {
    let file = SegmentWriter::create(dir)?;
    let mut table = DocumentTable::default();
    let mut renumbered = Vec::new();
    for source in sources {
        (table.columns.append_live(table.len(), source)).blame(&source.path)?;
        let mut numbers = vec![GONE; source.documents() as usize];
        for doc in source.live() {
            numbers[doc as usize] = table.len();
            let moved = Move::apply(&source.entry.moves, source.source(doc).blame(&source.path)?);
            table.push(Row {
                source: moved.as_bytes(),
                ..source.row(doc).blame(&source.path)?
            });
        }
        renumbered.push(numbers);
        source.release();
    }
    let merge_part = |part| {
        let terms = TermWriter::new(table.len(), layout);
        merge_terms(sources, part, &renumbered, terms, &file)
    };
    let (terms, store) = rayon::join(
        || Part::ALL.into_iter().try_for_each(merge_part),
        || {
            if stored {
                merge_store(dir, sources, &file)
            } else {
                Ok(Vec::new())
            }
        },
    );
    terms?;
    IndexSegment::open(
        dir,
        file.finish(layout, &table, &table.arrange()?, &store?)?,
    )
}

fn merge_terms(
    sources: &[&IndexSegment],
    part: Part,
    renumbered: &[Vec<u32>],
    mut terms: TermWriter,
    file: &SegmentWriter,
) -> Result<()> {
    let mut postings = Postings::default();
    let (mut ordinal, mut read) = (0, 0);
    merged_terms(
        sources,
        part,
        |term| term,
        |term, holders| {
            if read >= STEP_BYTES && terms.may_end_before(term) {
                file.write_terms(part, ordinal, &mut terms)?;
                sources.iter().for_each(|source| source.release());
                (ordinal, read) = (ordinal + 1, 0);
            }
            postings.clear();
            let mut has_positions = None;
            for &(number, extent) in holders {
                let (source, numbers) = (sources[number], &renumbered[number]);
                let list = source.list_at(extent).blame(&source.path)?;
                ensure(
                    *has_positions.get_or_insert(list.has_positions) == list.has_positions,
                    "a list lacks its positions",
                )
                .blame(&source.path)?;
                source.visit_checked(&list, |doc, frequency, gaps| {
                    match numbers[doc as usize] {
                        GONE => {}
                        doc => postings.push(doc, frequency, gaps),
                    }
                })?;
                read += extent.bytes as usize + 16;
            }
            if postings.len() > 0 {
                terms.push(term, &postings);
            }
            Ok(ControlFlow::Continue(()))
        },
    )?;
    file.write_terms(part, ordinal, &mut terms)
}

fn merge_store(
    dir: &Path,
    sources: &[&IndexSegment],
    file: &SegmentWriter,
) -> Result<Vec<WrittenBlock>> {
    let (mut store, mut compressor, mut blocks) =
        (StoreWriter::default(), Compressor::default(), Vec::new());
    for source in sources {
        let (mut reader, mut next, mut read) = (StoreReader::new(source), 0, 0);
        while next < source.documents() {
            let (block, bytes) = source.store_block_from(next).blame(&source.path)?;
            let live = block.docs().filter(|&doc| !source.deleted.contains(doc));
            let symbols = source.symbols_around(next).blame(&source.path)?;
            if block.is_full() && live.clone().count() == block.docs().len() {
                store
                    .copy(block, bytes, symbols, &mut compressor)
                    .blame(dir)?;
            } else {
                for doc in live {
                    store
                        .push(
                            reader.get(doc).blame(&source.path)?,
                            &symbols,
                            &mut compressor,
                        )
                        .blame(dir)?;
                }
            }
            (next, read) = (block.docs().end, read + bytes.len());
            if read >= STEP_BYTES || store.memory() >= STEP_BYTES {
                blocks.extend(file.write_store(&mut store)?);
                source.release();
                read = 0;
            }
        }
        source.release();
    }
    store.close_block(&mut compressor).blame(dir)?;
    blocks.extend(file.write_store(&mut store)?);
    Ok(blocks)
}
