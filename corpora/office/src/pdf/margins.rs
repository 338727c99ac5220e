//! Running heads and page numbers, which would cut the sentence that goes on to the next page.

use std::collections::{HashMap, HashSet};

use super::lines::{Line, Page};

/// How much of a page's height, at either end, they may stand in.
const MARGIN: f32 = 0.14;

/// Takes them out of the pages. They stand apart at an edge, and are numbers or recur.
pub(super) fn take(pages: &mut [Page], body_size: f32) -> Vec<String> {
    let candidates: Vec<_> = pages.iter().map(outermost).collect();
    let mut counts = HashMap::<_, usize>::new();
    for (page, candidates) in pages.iter().zip(&candidates) {
        let lines = page
            .lines
            .iter()
            .filter(|line| candidates.contains(&line.drawn));
        for pattern in lines.map(pattern).collect::<HashSet<_>>() {
            *counts.entry(pattern).or_default() += 1;
        }
    }
    let mut taken = Vec::new();
    for (page, candidates) in pages.iter_mut().zip(candidates) {
        let is_furniture = |line: &mut Line| {
            candidates.contains(&line.drawn)
                && (is_page_number(&line.text)
                    || counts[&pattern(line)] > 1
                        && !line.text.ends_with('。')
                        && line.size < 1.15 * body_size)
        };
        taken.extend(
            page.lines
                .extract_if(.., is_furniture)
                .map(|line| line.text),
        );
    }
    taken
}

/// What stays the same from page to page.
fn pattern(line: &Line) -> (String, i32) {
    let text = line.text.replace(|c: char| c.is_numeric() || c == ' ', "");
    (text, (line.baseline / 4.0).round() as i32)
}

fn is_page_number(text: &str) -> bool {
    let is_mark = |c: char| c.is_whitespace() || "-–—－/·第页頁共，,".contains(c);
    let mut numbers = text.split(is_mark).filter(|part| !part.is_empty());
    let is_number = |part: &str| {
        part.len() <= 4 && part.bytes().all(|byte| byte.is_ascii_digit())
            || part.bytes().all(|byte| b"ivxl".contains(&byte))
    };
    numbers.clone().count() <= 2 && numbers.all(is_number)
}

/// The lines in the first and last rows, if those stand apart, by their place in drawing.
fn outermost(page: &Page) -> HashSet<usize> {
    let margin = MARGIN * (page.bottom - page.top);
    let lines = || page.lines.iter().filter(|line| line.turn == page.turn);
    let mut found = HashSet::new();
    for (edge, inwards) in [(page.top, 1.0), (page.bottom, -1.0)] {
        let depth = |line: &Line| (line.baseline - edge) * inwards;
        let mut sorted: Vec<_> = lines().collect();
        sorted.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
        let rows: Vec<_> = sorted
            .chunk_by(|a, b| depth(b) - depth(a) < 0.5 * a.size)
            .collect();
        let step = |row: usize| Some(depth(rows.get(row + 1)?[0]) - depth(rows[row][0]));
        // A head may have two rows.
        let last = (0..2).find(|&row| {
            step(row).is_some_and(|gap| {
                let size = rows[row][0].size;
                let usual = match rows[row] {
                    [line] if is_page_number(&line.text) => 0.0,
                    _ => step(row + 1).map_or(3.0 * size, |next| 1.25 * next),
                };
                depth(rows[row][0]) < margin && gap > usual.clamp(1.7 * size, 3.0 * size)
            })
        });
        let outer = rows.iter().take(last.map_or(0, |last| last + 1));
        // More is a row of a table.
        let outer = outer.filter(|row| row.len() <= 3).copied().flatten();
        found.extend(outer.map(|line| line.drawn));
    }
    found
}
