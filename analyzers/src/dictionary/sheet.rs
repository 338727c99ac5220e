//! What does a spreadsheet add to a list of words? A title, headings and row numbers.

use super::Line;
use super::fields::{is_known_tag, is_number, split, whole_number};
use super::line::{self, Row};

/// Headings are looked for in this many lines, and what stands above them is a title.
const OPENING_LINES: usize = 4;

const WORD: &str = "词 詞 词语 詞語 词条 詞條 词汇 詞彙 单词 單詞 术语 術語 关键词 關鍵詞 名称 名稱 word words term keyword token";
const FREQUENCY: &str = "词频 詞頻 频率 頻率 频次 頻次 频数 頻數 次数 次數 freq frequency count";
const TAG: &str = "词性 詞性 tag pos flag";
const OTHER: &str =
    "序号 序號 编号 編號 类别 類別 分类 分類 备注 備註 拼音 id no no. index category note pinyin";

fn is_heading(headings: &str, field: &str) -> bool {
    headings
        .split(' ')
        .any(|heading| heading.eq_ignore_ascii_case(field))
}

struct Columns {
    separator: char,
    word: usize,
    frequency: Option<usize>,
    tag: Option<usize>,
}

impl Columns {
    fn of(line: &str) -> Option<Self> {
        let separator = ['\t', ',', ';', '，', ' ']
            .into_iter()
            .find(|&c| line.contains(c))?;
        let fields = split(line, separator);
        let find = |headings| fields.iter().position(|field| is_heading(headings, field));
        let kinds = [WORD, FREQUENCY, TAG, OTHER];
        let (word, frequency, tag) = (find(WORD), find(FREQUENCY), find(TAG));
        let is_data = fields
            .iter()
            .any(|field| is_number(field) || is_known_tag(field));
        let are_headings = kinds.into_iter().filter_map(find).count() > 1
            || separator != ' '
                && (frequency > Some(0) || tag > Some(0) || word.is_some() && fields[0].is_empty());
        let is_unnamed =
            |field: &&str| !field.is_empty() && !kinds.iter().any(|kind| is_heading(kind, field));
        let word = word.or_else(|| fields.iter().position(is_unnamed))?;
        (are_headings && !is_data).then_some(Self {
            separator,
            word,
            frequency,
            tag,
        })
    }

    fn read<'a>(&self, line: &'a str) -> Row<'a> {
        // Spaces may be inside a word, and are not sure to line up.
        if self.separator == ' ' {
            let numbered = line.split_once(' ').filter(|_| self.word > 0);
            return line::read(numbered.map_or(line, |(_, rest)| rest.trim_start()));
        }
        let fields = split(line, self.separator);
        let cell =
            |column: Option<usize>| fields.get(column?).copied().filter(|cell| !cell.is_empty());
        let frequency = cell(self.frequency).and_then(whole_number);
        Row {
            word: cell(Some(self.word)).unwrap_or_default(),
            frequency,
            tag: cell(self.tag),
            not_a_frequency: cell(self.frequency).filter(|_| frequency.is_none()),
        }
    }
}

/// The rows of a table whose headings say which column is which.
pub(super) fn under_headings<'a>(lines: &[Line<'a>]) -> Option<Vec<(usize, Row<'a>)>> {
    let mut opening = lines.iter().take(OPENING_LINES).enumerate();
    let (at, mut columns) = opening.find_map(|(at, line)| Some((at, Columns::of(line.1)?)))?;
    let rows = &lines[at + 1..];
    // Lines are trimmed, so a tab lost its empty heading over the row numbers.
    let is_numbered = |line: &Line<'_>| {
        let fields = split(line.1, columns.separator);
        fields.len() > split(lines[at].1, columns.separator).len() && is_number(fields[0])
    };
    if super::mostly(rows, is_numbered) {
        let shifted = |column: usize| column + 1;
        (columns.word, columns.frequency, columns.tag) = (
            shifted(columns.word),
            columns.frequency.map(shifted),
            columns.tag.map(shifted),
        );
    }
    let above = lines[..at]
        .iter()
        .map(|&(number, line)| (number, line::read(line)));
    let entries_above = above.filter(|(_, row)| row.frequency.is_some() || row.tag.is_some());
    Some(
        entries_above
            .chain(
                rows.iter()
                    .map(|&(number, line)| (number, columns.read(line))),
            )
            .collect(),
    )
}

/// Takes `1.`, `2、` or `3 ` off the lines, if most of them count up so.
pub(super) fn without_row_numbers<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let numbered = |line: &'a str| {
        let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let number: u32 = line[..line.len() - rest.len()].parse().ok()?;
        let word = rest
            .strip_prefix([' ', '\t', ',', ';', '.', '、', ')', '）'])?
            .trim_start();
        word.contains(char::is_alphabetic)
            .then_some((u64::from(number), word))
    };
    let pairs: Vec<_> = lines
        .windows(2)
        .map(|pair| numbered(pair[0].1).zip(numbered(pair[1].1)))
        .collect();
    let counts_up = super::mostly(&pairs, |pair| pair.is_some_and(|(a, b)| a.0 + 1 == b.0));
    let strip = |&(number, line): &Line<'a>| {
        (
            number,
            numbered(line)
                .filter(|_| counts_up)
                .map_or(line, |(_, word)| word),
        )
    };
    lines.iter().map(strip).collect()
}
