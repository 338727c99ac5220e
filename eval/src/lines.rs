//! The lines of a gold, judgment or run file.

use std::path::Path;

use crate::error::{EvalError, Result};

/// A file's name for messages, and its text. Damage is refused, since it would change scores.
pub(crate) fn read(path: &Path) -> Result<(String, String)> {
    let (name, decoded) = (path.display().to_string(), zici_corpora::read_text(path)?);
    if decoded.broken > 0
        && let Some((number, _)) =
            numbered(&decoded.text).find(|(_, line)| line.contains('\u{fffd}'))
    {
        let problem = format!(
            "bytes that are not {}; mend them and save the file as UTF-8",
            decoded.encoding
        );
        return Err(EvalError::line(&name, number, problem));
    }
    Ok((name, decoded.text))
}

/// Non-blank lines, trimmed and numbered from 1.
pub(crate) fn numbered(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Files joined with `cat` have byte order marks in the middle.
    let trimmed = text
        .lines()
        .map(|line| line.trim_start_matches('\u{feff}').trim());
    (1..).zip(trimmed).filter(|(_, line)| !line.is_empty())
}
