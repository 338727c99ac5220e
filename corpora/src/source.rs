//! A file's *source* is where it is, as text: the same however its path was typed.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};

/// Bytes that are not UTF-8 are escaped, not replaced, so that two files never share a text.
pub(crate) fn path_text(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02X}")));
    }
    text
}

/// The source of a path, also of one that no longer exists.
pub fn source_of(path: &Path) -> String {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = absolute.ancestors().find_map(|above| {
        let mut place = above.canonicalize().ok()?;
        for part in absolute.strip_prefix(above).ok()?.components() {
            match part {
                Component::ParentDir => _ = place.pop(),
                part => place.push(part),
            }
        }
        Some(place)
    });
    path_text(&resolved.unwrap_or(absolute))
}

/// The path that a source stands for.
pub fn path_of(source: &str) -> PathBuf {
    // A name may also hold what only looks like an escape.
    let may_have_escapes = source.contains("\\x") && std::path::MAIN_SEPARATOR != '\\';
    if !may_have_escapes || Path::new(source).symlink_metadata().is_ok() {
        return source.into();
    }
    let mut pieces = source.split("\\x");
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).map(|digits| u8::from_str_radix(digits, 16)) {
            Some(Ok(byte @ 0x80..)) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            _ => bytes.extend(["\\x", piece].concat().as_bytes()),
        }
    }
    os_string(bytes).into()
}

#[cfg(unix)]
fn os_string(bytes: Vec<u8>) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes)
}

/// Elsewhere names are Unicode.
#[cfg(not(unix))]
fn os_string(bytes: Vec<u8>) -> OsString {
    String::from_utf8_lossy(&bytes).into_owned().into()
}
