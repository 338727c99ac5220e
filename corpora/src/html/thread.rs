//! Is the page a thread, and if so, which blocks are its posts?
//!
//! A template gives every post the same tag and class, and puts an author, a date and buttons
//! between one and the next. Of all such series, the posts' bodies hold the most text that is
//! neither a link nor said again and again.

use std::collections::HashMap;

use html5ever::{LocalName, local_name};

use super::hints::Hint;
use super::line_kind::{Kind, has_date};
use super::measures::Measures;

/// The blocks to read in place of `article`. Replies that follow an article of another shape are
/// comments, and left out, unless the page `is_forum`.
pub(super) fn posts(measures: &Measures<'_>, article: usize, is_forum: bool) -> Option<Vec<usize>> {
    let worth = worth_before(measures);
    let worth_of =
        |block: usize| worth[measures.lines_of(block).end] - worth[measures.lines_of(block).start];
    let lines = measures.lines_of(article);
    let is_inside = |block: &usize| lines.contains(&measures.lines_of(*block).start);
    let candidates = series(measures).into_iter().filter_map(|mut posts| {
        let inside: f32 = posts
            .iter()
            .filter(|post| is_inside(post))
            .map(|&post| measures.prose(measures.lines_of(post)))
            .sum();
        let covers_article = inside >= 0.6 * measures.prose(lines.clone());
        if !covers_article {
            posts.retain(|&post| is_forum && measures.lines_of(post).start >= lines.end);
            posts.insert(0, article);
        }
        let total: i64 = posts.iter().map(|&post| worth_of(post)).sum();
        (posts.len() > 1 && total > worth_of(article)).then_some((total, posts))
    });
    candidates.max().map(|(_, posts)| posts)
}

/// Running totals over the lines: bytes that someone wrote, less bytes of the template's.
fn worth_before(measures: &Measures<'_>) -> Vec<i64> {
    let outline = measures.outline;
    let mut occurrences = HashMap::<&str, usize>::new();
    for line in 0..outline.lines.len() {
        *occurrences.entry(outline.line_text(line)).or_default() += 1;
    }
    let mut totals = vec![0];
    for (line, kind) in measures.kinds.iter().enumerate() {
        let text = outline.line_text(line);
        let bytes = text.len() as i64;
        let worth = match (kind, occurrences[text]) {
            (Kind::Prose, ..=2) => bytes,
            (Kind::Fragment, 1) => bytes / 2,
            _ => -bytes.min(30),
        };
        totals.push(totals[line] + worth);
    }
    totals
}

/// Each set of like blocks that have a post's furniture between them.
fn series(measures: &Measures<'_>) -> Vec<Vec<usize>> {
    let blocks = &measures.outline.blocks;
    let mut alike = HashMap::<(&LocalName, &str), Vec<usize>>::new();
    let mut in_noise = vec![false; blocks.len()];
    for (index, block) in blocks.iter().enumerate() {
        let is_minor = 2 * block.lines.len() < measures.kinds.len();
        in_noise[index] =
            in_noise[block.parent] || (measures.hints[index] == Hint::Noise && is_minor);
        let class = block
            .element
            .and_then(|element| element.attribute(local_name!("class")));
        if let Some(class) = class.and_then(|class| class.split_ascii_whitespace().next())
            && !in_noise[index]
        {
            let series = alike.entry((block.tag(), class)).or_default();
            if series
                .last()
                .is_none_or(|&last| blocks[last].lines.end <= block.lines.start)
            {
                series.push(index);
            }
        }
    }
    let mut dates_before = vec![0];
    for line in 0..measures.kinds.len() {
        let text = measures.outline.line_text(line);
        dates_before.push(dates_before[line] + usize::from(text.len() <= 150 && has_date(text)));
    }
    let is_dated = |pair: &&[usize]| {
        dates_before[blocks[pair[1]].lines.start] > dates_before[blocks[pair[0]].lines.end]
    };
    let is_thread =
        |series: &Vec<usize>| 2 * series.windows(2).filter(is_dated).count() >= series.len();
    alike.into_values().filter(is_thread).collect()
}
