//! A stream's bytes, within the budget. The library's own filters know no limit, and a kilobyte
//! that is deflated twice can unpack to a gigabyte.

use std::borrow::Cow;
use std::io::Read;

use flate2::bufread::{DeflateDecoder, ZlibDecoder};
use hayro_syntax::object::{Dict, FromBytes, MaybeRef, Name, Object, Stream};
use weezl::{BitOrder, LzwStatus};

use crate::limits::Budget;
use crate::{Error, Result};

/// The library follows these recursively, and each may lead into another object stream.
const MAX_DEPENDENT_STREAMS: usize = 1000;
/// The library's table takes this much for each object.
const OBJECT_BYTES: u64 = 64;

pub(super) struct Decoded {
    /// As much as could be made out.
    pub bytes: Vec<u8>,
    pub is_sound: bool,
}

pub(super) fn decode(stream: &Stream<'_>, budget: &Budget) -> Result<Decoded> {
    let mut decoded = unfilter(stream.dict(), &stream.raw_data(), budget)?;
    // Predictors are rare outside images. Now that the size is known, the library may apply them.
    if decoded.is_sound
        && stream.dict().contains_key("DecodeParms")
        && let Ok(bytes) = stream.decoded_data()
    {
        decoded.bytes = bytes.into_owned();
    }
    Ok(decoded)
}

/// Charges for the streams that the library unpacks by itself, of objects and of their places.
pub(super) fn check_structure(file: &[u8], budget: &Budget) -> Result<()> {
    let mut dependent = 0;
    for at in memchr::memmem::find_iter(file, b"obj") {
        let rest = file[at + 3..].trim_ascii_start();
        let Some(dict) = rest
            .starts_with(b"<<")
            .then(|| Dict::from_bytes(rest))
            .flatten()
        else {
            continue;
        };
        let after = rest.get(dict.data().len()..).unwrap_or_default();
        let Some(data) = after.trim_ascii_start().strip_prefix(b"stream") else {
            continue;
        };
        if !dict.contains_key("First") && !dict.contains_key("W") {
            continue;
        }
        let is_indirect = |(key, value): (Name<'_>, _)| {
            matches!(value, MaybeRef::Ref(_)) && !matches!(&*key, b"Extends" | b"Root" | b"Info")
        };
        dependent += usize::from(dict.entries().any(is_indirect));
        if dependent > MAX_DEPENDENT_STREAMS {
            return Err(Error::damaged("its objects nest too deeply"));
        }
        let count = dict.get::<u32>("N").or(dict.get("Size")).unwrap_or(0);
        let data = data.trim_ascii_start();
        let end = memchr::memmem::find(data, b"endstream").unwrap_or(data.len());
        // Deflate finds its own end, whatever the file says of it.
        let data = if dict.contains_key("Filter") {
            data
        } else {
            &data[..end]
        };
        let len = unfilter(&dict, data, budget)?.bytes.len() as u64;
        budget.spend(OBJECT_BYTES * u64::from(count).min(len) + end as u64)?;
    }
    Ok(())
}

fn unfilter(dict: &Dict<'_>, raw: &[u8], budget: &Budget) -> Result<Decoded> {
    let filters = match dict.get::<Object<'_>>("Filter") {
        Some(Object::Name(name)) => vec![name],
        Some(Object::Array(names)) => names.iter::<Name<'_>>().collect(),
        _ => Vec::new(),
    };
    let (mut bytes, mut is_sound) = (Cow::Borrowed(raw), true);
    for filter in filters.iter().filter(|filter| filter.as_str() != "Crypt") {
        let (mut out, most) = (Vec::new(), budget.room());
        is_sound &= match filter.as_str() {
            "FlateDecode" | "Fl" => inflate(&bytes, most, &mut out),
            "LZWDecode" | "LZW" => lzw(&bytes, most, &mut out),
            "ASCII85Decode" | "A85" => base_85(&bytes, most, &mut out),
            "ASCIIHexDecode" | "AHx" => hexadecimal(&bytes, &mut out),
            "RunLengthDecode" | "RL" => run_lengths(&bytes, most, &mut out),
            _ => false,
        };
        if out.len() > most {
            return Err(Error::Expands);
        }
        budget.spend(out.len() as u64)?;
        bytes = out.into();
    }
    if let Cow::Borrowed(raw) = bytes {
        budget.spend(raw.len() as u64)?;
    }
    let bytes = bytes.into_owned();
    Ok(Decoded { bytes, is_sound })
}

// Each filter stops soon after `most` bytes, and says whether its input was sound.

fn inflate(bytes: &[u8], most: usize, out: &mut Vec<u8>) -> bool {
    let most = most as u64 + 1;
    match ZlibDecoder::new(bytes).take(most).read_to_end(out) {
        Ok(_) => true,
        Err(error) => {
            // Some programs leave out the checksum, or the header too.
            let has_header = bytes.first().is_some_and(|method| method & 0x0F == 8);
            let body = bytes.get(2 * usize::from(has_header)..).unwrap_or_default();
            out.clear();
            let is_whole = DeflateDecoder::new(body)
                .take(most)
                .read_to_end(out)
                .is_ok();
            bytes.is_empty()
                || is_whole && (!has_header || error.kind() == std::io::ErrorKind::UnexpectedEof)
        }
    }
}

fn lzw(mut bytes: &[u8], most: usize, out: &mut Vec<u8>) -> bool {
    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8);
    let mut block = [0; 4096];
    while out.len() <= most {
        let step = decoder.decode_bytes(bytes, &mut block);
        out.extend(&block[..step.consumed_out]);
        bytes = &bytes[step.consumed_in..];
        if !matches!(step.status, Ok(LzwStatus::Ok)) {
            return step.status.is_ok();
        }
    }
    false
}

fn base_85(bytes: &[u8], most: usize, out: &mut Vec<u8>) -> bool {
    let (mut group, mut len) = (0_u64, 0);
    for &byte in bytes.iter().take_while(|&&byte| byte != b'~') {
        match byte {
            _ if out.len() > most => return false,
            b'z' => out.extend([0; 4]),
            b'!'..=b'u' => (group, len) = (group * 85 + u64::from(byte - b'!'), len + 1),
            _ if byte.is_ascii_whitespace() || byte == 0 => {}
            _ => return false,
        }
        if len == 5 {
            out.extend((group as u32).to_be_bytes());
            (group, len) = (0, 0);
        }
    }
    if len > 1 {
        let padded = (len..5).fold(group, |group, _| group * 85 + 84);
        out.extend(&(padded as u32).to_be_bytes()[..len - 1]);
    }
    true
}

fn hexadecimal(bytes: &[u8], out: &mut Vec<u8>) -> bool {
    let written = bytes.iter().take_while(|&&byte| byte != b'>');
    let mut digits = written.filter_map(|&byte| char::from(byte).to_digit(16));
    while let Some(high) = digits.next() {
        out.push((16 * high + digits.next().unwrap_or(0)) as u8);
    }
    true
}

fn run_lengths(mut bytes: &[u8], most: usize, out: &mut Vec<u8>) -> bool {
    while out.len() <= most {
        bytes = match bytes {
            [] | [128, ..] => return true,
            [count @ 129..=255, byte, rest @ ..] => {
                out.resize(out.len() + 257 - usize::from(*count), *byte);
                rest
            }
            [last @ 0..128, rest @ ..] if rest.len() > usize::from(*last) => {
                out.extend(&rest[..=usize::from(*last)]);
                &rest[usize::from(*last) + 1..]
            }
            _ => return false,
        };
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_older_filters_are_undone() {
        let lzw = b"\x80\x0B\x60\x50\x22\x0C\x0C\x85\x01";
        for (filter, raw, plain) in [
            ("/LZWDecode", &lzw[..], &b"-----A---B"[..]),
            ("/ASCII85Decode", b"z9jqo^\n9jn~>", b"\0\0\0\0Man Ma"),
            ("[/AHx /RL]", b"01 6162 FE63 8>", b"abccc"),
        ] {
            let dict = format!("<< /Filter {filter} >>");
            let dict = Dict::from_bytes(dict.as_bytes()).unwrap();
            let decoded = unfilter(&dict, raw, &Budget::for_file(0)).unwrap();
            assert_eq!((&*decoded.bytes, decoded.is_sound), (plain, true));
        }
    }
}
