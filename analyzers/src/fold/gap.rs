//! Does a run of whitespace fold to one space, or to nothing?

use super::{Folds, Use, is_han};
use crate::utf8;

/// A run of whitespace.
#[derive(Default)]
pub(super) struct Gap {
    /// A tab counts as two, since it separates as a blank line does.
    line_breaks: usize,
    after_carriage_return: bool,
}

impl Gap {
    #[inline]
    pub fn add(&mut self, c: char) {
        self.line_breaks += match c {
            '\n' => usize::from(!self.after_carriage_return),
            '\r' | '\u{B}' | '\u{C}' | '\u{85}' | '\u{2028}' => 1,
            '\t' | '\u{2029}' => 2,
            _ => 0,
        };
        self.after_carriage_return = c == '\r';
    }

    #[inline(always)]
    pub fn becomes_space(
        &self,
        folds: Folds,
        usage: Use,
        before: &[u8],
        han_follows: bool,
    ) -> bool {
        let after_han = || utf8::last_char(before).is_some_and(is_han);
        let is_ignored = || match usage {
            Use::Words if self.line_breaks == 0 => han_follows != after_han(),
            _ => self.line_breaks < 2 && (han_follows || after_han()),
        };
        !(before.is_empty() || folds.join_han && is_ignored())
    }
}
