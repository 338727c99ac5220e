//! Has a page changed, or is its host showing a challenge, a login or a notice in place of all its
//! pages? Those come with status 200, so only what they say gives them away.

use crate::rank::shingles::overlap;
use crate::store::Said;
use crate::topic::keywords::fold;

const GIST_CHARS: usize = 400;
/// A gate's page says little. An article about logging in is longer.
const MAX_GATE_CHARS: usize = 200;
const ALIKE: f32 = 0.7;
/// A page that keeps this much of its text was only edited.
const EDITED: f32 = 0.5;
/// How many different answers of one host are compared with all its others.
const MAX_LEADERS: usize = 16;
/// Fewer alike answers, among real ones, are as likely to be pages that were taken down.
const MANY: usize = 3;

/// As a [`gist`] has them.
const GATE_WORDS: [&str; 17] = [
    "验证码",
    "人机验证",
    "安全验证",
    "完成验证",
    "请登录",
    "请先登录",
    "登录后",
    "请登入",
    "请先登入",
    "过于频繁",
    "captcha",
    "checkingyourbrowser",
    "justamoment",
    "enablejavascript",
    "youarehuman",
    "pleasesignin",
    "pleaselogin",
];

/// The letters that a text opens with, less the ids and times that differ from answer to answer.
pub(super) fn gist(text: &str) -> String {
    let opening: String = text.chars().take(4 * GIST_CHARS).collect();
    let folded = fold(&opening);
    let pieces = folded.split_inclusive(|c: char| !c.is_ascii_alphanumeric());
    let kept = pieces.flat_map(|piece| {
        let is_id = piece.contains(|c: char| c.is_ascii_digit());
        (piece.chars()).filter(move |c| c.is_alphabetic() && !(is_id && c.is_ascii()))
    });
    kept.take(GIST_CHARS).collect()
}

pub(super) fn is_edit(before: &str, after: &str) -> bool {
    before == after || overlap(before, after) >= EDITED
}

/// Whether the page asks its visitor to log in or to prove something.
pub(super) fn is_gate(gist: &str) -> bool {
    is_short(gist) && GATE_WORDS.iter().any(|word| gist.contains(word))
}

fn is_short(gist: &str) -> bool {
    gist.chars().count() < MAX_GATE_CHARS
}

/// The answers of one host that were one page standing in for many, in groups of alike ones.
pub(super) fn stand_ins(answers: &[Said]) -> Vec<Vec<&Said>> {
    let (mut groups, mut is_grouped) = (Vec::new(), vec![false; answers.len()]);
    for _ in 0..MAX_LEADERS {
        let leader = (0..answers.len()).rfind(|&at| answers[at].has_former && !is_grouped[at]);
        let Some(gist) = leader.and_then(|at| answers[at].gist.as_deref()) else {
            break;
        };
        let is_alike = |other: &String| other == gist || overlap(gist, other) >= ALIKE;
        let (group, others): (Vec<_>, Vec<_>) = (0..answers.len())
            .partition(|&at| !is_grouped[at] && answers[at].gist.as_ref().is_some_and(is_alike));
        group.iter().for_each(|&at| is_grouped[at] = true);
        let real: Vec<_> = others
            .into_iter()
            .filter(|&at| answers[at].is_kept)
            .collect();
        let lost = group.iter().filter(|&&at| answers[at].has_former).count();
        // Two copies of a story may well be replaced by two copies of another.
        let could_be_story = answers[group[0]].is_kept && !is_short(gist) && group.len() < MANY;
        let is_everywhere = real.is_empty() && group.len() > 1 && !could_be_story;
        // A limit on the rate of requests sets in half way through a round, or comes and goes.
        let took_over = lost >= MANY && (lost > real.len() || real.last() < group.first());
        if is_everywhere || took_over {
            groups.push(group.into_iter().map(|at| &answers[at]).collect());
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gist_leaves_out_what_differs_between_answers() {
        assert_eq!(
            gist("Ray ID: 8f3a2c 請稍候，5秒後 Retry"),
            "rayid请稍候秒后retry"
        );
    }
}
