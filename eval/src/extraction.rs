//! How much of a page's main text is extracted, and how much else?
//!
//! Texts are compared as bags of character pairs, without whitespace, so that neither word
//! segmentation nor layout bears on the score. Every page counts the same.

use std::path::Path;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use zici_corpora::{HtmlMode, ReadError, parse_page};

use crate::error::{EvalError, Result};
use crate::gate::Gate;
use crate::lines;

/// Means over pages, each from 0 to 1.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExtractionScores {
    /// The share of extracted character pairs that the gold text has.
    pub precision: f64,
    /// The share of the gold text's pairs that were extracted.
    pub recall: f64,
    /// The mean of each page's F1, which is not the F1 of the two means.
    pub f1: f64,
    /// How many pages were scored.
    pub pages: usize,
    /// Time spent from bytes to text, on one thread.
    pub seconds: f64,
    /// In the gold file's order.
    pub per_page: Vec<PageScore>,
    /// How the scores stand against a baseline, if the caller has checked one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

/// How well one page was extracted.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PageScore {
    /// As the gold file names it.
    pub file: String,
    /// Its F1.
    pub f1: f64,
}

#[derive(Deserialize)]
struct GoldPage {
    file: String,
    text: String,
}

/// Extracts each page that a gold file names, from its raw bytes, and scores the text.
///
/// Each line of `gold` is `{"file": …, "text": …}`. The file is looked for in a folder `pages`
/// beside the gold file, and then beside the gold file itself.
pub fn score_extraction(gold: &Path, mode: HtmlMode) -> Result<ExtractionScores> {
    const FORM: &str = r#"write each line like {"file": "page.html", "text": "…"}"#;
    let (name, content) = lines::read(gold)?;
    let folder = gold.parent().unwrap_or(Path::new(""));
    let (mut scores, mut elapsed) = (Vec::new(), Duration::ZERO);
    let mut per_page = Vec::new();
    for (number, line) in lines::numbered(&content) {
        let page: GoldPage = serde_json::from_str(line)
            .map_err(|error| EvalError::line(&name, number, format!("{error}; {FORM}")))?;
        let in_pages = folder.join("pages").join(&page.file);
        let path = if in_pages.exists() {
            in_pages
        } else {
            folder.join(&page.file)
        };
        let bytes = std::fs::read(&path).map_err(|cause| {
            EvalError::line(&name, number, ReadError::Io { path, cause }.to_string())
        })?;
        let start = Instant::now();
        // A page that is refused scores nothing, as it would give nothing to an index.
        let text = parse_page(&bytes, None, mode)
            .map(|page| page.text)
            .unwrap_or_default();
        elapsed += start.elapsed();
        let score @ [.., f1] = score(&text, &page.text);
        scores.push(score);
        per_page.push(PageScore {
            file: page.file,
            f1,
        });
    }
    if scores.is_empty() {
        return Err(EvalError::Input(format!("{name} lists no pages; {FORM}")));
    }
    let pages = scores.len();
    let [precision, recall, f1] =
        [0, 1, 2].map(|at| scores.iter().map(|score| score[at]).sum::<f64>() / pages as f64);
    Ok(ExtractionScores {
        precision,
        recall,
        f1,
        pages,
        seconds: elapsed.as_secs_f64(),
        per_page,
        gate: None,
    })
}

/// Precision, recall and F1.
fn score(extracted: &str, gold: &str) -> [f64; 3] {
    let (ours, theirs) = (pairs(extracted), pairs(gold));
    let shared = |(pair, count): (_, &usize)| theirs.get(pair).map_or(0, |other| *count.min(other));
    let common = ours.iter().map(shared).sum::<usize>() as f64;
    if common == 0.0 {
        return [0.0; 3];
    }
    let [ours, theirs] = [ours, theirs].map(|pairs| pairs.values().sum::<usize>() as f64);
    [
        common / ours,
        common / theirs,
        2.0 * common / (ours + theirs),
    ]
}

fn pairs(text: &str) -> HashMap<(char, char), usize> {
    let characters = text.chars().filter(|c| !c.is_whitespace());
    let mut counts = HashMap::default();
    for pair in characters.clone().zip(characters.skip(1)) {
        *counts.entry(pair).or_default() += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_are_counted_as_often_as_they_occur_and_across_whitespace() {
        // 哈哈 three times against 哈哈 and 哈好 once each.
        assert_eq!(score("哈哈 哈\n哈", "哈哈好"), [1.0 / 3.0, 0.5, 0.4]);
        assert_eq!(score("", "哈哈"), [0.0; 3]);
    }

    #[test]
    fn pages_count_equally_and_a_missing_one_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        write("a.html", "<p>今天天气很好。");
        let right = r#"{"file": "a.html", "text": "今天天气很好。"}"#;
        write(
            "gold.jsonl",
            &format!("{right}\n{}", r#"{"file": "a.html", "text": "别的"}"#),
        );
        let run = || score_extraction(&folder.path().join("gold.jsonl"), HtmlMode::MainText);
        assert_eq!(
            run().map(|scores| (scores.f1, scores.pages)).unwrap(),
            (0.5, 2)
        );
        write("gold.jsonl", &right.replace("a.html", "b.html"));
        assert!(
            run()
                .unwrap_err()
                .to_string()
                .contains("gold.jsonl:1: cannot read")
        );
    }
}
