//! Overlapping pieces of a text, and how much of two texts such pieces cover.
//!
//! Texts here are folded, and hold only letters and digits.

use std::ops::Range;

use foldhash::HashSet;
use zici_analyzers::is_cjk;

/// A shingle is three Han characters or six letters, which are about equally telling.
const SHINGLE_WIDTH: usize = 6;
/// A repost's own heading and footer: up to 80 Han characters, and a third of the page.
const MAX_FRAME_WEIGHT: usize = 160;
/// Twice a Han character's: figures are all that tells one day's bulletin from the next.
const DIGIT_WEIGHT: usize = 4;

fn width(c: char) -> usize {
    if is_cjk(c) { 2 } else { 1 }
}

fn weight(c: char) -> usize {
    if c.is_ascii_digit() {
        DIGIT_WEIGHT
    } else {
        width(c)
    }
}

/// The byte range of the shingle at each character. A text shorter than a shingle is one.
pub(super) fn shingles(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut ahead, mut covered) = (text.chars(), 0);
    text.char_indices().map_while(move |(start, first)| {
        while covered < SHINGLE_WIDTH
            && let Some(next) = ahead.next()
        {
            covered += width(next);
        }
        let is_whole = covered >= SHINGLE_WIDTH || start == 0;
        covered -= width(first);
        is_whole.then_some(start..text.len() - ahead.as_str().len())
    })
}

/// The share of two texts that lies in shingles which both have, heading and footer aside.
///
/// The Jaccard index charges a changed character for every shingle that it breaks, so it rates a
/// lightly edited copy below a different story told in stock phrases. This charges it once.
pub(crate) fn overlap(a: &str, b: &str) -> f32 {
    let ((shared_a, all_a), (shared_b, all_b)) = (coverage(a, b), coverage(b, a));
    (shared_a + shared_b) as f32 / (all_a + all_b).max(1) as f32
}

/// The weight of `text` that `other` also has, and the weight that counts.
fn coverage(text: &str, other: &str) -> (usize, usize) {
    let theirs: HashSet<&str> = shingles(other).map(|shingle| &other[shingle]).collect();
    let weigh = |part: &str| part.chars().map(weight).sum::<usize>();
    let (mut shared, mut first, mut end) = (0, None, 0);
    for shingle in shingles(text).filter(|shingle| theirs.contains(&text[shingle.clone()])) {
        shared += weigh(&text[shingle.start.max(end)..shingle.end]);
        first.get_or_insert(shingle.start);
        end = shingle.end;
    }
    let all = weigh(text);
    let frame = all - weigh(&text[first.unwrap_or(0)..end]);
    (shared, all - frame.min(MAX_FRAME_WEIGHT).min(all / 3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shingle_is_three_han_characters_or_six_letters() {
        let pieces =
            |text: &'static str| Vec::from_iter(shingles(text).map(|shingle| &text[shingle]));
        assert_eq!(pieces("固态电池"), ["固态电", "态电池"]);
        assert_eq!(pieces("新款gpus"), ["新款gp", "款gpus"]);
        assert_eq!(pieces("电池"), ["电池"]);
    }

    #[test]
    fn changed_character_is_charged_once_and_a_frame_not_at_all() {
        let text = "固态电池开始量产首批产品将在明年春天上路";
        assert_eq!(overlap(text, &text.replace('首', "头")), 0.95);
        assert_eq!(overlap(text, &format!("快讯{text}来源某某网")), 1.0);
        assert_eq!(overlap(text, "高速公路新建了充电桩"), 0.0);
    }
}
