//! Is this field of a line a number, a tag or a word?

use crate::is_cjk;

/// The tags of jieba, ICTCLAS, HanLP and Universal Dependencies, for lines where a tag could also
/// be an English word.
const TAGS: &str = "a ad ag al an b bg bl c cc d df dg dl e eng f g gb gbc gc gg gi gm gp h i j k l m mg mq \
                    n nb nba nbc nbp nf ng nh nhd nhm ni nic nis nit nl nm nmc nn nnd nnt nr nr1 nr2 nrf nrfg \
                    nrj nrt ns nsf nt ntc ntcb ntcf ntch nth nto nts ntu nw nx nz o p pba pbei q qt qv r rg rr \
                    ry rys ryt ryv rz rzs rzt rzv s t tg u ud ude1 ude2 ude3 ug uj ul ule uv uz v vd vf vg vi \
                    vl vn vq vshi vx vyou w x xc y z zg per loc org noun propn verb adj adv";

const NAMED_TAGS: [&str; 7] = [
    "名词",
    "动词",
    "形容词",
    "专有名词",
    "人名",
    "地名",
    "机构名",
];

pub(super) fn split_last(line: &str) -> Option<(&str, &str)> {
    line.rsplit_once(char::is_whitespace)
        .map(|(before, last)| (before.trim_end(), last))
}

/// The trimmed fields of a line of CSV, without their quotes.
pub(super) fn split(line: &str, separator: char) -> Vec<&str> {
    let (mut fields, mut rest) = (Vec::new(), Some(line));
    while let Some(text) = rest {
        let quoted = text.trim_start_matches(' ').strip_prefix('"');
        let quoted = quoted.and_then(|inside| inside.split_once('"'));
        let field;
        (field, rest) = match quoted {
            Some((field, "")) => (field, None),
            Some((field, after)) if after.starts_with(separator) => {
                (field, after.strip_prefix(separator))
            }
            _ => (text.split_once(separator))
                .map_or((text, None), |(field, after)| (field, Some(after))),
        };
        fields.push(field.trim());
    }
    fields
}

/// Digits of either width, perhaps as a spreadsheet shows them: `1,000` or `500.0`. Frequencies too
/// large to matter are capped.
pub(super) fn whole_number(field: &str) -> Option<u32> {
    let (whole, decimals) = field.split_once('.').unwrap_or((field, "0"));
    let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    if !whole.starts_with(char::is_numeric) || !is_grouped || decimals.contains(|c| c != '0') {
        return None;
    }
    let digit = |c: char| {
        c.to_digit(10)
            .or_else(|| u32::from(c).checked_sub('０'.into()).filter(|&d| d < 10))
    };
    whole
        .chars()
        .filter(|&c| c != ',')
        .try_fold(0_u32, |value, c| {
            Some(value.saturating_mul(10).saturating_add(digit(c)?))
        })
}

pub(super) fn is_number(field: &str) -> bool {
    field.contains(char::is_numeric)
        && field
            .chars()
            .all(|c| c.is_numeric() || "+-.,eE".contains(c))
        && !field.contains(is_cjk)
}

pub(super) fn is_known_tag(field: &str) -> bool {
    TAGS.split(' ').any(|tag| tag.eq_ignore_ascii_case(field))
}

/// After Chinese any lower-case field is a tag, as in jieba; `machine learning` and `维生素 C` are words.
pub(super) fn is_tag_of(word: &str, field: &str) -> bool {
    let lower_case = !field.is_empty()
        && field
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    NAMED_TAGS.contains(&field)
        || lower_case && word.contains(is_cjk)
        || is_known_tag(field) && (lower_case || field.len() > 1 || field == "N")
}
