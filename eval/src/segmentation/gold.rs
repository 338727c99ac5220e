//! Reads segmented text: SIGHAN lines, `word/tag` lines and CoNLL-U.

use std::ops::Range;
use std::path::Path;

use crate::error::{EvalError, Result};

/// A word line among so many makes a file CoNLL-U, so that a bad first line is named.
const OPENING_LINES: usize = 5;

/// Sentences divided into words, by annotators or by a tool.
#[derive(Clone, Debug)]
pub struct SegmentedText {
    pub(crate) name: String,
    pub(crate) sentences: Vec<Sentence>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sentence {
    /// Where it starts in its file.
    pub line: usize,
    /// What an analyzer is given: the words run together.
    pub text: String,
    pub words: Vec<Range<usize>>,
    /// Those that were given. Unless there is one for each word, they tell nothing.
    pub tags: Vec<String>,
}

impl Sentence {
    fn of<'w>(line: usize, words: impl IntoIterator<Item = &'w str>) -> Self {
        let mut sentence = Self {
            line,
            ..Self::default()
        };
        words.into_iter().for_each(|word| sentence.push(word, ""));
        sentence
    }

    /// Drops the line ids, name brackets and `{pin1yin1}` of the People's Daily corpus.
    fn of_tagged(line: usize, fields: &str, mark: char) -> Self {
        let is_line_id =
            |word: &str| word.len() == 19 && word.split('-').map(str::len).eq([8, 2, 3, 3]);
        let tagged =
            (fields.split_whitespace()).map(|field| untag(field, mark).unwrap_or((field, "")));
        let mut sentence = Self::of(line, []);
        for (word, tag) in tagged.skip_while(|(word, _)| is_line_id(word)) {
            let word = word
                .strip_prefix('[')
                .filter(|rest| !rest.is_empty())
                .unwrap_or(word);
            let with_reading = (word.split_once('{'))
                .filter(|(word, reading)| !word.is_empty() && reading.ends_with('}'));
            sentence.push(with_reading.map_or(word, |(word, _)| word), tag);
        }
        sentence
    }

    fn push(&mut self, word: &str, tag: &str) {
        let start = self.text.len();
        self.text.push_str(word.trim());
        if self.text.len() > start {
            self.words.push(start..self.text.len());
            self.tags.extend((!tag.is_empty()).then(|| tag.to_owned()));
        }
    }
}

impl SegmentedText {
    /// Reads a file in any common encoding; see [`parse`](Self::parse) for the formats.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (name, text) = crate::lines::read(path.as_ref())?;
        Self::parse(&name, &text)
    }

    /// Parses CoNLL-U, or one sentence a line with spaces between words, each perhaps tagged as
    /// `词/n` or `词_NN`. `name` stands for the text in messages.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let lines: Vec<(usize, &str)> = crate::lines::numbered(text).collect();
        let fields = || lines.iter().flat_map(|(_, line)| line.split_whitespace());
        let sentences = if lines
            .iter()
            .filter(|(_, line)| !line.starts_with('#'))
            .take(OPENING_LINES)
            .any(|(_, line)| is_conllu(line))
        {
            conllu(name, &lines)?
        } else if mostly(lines.iter(), |(_, line)| is_character_tag(line)) {
            let problem = "this is one tagged character a line; write a sentence a line, with spaces between words";
            return Err(EvalError::line(name, lines[0].0, problem));
        } else {
            let mark = ['/', '_']
                .into_iter()
                .find(|&mark| mostly(fields(), |field| untag(field, mark).is_some()));
            let sentence = |&(number, line): &(usize, &str)| match mark {
                Some(mark) => Sentence::of_tagged(number, line, mark),
                None => Sentence::of(number, line.split_whitespace()),
            };
            lines.iter().map(sentence).collect()
        };
        Self::new(name, sentences)
    }

    /// Takes each sentence as its words.
    pub fn from_words<W: AsRef<str>>(name: &str, sentences: &[Vec<W>]) -> Result<Self> {
        let numbered = sentences.iter().zip(1..);
        Self::new(
            name,
            numbered
                .map(|(words, line)| Sentence::of(line, words.iter().map(W::as_ref)))
                .collect(),
        )
    }

    fn new(name: &str, mut sentences: Vec<Sentence>) -> Result<Self> {
        sentences.retain(|sentence| !sentence.words.is_empty());
        if sentences.is_empty() {
            return Err(EvalError::Input(format!(
                "{name} holds no words; write a sentence a line, with spaces between words"
            )));
        }
        Ok(Self {
            name: name.to_owned(),
            sentences,
        })
    }

    /// Refuses raw text given as a gold standard, which would score every analyzer near zero.
    pub(crate) fn check_is_segmented(&self) -> Result<()> {
        // Chinese words average under two characters and English ones about five.
        const LONGEST_MEAN_WORD: usize = 8;
        let words: usize = self
            .sentences
            .iter()
            .map(|sentence| sentence.words.len())
            .sum();
        let characters: usize = self
            .sentences
            .iter()
            .map(|sentence| sentence.text.chars().count())
            .sum();
        if characters > words * LONGEST_MEAN_WORD {
            return Err(EvalError::Input(format!(
                "{} does not look segmented: its words average {} characters; separate words with spaces",
                self.name,
                characters / words
            )));
        }
        Ok(())
    }
}

/// Whether more than four items in five pass.
fn mostly<T>(items: impl Iterator<Item = T>, test: impl Fn(T) -> bool) -> bool {
    let (passed, all) = items.fold((0, 0), |(passed, all), item| {
        (passed + usize::from(test(item)), all + 1)
    });
    passed * 5 > all * 4
}

/// `中 B` or `国 E-LOC`, as sequence taggers are trained on.
fn is_character_tag(line: &str) -> bool {
    let fields: Vec<&str> = line.split_whitespace().collect();
    matches!(fields[..], [character, tag] if character.chars().count() == 1
        && matches!(tag.split(['-', '_']).next(), Some("B" | "M" | "E" | "S" | "I" | "O")))
}

/// The word and the tag of `词/n`, of `词/`, or of `词/n]nt`, which closes a bracketed name.
fn untag(field: &str, mark: char) -> Option<(&str, &str)> {
    let name_end = field
        .rsplit_once(&format!("]{mark}"))
        .map(|(inner, _)| inner);
    let field = name_end
        .filter(|inner| inner.contains(mark))
        .unwrap_or(field);
    let (word, tag) = field.rsplit_once(mark)?;
    let is_tag =
        tag.chars().all(|c| c.is_ascii_graphic()) && !tag.starts_with(|c: char| c.is_ascii_digit());
    let own_tag = tag.split_once(']').map_or(tag, |(own, _)| own);
    (is_tag && !word.is_empty()).then_some((word, own_tag))
}

/// Editors and web pages turn tabs into spaces.
fn conllu_columns(line: &str) -> Vec<&str> {
    let by_tabs: Vec<&str> = line.split('\t').collect();
    match line.split_whitespace().collect::<Vec<_>>() {
        by_spaces if by_tabs.len() < 8 && by_spaces.len() <= 10 => by_spaces,
        _ => by_tabs,
    }
}

/// A word's number, and ASCII where the universal tag, the head and the relation belong.
fn is_conllu(line: &str) -> bool {
    let columns = conllu_columns(line);
    let is_number = |column: &str| column.split('-').all(|part| part.parse::<u16>().is_ok());
    let is_label = |column: &str| column.is_ascii() && !is_number(column);
    columns.len() >= 8
        && is_number(columns[0])
        && is_label(columns[3])
        && (is_number(columns[6]) || columns[6] == "_")
        && is_label(columns[7])
}

fn conllu(name: &str, lines: &[(usize, &str)]) -> Result<Vec<Sentence>> {
    let mut sentences = Vec::new();
    let mut sentence = Sentence::default();
    let mut space_follows = false;
    for &(number, line) in lines.iter().filter(|(_, line)| !line.starts_with('#')) {
        let columns = conllu_columns(line);
        let id = columns[0];
        if columns.len() < 8 || !id.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(EvalError::line(
                name,
                number,
                "not a CoNLL-U word line; it needs a word number and nine more columns, separated by tabs",
            ));
        }
        // Ranges (1-2) repeat their words, and empty nodes (1.1) are not in the text.
        if id.contains(['-', '.']) {
            continue;
        }
        if id == "1" {
            sentences.push(std::mem::replace(&mut sentence, Sentence::of(number, [])));
        }
        // Only spaces between Latin words are kept: a treebank that omits SpaceAfter=No would
        // otherwise give every boundary away.
        let latin = |c: char| c.is_ascii_alphanumeric();
        if space_follows && sentence.text.ends_with(latin) && columns[1].starts_with(latin) {
            sentence.text.push(' ');
        }
        let tag = match columns[3] {
            "_" => "",
            // Its name before version 2 of Universal Dependencies.
            "CONJ" => "CCONJ",
            tag => tag,
        };
        sentence.push(columns[1], tag);
        space_follows = !columns
            .get(9)
            .is_some_and(|misc| misc.contains("SpaceAfter=No"));
    }
    sentences.push(sentence);
    Ok(sentences)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let parsed = SegmentedText::parse("gold", text).unwrap();
        let line = |s: &Sentence| {
            s.words
                .iter()
                .map(|word| &s.text[word.clone()])
                .collect::<Vec<_>>()
                .join("|")
        };
        parsed.sentences.iter().map(line).collect()
    }

    #[test]
    fn any_space_separates_words() {
        assert_eq!(
            words("我们\u{3000}是  学生 \r\n\r\n你\t好\n再见"),
            ["我们|是|学生", "你|好", "再见"]
        );
    }

    #[test]
    fn a_slash_in_untagged_text_is_part_of_its_word() {
        assert_eq!(words("时速 80 km/h 约 1/2"), ["时速|80|km/h|约|1/2"]);
    }

    #[test]
    fn tags_and_peoples_daily_markup_are_parted_from_the_words() {
        let line = "19980101-01-001-001/m [中央/n 电台/n]nt 的{de5}/u 1/2/m //w [/w ]/w [北京/ns 大学/n]/nt";
        assert_eq!(words(line), ["中央|电台|的|1/2|/|[|]|北京|大学"]);
        let tags = &SegmentedText::parse("gold", line).unwrap().sentences[0].tags;
        assert_eq!(tags, &["n", "n", "u", "m", "w", "w", "w", "ns", "n"]);
        assert_eq!(words("上海_NR 开发_NN"), ["上海|开发"]);
    }

    #[test]
    fn conllu_keeps_only_spaces_between_latin_words() {
        let row = |id: &str, form: &str| format!("{id}\t{form}\t_\tX\t_\t_\t0\t_\t_\t_\n");
        let rows = [
            ("1-2", "住在"),
            ("1", "住"),
            ("2", "在"),
            ("2.1", "空"),
            ("3", "New"),
            ("4", "York"),
            ("1", "好"),
        ];
        let text = format!(
            "# text = 住在New York\n{}",
            rows.map(|(id, form)| row(id, form)).concat()
        );
        for separator in ["\t", " ", "    "] {
            assert_eq!(
                words(&text.replace('\t', separator)),
                ["住|在|New|York", "好"]
            );
        }
        assert_eq!(
            SegmentedText::parse("gold", &text).unwrap().sentences[0].text,
            "住在New York"
        );
    }

    #[test]
    fn character_tags_are_refused() {
        let error = SegmentedText::parse("gold", "中 B\n国 E\n人 S\n")
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("gold:1: this is one tagged character a line"),
            "{error}"
        );
    }
}
