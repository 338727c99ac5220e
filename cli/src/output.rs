//! Results go to standard output and messages to standard error. Users' text stays text on both.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::LazyLock;

use serde::Serialize;

use crate::progress;

/// Buffered standard output. Call `flush` at the end: dropping it would hide a full disk.
pub struct Stdout(BufWriter<io::Stdout>);

impl Stdout {
    pub fn new() -> Self {
        Self(BufWriter::with_capacity(64 << 10, io::stdout()))
    }

    /// Writes one line of JSON Lines.
    pub fn json(&mut self, value: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, value)?;
        self.0.write_all(b"\n")
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Escapes whatever would break the line or steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, steers_terminal)
}

/// As [`printable`], but keeps line breaks and tabs.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| steers_terminal(c) && c != '\n' && c != '\t')
}

/// Control characters, and the overrides that make text run backwards.
fn steers_terminal(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, must_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&must_escape) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if must_escape(c) {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped.into()
}

/// What a piece of output is, which decides its colour.
#[derive(Clone, Copy)]
pub enum Style {
    Id,
    Bold,
    Dim,
    /// A match in a snippet, or an error.
    Mark,
    Warning,
}

impl Style {
    fn apply(self, text: impl Display, coloured: bool) -> String {
        let code = match self {
            Self::Id => "35",
            Self::Bold => "1",
            Self::Dim => "2",
            Self::Mark => "1;31",
            Self::Warning => "1;33",
        };
        if coloured {
            format!("\x1b[{code}m{text}\x1b[0m")
        } else {
            text.to_string()
        }
    }
}

fn takes_colour(stream: impl IsTerminal) -> bool {
    stream.is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Whether standard output is a terminal whose user has not asked for no colour.
pub fn coloured() -> bool {
    static COLOURED: LazyLock<bool> = LazyLock::new(|| takes_colour(io::stdout()));
    *COLOURED
}

/// Styles text for standard output, if that is [`coloured`].
pub fn paint(style: Style, text: impl Display) -> String {
    style.apply(text, coloured())
}

/// Writes a line to standard error, above the progress bar if there is one.
pub fn note(message: impl Display) {
    write_message("", message);
}

pub fn warn(message: impl Display) {
    write_message(
        &Style::Warning.apply("warning: ", takes_colour(io::stderr())),
        message,
    );
}

pub fn error(error: &anyhow::Error) {
    // Some errors repeat their source in their own message.
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    write_message(
        &Style::Mark.apply("error: ", takes_colour(io::stderr())),
        message,
    );
}

fn write_message(label: &str, message: impl Display) {
    let line = format!("{label}{}\n", printable_lines(&message.to_string()));
    // If standard error is closed there is nowhere left to complain.
    let _ = progress::suspend(|| io::stderr().write_all(line.as_bytes()));
}
