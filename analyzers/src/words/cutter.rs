//! Where do words end? Each symbol's weights are summed, and Viterbi's algorithm finds the best
//! sequence of places. All of it is in integers, so every machine cuts alike.

use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::features::{AHEAD, BEGIN, BEHIND, Batch, END, MIDDLE, SINGLE, Template};
use super::model::Tables;
use super::symbols::Kind;
use crate::scratch::with_scratch;

/// The scores of a symbol's four places, in sixteen bits each. No sum of rows can overflow them.
#[derive(Clone, Copy, Default)]
struct Scores(u64);

impl Scores {
    #[inline(always)]
    fn of(self, place: usize) -> i32 {
        i32::from((self.0 >> (16 * place)) as u16)
    }
}

#[derive(Default)]
struct Scratch {
    batch: Batch,
    /// For each anchor its keys, and then where their rows are.
    rows: Vec<[u32; Template::ALL.len()]>,
    scores: Vec<Scores>,
    choices: Vec<[bool; 2]>,
    /// The symbols that start a word or a gap, last first.
    boundaries: Vec<u32>,
}

thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());

/// Emits each word and whether it is more than punctuation. Only whitespace lies between words.
#[inline]
pub(super) fn cut(
    tables: &Tables<'_>,
    text: &str,
    joins_lines: bool,
    mut emit: impl FnMut(Range<usize>, bool),
) {
    with_scratch(&SCRATCH, text, |scratch| {
        let mut at = 0;
        while at < text.len() {
            at = scratch.batch.symbols.read(text, at, joins_lines);
            scratch.score(tables);
            scratch.decode();
            let symbols = &scratch.batch.symbols;
            for pair in scratch.boundaries.windows(2).rev() {
                let (first, after) = (pair[1] as usize, pair[0] as usize);
                if symbols.kinds[first] == Kind::Gap {
                    continue;
                }
                let is_spoken = |kind: &Kind| !matches!(kind, Kind::Mark | Kind::Stop);
                let is_word = symbols.kinds[first..after].iter().any(is_spoken);
                emit(symbols.starts[first]..symbols.starts[after], is_word);
            }
        }
    });
}

/// The byte at which `word` is best cut in two, unless it is one symbol.
pub(super) fn weakest_joint(tables: &Tables<'_>, word: &str) -> Option<usize> {
    let mut scratch = Scratch::default();
    scratch.batch.symbols.read(word, 0, true);
    scratch.score(tables);
    let gain = |at: usize, apart: [usize; 2], joined: [usize; 2]| {
        let best = |places: [usize; 2]| places.map(|place| scratch.scores[at].of(place));
        let ([a, b], [c, d]) = (best(apart), best(joined));
        a.max(b) - c.max(d)
    };
    let joint = (scratch.batch.symbols.inner().skip(1)).max_by_key(|&at| {
        gain(at - 1, [END, SINGLE], [BEGIN, MIDDLE]) + gain(at, [BEGIN, SINGLE], [MIDDLE, END])
    });
    joint.map(|at| scratch.batch.symbols.starts[at])
}

/// Repeats `$body` with each template as a constant, so that its sizes are known when compiling.
macro_rules! for_each_template {
    (|$name:ident| $body:expr) => {
        for_each_template!($name, $body, 0 1 2 3 4 5 6 7 8 9)
    };
    ($name:ident, $body:expr, $($number:literal)*) => {{$({
        const $name: Template = Template::ALL[$number];
        $body;
    })*}};
}

impl Scratch {
    fn score(&mut self, tables: &Tables<'_>) {
        const EVEN_BYTES: u64 = 0x00FF_00FF_00FF_00FF;
        self.batch.look_up(|hash| tables.vocabulary.row(hash, 1)[0]);
        self.rows.clear();
        self.rows.extend(self.batch.anchors().map(|at| {
            let keys = self.batch.keys(at);
            for_each_template!(|TEMPLATE| if TEMPLATE.is_large() {
                tables.prefetch(TEMPLATE, keys[TEMPLATE as usize]);
            });
            keys
        }));
        // A loop this short overlaps its cache misses by itself.
        for_each_template!(|TEMPLATE| if TEMPLATE.dense_keys().is_none() {
            for rows in &mut self.rows {
                rows[TEMPLATE as usize] = tables.find(TEMPLATE, rows[TEMPLATE as usize]);
            }
        });

        self.scores.clear();
        (self.scores).resize(self.batch.anchors().start - BEHIND, Scores::default());
        // The sums so far for the symbols around the anchor, which stay in registers.
        let mut window = [0; BEHIND + 1 + AHEAD];
        self.scores.extend(self.rows.iter().map(|rows| {
            for_each_template!(|TEMPLATE| {
                let (behind, width) = const { TEMPLATE.reach() };
                let row = tables.row(TEMPLATE, rows[TEMPLATE as usize]).as_chunks().0;
                for i in 0..width {
                    let weights = u64::from_le_bytes(row[i / 2]) >> (i % 2 * 8);
                    window[BEHIND - behind + i] += weights & EVEN_BYTES;
                }
            });
            let finished = Scores(window[0]);
            window = std::array::from_fn(|i| window.get(i + 1).copied().unwrap_or(0));
            finished
        }));
    }

    /// After a symbol a word is either open or closed, and only the difference of the two best
    /// scores matters.
    fn decode(&mut self) {
        const NEVER: i32 = -(1 << 28);
        let inner = self.batch.symbols.inner();
        let symbols =
            (self.scores[inner.clone()].iter()).zip(&self.batch.symbols.kinds[inner.clone()]);
        let mut open = NEVER;
        self.choices.clear();
        self.choices.extend(symbols.map(|(scores, kind)| {
            let before = select_unpredictable(kind.stands_alone(), NEVER, open);
            let (middle, end) = (before + scores.of(MIDDLE), before + scores.of(END));
            let (begin, single) = (scores.of(BEGIN), scores.of(SINGLE));
            let after = middle.max(begin) - end.max(single);
            open = select_unpredictable(kind.stands_alone(), NEVER, after);
            [end > single, middle > begin]
        }));

        self.boundaries.resize(inner.len() + 2, 0);
        self.boundaries[0] = inner.end as u32;
        let (mut found, mut is_open) = (1, false);
        for (at, &[if_closed, if_open]) in inner.zip(&self.choices).rev() {
            is_open = select_unpredictable(is_open, if_open, if_closed);
            self.boundaries[found] = at as u32;
            found += usize::from(!is_open);
        }
        self.boundaries.truncate(found);
    }
}
