//! How is a character read, and which characters are read so? Tones are left out.
//!
//! ```
//! use zici_analyzers::pinyin::Syllable;
//!
//! let hang = Syllable::starting("hangye").last().unwrap().1;
//! assert!(hang.usual().any(|c| c == '航') && hang.rare().any(|c| c == '行'));
//! assert!(hang.is_heard_in('银', '行') && !hang.is_heard_in('进', '行'));
//! ```

use std::sync::LazyLock;

/// In the order of their spellings.
static SYLLABLES: LazyLock<Vec<Syllable>> = LazyLock::new(|| {
    let lines = include_str!("../data/pinyin/readings.txt").lines();
    let syllable = |line: &'static str| {
        let mut columns = line.splitn(4, '\t');
        let [spelling, usual, rare, pairs] = [(); 4].map(|()| columns.next().unwrap_or(""));
        Syllable {
            spelling,
            usual,
            rare,
            pairs,
        }
    };
    lines.map(syllable).collect()
});

/// The readings of each character, in the order of the characters.
static READINGS: LazyLock<Vec<(char, &Syllable)>> = LazyLock::new(|| {
    let mut readings: Vec<_> = (SYLLABLES.iter())
        .flat_map(|syllable| (syllable.usual().chain(syllable.rare())).map(move |c| (c, syllable)))
        .collect();
    readings.sort_by_key(|reading| reading.0);
    readings
});

/// The letters of `zhuang`.
const LONGEST: usize = 6;

/// Sounds that many speakers do not tell apart, and that input methods offer for each other.
const NEAR_INITIALS: [(&str, &str); 4] = [("zh", "z"), ("ch", "c"), ("sh", "s"), ("l", "n")];

/// One of Mandarin's syllables, and the simplified characters that are read so.
#[derive(Debug, PartialEq, Eq)]
pub struct Syllable {
    spelling: &'static str,
    usual: &'static str,
    rare: &'static str,
    pairs: &'static str,
}

impl Syllable {
    fn spelt(letters: &str) -> Option<&'static Self> {
        let letters = match letters {
            "lue" => "lve",
            "nue" => "nve",
            _ => letters,
        };
        let found = SYLLABLES.binary_search_by_key(&letters, |syllable| syllable.spelling);
        found.ok().map(|at| &SYLLABLES[at])
    }

    /// The syllables that lower-case `letters` start with, and their lengths, shortest first.
    pub fn starting(letters: &str) -> impl Iterator<Item = (usize, &'static Self)> {
        (1..=LONGEST).filter_map(|len| Some((len, Self::spelt(letters.get(..len)?)?)))
    }

    /// The syllables that `initial` may be short for.
    pub fn abbreviated(initial: &str) -> impl Iterator<Item = &'static Self> {
        let first = SYLLABLES.partition_point(|syllable| syllable.spelling < initial);
        (SYLLABLES[first..].iter())
            .take_while(move |syllable| syllable.spelling.starts_with(initial))
    }

    /// Every reading of a simplified character.
    pub fn of(c: char) -> impl Iterator<Item = &'static Self> {
        let first = READINGS.partition_point(|reading| reading.0 < c);
        let own = READINGS[first..]
            .iter()
            .take_while(move |reading| reading.0 == c);
        own.map(|reading| reading.1)
    }

    /// Those that differ only as `zi` and `zhi`, `lan` and `nan`, or `yin` and `ying` do.
    pub fn near(&self) -> impl Iterator<Item = &'static Self> {
        let own = self.spelling;
        let by_initial = NEAR_INITIALS.iter().find_map(|&(a, b)| {
            let swap = |from, to| own.strip_prefix(from).map(|rest| [to, rest].concat());
            swap(a, b).or_else(|| swap(b, a))
        });
        let by_final = own
            .strip_suffix('g')
            .map_or_else(|| [own, "g"].concat(), str::to_owned);
        (by_initial.into_iter().chain([by_final])).filter_map(|spelling| Self::spelt(&spelling))
    }

    /// In lower case, with `v` for `ü`.
    pub fn spelling(&self) -> &'static str {
        self.spelling
    }

    /// The characters that may be read so anywhere.
    pub fn usual(&self) -> impl Iterator<Item = char> + use<> {
        self.usual.chars()
    }

    /// The characters that are read so only where [`is_heard_in`](Self::is_heard_in) says.
    pub fn rare(&self) -> impl Iterator<Item = char> + use<> {
        self.rare.chars()
    }

    /// Whether one of two adjacent characters is read so here, though it is not its first reading.
    pub fn is_heard_in(&self, first: char, second: char) -> bool {
        !self.pairs.is_empty() && self.pairs.contains(&String::from_iter([first, second]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spellings(syllables: impl Iterator<Item = &'static Syllable>) -> Vec<&'static str> {
        syllables.map(Syllable::spelling).collect()
    }

    #[test]
    fn syllables_are_found_by_letters_by_character_and_by_sound() {
        assert!(SYLLABLES.is_sorted_by_key(Syllable::spelling));
        let starting = |letters| spellings(Syllable::starting(letters).map(|found| found.1));
        assert_eq!(starting("xiang"), ["xi", "xia", "xian", "xiang"]);
        assert_eq!(starting("lue"), ["lu", "lve"]);
        assert!(starting("v字").is_empty());
        assert_eq!(
            spellings(Syllable::abbreviated("e")),
            ["e", "ei", "en", "er"]
        );
        assert_eq!(spellings(Syllable::of('重')), ["chong", "zhong"]);
        assert_eq!(spellings(Syllable::of('它')), ["ta"]);
        assert_eq!(
            spellings(Syllable::spelt("zhen").unwrap().near()),
            ["zen", "zheng"]
        );
        assert_eq!(
            spellings(Syllable::spelt("nin").unwrap().near()),
            ["lin", "ning"]
        );
    }
}
