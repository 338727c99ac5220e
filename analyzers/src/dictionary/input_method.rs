//! Reads what input methods export: a word, with its pinyin before or after it and perhaps a weight.

use super::Line;
use super::fields::{is_known_tag, is_number, whole_number};
use super::line::Row;
use crate::{Folds, is_cjk};

const INITIALS: [&str; 24] = [
    "", "b", "p", "m", "f", "d", "t", "n", "l", "g", "k", "h", "j", "q", "x", "zh", "ch", "sh",
    "r", "z", "c", "s", "y", "w",
];
const FINALS: &str = "a o e ai ei ao ou an en ang eng ong er i ia ie iao iu ian in iang ing iong \
                      u ua uo uai ui uan un uang ue v ve";
const LONGEST_SYLLABLE: usize = 6;
/// A longer word is not checked against its pinyin.
const MAX_SYLLABLES: usize = 63;

/// Passes over the YAML that opens one of Rime's dictionaries.
pub(super) fn skip_preamble<'a, 'b>(lines: &'a [Line<'b>]) -> &'a [Line<'b>] {
    let is_yaml = lines
        .first()
        .is_some_and(|(_, line)| *line == "---" || line.starts_with("name:"));
    let end = lines.iter().position(|(_, line)| is_yaml && *line == "...");
    &lines[end.map_or(0, |end| end + 1)..]
}

/// A line with one field that is Chinese, and others that are Latin.
struct Exported<'a> {
    word: &'a str,
    weight: Option<u32>,
    latin: Vec<&'a str>,
}

impl<'a> Exported<'a> {
    fn of(line: &'a str) -> Option<Self> {
        let separates =
            |c: char| c.is_whitespace() || matches!(c, ',' | '"' | '(' | ')' | '（' | '）');
        let (mut word, mut weight, mut latin) = (None, None, Vec::new());
        for field in line.split(separates).filter(|field| !field.is_empty()) {
            if field.contains(is_cjk) {
                word.replace(field).is_none().then_some(())?;
            } else if is_number(field.trim_end_matches('%')) {
                weight = whole_number(field);
            } else if field != "zh-CN" {
                latin.push(field);
            }
        }
        // A tag that is also a syllable stays a tag.
        if matches!(latin[..], [field] if is_known_tag(field)) || latin.is_empty() {
            return None;
        }
        // Weights only order the candidates, so 0 removes nothing.
        let weight = weight.filter(|&weight| weight > 0);
        Some(Self {
            word: word?,
            weight,
            latin,
        })
    }

    /// The pieces that the line divides the pinyin into, without tones.
    fn pieces(&self) -> Vec<String> {
        let mut plain = String::new();
        Folds::default().fold(&self.latin.join(" "), &mut plain);
        let pieces = plain.split([' ', '\'', '|', '1', '2', '3', '4', '5']);
        pieces
            .filter(|piece| !piece.is_empty())
            .map(str::to_owned)
            .collect()
    }

    /// Whether `pieces` can be read as one syllable for each character.
    fn is_spelt_by(&self, pieces: &[String]) -> bool {
        let characters = self.word.chars().count();
        let counts = pieces
            .iter()
            .fold(1, |before, piece| syllable_counts(before, piece));
        characters <= MAX_SYLLABLES && counts >> characters & 1 == 1
    }
}

/// A set of counts, as bits: each of `before` plus each number of syllables that `piece` can be.
fn syllable_counts(before: u64, piece: &str) -> u64 {
    let mut counts = vec![0; piece.len() + 1];
    counts[0] = before;
    for end in 1..=piece.len() {
        for start in end.saturating_sub(LONGEST_SYLLABLE)..end {
            if counts[start] != 0 && piece.get(start..end).is_some_and(is_syllable) {
                counts[end] |= counts[start] << 1;
            }
        }
    }
    counts[piece.len()]
}

fn is_syllable(text: &str) -> bool {
    let is_final = |rest: &str| FINALS.split(' ').any(|other| other == rest);
    !text.starts_with(['i', 'u', 'v'])
        && INITIALS
            .iter()
            .any(|initial| text.strip_prefix(initial).is_some_and(is_final))
}

pub(super) fn spells_its_word(line: &str) -> bool {
    Exported::of(line).is_some_and(|entry| entry.is_spelt_by(&entry.pieces()))
}

/// Outside an export, pinyin must have its syllables marked: `nike 球鞋` is a word.
pub(super) fn read(line: &str, is_export: bool) -> Option<Row<'_>> {
    let entry = Exported::of(line)?;
    // A shortcut or a code of strokes stands in a column of its own.
    let is_code = || {
        let code = line.split_once('\t').map(|(code, _)| code);
        code.is_some_and(|code| {
            code == entry.latin[0] && code.bytes().all(|byte| byte.is_ascii_lowercase())
        }) && super::line::read(line).not_a_frequency == Some(entry.word)
    };
    let is_marked = || {
        let pieces = entry.pieces();
        pieces.len() > 1 && entry.is_spelt_by(&pieces)
    };
    (is_export || is_marked() || is_code()).then_some(Row {
        word: entry.word,
        frequency: entry.weight,
        ..Row::default()
    })
}
