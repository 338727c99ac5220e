//! How many tokens does a corpus give, and how fast? Reading it is kept out of the time.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use serde::Serialize;
use zici_analyzers::Analyzer;

/// Texts are held until there are this many bytes, so that starting threads costs next to nothing.
const ROUND_BYTES: usize = 16 << 20;

/// How many texts a thread takes at once.
const TEXTS_PER_TURN: usize = 8;

/// The totals of a [`TokenCounter`].
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TokenCount {
    /// Tokens produced, each with its term, offsets and position.
    pub tokens: u64,
    /// Bytes of UTF-8 analysed.
    pub bytes: u64,
    /// Wall time spent producing tokens.
    pub seconds: f64,
}

/// Counts and times the tokens of the texts that it is given.
pub struct TokenCounter<'a> {
    analyzer: &'a dyn Analyzer,
    threads: NonZeroUsize,
    held: String,
    texts: Vec<Range<usize>>,
    total: TokenCount,
}

impl<'a> TokenCounter<'a> {
    /// A counter that analyses on up to `threads` threads.
    pub fn new(analyzer: &'a dyn Analyzer, threads: NonZeroUsize) -> Self {
        let threads = thread::available_parallelism().map_or(threads, |cores| threads.min(cores));
        Self {
            analyzer,
            threads,
            held: String::new(),
            texts: Vec::new(),
            total: TokenCount::default(),
        }
    }

    /// Adds one text.
    pub fn add(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.texts
            .push(self.held.len()..self.held.len() + text.len());
        self.held.push_str(text);
        if self.held.len() >= ROUND_BYTES {
            self.count_held();
        }
    }

    /// The totals of all the texts added.
    pub fn finish(mut self) -> TokenCount {
        self.count_held();
        self.total
    }

    fn count_held(&mut self) {
        let (next_turn, tokens) = (AtomicUsize::new(0), AtomicU64::new(0));
        let work = || {
            let mut count = 0;
            while let Some(turn) = self
                .texts
                .chunks(TEXTS_PER_TURN)
                .nth(next_turn.fetch_add(1, Ordering::Relaxed))
            {
                for text in turn {
                    self.analyzer
                        .analyze(&self.held[text.clone()], &mut |_| count += 1);
                }
            }
            tokens.fetch_add(count, Ordering::Relaxed);
        };
        let start = Instant::now();
        thread::scope(|scope| {
            for _ in 1..self.threads.get() {
                scope.spawn(work);
            }
            work();
        });
        self.total.seconds += start.elapsed().as_secs_f64();
        self.total.tokens += tokens.into_inner();
        self.total.bytes += self.held.len() as u64;
        self.held.clear();
        self.texts.clear();
    }
}
