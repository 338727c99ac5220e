//! Reads files into documents, and sends each towards its shard.

use serde::{Deserialize, Serialize};
use zici_base::Declaration;
use zici_corpora::{Item, ReadOptions};
use zici_index::parts::shard_of;

use super::block;
use super::host::{Host, to_json};
use super::input::Piece;
use super::notes::Notes;
use crate::Job;
use crate::error::Result;

/// What all of a task's open blocks may hold, however many shards there are.
const BUFFER_BYTES: usize = 32 << 20;
/// Under half the smallest region of the JVM's collector, so that no block is "humongous".
const MAX_BLOCK_BYTES: usize = 256 << 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Task {
    /// Its place in the input.
    pub number: usize,
    pub pieces: Vec<Piece>,
    /// The fields that the driver found, beside those of the options.
    pub fields: Vec<Declaration>,
}

pub(super) fn run(host: &Host, job: &Job) -> Result<()> {
    let Task {
        number,
        pieces,
        fields,
    } = host.task()?;
    let mut options = job.read.clone();
    options.fields.extend(fields);
    let mut mapper = Mapper {
        host,
        options: &options,
        task: number,
        blocks: vec![(Vec::new(), 0); job.shards as usize],
        notes: Notes::new(job.strict),
    };
    for piece in pieces {
        mapper.read(piece)?;
    }
    mapper.finish()
}

struct Mapper<'a> {
    host: &'a Host,
    options: &'a ReadOptions,
    task: usize,
    /// For each shard, its open block and how many came before.
    blocks: Vec<(Vec<u8>, u64)>,
    notes: Notes,
}

impl Mapper<'_> {
    fn read(&mut self, piece: Piece) -> Result<()> {
        let (corpus, check) = piece.open(self.host, self.options)?;
        for batch in corpus {
            let mut outcome = check();
            batch.read(&mut |item| {
                if outcome.is_ok() {
                    outcome = self.take(item);
                }
            });
            outcome?;
        }
        check()
    }

    fn take(&mut self, item: Item<'_>) -> Result<()> {
        if let Some(document) = self.notes.take(item)? {
            let shards = self.blocks.len();
            let shard = shard_of(&document.id, shards);
            block::push(&mut self.blocks[shard].0, &document);
            if self.blocks[shard].0.len() >= MAX_BLOCK_BYTES.min(BUFFER_BYTES / shards) {
                self.send(shard)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, shard: usize) -> Result<()> {
        let (block, sent) = &mut self.blocks[shard];
        if !block.is_empty() {
            self.host.emit(block::key(shard, self.task, *sent), block)?;
            *sent += 1;
            block.clear();
            // One huge document must not leave every shard with a huge buffer.
            block.shrink_to(2 * MAX_BLOCK_BYTES);
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        let shards = self.blocks.len();
        (0..shards).try_for_each(|shard| self.send(shard))?;
        // Notes have a partition of their own, after the shards.
        let notes = [&[block::NOTES], to_json(&self.notes).as_slice()].concat();
        self.host.emit(block::key(shards, self.task, 0), &notes)
    }
}
