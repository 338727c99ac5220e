//! Folds a text in one pass. ASCII goes sixteen bytes at a time and most other characters through a
//! table; the few that expand, vanish or compose take a slow path through the Unicode library.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::character::{Entry, is_accent, is_combining, is_han, is_invisible, is_trademark};
use super::gap::Gap;
use super::seams::{self, Seam};
use super::tables::{Entries, Table};
use super::{Folded, Folds, SourceMap, Use};
use crate::simd::ByteVector;
use crate::utf8;

/// Three-byte characters are folded this many at a time, within arrays that need no bounds checks.
const STEP: usize = 16;

/// Room past the end of the output, so that a store can be wider than what it keeps.
const SLACK: usize = 3 * STEP + 1;

/// Replaces `out`; its map is filled only if `MAPPED`.
pub(super) fn fold<const MAPPED: bool>(folds: Folds, usage: Use, text: &str, out: &mut Folded) {
    let mut buffer = std::mem::take(&mut out.text).into_bytes();
    buffer.resize(text.len() + SLACK, 0);
    out.map.clear();
    out.seams.clear();
    let mut folder = Folder::<MAPPED> {
        folds,
        usage,
        entries: Table::of(folds).entries,
        irregular: Table::irregular_flags(folds),
        text,
        read: 0,
        buffer,
        written: 0,
        map: &mut out.map,
        seams: &mut out.seams,
    };
    while folder.read < text.len() {
        folder.regular_characters();
        folder.irregular_characters();
    }
    folder.buffer.truncate(folder.written);
    debug_assert!(str::from_utf8(&folder.buffer).is_ok());
    // SAFETY: `written` only ever advances over whole characters: ASCII bytes, the UTF-8 of a table
    // entry, or an encoded `char`. Validating again would cost more than the fold.
    out.text = unsafe { String::from_utf8_unchecked(folder.buffer) };
}

struct Folder<'a, const MAPPED: bool> {
    folds: Folds,
    usage: Use,
    entries: Entries,
    /// Entries with one of these flags do not hold under `folds`.
    irregular: u32,
    text: &'a str,
    read: usize,
    /// Always has room for the unread text and `SLACK` after `written`.
    buffer: Vec<u8>,
    written: usize,
    map: &'a mut SourceMap,
    seams: &'a mut Vec<Seam>,
}

impl<const MAPPED: bool> Folder<'_, MAPPED> {
    /// Folds up to the first character that the table cannot answer for.
    fn regular_characters(&mut self) {
        let (bytes, out) = (self.text.as_bytes(), self.buffer.as_mut_slice());
        let (mut read, mut written) = (self.read, self.written);
        let (entries, irregular) = (self.entries, self.irregular);
        let entry = |code| entries.get(code);
        'text: while let Some(&lead) = bytes.get(read) {
            if lead >= 0xF0 {
                break;
            } else if lead >= 0xE0 {
                let mut padded = None;
                let source = utf8::window::<SLACK>(bytes, read, &mut padded);
                let (target, mut filled) = (&mut out[written..][..SLACK], 0);
                for i in 0..STEP {
                    let entry = entries.of_three_bytes(source.as_chunks().0[i]);
                    if entry.has(irregular) {
                        (read, written) = (read + 3 * i, written + filled);
                        if (0xE0..0xF0).contains(&source[3 * i]) {
                            break 'text;
                        } else {
                            continue 'text;
                        }
                    }
                    target[filled..filled + 4].copy_from_slice(&entry.0.to_le_bytes());
                    if MAPPED && entry.has(Entry::RESHAPED) {
                        let (folded, source) = (written + filled, read + 3 * i);
                        self.map
                            .record(folded..folded + entry.folded_len(), source..source + 3);
                    }
                    filled += entry.folded_len();
                }
                (read, written) = (read + 3 * STEP, written + filled);
            } else if lead >= 0x80 {
                let entry = entry(u16::from(lead & 0x1F) << 6 | u16::from(bytes[read + 1] & 0x3F));
                if entry.has(self.irregular | Entry::RESHAPED) {
                    break;
                }
                out[written..written + 4].copy_from_slice(&entry.0.to_le_bytes());
                read += 2;
                written += 2;
            } else if lead > b' ' {
                loop {
                    let chunk = ByteVector::at(bytes, read);
                    let visible = chunk.within(b'!', 0x7F).bits();
                    let lone_spaces = chunk.is(b' ').bits() & visible >> 1;
                    let folded = if self.folds.lowercase {
                        chunk.to_ascii_lowercase()
                    } else {
                        chunk
                    };
                    out[written..][..ByteVector::LEN].copy_from_slice(&folded.to_bytes());
                    // The last byte is only looked at: what follows a space decides its fate.
                    let plain =
                        ((visible | lone_spaces).trailing_ones() as usize).min(ByteVector::LEN - 1);
                    if self.usage == Use::Parts {
                        seams::find_humps(bytes, (read, written, plain), chunk, self.seams);
                    }
                    (read, written) = (read + plain, written + plain);
                    if plain < ByteVector::LEN - 1 {
                        break;
                    }
                }
            } else {
                let (mut gap, mut end) = (Gap::default(), read);
                while let Some(&byte @ (b' ' | b'\t'..=b'\r')) = bytes.get(end) {
                    gap.add(char::from(byte));
                    end += 1;
                }
                let Some(next) =
                    regular_entry(entries, self.text, end, irregular).filter(|_| end > read)
                else {
                    break;
                };
                let space = gap.becomes_space(
                    self.folds,
                    self.usage,
                    &out[..written],
                    next.has(Entry::STARTS_WITH_HAN),
                );
                out[written] = b' ';
                if MAPPED && end - read != usize::from(space) {
                    self.map
                        .record(written..written + usize::from(space), read..end);
                }
                read = end;
                written += usize::from(space);
            }
        }
        (self.read, self.written) = (read, written);
    }

    /// Folds one character, and then all up to the next regular one.
    fn irregular_characters(&mut self) {
        let steps = Table::steps(self.folds);
        let mut pending = Pending::default();
        let mut next = None;
        for c in self.text[self.read..].chars() {
            let source = self.read..self.read + c.len_utf8();
            self.read = source.end;
            if c.is_whitespace() {
                self.push(c, source, &mut pending);
            } else if self.folds.strip_accents && is_accent(c) {
                self.cover_accent(source.end, &mut pending);
            } else if !(self.folds.drop_invisible && is_invisible(c)) {
                if is_trademark(c) && self.usage == Use::Parts {
                    self.compose(&mut pending);
                    self.seams.push(Seam {
                        at: self.written,
                        is_hump: false,
                    });
                }
                steps.apply(c, |folded| self.push(folded, source.clone(), &mut pending));
            }
            next = regular_entry(self.entries, self.text, self.read, self.irregular);
            if next.is_some() {
                break;
            }
        }
        self.compose(&mut pending);
        if let Some(next) = next {
            self.close_gap(&mut pending, next.has(Entry::STARTS_WITH_HAN));
            if MAPPED {
                self.map.align(self.written, self.read);
            }
        }
    }

    /// A stripped accent belongs to the letter before it, and is marked with it.
    fn cover_accent(&mut self, source_end: usize, pending: &mut Pending) {
        if let Some(marks_end) = &mut pending.marks_end {
            *marks_end = source_end;
        }
        if MAPPED
            && pending.gap.is_none()
            && let Some(letter) = utf8::last_char(&self.buffer[..self.written])
        {
            (self.map).merge(self.written - letter.len_utf8()..self.written, source_end);
        }
    }

    fn push(&mut self, c: char, source: Range<usize>, pending: &mut Pending) {
        if c.is_whitespace() {
            self.compose(pending);
            let (gap, range) = pending
                .gap
                .get_or_insert_with(|| (Gap::default(), source.clone()));
            gap.add(c);
            range.end = source.end;
            return;
        }
        self.close_gap(pending, is_han(c));
        if self.folds.nfkc && is_combining(c) {
            pending.marks_end = Some(source.end);
        } else {
            self.compose(pending);
        }
        self.write_mapped(c, source);
    }

    fn close_gap(&mut self, pending: &mut Pending, han_follows: bool) {
        if let Some((gap, source)) = pending.gap.take()
            && gap.becomes_space(
                self.folds,
                self.usage,
                &self.buffer[..self.written],
                han_follows,
            )
        {
            self.write_mapped(' ', source);
        }
    }

    /// Composes the marks at the end of the output with the character that they follow.
    fn compose(&mut self, pending: &mut Pending) {
        let Some(source_end) = pending.marks_end.take() else {
            return;
        };
        let mut start = self.written;
        while let Some(c) = utf8::last_char(&self.buffer[..start]) {
            start -= c.len_utf8();
            if !is_combining(c) {
                break;
            }
        }
        let cluster = String::from_utf8_lossy(&self.buffer[start..self.written]);
        if cluster.nfc().eq(cluster.chars()) {
            return;
        }
        let composed: String = cluster.nfc().collect();
        self.written = start;
        composed.chars().for_each(|c| self.write(c));
        if MAPPED {
            self.map.merge(start..self.written, source_end);
        }
    }

    fn write_mapped(&mut self, c: char, source: Range<usize>) {
        if MAPPED {
            self.map
                .record(self.written..self.written + c.len_utf8(), source);
        }
        self.write(c);
    }

    fn write(&mut self, c: char) {
        let needed = self.written + c.len_utf8() + (self.text.len() - self.read) + SLACK;
        if self.buffer.len() < needed {
            self.buffer.resize(needed, 0);
        }
        self.written += c.encode_utf8(&mut self.buffer[self.written..]).len();
    }
}

/// What the slow path cannot write until it has seen the next character.
#[derive(Default)]
struct Pending {
    gap: Option<(Gap, Range<usize>)>,
    /// Where, in the source, the combining marks at the end of the output end.
    marks_end: Option<usize>,
}

#[inline]
fn regular_entry(entries: Entries, text: &str, at: usize, irregular: u32) -> Option<Entry> {
    let code = u16::try_from(u32::from(text[at..].chars().next()?)).ok()?;
    Some(entries.get(code)).filter(|entry| !entry.has(irregular))
}
