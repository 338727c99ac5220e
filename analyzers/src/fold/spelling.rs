//! How is a folded word spelt for a person? Folding makes 干 of every 乾, which is right for 乾燥 and
//! wrong for 乾隆. Such characters, and accents, stay as written unless jieba's dictionary knows better.

use super::Folds;
use crate::is_cjk;
use crate::jieba::builtin;
use crate::jieba::layout::Spelling;

/// For a character that folds to another but is standard simplified Chinese too (通用规范汉字表): how
/// many times commoner the folded word must be to replace the word as written.
fn doubt(c: char) -> Option<f64> {
    match c {
        '於' | '麽' | '祕' | '夥' => Some(0.5),
        '著' | '乾' | '徵' | '剋' | '吒' | '昇' | '氾' | '爇' | '甦' | '甯' | '脩' | '苧'
        | '蒐' | '薳' | '薹' | '釐' | '陞' => Some(4.0),
        // Many words differ in only this character: 覆写 and 复写, 覆土 and 复土.
        '覆' => Some(20.0),
        _ => None,
    }
}

/// The right spelling of `written`, if it is not `term`, its fold.
pub(crate) fn respell(folds: Folds, written: &str, term: &str) -> Option<String> {
    let is_at_risk = |c: char| doubt(c).is_some() || !c.is_ascii() && !is_cjk(c);
    if written == term || !written.contains(is_at_risk) {
        return None;
    }
    let fold = |folds: Folds, text: &str| {
        let mut folded = String::new();
        folds.fold(text, &mut folded);
        folded
    };
    let accented = Folds {
        strip_accents: false,
        ..folds
    };
    let folded = fold(accented, written);
    let mut unsimplified = accented;
    unsimplified.simplify = false;
    let unsimplified = fold(unsimplified, written);
    let kept: String = (unsimplified.chars().zip(folded.chars()))
        .map(|(own, simple)| if doubt(own).is_some() { own } else { simple })
        .collect();
    let doubt = kept.chars().filter_map(doubt).fold(0.0, f64::max);
    // One character says too little: 著 alone is as likely an author's as 着.
    let is_decidable = doubt < 1.0 || kept.chars().nth(1).is_some();
    let is_folded_right = is_decidable && frequency(&folded) > doubt * frequency(&kept);
    let spelt = if is_folded_right { folded } else { kept };
    // A token may be only a piece of one character's fold, as 株 is of ㈱.
    (fold(folds, &spelt) == term).then_some(spelt)
}

fn frequency(word: &str) -> f64 {
    let codes: Vec<u16> = word.encode_utf16().collect();
    builtin::find(&codes, Spelling::AsWritten).map_or(1.0, f64::exp)
}
