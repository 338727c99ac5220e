//! The bytes of one file, decompressed, to be taken a portion at a time.

use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs::Encoding;

use crate::buffer::{Buffer, CHUNK_BYTES, Pool};

pub(crate) use zici_decode::Reader;

/// Counts bytes before decompression, for progress.
pub(crate) struct Counted<R> {
    pub reader: R,
    pub count: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.reader.read(buffer)?;
        self.count.fetch_add(read as u64, Ordering::Relaxed);
        Ok(read)
    }
}

pub(crate) struct Stream {
    reader: Reader,
    /// Bytes read and not yet taken.
    pending: Buffer,
    pool: Pool,
    ended: bool,
    /// Why the stream ended early. What came before is still in `pending`.
    pub error: Option<io::Error>,
}

impl Stream {
    /// Reads the first portion.
    pub fn open(reader: Reader, pool: &Pool) -> Self {
        let mut stream = Self {
            reader,
            pending: pool.take(),
            pool: pool.clone(),
            ended: false,
            error: None,
        };
        stream.fill(CHUNK_BYTES);
        for _ in 0..zici_decode::MAX_COMPRESSION_LAYERS {
            if let Some(decompress) = zici_decode::decompressor(stream.pending()) {
                stream.wrap(decompress);
            }
        }
        stream
    }

    /// From here on, yields UTF-8. For UTF-16, where a line feed byte may be half a character.
    pub fn transcode(&mut self, encoding: &'static Encoding) {
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        builder.encoding(Some(encoding)).strip_bom(true);
        self.wrap(|raw| Ok(Box::new(builder.build(raw))));
    }

    fn wrap(&mut self, adapt: impl FnOnce(Reader) -> io::Result<Reader>) {
        let head = Cursor::new(self.pending.to_vec());
        self.pending.clear();
        let mut rest = std::mem::replace(&mut self.reader, Box::new(io::empty()));
        if self.ended {
            rest = Box::new(io::empty());
        }
        self.ended = false;
        match adapt(Box::new(head.chain(rest))) {
            Ok(reader) => self.reader = reader,
            Err(error) => self.error = Some(error),
        }
        self.fill(CHUNK_BYTES);
    }

    /// Where its buffers come from.
    pub fn pool(&self) -> Pool {
        self.pool.clone()
    }

    /// All that has not been taken, for a format that is not cut into portions.
    pub fn into_reader(self) -> io::Result<impl Read> {
        let rest = self.reader.take(if self.ended { 0 } else { u64::MAX });
        let all = Cursor::new(self.pending.to_vec()).chain(rest);
        self.error.map_or(Ok(all), Err)
    }

    pub fn pending(&self) -> &[u8] {
        &self.pending
    }

    /// Whether nothing follows the pending bytes.
    pub fn ended(&self) -> bool {
        self.ended
    }

    /// Reads until `target` bytes are pending, or the stream ends.
    pub fn fill(&mut self, target: usize) {
        let wanted = target.saturating_sub(self.pending.len());
        if self.ended || wanted == 0 {
            return;
        }
        self.pending.reserve_exact(wanted);
        match self
            .reader
            .by_ref()
            .take(wanted as u64)
            .read_to_end(&mut self.pending)
        {
            Ok(read) => self.ended = read < wanted,
            Err(error) => {
                self.ended = true;
                self.error.get_or_insert(error);
            }
        }
    }

    /// Takes the first `len` pending bytes, without a copy unless they are few.
    pub fn take(&mut self, len: usize) -> Buffer {
        if len < CHUNK_BYTES / 2 {
            let taken = self.pending[..len].to_vec();
            self.discard(len);
            return taken.into();
        }
        let mut rest = self.pool.take();
        rest.extend_from_slice(&self.pending[len..]);
        self.pending.truncate(len);
        std::mem::replace(&mut self.pending, rest)
    }

    pub fn discard(&mut self, len: usize) {
        self.pending.drain(..len);
    }
}
