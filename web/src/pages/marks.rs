//! Text cut into matched and unmatched pieces.

use std::ops::Range;

#[derive(Debug, PartialEq)]
pub(super) struct Piece<'a> {
    pub text: &'a str,
    /// Where it stands in the whole text.
    pub start: usize,
    pub is_match: bool,
    /// Whether it is the match that the page opens at.
    pub is_current: bool,
}

/// The pieces of the whole text. `matches` are rising byte ranges that never overlap.
pub(super) fn pieces<'a>(text: &'a str, matches: &[(usize, usize)]) -> Vec<Piece<'a>> {
    pieces_within(text, matches, 0..text.len())
}

/// Matches that touch are one to a reader.
pub(super) fn joined(matches: &[(usize, usize)]) -> impl Iterator<Item = (usize, usize)> {
    let runs = matches.chunk_by(|a, b| a.1 == b.0);
    runs.map(|run| (run[0].0, run[run.len() - 1].1))
}

/// The pieces of a part of the text.
pub(super) fn pieces_within<'a>(
    text: &'a str,
    matches: &[(usize, usize)],
    part: Range<usize>,
) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut at = part.start;
    let mut cut = |end: usize, is_match| {
        let end = end.min(part.end);
        if let Some(text) = text.get(at..end).filter(|text| !text.is_empty()) {
            pieces.push(Piece {
                text,
                start: at,
                is_match,
                is_current: false,
            });
            at = end;
        }
    };
    for (start, end) in joined(matches) {
        cut(start, false);
        cut(end, true);
    }
    cut(part.end, false);
    pieces
}

#[cfg(test)]
mod tests {
    fn show(matches: &[(usize, usize)], part: std::ops::Range<usize>) -> String {
        let pieces = super::pieces_within("春夏秋冬", matches, part);
        let show = |piece: &super::Piece<'_>| match piece.is_match {
            true => format!("[{}]", piece.text),
            false => piece.text.to_owned(),
        };
        pieces.iter().map(show).collect()
    }

    #[test]
    fn touching_matches_are_one_mark() {
        assert_eq!(show(&[(0, 3), (3, 6), (9, 12)], 0..12), "[春夏]秋[冬]");
    }

    #[test]
    fn a_match_is_cut_at_the_edge_of_a_part() {
        assert_eq!(show(&[(0, 6), (9, 12)], 3..9), "[夏]秋");
        assert_eq!(show(&[(6, 12)], 0..9), "春夏[秋]");
    }
}
