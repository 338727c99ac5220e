//! Kept pages as WARC 1.1 (ISO 28500): a file for each run, and a gzip member for each record.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use url::Url;
use uuid::Uuid;

use crate::error::{CrawlError, Result};
use crate::net::http::{Response, USER_AGENT};
use crate::time;

/// Writes one file, which appears with its first page.
pub(super) struct WarcWriter {
    directory: PathBuf,
    file: Option<File>,
    pub number: u64,
    pub length: u64,
}

impl WarcWriter {
    /// Cuts the last run's file back to its committed length, and picks the next file's number.
    /// The caller commits that number before the first `append`.
    pub fn recover(directory: PathBuf, last_number: u64, committed: u64) -> Result<Self> {
        let mut writer = Self {
            directory,
            file: None,
            number: last_number,
            length: 0,
        };
        let last = writer.path();
        match cut_back(&last, committed) {
            // The user is free to move old files away.
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(CrawlError::at(&last)(error));
            }
            _ => writer.number += u64::from(committed > 0 || last_number == 0),
        }
        while writer.path().exists() {
            writer.number += 1;
        }
        Ok(writer)
    }

    fn name(&self) -> String {
        format!("crawl-{:06}.warc.gz", self.number)
    }

    fn path(&self) -> PathBuf {
        self.directory.join(self.name())
    }

    /// Returns once the record is on disk.
    pub fn append(&mut self, url: &Url, response: &Response) -> Result<()> {
        self.write(url, response)
            .map_err(CrawlError::at(&self.path()))
    }

    fn write(&mut self, url: &Url, response: &Response) -> io::Result<()> {
        let mut bytes = Vec::new();
        let file = match self.file.take() {
            Some(file) => file,
            None => {
                let info = format!(
                    "software: {USER_AGENT}\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n"
                );
                let fields = [
                    ("WARC-Filename", &*self.name()),
                    ("Content-Type", "application/warc-fields"),
                ];
                write_record(&mut bytes, "warcinfo", &fields, info.as_bytes())?;
                fs::create_dir_all(&self.directory)?;
                File::create_new(self.path())?
            }
        };
        let fields = [
            ("WARC-Target-URI", url.as_str()),
            ("WARC-Payload-Digest", &sha1(&response.body)),
            ("Content-Type", "application/http; msgtype=response"),
        ];
        write_record(&mut bytes, "response", &fields, &http_message(response)?)?;
        let file = self.file.insert(file);
        file.write_all(&bytes)?;
        file.sync_data()?;
        self.length += bytes.len() as u64;
        Ok(())
    }
}

fn cut_back(path: &Path, committed: u64) -> io::Result<()> {
    if committed == 0 {
        fs::remove_file(path)
    } else if fs::metadata(path)?.len() > committed {
        File::options().write(true).open(path)?.set_len(committed)
    } else {
        Ok(())
    }
}

/// The body is stored unchunked and decompressed, and the headers are made to agree with it.
fn http_message(response: &Response) -> io::Result<Vec<u8>> {
    let mut message = Vec::with_capacity(response.body.len() + 1024);
    let reason = response.status.canonical_reason().unwrap_or_default();
    write!(
        message,
        "{:?} {} {reason}\r\n",
        response.version,
        response.status.as_u16()
    )?;
    for (name, value) in &response.headers {
        if !matches!(
            name.as_str(),
            "content-length" | "content-encoding" | "transfer-encoding"
        ) {
            message.extend([name.as_ref(), &b": "[..], value.as_bytes(), b"\r\n"].concat());
        }
    }
    write!(message, "content-length: {}\r\n\r\n", response.body.len())?;
    message.extend(&response.body);
    Ok(message)
}

fn write_record(
    out: &mut Vec<u8>,
    kind: &str,
    fields: &[(&str, &str)],
    block: &[u8],
) -> io::Result<()> {
    let mut member = GzEncoder::new(out, Compression::default());
    let common = [
        ("WARC-Type", kind),
        ("WARC-Record-ID", &format!("<{}>", Uuid::new_v4().urn())),
        ("WARC-Date", &time::rfc3339(time::now())),
        ("WARC-Block-Digest", &sha1(block)),
        ("Content-Length", &block.len().to_string()),
    ];
    let head: String = common
        .iter()
        .chain(fields)
        .map(|(name, value)| format!("{name}: {value}\r\n"))
        .collect();
    for part in [
        b"WARC/1.1\r\n",
        head.as_bytes(),
        b"\r\n",
        block,
        b"\r\n\r\n",
    ] {
        member.write_all(part)?;
    }
    member.try_finish()
}

/// SHA-1 in base 32 is the one digest that every WARC tool checks.
fn sha1(bytes: &[u8]) -> String {
    format!(
        "sha1:{}",
        data_encoding::BASE32.encode(digest(&SHA1_FOR_LEGACY_USE_ONLY, bytes).as_ref())
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovery_keeps_exactly_what_was_committed() {
        let directory = tempfile::tempdir().unwrap();
        let recover = |number, committed| {
            WarcWriter::recover(directory.path().to_owned(), number, committed).unwrap()
        };
        let append = |writer: &mut WarcWriter| {
            let url = Url::parse("http://example.com/").unwrap();
            writer
                .append(&url, &Response::sample(200, &[], b"<p>"))
                .unwrap();
            writer.length
        };
        let mut first = recover(0, 0);
        let committed = append(&mut first);
        append(&mut first);

        let mut second = recover(first.number, committed);
        assert_eq!(fs::metadata(first.path()).unwrap().len(), committed);
        append(&mut second);

        assert_eq!(recover(second.number, 0).number, 2);
        assert!(first.path().exists() && !second.path().exists());
    }
}
