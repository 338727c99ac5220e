//! Undoes the compression of an HTTP body, fresh from a server or out of an archive.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// Two is a misconfigured server. More only multiplies the work.
const MAX_CODINGS: usize = 3;

/// What [`decompress`] made of a body.
#[derive(Debug, PartialEq, Eq)]
pub enum Decompressed<'a> {
    /// All of it.
    Whole(Cow<'a, [u8]>),
    /// What came before the compressed data broke off.
    CutShort(Vec<u8>),
    /// As much as the limit allows, of a body that goes on.
    TooLarge(Vec<u8>),
}

/// Decodes a body by its `Content-Encoding`, and then once more if it is a gzip file.
///
/// Headers are often wrong: crawlers store a decoded body under the original ones, and servers
/// name a charset there. So a body that does not even begin as they say is taken as it is.
pub fn decompress<'a>(body: &'a [u8], content_encoding: &str, limit: usize) -> Decompressed<'a> {
    let codings = content_encoding.to_ascii_lowercase();
    let codings = codings.rsplit(',').map(str::trim).take(MAX_CODINGS);
    let mut body = Cow::Borrowed(body);
    for coding in codings.chain(["gzip"]) {
        let mut plain = Vec::new();
        let ending = undo(coding, &body, limit as u64 + 1, &mut plain);
        match ending {
            _ if plain.len() > limit => {
                plain.truncate(limit);
                return Decompressed::TooLarge(plain);
            }
            None => {}
            Some(Ok(())) => body = plain.into(),
            Some(Err(_)) if plain.is_empty() && !body.starts_with(GZIP_MAGIC) => {}
            Some(Err(_)) => return Decompressed::CutShort(plain),
        }
    }
    Decompressed::Whole(body)
}

/// `None` if the body is not in that coding.
fn undo(coding: &str, body: &[u8], limit: u64, plain: &mut Vec<u8>) -> Option<io::Result<()>> {
    let decoder: Box<dyn Read + '_> = match (coding, body) {
        ("gzip" | "x-gzip", _) if body.starts_with(GZIP_MAGIC) => {
            return Some(gunzip(body, limit, plain));
        }
        (_, [b'<', ..]) => return None,
        ("deflate", [0x78, ..]) => Box::new(ZlibDecoder::new(body)),
        ("deflate", _) => Box::new(DeflateDecoder::new(body)),
        ("br", _) => Box::new(brotli_decompressor::Decompressor::new(body, 4096)),
        ("zstd", _) => Box::new(zstd::Decoder::new(body).ok()?),
        _ => return None,
    };
    Some(decoder.take(limit).read_to_end(plain).map(drop))
}

/// Scripts often print a line break after the last member, which browsers pass over.
fn gunzip(mut body: &[u8], limit: u64, plain: &mut Vec<u8>) -> io::Result<()> {
    while body.starts_with(GZIP_MAGIC) && (plain.len() as u64) < limit {
        let room = limit - plain.len() as u64;
        GzDecoder::new(&mut body).take(room).read_to_end(plain)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::Decompressed::{CutShort, TooLarge, Whole};
    use super::*;

    const TEXT: &[u8] = b"User-agent: *\nDisallow: /\n";

    fn gzip(bytes: &[u8]) -> Vec<u8> {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    }

    #[test]
    fn a_body_comes_out_the_same_however_it_was_packed_and_labelled() {
        let packed = gzip(TEXT);
        for (body, header) in [
            (packed.clone(), "X-GZip"),
            (packed.clone(), ""),
            (gzip(&packed), "gzip"),
            (gzip(&zstd::encode_all(TEXT, 0).unwrap()), "zstd, gzip"),
            (
                [gzip(&TEXT[..5]), gzip(&TEXT[5..]), b"\r\n".to_vec()].concat(),
                "gzip",
            ),
            (TEXT.to_vec(), "gzip"),
            (TEXT.to_vec(), "utf-8"),
        ] {
            assert_eq!(
                decompress(&body, header, 1000),
                Whole(TEXT.into()),
                "{header}"
            );
        }
    }

    #[test]
    fn a_body_that_is_not_whole_says_why() {
        let packed = gzip(TEXT);
        assert_eq!(decompress(&packed, "gzip", 4), TooLarge(b"User".to_vec()));
        assert_eq!(decompress(&packed[..9], "gzip", 1000), CutShort(Vec::new()));
    }
}
