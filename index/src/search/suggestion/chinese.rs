//! Slips of an input method: the wrong character of a sound (电驰), the wrong word of two sounds
//! (人工只能), or two characters swapped.

use crate::error::Result;
use crate::search::vocabulary::{Vocabulary, pair};
use std::ops::Range;
use zici_analyzers::pinyin::Syllable;
use zici_analyzers::word_frequency;

// How likely each is, against a dictionary word with one character of the very same sound.
const NEAR_SOUND: f64 = 0.02;
const RARE_READING: f64 = 0.1;
const TWO_CHARACTERS: f64 = 0.05;
const SWAP: f64 = 0.05;
const NOT_A_WORD: f64 = 0.02;

/// A longer text is a sentence, which need not occur even when it is right.
pub(super) fn may_have_slip(word: &str) -> bool {
    (2..=16).contains(&word.chars().count())
}

/// A character that may have been meant.
#[derive(Clone, Copy)]
struct Homophone {
    character: char,
    likelihood: f64,
    /// How many documents have it after the character before, and before the one after.
    links: [u32; 2],
}

struct Slips<'a> {
    vocabulary: Vocabulary<'a>,
    typed: Vec<char>,
    /// How many documents have each of its pairs.
    links: Vec<u32>,
    /// A word that is right, though the index lacks it, is only taken for another of the same sound.
    is_word: bool,
    found: Vec<(String, f64)>,
}

/// What may have been meant, and how likely. The index has each pair, but perhaps not the whole.
pub(super) fn corrections(vocabulary: Vocabulary<'_>, word: &str) -> Result<Vec<(String, f64)>> {
    let typed: Vec<char> = word.chars().collect();
    let mut slips = Slips {
        vocabulary,
        links: links(vocabulary, typed.windows(2).map(|two| (two[0], two[1])))?,
        is_word: word_frequency(word).is_some(),
        typed,
        found: Vec::new(),
    };
    let len = slips.typed.len();
    let homophones = (0..len)
        .map(|at| slips.homophones(at))
        .collect::<Result<Vec<_>>>()?;
    for (at, own) in homophones.iter().enumerate() {
        for homophone in own {
            let [before, after] = homophone.links;
            slips.offer(
                at,
                &[homophone.character],
                homophone.likelihood,
                before.min(after),
            );
        }
        if let Some(next) = homophones
            .get(at + 1)
            .filter(|_| slips.rest_is_linked(at..at + 2) > 0)
        {
            slips.other_words(at, own, next)?;
            slips.swap(at)?;
        }
    }
    Ok(slips.found)
}

/// How many documents have each pair; 1 for all, if the index does not say.
fn links(
    vocabulary: Vocabulary<'_>,
    pairs: impl Iterator<Item = (char, char)>,
) -> Result<Vec<u32>> {
    let pairs: Vec<_> = pairs.map(|(first, second)| pair(first, second)).collect();
    match vocabulary.has_pairs() {
        true => vocabulary.documents(&pairs),
        false => Ok(vec![1; pairs.len()]),
    }
}

impl Slips<'_> {
    /// The fewest documents of any pair that a change of these characters leaves alone.
    fn rest_is_linked(&self, changed: Range<usize>) -> u32 {
        let links = self.links.iter().enumerate();
        let kept = links.filter(|&(at, _)| at + 1 < changed.start || at >= changed.end);
        kept.map(|(_, &documents)| documents)
            .min()
            .unwrap_or(u32::MAX)
    }

    /// None where no change around `at` could mend the pairs that occur nowhere.
    fn homophones(&self, at: usize) -> Result<Vec<Homophone>> {
        if self.rest_is_linked(at.saturating_sub(1)..at + 2) == 0 {
            return Ok(Vec::new());
        }
        let (typed, mut sounds) = (self.typed[at], Vec::new());
        for syllable in Syllable::of(typed) {
            let is_usual = syllable.usual().any(|c| c == typed);
            let own = if is_usual { 1.0 } else { RARE_READING };
            sounds.extend(syllable.usual().map(|c| (c, own)));
            sounds.extend(syllable.rare().map(|c| (c, own * RARE_READING)));
            let near = syllable.near().filter(|_| is_usual && !self.is_word);
            sounds.extend(near.flat_map(Syllable::usual).map(|c| (c, NEAR_SOUND)));
        }
        let folded = self
            .vocabulary
            .fold(&sounds.iter().map(|sound| sound.0).collect::<String>());
        (sounds.iter_mut().zip(folded.chars())).for_each(|(sound, folded)| sound.0 = folded);
        sounds.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        sounds.dedup_by_key(|sound| sound.0);
        sounds.retain(|sound| sound.0 != typed);

        let free = || Ok(vec![u32::MAX; sounds.len()]);
        let before = self.typed[..at].last().map_or_else(free, |&before| {
            links(
                self.vocabulary,
                sounds.iter().map(|sound| (before, sound.0)),
            )
        })?;
        let after = self.typed.get(at + 1).map_or_else(free, |&after| {
            links(self.vocabulary, sounds.iter().map(|sound| (sound.0, after)))
        })?;
        let homophone = |(&(character, likelihood), (before, after))| Homophone {
            character,
            likelihood,
            links: [before, after],
        };
        Ok(sounds
            .iter()
            .zip(before.into_iter().zip(after))
            .map(homophone)
            .collect())
    }

    /// An input method offers whole words, so both characters of one may be wrong.
    fn other_words(
        &mut self,
        at: usize,
        firsts: &[Homophone],
        seconds: &[Homophone],
    ) -> Result<()> {
        let mut word = String::from_iter(&self.typed[at..at + 2]);
        // A word alone that differs in both is another word, with nothing to show that it was meant.
        if self.typed.len() == 2 || word_frequency(&word).is_none() {
            return Ok(());
        }
        let fits = |homophone: &Homophone, side: usize| {
            homophone.links[side] > 0 && homophone.likelihood > NEAR_SOUND
        };
        for first in firsts.iter().filter(|first| fits(first, 0)) {
            for second in seconds.iter().filter(|second| fits(second, 1)) {
                let both = [first.character, second.character];
                word.clear();
                word.extend(both);
                if word_frequency(&word).is_some() {
                    let own = links(self.vocabulary, [both.into()].into_iter())?[0];
                    let documents = own.min(first.links[0]).min(second.links[1]);
                    let likelihood = TWO_CHARACTERS * first.likelihood * second.likelihood;
                    self.offer(at, &both, likelihood, documents);
                }
            }
        }
        Ok(())
    }

    /// 算计机. Two whole words in another order are no slip, and neither is 蜜蜂 for 蜂蜜.
    fn swap(&mut self, at: usize) -> Result<()> {
        let mut swapped = self.typed.clone();
        swapped.swap(at, at + 1);
        if !self.is_word && word_frequency(&String::from_iter(&swapped)).is_some() {
            let links = links(
                self.vocabulary,
                swapped.windows(2).map(|two| (two[0], two[1])),
            )?;
            self.offer(
                at,
                &swapped[at..at + 2],
                SWAP,
                links.into_iter().min().unwrap_or(0),
            );
        }
        Ok(())
    }

    /// `documents` is the fewest of any pair that the new characters are in.
    fn offer(&mut self, at: usize, new: &[char], likelihood: f64, documents: u32) {
        let documents = documents.min(self.rest_is_linked(at..at + new.len()));
        if documents == 0 {
            return;
        }
        let (before, after) = (&self.typed[..at], &self.typed[at + new.len()..]);
        let text = String::from_iter([before, new, after].concat());
        let weight = match (word_frequency(&text), self.vocabulary.has_pairs()) {
            (Some(_), true) => documents.into(),
            (Some(frequency), false) => frequency,
            // Any two characters stand side by side somewhere.
            (None, true) if self.typed.len() > 2 && !self.is_word => {
                NOT_A_WORD * f64::from(documents)
            }
            (None, _) => return,
        };
        self.found.push((text, weight * likelihood));
    }
}
