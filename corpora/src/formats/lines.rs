//! Files with a document on each line: JSON Lines, and text under `--lines`.

use super::Portion;
use super::output::Output;
use crate::Document;

pub(super) fn read_text(portion: &Portion, output: &mut Output<'_>) {
    for_each_line(portion, output, |text, line, encoding, output| {
        output.document(Document::new("", text), Some(line), encoding);
    });
}

/// Decodes each line that is not blank. A line at a time keeps the text in cache for the parser.
pub(super) fn for_each_line(
    portion: &Portion,
    output: &mut Output<'_>,
    mut visit: impl FnMut(&str, u64, &'static str, &mut Output<'_>),
) {
    let bytes = portion.bytes.as_slice();
    let ends = memchr::memchr_iter(portion.newline, bytes).chain([bytes.len()]);
    let mut start = 0;
    for (line, end) in (portion.first_line..).zip(ends) {
        let decoded = portion.coding.decode(&bytes[start..end], &[]);
        start = end + 1;
        output.check_decoding(line, &decoded);
        // Joining files leaves their byte order marks inside, and DOS ended files with Ctrl+Z.
        let text = decoded
            .text
            .trim_start_matches('\u{FEFF}')
            .trim_end_matches(['\r', '\x1A']);
        if !text.trim_start().is_empty() {
            visit(text, line, decoded.encoding.name(), output);
        }
    }
}
