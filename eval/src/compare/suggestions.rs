//! The sample's new words, as `zici new-words` finds them.

use std::sync::Arc;

use serde::Serialize;
use zici_analyzers::Analyzer;
use zici_index::{IndexWriter, WriteOptions};
use zici_stats::{Options, Statistic, Study, TemporaryIndex};

use crate::document::Document;
use crate::error::Result;
use crate::progress::Progress;

/// A candidate for a user dictionary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SuggestedWord {
    /// As the sample most often writes it.
    pub word: String,
    /// How jieba cuts it, with spaces.
    pub cut: String,
    /// How often it occurs in the sample.
    pub count: u32,
}

/// The surest first.
pub(super) fn find(
    segmenter: &Arc<dyn Analyzer>,
    documents: &[Document],
    progress: &mut Progress,
) -> Result<Vec<SuggestedWord>> {
    progress.step("looking for new words", 0, 0)?;
    let index = TemporaryIndex::build(&WriteOptions::default(), |mut writer: IndexWriter| {
        // Numbered, since a sample's documents may share an id.
        for (place, own) in documents.iter().enumerate() {
            writer
                .add(&zici_base::Document::new(place.to_string(), &*own.text).title(&*own.title))?;
        }
        writer.commit()?;
        Result::<()>::Ok(())
    })?;
    let mut study = Study::new(&index)?;
    (study.analyzer, study.cancel) = (Arc::clone(segmenter), progress.cancel().clone());
    let words = study
        .run(Statistic::NewWords, &Options::default())?
        .map(|row| {
            let row = row?;
            let word = row.text("term");
            let pieces = segmenter
                .tokens(word)
                .into_iter()
                .map(|token| &word[token.start..token.end]);
            Ok(SuggestedWord {
                word: word.into(),
                cut: Vec::from_iter(pieces).join(" "),
                count: row.number("count") as u32,
            })
        });
    words.collect()
}
