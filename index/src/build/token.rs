//! A token as an integer while it is gathered, and in fewer bytes once it is sorted.

use crate::postings::Occurrence;
use crate::term::GRAM_CHARACTERS;

/// A token's key is its first character, or this plus its word's number.
pub(super) const FIRST_WORD: u32 = GRAM_CHARACTERS.end;

const SECOND_BITS: u32 = FIRST_WORD.ilog2();
const OFFSET_BITS: u32 = 25;
const KEY_SHIFT: u32 = SECOND_BITS + OFFSET_BITS;
const POSITION_BITS: u32 = 30;
const FIELD_BITS: u32 = u64::BITS - SECOND_BITS - POSITION_BITS;

pub(super) const MAX_KEYS: usize = 1 << (u64::BITS - KEY_SHIFT);
pub(super) const MAX_OFFSETS: u64 = 1 << OFFSET_BITS;
pub(super) const MAX_POSITIONS: u64 = 1 << POSITION_BITS;
pub(super) const MAX_DOCUMENTS: u32 = 1 << (FIELD_BITS - 1);

/// Bytes that must follow packed tokens, so that the last is read as a whole word.
pub(super) const SLACK: usize = 4;

#[inline(always)]
fn low_bits(count: u32) -> u64 {
    (1 << count) - 1
}

/// A key, an offset from the position of its [`Stretch`], and a second character.
#[derive(Clone, Copy, Default)]
pub(super) struct Token(u64);

impl Token {
    #[inline(always)]
    pub fn new(key: u32, second: u32, offset: u32) -> Self {
        let second = second % FIRST_WORD;
        Self(u64::from(key) << KEY_SHIFT | u64::from(offset) << SECOND_BITS | u64::from(second))
    }

    #[inline(always)]
    pub fn key(self) -> u32 {
        (self.0 >> KEY_SHIFT) as u32
    }
}

/// Tokens in a row that share a field, up to where the next stretch starts.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    pub first_token: usize,
    /// `document << 1 | is_text`.
    pub field: u32,
    pub position: u32,
    /// No token's offset is as high.
    pub offsets: u32,
}

/// A field, a position and a second character, with no more bits for the first two than some
/// tokens need. Most then take six bytes.
#[derive(Clone, Copy)]
pub(super) struct Packing {
    position_bits: u32,
    field_bits: u32,
    /// From 4 to 8.
    pub bytes: usize,
}

impl Packing {
    /// The stretches are within [`MAX_DOCUMENTS`] and [`MAX_POSITIONS`].
    pub fn of(stretches: &[Stretch]) -> Self {
        let bits = |part: fn(&Stretch) -> u32| {
            u32::BITS
                - stretches
                    .iter()
                    .map(part)
                    .max()
                    .unwrap_or(0)
                    .leading_zeros()
        };
        let position_bits = bits(|it| (it.position + it.offsets).saturating_sub(1));
        let field_bits = bits(|it| it.field);
        Self {
            position_bits,
            field_bits,
            bytes: (field_bits + position_bits + SECOND_BITS)
                .div_ceil(8)
                .max(4) as usize,
        }
    }

    /// Fills just the token's own bytes, by two stores that overlap.
    #[inline(always)]
    pub fn write(self, token: Token, stretch: Stretch, own: &mut [u8]) {
        let place = u64::from(stretch.field) << self.position_bits | u64::from(stretch.position);
        let packed = (place << SECOND_BITS) + (token.0 & low_bits(KEY_SHIFT));
        let rest = (self.bytes - 4).min(4);
        own[..4].copy_from_slice(&(packed as u32).to_le_bytes());
        own[rest..][..4].copy_from_slice(&((packed >> (8 * rest)) as u32).to_le_bytes());
    }

    /// Each token's second character, and its occurrence if its chunk starts at `first_doc`.
    /// [`SLACK`] bytes follow the tokens.
    #[inline(always)]
    pub fn read(self, mut bytes: &[u8], first_doc: u32) -> impl Iterator<Item = (u32, Occurrence)> {
        // After the last token, only the slack is left.
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let packed = u64::from_le_bytes(*bytes.first_chunk()?);
                bytes = &bytes[self.bytes.min(8)..];
                let position = packed >> SECOND_BITS & low_bits(self.position_bits);
                let field =
                    packed >> (SECOND_BITS + self.position_bits) & low_bits(self.field_bits);
                let field = field + 2 * u64::from(first_doc);
                Some((
                    packed as u32 % FIRST_WORD,
                    field << 32 | u64::from(position as u32),
                ))
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_of_every_width_read_back_when_written_in_any_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let widths = [FIELD_BITS, POSITION_BITS].map(|most| random.u32(..=most));
            let (mut tokens, mut stretches, mut expected) = (vec![], vec![], vec![]);
            for first_token in 0..random.usize(..6) {
                let [field, position] = widths.map(|width| random.u32(..1 << width));
                let offset = random.u32(..=position.min(MAX_OFFSETS as u32 - 1));
                let (key, second) = (random.u32(..MAX_KEYS as u32), random.u32(..FIRST_WORD));
                tokens.push(Token::new(key, second, offset));
                assert_eq!(tokens[first_token].key(), key);
                stretches.push(Stretch {
                    first_token,
                    field,
                    position: position - offset,
                    offsets: offset + 1,
                });
                expected.push((second, u64::from(field + 14) << 32 | u64::from(position)));
            }
            let packing = Packing::of(&stretches);
            let most_bits = widths[0] + widths[1] + SECOND_BITS;
            assert!(packing.bytes <= most_bits.div_ceil(8).max(4) as usize);
            let mut bytes = vec![0xff; tokens.len() * packing.bytes + SLACK];
            let mut order = Vec::from_iter(0..tokens.len());
            random.shuffle(&mut order);
            for at in order {
                packing.write(tokens[at], stretches[at], &mut bytes[at * packing.bytes..]);
            }
            assert!(packing.read(&bytes, 7).eq(expected));
        }
    }
}
