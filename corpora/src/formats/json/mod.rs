//! Records in JSON: one a line, in an array, or one after another.

mod cursor;
mod envelope;
mod parser;
mod paths;
pub(super) mod values;

use super::output::Output;
use super::record::Position;
use super::{Portion, Request, lines};
use crate::report::Cause;
pub(super) use envelope::envelope;
use parser::Parser;

pub(super) fn read_lines(portion: &Portion, request: Request<'_>, output: &mut Output<'_>) {
    let (mut parser, has_damage) = (Parser::new(request, ""), super::has_damage(&portion.bytes));
    lines::for_each_line(portion, output, |mut json, line, encoding, output| {
        // A crash leaves zeros where a line should have ended, so a whole record may follow them.
        if has_damage
            && let Some(record) = after_damage(json.as_bytes())
            && !is_record(json, request)
        {
            output.skip(Some(line), Cause::damaged());
            json = &json[json.len() - record.len()..];
            if !is_record(json, request) {
                return;
            }
        }
        let at = Position {
            line,
            number: line,
            encoding,
        };
        parser.read(json, at, output);
    });
    parser.finish(output);
}

/// If there is binary data, what follows it from the first thing that opens like a record.
pub(super) fn after_damage(bytes: &[u8]) -> Option<&[u8]> {
    let sound = &bytes[bytes.iter().rposition(super::is_damage)?..];
    Some(&sound[values::next_object(sound).unwrap_or(sound.len())..])
}

/// Whether this is an object with a text field.
pub(super) fn is_record(json: &str, request: Request<'_>) -> bool {
    Parser::new(request, "").is_record(json)
}
