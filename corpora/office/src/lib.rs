//! What do a PDF, a Word, Excel or PowerPoint file, an EPUB, a saved web page or a zip hold?
//!
//! A file's [`Signature`] says whether it is one of these. [`open`] looks inside, and leaves the
//! parsing of a document to [`Unparsed::read`], which any thread may call. A file that is damaged,
//! or made to be slow or huge, gives an [`Error`] and costs nothing else.

#![forbid(unsafe_code)]

mod archive;
mod docx;
mod epub;
mod error;
mod flow;
mod limits;
mod mhtml;
mod package;
mod pdf;
mod pptx;
mod sheets;
mod text;
mod xml;

use std::io::Read;

pub use archive::{Archive, Member};
pub use error::Error;
pub use sheets::{Row, Sheet, Workbook};
pub use text::{Heading, Html, Text};

use limits::{Budget, caught, guarded};
use package::Package;

type Result<T> = std::result::Result<T, Error>;

/// How a file begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signature {
    /// A PDF.
    Pdf,
    /// A zip archive, which today's Office files and EPUBs are too.
    Zip,
    /// Microsoft's compound file: an older Office file, or an encrypted one.
    Compound,
    /// A web page saved with its pictures, as MIME.
    Mhtml,
}

impl Signature {
    /// `head` is the file's first kilobytes.
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [b'%', b'P', b'D', b'F', b'-', ..] => Some(Self::Pdf),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            [0xD0, 0xCF, 0x11, 0xE0, 0xA1, 0xB1, 0x1A, 0xE1, ..] => Some(Self::Compound),
            _ => mhtml::is_mhtml(head).then_some(Self::Mhtml),
        }
    }
}

/// What a file turned out to be.
pub enum Opened {
    /// One document.
    Document(Unparsed),
    /// Tables.
    Workbook(Workbook),
    /// Other files.
    Archive(Archive),
}

/// A document that is yet to be parsed.
pub struct Unparsed {
    bytes: u64,
    parse: Box<dyn FnOnce() -> Result<Text> + Send + Sync>,
}

impl Unparsed {
    /// The size of its file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Parses it.
    pub fn read(self) -> Result<Text> {
        caught(self.parse)
    }
}

/// Reads a file to its end, and says what it is.
pub fn open(signature: Signature, file: impl Read) -> Result<Opened> {
    if signature == Signature::Zip {
        return caught(|| open_zip(Archive::read(file)?));
    }
    let bytes = limits::read_whole(file)?;
    let len = bytes.len() as u64;
    Ok(match signature {
        Signature::Pdf => document(len, move || guarded(len, |budget| pdf::read(bytes, budget))),
        Signature::Mhtml => document(len, move || guarded(len, move |_| mhtml::read(&bytes))),
        _ => Opened::Workbook(guarded(len, move |budget| {
            sheets::xls::read(&bytes, budget)
        })?),
    })
}

fn open_zip(archive: Archive) -> Result<Opened> {
    let (len, package) = (archive.bytes(), Package::new(archive));
    let budget = Budget::for_file(len);
    if package.has(epub::CONTAINER) {
        return Ok(document(len, move || epub::read(&package, &budget)));
    }
    let Some(main) = package.main_part(&budget)? else {
        return Ok(Opened::Archive(package.into_archive()));
    };
    Ok(match package.root_name(&main, &budget)?.as_str() {
        "document" => document(len, move || docx::read(&package, &main, &budget)),
        "presentation" => document(len, move || pptx::read(&package, &main, &budget)),
        "workbook" => Opened::Workbook(sheets::xlsx::read(&package, &main, &budget)?),
        _ => return Err(Error::OtherKind),
    })
}

fn document(bytes: u64, parse: impl FnOnce() -> Result<Text> + Send + Sync + 'static) -> Opened {
    let parse = Box::new(parse);
    Opened::Document(Unparsed { bytes, parse })
}
