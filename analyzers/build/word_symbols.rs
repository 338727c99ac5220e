//! What a model of `words` reads each character of the basic plane as. Stored models depend on it.

use std::cmp::Reverse;

use crate::character::Steps;
use crate::jieba_model::unpack;

/// No rank is this high.
pub const RANKS: usize = 12_000;

/// A character's fold, if that is one character of the basic plane, and otherwise itself.
pub fn symbols(simplified: &[(char, char)]) -> impl Iterator<Item = u16> {
    let steps = Steps {
        nfkc: true,
        lowercase: true,
        simplified,
        ..Steps::default()
    };
    (0..=u16::MAX).map(move |code| {
        let mut folded = Vec::new();
        if let Some(c) = char::from_u32(code.into()) {
            steps.apply(c, |c| folded.push(u32::from(c)));
        }
        match folded[..] {
            [one] => u16::try_from(one).unwrap_or(code),
            _ => code,
        }
    })
}

/// The rank of each symbol. Marks, letters and the codes below them come first, then the characters
/// of jieba's dictionary by how often they are written; all others share a few ranks at the end.
pub fn ranks(symbols: &[u16]) -> Vec<u16> {
    let mut counts = vec![0_u64; symbols.len()];
    for line in unpack("dict.txt.gz").lines() {
        let mut fields = line.split(' ');
        let word = fields.next().expect("a word");
        let frequency: u64 = (fields.next().and_then(|field| field.parse().ok())).expect("a count");
        for code in word.encode_utf16() {
            counts[usize::from(symbols[usize::from(code)])] += frequency;
        }
    }
    let marks = "。、“”‘’《》〈〉「」『』【】·•‧—―─…○〇℃°‰".encode_utf16();
    for code in (0..=10)
        .chain(0x21..=0x2F)
        .chain(0x3A..=0x40)
        .chain(0x5B..=0x7E)
        .chain(marks)
    {
        counts[usize::from(code)] = u64::MAX;
    }
    let mut known: Vec<usize> = (0..counts.len()).filter(|&code| counts[code] > 0).collect();
    known.sort_by_key(|&code| Reverse(counts[code]));
    let (first_shared, shared) = (known.len(), RANKS - known.len());
    let mut ranks: Vec<usize> = (0..counts.len())
        .map(|code| first_shared + code % shared)
        .collect();
    known
        .iter()
        .enumerate()
        .for_each(|(rank, &code)| ranks[code] = rank);
    // Taiwan writes 著 for 着, and some treebanks have `.` for `。`.
    for (from, to) in [('著', '着'), ('。', '.')] {
        ranks[from as usize] = ranks[to as usize];
    }
    ranks.into_iter().map(|rank| rank as u16).collect()
}
