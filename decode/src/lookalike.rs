//! Is this valid UTF-8 really a few words of GBK or Big5?
//!
//! One everyday character in six is also two bytes of UTF-8, so 学习 in GBK reads as `ѧϰ`. Real text
//! spells each word in one living alphabet, and such accidents seldom do. Where both readings make
//! sense, as with `да` and 写邪, UTF-8 stands.

use encoding_rs::{BIG5, Encoding, GB18030, GBK};

/// Longer accidents do not happen, but a table may repeat a short one in every row.
const MAX_RUNS: usize = 256;

/// The commonest characters among the 124 codes that are everyday in both encodings and valid UTF-8.
const COMMON_IN_GBK: &str = "楼漏鲁露路录陆忙猫毛冒帽貌贸么枚梅煤没眉媒每模摩魔末莫默谋某母墓幕木目牛浓农弄努怒女暖诺哦欧偶";
const COMMON_IN_BIG5: &str = "礎禮簡糧織繞翻職疆穩簿簽繫繪羅繳耀艦蘋蘇覺觸議警譯贏聽襲讀鑑";

#[derive(Clone, Copy, PartialEq)]
enum Alphabet {
    Latin,
    Greek,
    Cyrillic,
    Armenian,
    Hebrew,
    Arabic,
}

/// The Chinese encoding that `text` was more likely written in. `labels` are what it claims to be.
pub(super) fn misread_chinese(
    text: &str,
    labels: &[&'static Encoding],
) -> Option<&'static Encoding> {
    let (mut all, mut odd, mut bytes) = (0, 0, Vec::new());
    for (before, run, after) in runs(text).take(MAX_RUNS) {
        if !run.chars().all(could_be_double_byte) {
            return None;
        }
        all += run.len();
        odd += usize::from(!is_writing(before, run, after)) * run.len();
        bytes.extend(run.bytes());
    }
    let everyday = bytes.chunks(2).filter(|pair| pair[0] <= 0xD7).count();
    if 2 * odd <= all || 4 * everyday < all {
        return None;
    }
    let common = |encoding: &'static Encoding, list: &str| {
        let (reading, _) = encoding.decode_without_bom_handling(&bytes);
        reading.chars().filter(|&c| list.contains(c)).count()
    };
    let is_big5 = || {
        bytes.chunks(2).all(|pair| pair[0] <= 0xC5)
            && common(BIG5, COMMON_IN_BIG5) > common(GBK, COMMON_IN_GBK)
    };
    match labels.iter().find(|label| !label.is_single_byte()) {
        Some(&label) => [GBK, GB18030, BIG5].contains(&label).then_some(label),
        None => Some(if is_big5() { BIG5 } else { GBK }),
    }
}

/// Each stretch of characters beyond ASCII, with the bytes on either side. It is cut short at 32
/// characters, so that ordinary Chinese costs next to nothing.
fn runs(text: &str) -> impl Iterator<Item = (u8, &str, u8)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + Encoding::ascii_valid_up_to(&bytes[end..]);
        let run = text[start..].chars().take_while(|c| !c.is_ascii()).take(32);
        end = start + run.map(char::len_utf8).sum::<usize>();
        let before = start.checked_sub(1).map_or(b'\n', |at| bytes[at]);
        let after = bytes.get(end).copied().unwrap_or(b'\n');
        (start < end).then(|| (before, &text[start..end], after))
    })
}

/// Whether its UTF-8 bytes are whole characters of GB 2312 or Big5, and it is not Han or an emoji.
fn could_be_double_byte(c: char) -> bool {
    !('\u{800}'..'\u{32400}').contains(&c) && c.encode_utf8(&mut [0; 4]).bytes().all(|b| b > 0xA0)
}

/// Whether someone might have typed `run` between these two bytes.
fn is_writing(before: u8, run: &str, after: u8) -> bool {
    let in_word = before.is_ascii_alphabetic() || after.is_ascii_alphabetic();
    let is_whole_value = [before, after].iter().all(|b| b"\n\r\t,;\"<>".contains(b));
    // English about phonetics or mathematics has any lone letter; a whole line or cell does not.
    if run.len() == 2 && !is_whole_value {
        return true;
    }
    let is_symbol = |c| matches!(c, '\u{A1}'..='\u{BF}' | '÷');
    let letters: Vec<char> = run.trim_matches(is_symbol).chars().collect();
    let Some(&first) = letters.first() else {
        return true;
    };
    let is_one_alphabet = letters.iter().all(|&c| alphabet(c) == alphabet(first));
    let is_capital_inside = letters
        .windows(2)
        .any(|pair| pair[0].is_lowercase() && pair[1].is_uppercase());
    let is_spelt_so = match alphabet(first) {
        Some(Alphabet::Latin) => {
            let is_western = letters.iter().all(|&c| c <= 'ÿ');
            in_word || is_western || (letters.len() == 1 && first.is_lowercase())
        }
        // Kazakh's and Tatar's own letters stand among Russian's.
        Some(Alphabet::Cyrillic) => letters.iter().any(|&c| c < '\u{460}'),
        Some(_) => true,
        None => false,
    };
    is_one_alphabet && !is_capital_inside && is_spelt_so
}

/// Only for letters in use today, and only those that [`could_be_double_byte`].
fn alphabet(c: char) -> Option<Alphabet> {
    Some(match c {
        'À'..='ž' | 'ơ' | 'Ư' | 'ư' => Alphabet::Latin,
        'Ρ'..='Ω' | 'ά'..='ο' | 'ϵ' => Alphabet::Greek,
        'С'..='п' | 'ҡ' | 'Ң' | 'ң' | 'ҫ' | 'Ү'..='ҳ' | 'ҷ' | 'Һ' | 'һ' | 'ӣ' | 'Ө' | 'ө' | 'ӯ' => {
            Alphabet::Cyrillic
        }
        '\u{531}'..='\u{587}' => Alphabet::Armenian,
        '\u{5D0}'..='\u{5EA}' | '\u{5F3}' | '\u{5F4}' => Alphabet::Hebrew,
        '\u{600}'..='\u{6FF}' => Alphabet::Arabic,
        _ => return None,
    })
}
