//! Is the page a thread, and if so, which blocks are its posts?
//!
//! A template gives every post the same tag and class, and puts an author, a date and buttons
//! between one and the next. Of all such series, the posts' bodies hold the most text that is
//! neither a link nor said again and again.

use std::collections::HashMap;

use html5ever::{LocalName, local_name};

use super::hints::{self, Hint};
use super::line_kind::{Kind, has_date};
use super::measures::Measures;
use super::outline::Block;

/// The blocks to read in place of `article`. Replies that follow an article of another shape are
/// comments, and left out, unless the page `is_forum`.
pub(super) fn posts(measures: &Measures<'_>, article: usize, is_forum: bool) -> Option<Vec<usize>> {
    let worth = worth_before(measures);
    let worth_of =
        |block: usize| worth[measures.lines_of(block).end] - worth[measures.lines_of(block).start];
    let lines = measures.lines_of(article);
    let is_inside = |block: &usize| lines.contains(&measures.lines_of(*block).start);
    let holds_article = |&post: &usize| {
        let post = measures.lines_of(post);
        post.start <= lines.start && lines.end <= post.end
    };
    let candidates = series(measures, is_forum, &outside_noise(measures))
        .into_iter()
        .filter_map(|mut posts| {
            let inside: f32 = posts
                .iter()
                .filter(|post| is_inside(post))
                .map(|&post| measures.prose(measures.lines_of(post)))
                .sum();
            let covers_article =
                inside >= 0.6 * measures.prose(lines.clone()) || posts.iter().any(holds_article);
            if !covers_article {
                posts.retain(|&post| is_forum && measures.lines_of(post).start >= lines.end);
                posts.insert(0, article);
            }
            let total: i64 = posts.iter().map(|&post| worth_of(post)).sum();
            (posts.len() > 1 && total > worth_of(article)).then_some((total, posts))
        });
    let (_, mut posts) = candidates.max()?;
    if is_forum {
        let replies = series(measures, is_forum, &among_replies(measures, &posts)).into_iter();
        let totals = replies.map(|replies| {
            (
                replies.iter().map(|&reply| worth_of(reply)).sum::<i64>(),
                replies,
            )
        });
        posts.extend(
            totals
                .filter(|(total, _)| *total > 0)
                .max()
                .into_iter()
                .flat_map(|(_, replies)| replies),
        );
    }
    Some(posts)
}

/// For each block, whether it is clear of sidebars, footers and the like.
fn outside_noise(measures: &Measures<'_>) -> Vec<bool> {
    let mut is_clear = vec![true; measures.outline.blocks.len()];
    for (index, block) in measures.outline.blocks.iter().enumerate() {
        let is_minor = 2 * block.lines.len() < measures.kinds.len();
        is_clear[index] =
            is_clear[block.parent] && !(measures.hints[index] == Hint::Noise && is_minor);
    }
    is_clear
}

/// For each block, whether it is in a list of replies to one of the posts, which often hangs from
/// that post's footer.
fn among_replies(measures: &Measures<'_>, posts: &[usize]) -> Vec<bool> {
    let blocks = &measures.outline.blocks;
    let mut post_at = vec![None; measures.kinds.len()];
    for &post in posts {
        post_at[measures.lines_of(post)].fill(Some(post));
    }
    let first = measures.lines_of(posts[0]).start;
    let is_reply = |(index, block): (usize, &Block<'_>)| {
        let aside = measures.asides[index].filter(|&aside| measures.hints[aside] == Hint::Comments);
        // A block that starts in a post and comes after it in the page is inside it.
        let is_nested = |aside: usize| {
            measures.asides[blocks[aside].parent].is_some()
                && post_at[block.lines.start].is_none_or(|post| aside > post)
        };
        block.lines.start > first && aside.is_some_and(is_nested)
    };
    blocks.iter().enumerate().map(is_reply).collect()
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
            (Kind::Fragment, 1) if !has_date(text) => bytes / 2,
            _ => -bytes.min(30),
        };
        totals.push(totals[line] + worth);
    }
    totals
}

/// Each set of like blocks that have a post's furniture between them, or on a forum its name.
fn series(measures: &Measures<'_>, is_forum: bool, is_eligible: &[bool]) -> Vec<Vec<usize>> {
    let blocks = &measures.outline.blocks;
    let mut alike = HashMap::<(&LocalName, &str), Vec<usize>>::new();
    for (index, block) in blocks.iter().enumerate() {
        let class = block
            .element
            .and_then(|element| element.attribute(local_name!("class")));
        if let Some(class) = class.and_then(|class| class.split_ascii_whitespace().next())
            && is_eligible[index]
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
    let is_thread = |series: &Vec<usize>| {
        let has_prose =
            |&block: &usize| measures.kinds[measures.lines_of(block)].contains(&Kind::Prose);
        let is_named = is_forum
            && series.len() > 1
            && blocks[series[0]].element.is_some_and(hints::is_post)
            && series.iter().all(has_prose);
        is_named || 2 * series.windows(2).filter(is_dated).count() >= series.len()
    };
    alike.into_values().filter(is_thread).collect()
}
