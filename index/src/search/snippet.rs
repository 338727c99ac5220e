//! Which passage of a hit is worth showing?

use foldhash::HashMap;

/// About 80 Han characters: two lines of a terminal.
const BYTES: usize = 240;
/// The least context before the first mark.
const LEAD_BYTES: usize = 36;

type Span = (usize, usize);

/// The passage with the most different matched text, on one line, and the marks in it.
pub(super) fn best_passage(text: &str, marks: &[Span]) -> (String, Vec<Span>) {
    let (first, last) = densest(text, marks).0;
    let lead = (BYTES.saturating_sub(last - first) / 3).max(LEAD_BYTES);
    let mut start = first
        .saturating_sub(lead)
        .min(text.len().saturating_sub(BYTES));
    while !text.is_char_boundary(start) {
        start += 1;
    }
    let mut snippet = String::from(if text[..start].trim_end().is_empty() {
        ""
    } else {
        "…"
    });
    let mut shown: Vec<Span> = Vec::new();
    let (mut next, mut shown_last) = (marks.partition_point(|mark| mark.1 <= start), None);
    for (offset, character) in text[start..].char_indices() {
        let at = start + offset;
        if character.is_whitespace() && (snippet.is_empty() || snippet.ends_with(' ')) {
            continue;
        } else if offset >= BYTES {
            snippet.push('…');
            break;
        }
        let before = snippet.len();
        snippet.push(if character.is_whitespace() {
            ' '
        } else {
            character
        });
        next += marks[next..].iter().take_while(|mark| mark.1 <= at).count();
        if marks.get(next).is_some_and(|mark| mark.0 <= at) {
            match shown.last_mut().filter(|_| shown_last == Some(next)) {
                Some(mark) => mark.1 = snippet.len(),
                None => shown.push((before, snippet.len())),
            }
            shown_last = Some(next);
        }
    }
    snippet.truncate(
        snippet
            .trim_end()
            .len()
            .max(shown.last().map_or(0, |mark| mark.1)),
    );
    (snippet, shown)
}

/// How much the best passage shows, to compare with another text's.
pub(super) fn worth(text: &str, marks: &[Span]) -> usize {
    densest(text, marks).1
}

/// The span of the best marks that fit one passage, and their worth. A long match counts for more
/// than its parts.
fn densest(text: &str, marks: &[Span]) -> (Span, usize) {
    let worth = |marked: &str| marked.len().min(BYTES).pow(2);
    let mut inside: HashMap<&str, usize> = HashMap::default();
    let (mut best, mut best_worth, mut total, mut first) = ((0, 0), 0, 0, 0);
    for (last, &(start, end)) in marks.iter().enumerate() {
        let count = inside.entry(&text[start..end]).or_default();
        total += if *count == 0 {
            worth(&text[start..end])
        } else {
            0
        };
        *count += 1;
        while first < last && end - marks[first].0 > BYTES - LEAD_BYTES {
            let leaving = &text[marks[first].0..marks[first].1];
            let count = inside.entry(leaving).or_default();
            *count -= 1;
            total -= if *count == 0 { worth(leaving) } else { 0 };
            first += 1;
        }
        if total > best_worth {
            (best, best_worth) = ((marks[first].0, end), total);
        }
    }
    (best, best_worth)
}

#[cfg(test)]
mod tests {
    use super::best_passage;

    #[test]
    fn a_short_text_is_shown_whole_on_one_line() {
        assert_eq!(
            best_passage("\n 春雨\r\n\r\n秋风 ", &[(12, 18)]),
            ("春雨 秋风".into(), vec![(7, 13)])
        );
    }

    #[test]
    fn the_passage_with_more_different_matches_wins() {
        let text = format!("猫猫猫{0}猫和狗{0}", "。".repeat(200));
        let marks: Vec<_> = text
            .match_indices(['猫', '狗'])
            .map(|(at, mark)| (at, at + mark.len()))
            .collect();
        let (snippet, shown) = best_passage(&text, &marks);
        assert!(snippet.starts_with("…。") && snippet.ends_with("。…"));
        assert_eq!(
            shown
                .iter()
                .map(|&(start, end)| &snippet[start..end])
                .collect::<Vec<_>>(),
            ["猫", "狗"]
        );
    }
}
