//! Where do records wait when memory is full? In one private file, made on first use.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use zici_base::{TemporaryDir, temporary_dir};

use crate::error::{Result, StatsError};

/// Whole records, end to end.
pub(crate) enum Chunk {
    Held(Vec<u8>),
    Spilled { offset: u64, len: usize },
}

#[derive(Default)]
pub(crate) struct Spill(Mutex<Option<(File, TemporaryDir)>>);

impl Spill {
    pub fn write(&self, records: &[u8]) -> Result<Chunk> {
        self.with_file(|file| {
            let (offset, len) = (file.seek(SeekFrom::End(0))?, records.len());
            file.write_all(records)?;
            Ok(Chunk::Spilled { offset, len })
        })
    }

    pub fn read(&self, chunk: Chunk) -> Result<Vec<u8>> {
        match chunk {
            Chunk::Held(records) => Ok(records),
            Chunk::Spilled { offset, len } => {
                let mut records = vec![0; len];
                self.with_file(|file| {
                    file.seek(SeekFrom::Start(offset))?;
                    file.read_exact(&mut records)
                })?;
                Ok(records)
            }
        }
    }

    fn with_file<T>(&self, work: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let create = || {
            let folder = temporary_dir()?;
            Ok((File::create_new(folder.path().join("counts"))?, folder))
        };
        let (file, _) = match &mut *slot {
            Some(open) => open,
            none => none.insert(create().map_err(StatsError::Temporary)?),
        };
        work(file).map_err(StatsError::Temporary)
    }
}

/// Appends a number in LEB128.
#[inline]
pub(crate) fn put_number(record: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        record.push(number as u8 | 0x80);
        number >>= 7;
    }
    record.push(number as u8);
}

/// Appends bytes after their length.
#[inline]
pub(crate) fn put_bytes(record: &mut Vec<u8>, bytes: &[u8]) {
    put_number(record, bytes.len() as u64);
    record.extend_from_slice(bytes);
}

/// Reads back what this process put.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn number(&mut self) -> u64 {
        let (mut number, mut shift) = (0, 0);
        while let Some(&byte) = self.0.split_off_first() {
            number |= u64::from(byte & 0x7f).wrapping_shl(shift);
            shift += 7;
            if byte < 0x80 {
                break;
            }
        }
        number
    }

    #[inline]
    pub fn bytes(&mut self) -> &'a [u8] {
        let len = self.number() as usize;
        self.0.split_off(..len).unwrap_or_default()
    }

    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }
}
