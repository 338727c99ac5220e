//! How does this file hold its documents? Told from the options, its name and its first chunk.

use crate::{Format, ReadOptions};

#[derive(Clone)]
pub(super) enum Layout {
    /// The file is one document.
    Whole(Format),
    TextLines {
        newline: u8,
    },
    JsonLines {
        newline: u8,
    },
}

impl Layout {
    pub fn choose(name: &str, head: &[u8], options: &ReadOptions) -> Self {
        // Classic Mac OS ended lines with a carriage return, and Excel for Mac long went on.
        let newline = if !head.contains(&b'\n') && head.contains(&b'\r') {
            b'\r'
        } else {
            b'\n'
        };
        let format = options.format.or_else(|| format_of_name(name));
        match format.unwrap_or_else(|| format_of_content(head)) {
            Format::Json => Self::JsonLines { newline },
            _ if options.lines => Self::TextLines { newline },
            format => Self::Whole(format),
        }
    }
}

fn format_of_name(name: &str) -> Option<Format> {
    let (stem, extension) = name.rsplit_once('.')?;
    match extension.to_ascii_lowercase().as_str() {
        "gz" | "zst" | "zstd" => format_of_name(stem),
        extension => extension.parse().ok(),
    }
}

fn format_of_content(head: &[u8]) -> Format {
    match head.trim_ascii_start() {
        [b'{', rest @ ..] if rest.trim_ascii_start().starts_with(b"\"") => Format::Json,
        _ => Format::Text,
    }
}
