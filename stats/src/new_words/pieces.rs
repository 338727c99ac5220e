//! What does the dictionary leave of a text? Its own words, and between them single characters.
//! A word that it lacks is a run of such *pieces*.

use foldhash::{HashMap, HashSet};
use zici_analyzers::{Analyzer, Tokenizer, builtin_stop_list, is_cjk, word_frequency};

use crate::error::Result;
use crate::words::{Cutter, Gap};

/// Stands between the pieces of a run.
pub(super) const SEAM: char = ' ';
const MOST_CHARACTERS: usize = 6;
/// A longer stretch with no punctuation is taken in parts.
const LONGEST_CLAUSE: usize = 4096;
/// Characters that join words into phrases, and that nearly no new word holds. Other function
/// words of one character, such as 对 and 以, often are part of one.
const PARTICLES: &str = "的了是在和与及或也都就很把被吗呢吧我你他她它这那";

/// The words that the analyzer knows.
pub(super) struct Lexicon {
    has_builtin: bool,
    /// False for a word that was removed.
    listed: HashMap<String, bool>,
    function_words: HashSet<&'static str>,
}

impl Lexicon {
    pub fn of(analyzer: &dyn Analyzer) -> Result<Self> {
        let mut listed = HashMap::default();
        if let Some(config) = analyzer.config() {
            for (word, frequency) in config.listed_words()? {
                let mut folded = String::new();
                config.folds().fold(word, &mut folded);
                listed.insert(folded, frequency != Some(0));
            }
        }
        let stop_words = builtin_stop_list("zh").unwrap_or_default().lines();
        let stop_words = stop_words
            .filter(|line| !line.starts_with('#'))
            .flat_map(str::split_whitespace);
        Ok(Self {
            has_builtin: (analyzer.config())
                .is_none_or(|own| own.tokenizer() != Tokenizer::MaxMatch),
            listed,
            function_words: stop_words
                .filter(|word| word.chars().nth(1).is_some() || PARTICLES.contains(word))
                .collect(),
        })
    }

    pub fn contains(&self, term: &str) -> bool {
        let listed = self.listed.get(term).copied();
        listed.unwrap_or_else(|| self.has_builtin && word_frequency(term).is_some())
    }
}

/// A run of pieces, where it occurs.
pub(super) struct Run<'a> {
    /// Folded, with a [`SEAM`] between its pieces.
    pub key: &'a str,
    pub pieces: usize,
    /// The text before it and after it in its clause.
    context: [&'a str; 2],
}

impl Run<'_> {
    /// The character on each side; none at the edge of the clause.
    pub fn neighbours(&self) -> [Option<char>; 2] {
        let [before, after] = self.context;
        [
            before.chars().rfind(|&own| own != SEAM),
            after.chars().find(|&own| own != SEAM),
        ]
    }
}

/// Each thread takes a clone.
#[derive(Clone)]
pub(super) struct RunReader<'a> {
    cutter: Cutter,
    lexicon: &'a Lexicon,
    clause: Clause,
}

/// CJK pieces with nothing between them.
#[derive(Clone, Default)]
struct Clause {
    /// Each piece is followed by a seam.
    text: String,
    pieces: Vec<Piece>,
    /// How many pieces all the clauses so far have had.
    total: u64,
}

#[derive(Clone, Copy)]
struct Piece {
    start: usize,
    end: usize,
    /// A function word counts as too many for any run.
    characters: usize,
}

impl<'a> RunReader<'a> {
    pub fn new(cutter: Cutter, lexicon: &'a Lexicon) -> Self {
        Self {
            cutter,
            lexicon,
            clause: Clause::default(),
        }
    }

    pub fn pieces_read(&self) -> u64 {
        self.clause.total
    }

    /// Visits each run that is short enough for a word and holds no function word, single pieces too.
    pub fn read(
        &mut self,
        text: &str,
        mut visit: impl FnMut(&Run<'_>) -> Result<()>,
    ) -> Result<()> {
        let (lexicon, clause) = (self.lexicon, &mut self.clause);
        self.cutter.cut(text, |word| {
            let is_piece = word.is_listed && word.term.chars().all(is_cjk);
            if word.gap != Gap::None || !is_piece || clause.pieces.len() >= LONGEST_CLAUSE {
                clause.close(&mut visit)?;
            }
            match word.term.chars().nth(1) {
                _ if !is_piece => {}
                Some(_) if !lexicon.contains(word.term) => {
                    let characters = word.term.split_inclusive(|_| true);
                    characters.for_each(|character| clause.push(character, lexicon));
                }
                _ => clause.push(word.term, lexicon),
            }
            Ok(())
        })?;
        clause.close(&mut visit)
    }
}

impl Clause {
    fn push(&mut self, piece: &str, lexicon: &Lexicon) {
        let start = self.text.len();
        self.text.push_str(piece);
        self.text.push(SEAM);
        self.pieces.push(Piece {
            start,
            end: start + piece.len(),
            characters: match lexicon.function_words.contains(piece) {
                true => MOST_CHARACTERS + 1,
                false => piece.chars().count(),
            },
        });
    }

    fn close(&mut self, visit: &mut impl FnMut(&Run<'_>) -> Result<()>) -> Result<()> {
        for (at, first) in self.pieces.iter().enumerate() {
            let mut characters = 0;
            for (pieces, last) in (1..).zip(&self.pieces[at..]) {
                characters += last.characters;
                if characters > MOST_CHARACTERS {
                    break;
                }
                visit(&Run {
                    key: &self.text[first.start..last.end],
                    pieces,
                    context: [&self.text[..first.start], &self.text[last.end..]],
                })?;
            }
        }
        self.total += self.pieces.len() as u64;
        self.text.clear();
        self.pieces.clear();
        Ok(())
    }
}
