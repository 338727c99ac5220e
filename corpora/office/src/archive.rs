//! Zip archives. A member is charged its stated size before it is read, and held to that size.

use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use flate2::CrcReader;
use flate2::bufread::DeflateDecoder;
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, FileReader, RangeReader, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder,
    ZipFileHeaderRecord, ZipLocator,
};

use crate::limits::Budget;
use crate::{Error, Result};

/// A zip is read from its end, so a larger one is first copied to a temporary file.
const MAX_HELD_BYTES: u64 = 32 << 20;
const MAX_COPIED_BYTES: u64 = 16 << 30;
const MAX_MEMBERS: usize = 1 << 20;
/// What opening a member costs, so that empty ones are not free.
const MEMBER_BYTES: u64 = 256;

type Bytes = Arc<dyn ReaderAt + Send + Sync>;

/// A zip file.
pub struct Archive {
    zip: ZipArchive<Bytes>,
    bytes: u64,
    members: Vec<Member>,
    budget: Budget,
}

/// A file in an [`Archive`].
pub struct Member {
    /// Its path.
    pub name: Vec<u8>,
    /// Whether the archive says that the path is UTF-8. Windows writes the local encoding.
    pub is_utf8: bool,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    checksum: u32,
    is_encrypted: bool,
}

impl Member {
    fn new(record: &ZipFileHeaderRecord<'_>) -> Self {
        // A version byte and a checksum stand before the name.
        let unicode = (record.extra_fields())
            .find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH)
            .and_then(|(_, field)| field.get(5..).filter(|name| !name.is_empty()));
        Self {
            name: unicode.unwrap_or(record.file_path().as_bytes()).to_vec(),
            is_utf8: unicode.is_some() || record.flags().is_utf8(),
            place: record.wayfinder(),
            method: record.compression_method(),
            checksum: record.crc32(),
            is_encrypted: record.flags().is_encrypted(),
        }
    }
}

impl Archive {
    pub(crate) fn read(file: impl Read) -> Result<Self> {
        let (content, bytes) = hold(file)?;
        let longest_record = rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE as u64;
        let mut buffer = vec![0; bytes.clamp(1 << 10, longest_record) as usize];
        let zip = ZipLocator::new()
            .locate_in_reader(content, &mut buffer, bytes)
            .map_err(|_| Error::damaged("it is cut short, or its list of contents is lost"))?;
        let (mut members, mut listed) = (Vec::new(), 0);
        let mut records = zip.entries(&mut buffer);
        while let Some(record) = records.next_entry().map_err(Error::damaged)? {
            listed += 1;
            if !record.is_dir() && !record.mode().is_symlink() {
                members.push(Member::new(&record));
            }
            if members.len() > MAX_MEMBERS {
                return Err(Error::TooLarge("it holds over a million files"));
            }
        }
        if listed < zip.entries_hint() {
            return Err(Error::damaged("its list of contents is cut short"));
        }
        Ok(Self {
            zip,
            bytes,
            members,
            budget: Budget::for_file(bytes),
        })
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Has what it unpacks count towards the limit of the archive that it came from.
    pub fn nest_in(&mut self, outer: &Self) {
        self.budget = outer.budget.clone();
    }

    /// Its regular files, in the order in which they are stored.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// A member's bytes. Reading them fails with an [`Error`] if they are not what was stored.
    pub fn open(&self, member: &Member) -> Result<impl Read + Send + use<>> {
        self.open_within(member, &self.budget)
    }

    pub(crate) fn open_within(&self, member: &Member, budget: &Budget) -> Result<Unpacked> {
        if member.is_encrypted {
            return Err(Error::Encrypted);
        }
        let entry = self.zip.get_entry(member.place).map_err(Error::damaged)?;
        let (start, end) = entry.compressed_data_range();
        let packed = RangeReader::new(Arc::clone(self.zip.get_ref()), start..end);
        let reader: Box<dyn Read + Send> = match member.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(BufReader::new(packed))),
            method => return Err(Error::Compression(method.to_string())),
        };
        let left = member.place.uncompressed_size_hint();
        // Members can be made to share one long stream that unpacks to nothing.
        budget.spend(left.max(end - start).saturating_add(MEMBER_BYTES))?;
        Ok(Unpacked {
            reader: CrcReader::new(reader),
            left,
            checksum: member.checksum,
        })
    }
}

fn hold(mut file: impl Read) -> Result<(Bytes, u64)> {
    let mut head = Vec::new();
    let len = file.by_ref().take(MAX_HELD_BYTES).read_to_end(&mut head)? as u64;
    if len < MAX_HELD_BYTES {
        return Ok((Arc::new(head), len));
    }
    // It has no name, so nobody can open it and nothing is left behind.
    let mut copy = tempfile::tempfile()?;
    copy.write_all(&head)?;
    match len + io::copy(&mut file.take(MAX_COPIED_BYTES), &mut copy)? {
        len @ ..=MAX_COPIED_BYTES => Ok((Arc::new(FileReader::from(copy)), len)),
        _ => Err(Error::TooLarge("larger than the limit of 16 GiB")),
    }
}

pub(crate) struct Unpacked {
    reader: CrcReader<Box<dyn Read + Send>>,
    left: u64,
    checksum: u32,
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |what: &str| io::Error::other(Error::damaged(what));
        let read = (self.reader.read(buffer)).map_err(|error| damaged(&error.to_string()))?;
        self.left = (self.left.checked_sub(read as u64))
            .ok_or_else(|| damaged("it unpacks to more than its stated size"))?;
        if read == 0 && !buffer.is_empty() && self.reader.crc().sum() != self.checksum {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(read)
    }
}
