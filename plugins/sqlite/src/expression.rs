//! Any text as a MATCH expression in which nothing is syntax.
//!
//! A ranked query needs a phrase for each term, but an SQL function cannot know which table it is
//! called for, and so which analyzer. It therefore leaves the cutting to the table's tokenizer:
//! 北京 becomes `("␁0/3 北京" OR "␁1/3 北京" OR "␁2/3 北京")`, and each [`Clause`] is read as one of
//! the text's terms. There are as many as `hybrid` needs. One that is left over matches nothing.

use zici_plugins::ranked_tokens;

/// Opens a clause. It is taken out of users' text.
const MARK: char = '\x01';
/// Every clause repeats its text, so a long query is cut into pieces of at most this many characters.
const PIECE_CHARS: usize = 128;
/// FTS5's time for each row grows with the square of the number of terms.
const MAX_CHARS: usize = 10_000;

/// Stands for term number `index` of `text`. The last of the `count` takes all that remain.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    pub index: usize,
    pub count: usize,
    pub text: &'a str,
}

impl<'a> Clause<'a> {
    pub fn parse(phrase: &'a str) -> Option<Self> {
        let (numbers, text) = phrase.strip_prefix(MARK)?.split_once(' ')?;
        let (index, count) = numbers.split_once('/')?;
        let (index, count) = (index.parse().ok()?, count.parse().ok()?);
        (index < count).then_some(Self { index, count, text })
    }
}

/// Matches the tokens of `text` in a row.
pub fn phrase(text: &str) -> Result<String, String> {
    check_length(text)?;
    Ok(format!("\"{}\"", escaped(text)))
}

/// Matches any term of `text`.
pub fn ranked(text: &str) -> Result<String, String> {
    check_length(text)?;
    let hybrid = zici_plugins::load(&[]).map_err(|error| error.to_string())?;
    let groups = pieces(text).into_iter().map(|piece| {
        let (count, piece) = (ranked_tokens(&*hybrid, piece).len().max(1), escaped(piece));
        any_of((0..count).map(|index| format!("\"{MARK}{index}/{count} {piece}\"")))
    });
    Ok(any_of(groups))
}

fn any_of(expressions: impl Iterator<Item = String>) -> String {
    format!("({})", expressions.collect::<Vec<_>>().join(" OR "))
}

/// Never none. They end at a space or punctuation where they can.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some((limit, _)) = text.char_indices().nth(PIECE_CHARS) {
        let pause = text[..limit].rfind(|c: char| c.is_whitespace() || "，。、；？！".contains(c));
        let (piece, rest) = text.split_at(pause.filter(|&at| at > 0).unwrap_or(limit));
        pieces.push(piece);
        text = rest;
    }
    pieces.push(text);
    pieces
}

/// FTS5 reads an expression only up to a NUL.
fn escaped(text: &str) -> String {
    text.replace(['\0', MARK], "\x1A").replace('"', "\"\"")
}

fn check_length(text: &str) -> Result<(), String> {
    match text.chars().nth(MAX_CHARS) {
        Some(_) => Err(format!(
            "the query is longer than {MAX_CHARS} characters; shorten it"
        )),
        None => Ok(()),
    }
}
