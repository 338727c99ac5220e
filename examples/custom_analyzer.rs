//! An analyzer of one's own, in an index and in a comparison.
//!
//! ```sh
//! cargo run -p zici-examples --example custom_analyzer
//! ```

use std::error::Error;
use std::sync::Arc;

use zici_analyzers::{Analyzer, Token};
use zici_eval::{CompareOptions, Contender, Progress, Sample, compare};
use zici_index::{Document, Index, IndexWriter, SearchOptions, WriteOptions};

/// Every three adjacent letters or digits, in any script.
struct Trigrams;

impl Analyzer for Trigrams {
    fn name(&self) -> &str {
        "trigrams"
    }

    /// Raise it whenever the tokens change: an index opens only with the version that built it.
    fn version(&self) -> &str {
        "1"
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        let characters: Vec<(usize, char)> = text.char_indices().collect();
        for (position, window) in (0..).zip(characters.windows(3)) {
            if window
                .iter()
                .all(|(_, character)| character.is_alphanumeric())
            {
                let (start, end) = (window[0].0, window[2].0 + window[2].1.len_utf8());
                emit(Token {
                    term: &text[start..end],
                    start,
                    end,
                    position,
                });
            }
        }
    }
}

const TEXTS: [(&str, &str); 3] = [
    ("bridge", "南京市长江大桥在一九六八年通车。"),
    ("mayor", "南京市长出席了会议。"),
    ("river", "长江从武汉流向南京。"),
];

fn best_hit(query: &str) -> Result<Option<String>, Box<dyn Error>> {
    let dir = tempfile::tempdir()?;
    let mut writer = IndexWriter::create(&dir, Arc::new(Trigrams), &WriteOptions::default())?;
    writer.add_all(&TEXTS.map(|(id, text)| Document::new(id, text)))?;
    writer.commit()?;

    // The index records only the name and version, so the analyzer is given again.
    let index = Index::open_with(&dir, Arc::new(Trigrams))?;
    let hits = index.search(query, &SearchOptions::default())?.hits;
    Ok(hits.into_iter().next().map(|hit| hit.id))
}

fn comparison() -> Result<zici_eval::Report, Box<dyn Error>> {
    let mut sample = Sample::default();
    for (id, text) in TEXTS {
        sample.add(zici_eval::Document::new(id, text));
    }
    let trigrams: Arc<dyn Analyzer> = Arc::new(Trigrams);
    let contenders: [Contender; 2] = [zici_analyzers::analyzer("hybrid")?.into(), trigrams.into()];
    Ok(compare(
        sample,
        &contenders,
        &CompareOptions::default(),
        &mut Progress::default(),
    )?)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("长江大桥 finds {:?}\n", best_hit("长江大桥")?);
    println!("{}", comparison()?);
    Ok(())
}

#[test]
fn trigrams_find_long_words_and_the_comparison_shows_what_they_miss() {
    assert_eq!(best_hit("长江大桥").unwrap().as_deref(), Some("bridge"));
    assert_eq!(best_hit("长江").unwrap(), None);
    let report = comparison().unwrap();
    let recall = |at: usize| {
        report.analyzers[at]
            .findability
            .as_ref()
            .unwrap()
            .overall
            .recall
    };
    assert!(recall(1) < recall(0));
}
