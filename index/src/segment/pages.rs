//! A file with a checksum for each 4 KiB page, so that a reader verifies only what it touches.

use crate::codec::{prefetch, u32_at, u64_at};
use crate::directory::files::{self, FileEntry, FileKind};
use crate::directory::{EarlySync, disk};
use crate::error::{Blame, Damage, Decoded, Result, ensure};
use memmap2::Mmap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

const PAGE: usize = 4096;
/// The body's length, the checksum of the page checksums, and [`MAGIC`].
const TRAILER: usize = 20;
/// Of every format from 2 on, whose body ends with its version. A checksum covers that, so a
/// flipped bit cannot pass for a newer format.
const MAGIC: &[u8; 8] = b"ZICISEG2";
const FORMAT_1_MAGIC: &[u8; 8] = b"ZICISEG1";

/// Many threads may append at once.
pub(crate) struct PageWriter {
    name: String,
    path: PathBuf,
    checksums: Mutex<Checksums>,
    early_sync: Mutex<EarlySync>,
}

#[derive(Default)]
struct Checksums {
    len: u64,
    pages: Vec<[u8; 4]>,
    open_page: crc32fast::Hasher,
}

impl Checksums {
    fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let room = PAGE - (self.len % PAGE as u64) as usize;
            let (part, rest) = bytes.split_at(room.min(bytes.len()));
            self.open_page.update(part);
            self.len += part.len() as u64;
            if part.len() == room {
                self.close_page();
            }
            bytes = rest;
        }
    }

    fn close_page(&mut self) {
        self.pages
            .push(self.open_page.clone().finalize().to_le_bytes());
        self.open_page.reset();
    }

    /// The end of the file, and the checksum that stands for all of it.
    fn finish(mut self) -> (Vec<u8>, u32) {
        if !self.len.is_multiple_of(PAGE as u64) {
            self.close_page();
        }
        let pages = self.pages.as_flattened();
        let checksum = crc32fast::hash(pages);
        (
            [
                pages,
                &self.len.to_le_bytes(),
                &checksum.to_le_bytes(),
                MAGIC,
            ]
            .concat(),
            checksum,
        )
    }
}

impl PageWriter {
    pub fn create(dir: &Path) -> Result<Self> {
        let name = files::fresh_name(FileKind::Segment);
        let path = dir.join(&name);
        disk::create(&path)?;
        Ok(Self {
            name,
            path,
            checksums: Mutex::default(),
            early_sync: Mutex::default(),
        })
    }

    /// Returns where in the file the bytes went.
    pub fn append(&self, bytes: &[u8]) -> Result<u64> {
        let mut checksums = self
            .checksums
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let offset = checksums.len;
        checksums.update(bytes);
        drop(checksums);
        if !bytes.is_empty() {
            disk::write_at(&self.path, offset, bytes)?;
            let mut sync = self
                .early_sync
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            sync.advance(&self.path, offset + bytes.len() as u64)?;
        }
        Ok(offset)
    }

    pub fn finish(self) -> Result<FileEntry> {
        let checksums = self
            .checksums
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let body = checksums.len;
        let (end, checksum) = checksums.finish();
        disk::write_at(&self.path, body, &end)?;
        disk::sync(&self.path)?;
        let early_sync = self.early_sync.into_inner();
        (early_sync.unwrap_or_else(PoisonError::into_inner)).wait(&self.path)?;
        Ok(FileEntry {
            name: self.name,
            bytes: body + end.len() as u64,
            checksum,
        })
    }
}

pub(crate) struct Pages {
    map: Mmap,
    body: usize,
    checksum: u32,
    verified: Vec<AtomicU64>,
}

impl Pages {
    pub fn open(path: &Path, entry: &FileEntry) -> Result<Self> {
        let (map, bytes) = (entry.map(path)?, entry.bytes);
        ensure(bytes >= TRAILER as u64, "it has the wrong length").blame(path)?;
        let trailer = &map[map.len().saturating_sub(TRAILER)..];
        let body = u64_at(trailer, 0).min(bytes);
        let pages = body.div_ceil(PAGE as u64);
        let is_whole = body + 4 * pages + TRAILER as u64 == map.len() as u64
            && u32_at(trailer, 8) == entry.checksum
            && (trailer.ends_with(MAGIC) || trailer.ends_with(FORMAT_1_MAGIC));
        ensure(is_whole, "its trailer is wrong").blame(path)?;
        let verified = (0..pages.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        Ok(Self {
            map,
            body: body as usize,
            checksum: entry.checksum,
            verified,
        })
    }

    pub fn len(&self) -> u64 {
        self.body as u64
    }

    pub fn is_format_1(&self) -> bool {
        self.map.ends_with(FORMAT_1_MAGIC)
    }

    /// The end of the body.
    pub fn last(&self, len: u64) -> Decoded<&[u8]> {
        self.bytes(self.len().saturating_sub(len), len)
    }

    #[inline]
    pub fn bytes(&self, offset: u64, len: u64) -> Decoded<&[u8]> {
        let end = offset.checked_add(len).filter(|&end| end <= self.len());
        let (start, end) = (
            offset as usize,
            end.ok_or(Damage("an offset points outside the file"))? as usize,
        );
        let (mut page, end_page) = (start / PAGE, end.div_ceil(PAGE));
        while page < end_page {
            match (self.verified[page / 64].load(Relaxed) >> (page % 64)).trailing_ones() {
                0 => self.verify(page)?,
                done => page += done as usize,
            }
        }
        Ok(&self.map[start..end])
    }

    /// Only a hint to the processor, so nothing needs verifying.
    #[inline]
    pub fn prefetch(&self, offset: u64) {
        prefetch(self.map.get(offset as usize..).unwrap_or_default(), 1);
    }

    #[cold]
    fn verify(&self, page: usize) -> Decoded<()> {
        let bytes = &self.map[page * PAGE..self.body.min((page + 1) * PAGE)];
        ensure(
            crc32fast::hash(bytes) == u32_at(&self.map, self.body + 4 * page),
            "a checksum is wrong",
        )?;
        self.verified[page / 64].fetch_or(1 << (page % 64), Relaxed);
        Ok(())
    }

    pub fn verify_all(&self) -> Decoded<()> {
        let checksums = &self.map[self.body..self.map.len() - TRAILER];
        ensure(
            crc32fast::hash(checksums) == self.checksum,
            "a checksum is wrong",
        )?;
        const STEP: u64 = 16 << 20;
        (0..self.len())
            .step_by(STEP as usize)
            .try_for_each(|start| {
                self.bytes(start, STEP.min(self.len() - start))
                    .map(|_| self.release())
            })
    }

    /// Stops the pages read so far from counting as this process's memory.
    pub fn release(&self) {
        // SAFETY: the map is shared and read-only, so the pages come back with the same bytes.
        #[cfg(unix)]
        let _ = unsafe {
            self.map
                .unchecked_advise(memmap2::UncheckedAdvice::DontNeed)
        };
    }
}
