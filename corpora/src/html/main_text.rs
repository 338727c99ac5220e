//! Which lines are the article, or the forum's posts?
//!
//! Each block is scored by the prose it holds, discounted by its distance from the headline, by
//! the links and buttons mixed in with it, and by names like `sidebar`. The best block is widened
//! to what cleanly adjoins it, and then cleared of the furniture inside it.

use std::ops::Range;

use super::hints::{self, Hint};
use super::line_kind::{self, Kind};
use super::measures::Measures;
use super::outline::{Block, Outline};
use super::thread;

/// What a block's prose counts for in a parent that holds other things too.
const PARENT_SHARE: f32 = 0.8;
/// What an aside's bytes count for as clutter in its parent.
const ASIDE_CLUTTER: f32 = 0.3;
/// What is left of the score of a block in an aside; names are sometimes wrong.
const ASIDE_TRUST: f32 = 0.1;
/// The bonus for a name like `article` or `content`.
const NAMED_TRUST: f32 = 1.15;
/// What prose counts for above the headline, or as the summary of a linked story.
const MISPLACED_WEIGHT: f32 = 0.2;
/// After this many lines of clutter below the headline, prose counts a quarter.
const CLUTTER_REACH: f32 = 20.0;
const FARTHEST_WEIGHT: f32 = 0.1;

/// For each line, whether it is main text. `None` if nothing on the page reads as content.
pub(super) fn choose(outline: &Outline<'_>, title: &str, is_forum: bool) -> Option<Vec<bool>> {
    let measures = Measures::new(outline, title);
    let article = widen(&measures, best_block(&measures)?);
    let mut chosen = vec![false; outline.lines.len()];
    let posts = thread::posts(&measures, article, is_forum);
    for &block in posts.as_deref().unwrap_or(&[article]) {
        choose_lines(&measures, block, &mut chosen);
    }
    if let (None, Some(lead)) = (posts, lead(&measures, article)) {
        chosen[lead] = true;
    }
    if let Some(table) =
        table_after(&measures, article).filter(|table| table.start > 0 && chosen[table.start - 1])
    {
        chosen[table].fill(true);
    }
    chosen.contains(&true).then_some(chosen)
}

#[derive(Clone, Copy, Default)]
struct Weight {
    prose: f32,
    bytes: f32,
    clutter_bytes: f32,
}

fn best_block(measures: &Measures<'_>) -> Option<usize> {
    let mut best = (0.0, None);
    for (
        block,
        Weight {
            prose,
            bytes,
            clutter_bytes,
        },
    ) in weigh(measures).into_iter().enumerate()
    {
        let trust = match (measures.asides[block], measures.hints[block]) {
            (Some(_), _) => ASIDE_TRUST,
            (None, Hint::Content) => NAMED_TRUST,
            _ => 1.0,
        };
        let score = prose * trust * (1.0 - clutter_bytes / bytes.max(1.0)).powi(3);
        if score > best.0 {
            best = (score, Some(block));
        }
    }
    best.1
}

fn weigh(measures: &Measures<'_>) -> Vec<Weight> {
    let Outline { blocks, lines, .. } = measures.outline;
    let mut weights = vec![Weight::default(); blocks.len()];
    for (line, placement) in placements(measures).enumerate() {
        let (weight, bytes) = (&mut weights[lines[line].block], measures.bytes(line));
        weight.prose += measures.prose(line..line + 1) * placement;
        weight.bytes += bytes;
        weight.clutter_bytes += if measures.kinds[line].is_content() {
            0.0
        } else {
            bytes
        };
    }
    for (index, block) in blocks.iter().enumerate().skip(1).rev() {
        let child = weights[index];
        let parent = &mut weights[block.parent];
        if measures.is_aside(index) {
            parent.bytes += child.bytes * ASIDE_CLUTTER;
            parent.clutter_bytes += child.bytes * ASIDE_CLUTTER;
        } else {
            let counts_whole = is_part_of_text(block) || block.lines == blocks[block.parent].lines;
            parent.prose += child.prose * if counts_whole { 1.0 } else { PARENT_SHARE };
            parent.bytes += child.bytes;
            parent.clutter_bytes += child.clutter_bytes;
        }
    }
    weights
}

fn is_part_of_text(block: &Block<'_>) -> bool {
    block.lines.len() == 1
        || is_tag!(block.tag(), "p" "pre" "blockquote" "ul" "ol" "li" "dl" "dd" "section" "tr")
}

/// For each line, how well its place suits the article.
fn placements(measures: &Measures<'_>) -> impl Iterator<Item = f32> {
    let (mut clutter, mut after_linked_heading) = (0.0, false);
    measures.kinds.iter().enumerate().map(move |(line, &kind)| {
        let is_linked_heading = kind == Kind::Links
            && measures.headline != Some(line)
            && is_tag!(measures.outline.line_tag(line), "h2" "h3" "h4" "h5" "dt");
        let is_summary = std::mem::replace(&mut after_linked_heading, is_linked_heading);
        let nearness = match measures.headline {
            None => 1.0,
            Some(headline) if line <= headline => MISPLACED_WEIGHT,
            Some(_) => {
                clutter += f32::from(!kind.is_content());
                (CLUTTER_REACH / (CLUTTER_REACH + clutter))
                    .powi(2)
                    .max(FARTHEST_WEIGHT)
            }
        };
        nearness * if is_summary { MISPLACED_WEIGHT } else { 1.0 }
    })
}

/// Takes in what adjoins the article and is as clean: the next paragraph, a table, a list.
fn widen(measures: &Measures<'_>, mut article: usize) -> usize {
    let Outline { blocks, lines, .. } = measures.outline;
    let mut inner = article;
    while inner != 0 {
        let outer = blocks[inner].parent;
        let (inside, around) = (measures.lines_of(inner), measures.lines_of(outer));
        let headline = measures.headline.filter(|line| around.contains(line));
        let around = headline.map_or(around.start, |line| line + 1)..around.end;
        let belongs = |line: usize| {
            measures.kinds[line].is_content()
                && measures.asides[lines[line].block] == measures.asides[inner]
        };
        let (mut content, mut clutter) = (0.0, 0.0);
        for line in (around.start..inside.start).chain(inside.end..around.end) {
            *(if belongs(line) {
                &mut content
            } else {
                &mut clutter
            }) += measures.bytes(line);
        }
        let is_paragraph = inside.len() == 1 || is_tag!(blocks[inner].tag(), "p");
        let mut neighbours = inside.start.checked_sub(1).into_iter().chain([inside.end]);
        let goes_on =
            |line| around.contains(&line) && measures.kinds[line] == Kind::Prose && belongs(line);
        if is_paragraph && neighbours.any(goes_on) {
            article = outer;
        } else if 10.0 * clutter > content {
            break;
        } else if 10.0 * content > measures.prose(measures.lines_of(article)) {
            article = outer;
        }
        inner = outer;
    }
    article
}

/// A paragraph that stands alone between the headline and the article, unless the article says it
/// again, as it does a summary that was cut from it.
fn lead(measures: &Measures<'_>, article: usize) -> Option<usize> {
    const MAX_LINES_BETWEEN: usize = 15;
    const MIN_LEAD_BYTES: usize = 90;
    const COMPARED_CHARS: usize = 12;
    let (outline, lines) = (measures.outline, measures.lines_of(article));
    let between = measures.headline? + 1..lines.start;
    let mut paragraphs = between.clone().filter(|&line| {
        let text = outline.line_text(line);
        measures.kinds[line] == Kind::Prose
            && text.len() >= MIN_LEAD_BYTES
            && text
                .trim_end_matches(|c: char| c.is_ascii() || c == '”')
                .ends_with(['。', '！', '？'])
            && measures.asides[outline.lines[line].block] == measures.asides[article]
    });
    let lead = (paragraphs.next()).filter(|_| between.len() <= MAX_LINES_BETWEEN)?;
    // From its middle, since it may open with a label.
    let text = outline.line_text(lead).chars();
    let sample: String = (text.clone().skip(text.count() / 2).take(COMPARED_CHARS)).collect();
    let is_repeated = lines
        .into_iter()
        .any(|line| outline.line_text(line).contains(&sample));
    (!is_repeated && paragraphs.next().is_none()).then_some(lead)
}

/// The lines of a table of data that follows the article, as a notice's list of names does.
fn table_after(measures: &Measures<'_>, article: usize) -> Option<Range<usize>> {
    let Outline { blocks, lines, .. } = measures.outline;
    let start = measures.lines_of(article).end;
    let holders = std::iter::successors(Some(lines.get(start)?.block), |&block| {
        Some(blocks[block].parent)
    });
    let mut opening = holders.take_while(|&block| block != 0 && blocks[block].lines.start == start);
    let table = opening.find(|&block| is_tag!(blocks[block].tag(), "table"))?;
    let cells = measures.lines_of(table);
    let in_rows = cells
        .clone()
        .filter(|&line| lines[line].continues_row)
        .count();
    let links = cells
        .clone()
        .filter(|&line| measures.kinds[line] == Kind::Links)
        .count();
    let is_data = in_rows >= 3 && 3 * in_rows >= cells.len() && 10 * links < cells.len();
    (is_data && measures.asides[table] == measures.asides[article]).then_some(cells)
}

/// Marks the lines of an article or a post, less the furniture in and around them.
fn choose_lines(measures: &Measures<'_>, block: usize, chosen: &mut [bool]) {
    let (outline, all) = (measures.outline, measures.lines_of(block));
    let body = body_of(measures, all.clone());
    let is_content = |line: usize| body.contains(&line) && measures.kinds[line].is_content();
    let is_in_row = |line: usize| {
        outline.lines[line..]
            .iter()
            .take(2)
            .any(|own| own.continues_row)
    };
    for line in body.clone() {
        // A lone link between paragraphs is a reference, and a table of data holds dates and links.
        let is_enclosed = line > 0 && is_content(line - 1) && is_content(line + 1);
        let is_datum = outline.lines[line].continues_row && line > 0 && chosen[line - 1];
        let is_code = is_tag!(outline.line_tag(line), "pre");
        let is_button = line_kind::is_button(outline.line_text(line)) && !is_in_row(line);
        chosen[line] = (is_content(line) || is_enclosed || is_datum) && !is_button || is_code;
    }
    let inner = (block + 1..outline.blocks.len())
        .take_while(|&inner| measures.lines_of(inner).start < all.end);
    let is_callout = |block: usize| {
        let lines = measures.lines_of(block);
        outline.blocks[block].element.is_some_and(hints::is_callout)
            && (lines.start.saturating_sub(1)..=lines.end).all(is_content)
    };
    for aside in inner
        .filter(|&inner| measures.is_aside(inner) && !is_callout(inner))
        .map(|inner| measures.lines_of(inner))
    {
        if 2.0 * measures.prose(aside.clone()) < measures.prose(all.clone()) {
            chosen[aside].fill(false);
        }
    }
}

/// The lines from the headline to whatever opens the sequel, if little prose lies outside them.
fn body_of(measures: &Measures<'_>, lines: Range<usize>) -> Range<usize> {
    let is_slight = |part: Range<usize>| measures.prose(part) < 0.3 * measures.prose(lines.clone());
    let headline = measures
        .headline
        .filter(|line| lines.contains(line) && is_slight(lines.start..*line));
    let start = headline.map_or(lines.start, |line| line + 1);
    let mut sequels = (start..lines.end).filter(|&line| measures.kinds[line] == Kind::Sequel);
    start
        ..sequels
            .find(|&line| is_slight(line..lines.end))
            .unwrap_or(lines.end)
}
