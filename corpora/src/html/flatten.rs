//! A page with too many elements to hold, such as a table of a million numbers, is read as one
//! `<pre>`. Its blocks and cells are still parted, but its links and main text are not known.

use html5ever::local_name;
use html5ever::tokenizer::{Tag, TagKind, Token};

use super::outline::is_block;
use super::parse::holds_raw_text;

#[derive(Default)]
pub(super) struct Flattener {
    is_open: bool,
    /// Inside a script, a title or the like, which is left as it is.
    is_raw: bool,
    /// What must come before any more text.
    separator: &'static str,
}

impl Flattener {
    /// What the tree builder is to see of a token. The `<pre>` is given to `open` first.
    pub fn pass(&mut self, token: Token, open: impl FnOnce(Token)) -> Option<Token> {
        match token {
            Token::TagToken(ref tag) if holds_raw_text(&tag.name) => {
                self.is_raw = tag.kind == TagKind::StartTag && !tag.self_closing;
                Some(token)
            }
            Token::TagToken(ref tag) if is_tag!(&tag.name, "meta") => Some(token),
            Token::TagToken(tag) => {
                if is_tag!(&tag.name, "td" "th") {
                    self.part("\t");
                } else if is_block(&tag.name) {
                    self.part("\n\n");
                }
                None
            }
            Token::CharacterTokens(text) if !self.is_raw => {
                let shown = self.shown(&text);
                if shown.is_empty() {
                    return None;
                }
                if !std::mem::replace(&mut self.is_open, true) {
                    open(Token::TagToken(Tag {
                        kind: TagKind::StartTag,
                        name: local_name!("pre"),
                        self_closing: false,
                        attrs: Vec::new(),
                        had_duplicate_attributes: false,
                    }));
                }
                Some(Token::CharacterTokens(shown.into()))
            }
            Token::CommentToken(_) => None,
            token => Some(token),
        }
    }

    /// A blank line counts for more than a tab, and that for more than a space.
    fn part(&mut self, separator: &'static str) {
        if matches!((self.separator, separator), ("" | " ", _) | (_, "\n\n")) {
            self.separator = separator;
        }
    }

    fn shown(&mut self, text: &str) -> String {
        let mut shown = String::new();
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.part(" ");
            }
            if !word.is_empty() {
                let separator = std::mem::take(&mut self.separator);
                let is_first = !self.is_open && shown.is_empty();
                shown.extend([if is_first { "" } else { separator }, word]);
            }
        }
        shown
    }
}
