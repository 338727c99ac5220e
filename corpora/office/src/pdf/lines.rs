//! Glyphs to lines. A line ends at a wide gap, so each cell and column has lines of its own.
//!
//! Places are measured along the writing and down from it, whichever way it runs on the page. So
//! vertical writing, whose lines go leftwards, and turned pages need no rules of their own.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use hayro_syntax::object::Rect;

use super::content::{Drawn, Glyph};

/// Directions are rounded to this many, so that a scan's skew makes no difference.
const TURNS: i32 = 24;
const DOWNWARDS: [f32; 2] = [0.0, -1.0];

// Gaps, as shares of the font's size.
const WORD_GAP: f32 = 0.14;
/// Typesetters put up to this much between Chinese and Latin where nobody typed a space.
const MIXED_GAP: f32 = 0.45;
const CELL_GAP: f32 = 0.8;
/// Text that is drawn twice this close is meant to look bold.
const OVERPRINT: f32 = 0.12;
const MAX_OVERPRINTED_GLYPHS: usize = 200;

pub(super) struct Line {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
    pub turn: i32,
    /// Its place in the order of drawing.
    pub drawn: usize,
    /// Whether other lines stand to its side, as in a table.
    pub is_beside: bool,
    /// Whether the text runs on into it from the foot of a column or a page.
    pub opens_column: bool,
}

pub(super) struct Page {
    pub lines: Vec<Line>,
    /// The direction of most of its text, and the page's edges as that text sees them.
    pub turn: i32,
    pub top: f32,
    pub bottom: f32,
}

/// Whether it is of a script that puts no spaces between words.
pub(super) fn is_wide(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{9FFF}' | '\u{F900}'..='\u{FFEF}' | '\u{20000}'..)
}

impl Line {
    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.turn == other.turn && self.left < other.right && other.left < self.right
    }

    pub fn has_size_of(&self, other: &Self) -> bool {
        (self.size - other.size).abs() < 0.11 * self.size.max(other.size)
    }

    /// Adds what follows it closely.
    fn extend(&mut self, text: &str, [left, right]: [f32; 2], baseline: f32, size: f32) {
        let (before, after) = (self.text.chars().next_back(), text.chars().next());
        let (before, after) = (before.unwrap_or(' '), after.unwrap_or(' '));
        let gap = (left - self.right) / size.max(self.size);
        let is_raised = size < 0.85 * self.size && self.baseline - baseline > 0.2 * self.size;
        let is_parted = match (is_wide(before), is_wide(after)) {
            _ if before == ' ' || after == ' ' => false,
            (false, false) => gap > WORD_GAP,
            (true, true) => false,
            _ => gap > MIXED_GAP,
        };
        if is_parted {
            self.text.push(' ');
        } else if is_raised && after.is_ascii_digit() && self.ends_with_base() {
            self.text.push('^');
        }
        self.text += text;
        // A space at the end of a line is not part of its width.
        if text != " " || gap.abs() < CELL_GAP {
            self.right = self.right.max(right);
        }
        if size > self.size && text != " " {
            (self.size, self.baseline) = (size, baseline);
        }
    }

    /// Whether it ends with a number that is not a power already.
    fn ends_with_base(&self) -> bool {
        let mut before = self.text.chars().rev().take(MAX_OVERPRINTED_GLYPHS);
        self.text.ends_with(|c: char| c.is_ascii_digit())
            && before.find(|c| !c.is_ascii_digit()) != Some('^')
    }
}

/// One of the directions, and how a point is measured for it.
#[derive(Clone, Copy)]
struct Axes {
    turn: i32,
    along: [f32; 2],
}

impl Axes {
    fn new(turn: i32) -> Self {
        let (sin, cos) = (turn as f32 * TAU / TURNS as f32).sin_cos();
        let along = [cos, sin];
        Self { turn, along }
    }

    fn nearest([x, y]: [f32; 2]) -> Self {
        Self::new(((y.atan2(x) / TAU * TURNS as f32).round() as i32).rem_euclid(TURNS))
    }

    fn measure(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [cos, sin] = self.along;
        [x * cos + y * sin, x * sin - y * cos]
    }
}

impl Page {
    /// Slanted text, such as a watermark, is put `aside`.
    pub fn new(drawn: &mut Drawn, edges: Rect, aside: &mut Vec<String>) -> Self {
        notice_vertical_writing(drawn);
        let mut lines = join_neighbours(in_drawing_order(drawn));
        let mut bytes = [0; TURNS as usize];
        (lines.iter()).for_each(|line| bytes[line.turn as usize] += line.text.len());
        let is_upright = |turn: &i32| turn % (TURNS / 4) == 0;
        let turn = (0..TURNS)
            .rev()
            .filter(is_upright)
            .max_by_key(|&turn| bytes[turn as usize]);
        let turn = turn.unwrap_or(0);
        let slanted = lines.extract_if(.., |line| !is_upright(&line.turn));
        aside.extend(slanted.map(|line| line.text));
        let [one, other] = [[edges.x0, edges.y0], [edges.x1, edges.y1]]
            .map(|corner| Axes::new(turn).measure(corner.map(|part| part as f32))[1]);
        Self {
            lines,
            turn,
            top: one.min(other),
            bottom: one.max(other),
        }
    }
}

/// Word processors write vertically by placing each character of a horizontal font below the last.
fn notice_vertical_writing(drawn: &mut Drawn) {
    let is_stacked = |pair: &&[Glyph]| {
        let [x, y] = [0, 1].map(|at| (pair[0].origin[at] - pair[1].origin[at]) / pair[0].size);
        x.abs() < 0.1 && (0.8..1.35).contains(&y) && pair[0].width > 0.8 * pair[0].size
    };
    let glyphs = &mut drawn.glyphs;
    if 2 * glyphs.windows(2).filter(is_stacked).count() <= glyphs.len() {
        return;
    }
    // Running heads stay horizontal.
    let is_abreast = |pair: &[Glyph]| {
        let [x, y] = [0, 1].map(|at| (pair[1].origin[at] - pair[0].origin[at]) / pair[0].size);
        y.abs() < 0.01 && (0.2..1.2).contains(&x)
    };
    let abreast: Vec<_> = glyphs.windows(2).map(is_abreast).collect();
    let mut next_origin = None::<[f32; 2]>;
    for (at, glyph) in glyphs.iter_mut().enumerate() {
        let mut pairs = abreast[at.saturating_sub(1)..].iter().take(2.min(at + 1));
        if glyph.direction[0] < 0.9 || pairs.any(|&is_abreast| is_abreast) {
            continue;
        }
        // It hangs from its top. Punctuation is shifted within its square.
        let [x, y] = glyph.origin;
        let own = [x + 0.12 * glyph.size, y + 0.88 * glyph.size];
        let is_shifted = |next: &[f32; 2]| {
            (own[0] - next[0]).abs() < 0.8 * glyph.size
                && (0.3..0.9).contains(&((own[1] - next[1]) / glyph.size))
        };
        glyph.origin = next_origin.filter(is_shifted).unwrap_or(own);
        (glyph.direction, glyph.width) = (DOWNWARDS, glyph.size);
        next_origin = Some([glyph.origin[0], glyph.origin[1] - glyph.size]);
    }
}

fn in_drawing_order(drawn: &Drawn) -> Vec<Line> {
    let text_of = |glyph: &Glyph| &drawn.text[glyph.text.start as usize..glyph.text.end as usize];
    let (mut lines, mut last): (Vec<Line>, _) = (Vec::new(), [0.0; 2]);
    let (mut axes, mut direction) = (Axes::new(0), [1.0, 0.0]);
    for (at, glyph) in drawn.glyphs.iter().enumerate() {
        if glyph.direction != direction {
            (axes, direction) = (Axes::nearest(glyph.direction), glyph.direction);
        }
        let (text, size) = (text_of(glyph), glyph.size);
        let [left, baseline] = axes.measure(glyph.origin);
        let open = lines.last_mut().filter(|line| {
            line.turn == axes.turn && (baseline - last[1]).abs() < 0.6 * size.max(line.size)
        });
        if let Some(line) = open {
            let is_copy = |other: &Glyph| {
                let is_near = |at: usize| {
                    (other.origin[at] - glyph.origin[at]).abs()
                        < OVERPRINT * size.min(2.0 * glyph.width)
                };
                is_near(0) && is_near(1) && text_of(other) == text
            };
            let earlier = &drawn.glyphs[at.saturating_sub(MAX_OVERPRINTED_GLYPHS)..at];
            if left < line.right - 0.7 * glyph.width && earlier.iter().rev().any(is_copy) {
                continue;
            }
            let reach = size.max(line.size);
            if left > last[0] - 0.6 * reach && left < line.right + CELL_GAP * reach {
                line.extend(text, [left, left + glyph.width], baseline, size);
                last = [left, baseline];
                continue;
            }
        }
        if !text.trim().is_empty() {
            last = [left, baseline];
            lines.push(Line {
                text: text.to_owned(),
                left,
                right: left + glyph.width,
                baseline,
                size,
                turn: axes.turn,
                drawn: at,
                is_beside: false,
                opens_column: false,
            });
        }
    }
    lines
}

/// Some programs draw a line in pieces, a font at a time, or draw all of it twice.
fn join_neighbours(mut pieces: Vec<Line>) -> Vec<Line> {
    pieces.sort_by(|a, b| a.turn.cmp(&b.turn).then(a.baseline.total_cmp(&b.baseline)));
    let is_level = |a: &Line, b: &Line| {
        a.turn == b.turn && (b.baseline - a.baseline).abs() < 0.25 * a.size.min(b.size)
    };
    for row in pieces.chunk_by_mut(is_level) {
        row.sort_by(|a, b| a.left.total_cmp(&b.left));
    }
    pieces.dedup_by(|next, line| {
        let is_copy = next.text == line.text && next.left - line.left < OVERPRINT * line.size;
        let is_close = ((next.left - line.right) / line.size).abs() < MIXED_GAP;
        let is_joined = is_level(line, next) && (is_copy || is_close);
        if is_joined && !is_copy {
            line.extend(
                &next.text,
                [next.left, next.right],
                next.baseline,
                next.size,
            );
            line.drawn = line.drawn.min(next.drawn);
        }
        is_joined
    });
    pieces.sort_by_key(|line| line.drawn);
    pieces
}

/// To the nearest half point.
pub(super) fn rounded_size(size: f32) -> u32 {
    (2.0 * size).round() as u32
}

/// The size of most of the text.
pub(super) fn body_size(pages: &[Page]) -> f32 {
    let mut bytes = BTreeMap::<u32, usize>::new();
    for line in pages.iter().flat_map(|page| &page.lines) {
        *bytes.entry(rounded_size(line.size)).or_default() += line.text.len();
    }
    let commonest = bytes.into_iter().max_by_key(|&(_, bytes)| bytes);
    commonest.map_or(0.0, |(size, _)| size as f32 / 2.0)
}
