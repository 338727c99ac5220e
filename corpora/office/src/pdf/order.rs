//! In what order are a page's lines read?
//!
//! Lines that are drawn one below another stay together, as a block. Blocks are then cut apart
//! along the white space between them: into columns where those hold prose, and else into rows.

use super::lines::{Line, Page};

const MAX_DEPTH: usize = 16;
/// A page with more is a map or a chart, and is read as it was drawn.
const MAX_BLOCKS: usize = 4000;

struct Block {
    lines: Vec<Line>,
    across: Span,
    down: Span,
}

type Span = [f32; 2];

fn union(a: Span, b: Span) -> Span {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn meets(a: Span, b: Span) -> bool {
    a[0] < b[1] && b[0] < a[1]
}

pub(super) fn sort(mut page: Page) -> Vec<Line> {
    (page.lines).sort_by_key(|line| (line.turn != page.turn, line.turn));
    let (mut sorted, mut all) = (Vec::new(), blocks(page.lines).into_iter().peekable());
    while let Some(first) = all.next() {
        let (turn, mut alike) = (first.lines[0].turn, vec![first]);
        alike.extend(std::iter::from_fn(|| {
            all.next_if(|next| next.lines[0].turn == turn)
        }));
        let depth = if alike.len() > MAX_BLOCKS {
            MAX_DEPTH
        } else {
            0
        };
        arrange(alike, depth, &mut sorted);
    }
    open_column(&mut sorted, 0);
    sorted
}

fn open_column(lines: &mut [Line], at: usize) {
    if let Some(line) = lines.get_mut(at) {
        line.opens_column = true;
    }
}

fn blocks(lines: Vec<Line>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    for line in lines {
        let across = [line.left, line.right];
        let down = [
            line.baseline - 0.75 * line.size,
            line.baseline + 0.15 * line.size,
        ];
        let follows = |block: &&mut Block| {
            let above = &block.lines[block.lines.len() - 1];
            let step = (line.baseline - above.baseline) / line.size;
            above.overlaps(&line) && above.has_size_of(&line) && (0.5..3.0).contains(&step)
        };
        match blocks.last_mut().filter(follows) {
            Some(block) => {
                (block.across, block.down) = (union(block.across, across), union(block.down, down));
                block.lines.push(line);
            }
            None => {
                let lines = vec![line];
                blocks.push(Block {
                    lines,
                    across,
                    down,
                });
            }
        }
    }
    blocks
}

/// Groups the blocks that no white space parts along one axis, in that axis's order.
fn cut(mut blocks: Vec<Block>, span: fn(&Block) -> Span) -> Vec<Vec<Block>> {
    blocks.sort_by(|a, b| span(a)[0].total_cmp(&span(b)[0]));
    let (mut groups, mut end): (Vec<Vec<Block>>, _) = (Vec::new(), f32::NEG_INFINITY);
    for block in blocks {
        let own = span(&block);
        match groups.last_mut().filter(|_| own[0] < end) {
            Some(group) => group.push(block),
            None => groups.push(vec![block]),
        }
        end = end.max(own[1]);
    }
    groups
}

/// The stretches across the page that are covered once a row is added.
fn covered(before: &[Span], row: &[Block]) -> Vec<Span> {
    let mut spans: Vec<_> = row.iter().map(|block| block.across).collect();
    spans.extend(before);
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, span| {
        let is_joined = next[0] < span[1];
        if is_joined {
            *span = union(*span, *next);
        }
        is_joined
    });
    spans
}

fn arrange(blocks: Vec<Block>, depth: usize, out: &mut Vec<Line>) {
    if blocks.len() == 1 || depth == MAX_DEPTH {
        return as_drawn(blocks, out);
    }
    let mut rows = cut(blocks, |block| block.down).into_iter().peekable();
    while let Some(first) = rows.next() {
        // The rows that one gutter runs through.
        let (mut spans, mut group) = (covered(&[], &first), vec![first]);
        while let Some(row) = rows.next_if(|row| covered(&spans, row).len() > 1) {
            spans = covered(&spans, &row);
            group.push(row);
        }
        if spans
            .iter()
            .filter(|&&span| is_prose(&group, span))
            .nth(1)
            .is_some()
        {
            let columns = cut(group.into_iter().flatten().collect(), |block| block.across);
            for (number, column) in columns.into_iter().enumerate() {
                let start = out.len();
                arrange(column, depth + 1, out);
                if number > 0 {
                    open_column(out, start);
                }
            }
        } else {
            group
                .into_iter()
                .for_each(|row| arrange_row(row, depth, out));
        }
    }
}

fn arrange_row(row: Vec<Block>, depth: usize, out: &mut Vec<Line>) {
    let (start, mut cells) = (out.len(), cut(row, |block| block.across));
    if cells.len() == 1 {
        return as_drawn(cells.remove(0), out);
    }
    cells
        .into_iter()
        .for_each(|cell| arrange(cell, depth + 1, out));
    out[start..]
        .iter_mut()
        .for_each(|line| line.is_beside = true);
}

fn as_drawn(mut blocks: Vec<Block>, out: &mut Vec<Line>) {
    blocks.sort_by_key(|block| block.lines[0].drawn);
    out.extend(blocks.into_iter().flat_map(|block| block.lines));
}

/// Whether most of the lines in a stretch fill it, as those of a table's column seldom do.
fn is_prose(rows: &[Vec<Block>], span: Span) -> bool {
    let blocks = rows
        .iter()
        .flatten()
        .filter(|block| meets(block.across, span));
    let (mut all, mut full) = (0, 0);
    for line in blocks.flat_map(|block| &block.lines) {
        all += 1;
        full += usize::from(line.width() >= (7.5 * line.size).max(0.8 * (span[1] - span[0])));
    }
    full >= 2 && 2 * full > all
}
