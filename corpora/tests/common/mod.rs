//! Reads bytes as a named file, and keeps all that came of it.

// Each test file uses its own part of this.
#![allow(dead_code)]

use std::io::{Cursor, Read, Write};

use encoding_rs::Encoding;
use zici_corpora::{Corpus, Document, Item, ReadOptions};

#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub documents: Vec<Document<'static>>,
    pub errors: Vec<String>,
    /// Skips that are not errors.
    pub passed_over: Vec<String>,
    pub warnings: Vec<String>,
    pub largest_batch: usize,
}

impl Outcome {
    pub fn of(corpus: Corpus) -> Self {
        let mut outcome = Self::default();
        for batch in corpus {
            outcome.largest_batch = outcome.largest_batch.max(batch.held_bytes());
            batch.read(&mut |item| match item {
                Item::Document(document) => outcome.documents.push(document.into_owned()),
                Item::Skipped(skip) if skip.is_error() => outcome.errors.push(skip.to_string()),
                Item::Skipped(skip) => outcome.passed_over.push(skip.to_string()),
                Item::Warning(warning) => outcome.warnings.push(warning.to_string()),
                Item::Columns(_) => {}
            });
        }
        outcome
    }

    #[track_caller]
    pub fn clean(self) -> Self {
        assert_eq!(
            [&self.errors, &self.passed_over, &self.warnings],
            [&[""; 0]; 3]
        );
        self
    }

    pub fn ids(&self) -> Vec<&str> {
        self.documents
            .iter()
            .map(|document| &*document.id)
            .collect()
    }

    pub fn texts(&self) -> Vec<&str> {
        self.documents
            .iter()
            .map(|document| &*document.text)
            .collect()
    }

    pub fn rests(&self) -> Vec<&str> {
        self.documents.iter().map(|d| &*d.rest).collect()
    }

    /// Each document's id, title and text.
    pub fn records(&self) -> Vec<[&str; 3]> {
        self.documents
            .iter()
            .map(|d| [&*d.id, &*d.title, &*d.text])
            .collect()
    }

    /// Asserts that the errors, in order, start like these.
    #[track_caller]
    pub fn assert_errors(&self, openings: &[&str]) {
        let matches = self
            .errors
            .iter()
            .zip(openings)
            .all(|(error, start)| error.starts_with(start));
        assert!(
            matches && self.errors.len() == openings.len(),
            "{:#?}",
            self.errors
        );
    }
}

pub fn read(name: &str, bytes: impl AsRef<[u8]>) -> Outcome {
    read_with(name, bytes, |_| {})
}

pub fn read_with(
    name: &str,
    bytes: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions),
) -> Outcome {
    let mut options = ReadOptions::default();
    set(&mut options);
    read_stream(name, Cursor::new(bytes.as_ref().to_vec()), &options)
}

pub fn read_stream(
    name: &str,
    reader: impl Read + Send + 'static,
    options: &ReadOptions,
) -> Outcome {
    Outcome::of(Corpus::from_reader(reader, name, "", 1, options).unwrap())
}

/// `None` if the encoding cannot hold the text. UTF-16 gets no byte order mark.
pub fn try_encode(text: &str, label: &str) -> Option<Vec<u8>> {
    match label {
        "utf-16le" => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        "utf-16be" => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        _ => {
            let (bytes, _, lossy) = Encoding::for_label(label.as_bytes()).unwrap().encode(text);
            (!lossy).then(|| bytes.into_owned())
        }
    }
}

pub fn encode(text: &str, label: &str) -> Vec<u8> {
    try_encode(text, label).unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn warc_record(kind: &str, url: &str, content_type: &str, block: &[u8]) -> Vec<u8> {
    let header = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nContent-Type: {content_type}\r\n\
         Content-Length: {}\r\n\r\n",
        block.len()
    );
    [header.as_bytes(), block, b"\r\n\r\n"].concat()
}

/// `headers` is the status and any headers, without the last line ending.
pub fn warc_response(url: &str, headers: &str, body: &[u8]) -> Vec<u8> {
    let message = [format!("HTTP/1.1 {headers}\r\n\r\n").as_bytes(), body].concat();
    warc_record(
        "response",
        url,
        "application/http; msgtype=response",
        &message,
    )
}
