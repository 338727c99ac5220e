//! Which lines are the article?

use super::hints::{Hint, hint};
use super::outline::Outline;

pub(super) fn extract(outline: &Outline<'_>, title: &str) -> Option<String> {
    let mut noisy = vec![false; outline.blocks.len()];
    for (index, block) in outline.blocks.iter().enumerate() {
        let small = block.lines.len() * 2 < outline.lines.len();
        noisy[index] =
            noisy[block.parent] || (small && block.element.map(hint) == Some(Hint::Noise));
    }
    let text = outline.text_of(|index| {
        let (line, text) = (&outline.lines[index], outline.line_text(index));
        !noisy[line.block] && line.link_bytes * 2 < text.len() && text != title
    });
    (!text.is_empty()).then_some(text)
}
