//! What `zici-office` finds in a file, as documents: a PDF or the like is one, a sheet is a table,
//! and a zip is a folder.

mod archive;
mod document;
mod sheets;

use zici_office::Signature;

pub(crate) use archive::Members;
pub(crate) use document::Unparsed;
pub(crate) use sheets::{Rows, Sheets};

use super::layout::extension;
use crate::decode;
use crate::report::Cause;

/// The kinds that are read, and that no program saves as text.
const READ: [&str; 9] = [
    "pdf", "docx", "docm", "xlsx", "xlsm", "pptx", "pptm", "epub", "zip",
];
/// Kinds of document that are not read, unless the file is really of another kind.
const UNREAD: [&str; 28] = [
    "doc", "wps", "rtf", "et", "xlsb", "ppt", "pps", "dps", "ofd", "caj", "kdh", "nh", "xps",
    "djvu", "odt", "ods", "odp", "pages", "numbers", "mobi", "azw3", "chm", "msg", "rar", "7z",
    "tar", "tgz", "parquet",
];

/// If the file is for `zici-office`, how it begins. Its content counts for more than its name, but
/// a program's `.jar` or `.msi` is not looked into.
pub(crate) fn signature(name: &str, head: &[u8]) -> Option<Signature> {
    let has = |needle: &[u8], within: usize| {
        memchr::memmem::find(&head[..head.len().min(within)], needle).is_some()
    };
    let extension = extension(name);
    match (Signature::of(head), extension.as_str()) {
        (None, "pdf") if has(b"%PDF-", 1024) => Some(Signature::Pdf),
        (None, "mht" | "mhtml") if has(b"multipart/", 8192) => Some(Signature::Mhtml),
        (Some(Signature::Zip), _) if has(b"[Content_Types].xml", head.len()) => {
            Some(Signature::Zip)
        }
        (found @ Some(Signature::Zip | Signature::Compound), own) => found
            .filter(|_| ["", "xls"].contains(&own) || READ.contains(&own) || UNREAD.contains(&own)),
        (found, _) => found,
    }
}

/// For a file with no [`signature`], why it is not to be read as text, if its name or start tells.
///
/// Web applications export pages and tables as `.doc` and `.xls`, and those are read as such.
pub(super) fn refusal(name: &str, head: &[u8]) -> Option<Cause> {
    let damaged = zici_office::Error::Damaged("it is not what its name says".to_owned());
    match extension(name).as_str() {
        _ if head.starts_with(b"{\\rtf") => Some(Cause::UnreadKind),
        own if READ.contains(&own) || (own == "xls" && decode::is_binary(head)) => {
            Some(damaged.into())
        }
        own if UNREAD.contains(&own) && decode::is_binary(head) => Some(Cause::UnreadKind),
        _ => None,
    }
}
