//! What evidence decides whether a symbol begins a word, is in its middle, ends it or is single?
//!
//! Each symbol gives one key for each template. A key's row holds weights for that symbol and for
//! its neighbours, so one look-up does the work of several features.

use super::lattice::{CLASSES, CONTEXTS, Lattice, PLACES, ROUGH_PLACES};
use super::symbols::{RANKS, Symbols, rank};
use super::vocabulary::{MATCH_BITS, Matches};

/// The places that a symbol can have in a word, in the order of their weights.
pub(super) const BEGIN: usize = 0;
pub(super) const MIDDLE: usize = 1;
pub(super) const END: usize = 2;
pub(super) const SINGLE: usize = 3;

/// No row has weights for symbols further back, or further on.
pub(super) const BEHIND: usize = 2;
pub(super) const AHEAD: usize = 4;

// Only the commonest symbols have rows in each context. So rows are plain arrays, and those that
// are used most lie together in the cache.
const PLACED_SYMBOLS: u32 = 3000;
const COMMON: u32 = 1200;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Template {
    /// A symbol and, if it is a common one, its place on the route.
    Symbol,
    Pair,
    /// The kinds of three symbols, and whether the first is repeated.
    Kinds,
    /// The tag and frequency of the dictionary's word of two symbols that starts here.
    Two,
    Three,
    Four,
    /// The tag and frequency of the route's word, and the place in it.
    Route,
    /// A common symbol, and the kind of word that the route has at the next.
    SymbolThenRoute,
    RouteThenSymbol,
    /// The model's own words that start here.
    Vocabulary,
}

impl Template {
    /// In the order of a model's tables, and of [`Batch::keys`].
    pub const ALL: [Self; 10] = [
        Self::Symbol,
        Self::Pair,
        Self::Kinds,
        Self::Two,
        Self::Three,
        Self::Four,
        Self::Route,
        Self::SymbolThenRoute,
        Self::RouteThenSymbol,
        Self::Vocabulary,
    ];

    /// How far back a row's first symbol is, and how many it has weights for.
    #[inline(always)]
    pub const fn reach(self) -> (usize, usize) {
        match self {
            Self::Symbol => (2, 5),
            Self::Pair | Self::Two => (1, 4),
            Self::Kinds => (0, 3),
            Self::Three | Self::Four => (1, 5),
            Self::Route => (0, 1),
            Self::SymbolThenRoute | Self::RouteThenSymbol => (0, 2),
            Self::Vocabulary => (1, 6),
        }
    }

    /// The number of keys, where they are few enough for a plain array of rows.
    #[inline(always)]
    pub const fn dense_keys(self) -> Option<u32> {
        match self {
            Self::Kinds => Some(1 << 11),
            Self::Two | Self::Three | Self::Four => Some(CLASSES),
            Self::Route => Some(PLACES * CLASSES),
            Self::Vocabulary => Some(1 << MATCH_BITS),
            Self::Symbol => Some(PLACED_SYMBOLS * (ROUGH_PLACES - 1) + RANKS),
            Self::SymbolThenRoute | Self::RouteThenSymbol => Some((COMMON + 1) * CONTEXTS),
            Self::Pair => None,
        }
    }

    /// Whether its rows are a plain array that is too large to stay in the cache.
    #[inline(always)]
    pub const fn is_large(self) -> bool {
        matches!(
            self,
            Self::Symbol | Self::SymbolThenRoute | Self::RouteThenSymbol
        )
    }

    /// A weight is a byte. Those of two symbols are interleaved in eight, so that a mask parts them.
    #[inline(always)]
    pub const fn row_bytes(self) -> usize {
        self.reach().1.div_ceil(2) * 8
    }

    /// Where a row has the weight of its `symbol`th symbol for `place`.
    pub const fn byte_of(symbol: usize, place: usize) -> usize {
        symbol / 2 * 8 + place * 2 + symbol % 2
    }
}

/// Some lines of text, with all that is known about them.
#[derive(Default)]
pub(super) struct Batch {
    pub symbols: Symbols,
    lattice: Lattice,
    matches: Matches,
}

impl Batch {
    /// Finds the words in `symbols`. `vocabulary` gives the row of a hash.
    #[inline]
    pub fn look_up(&mut self, vocabulary: impl Fn(u32) -> u8) {
        self.lattice.fill(&self.symbols);
        self.matches.fill(&self.symbols.codes, vocabulary);
    }

    /// The symbols that give keys: all whose rows reach between the margins.
    pub fn anchors(&self) -> std::ops::Range<usize> {
        let inner = self.symbols.inner();
        inner.start - BEHIND..inner.end + BEHIND
    }

    /// The key of each template at one of the [`anchors`](Self::anchors).
    #[inline(always)]
    pub fn keys(&self, at: usize) -> [u32; Template::ALL.len()] {
        let (codes, kinds) = (
            &self.symbols.codes[at..at + 3],
            &self.symbols.kinds[at..at + 3],
        );
        let [symbol, next] = [0, 1].map(|i| u32::from(rank(codes[i])));
        let evidence = &self.lattice.evidence[at..at + 2];
        let (here, repeats) = (evidence[0], |i: usize| u32::from(codes[0] == codes[i]));
        let kinds = (kinds[0] as u32) << 6 | (kinds[1] as u32) << 3 | kinds[2] as u32;
        [
            symbol_key(symbol, here.rough_place()),
            symbol << 16 | next,
            kinds << 2 | repeats(1) << 1 | repeats(2),
            here.words[1].class(),
            here.words[2].class(),
            here.words[3].class(),
            u32::from(here.place) * CLASSES + here.routed.class(),
            symbol.min(COMMON) * CONTEXTS + evidence[1].context(),
            next.min(COMMON) * CONTEXTS + here.context(),
            self.matches.at[at].into(),
        ]
    }
}

#[inline(always)]
fn symbol_key(rank: u32, place: u32) -> u32 {
    let unplaced = PLACED_SYMBOLS * (ROUGH_PLACES - 1) + rank;
    std::hint::select_unpredictable(rank < PLACED_SYMBOLS, rank * ROUGH_PLACES + place, unplaced)
}

/// The rank in a key of [`Template::Symbol`], and whether the key tells its place too.
pub(super) fn rank_in_key(key: u32) -> (u32, bool) {
    match key / ROUGH_PLACES {
        rank @ ..PLACED_SYMBOLS => (rank, true),
        _ => (key - PLACED_SYMBOLS * (ROUGH_PLACES - 1), false),
    }
}
