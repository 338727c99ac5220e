//! The documents that an evaluation holds in memory.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use zici_base::IdKind;
use zici_corpora::{Corpus, ReadOptions, Triage};
use zici_index::QualifiedId;

use crate::error::{EvalError, Result};
use crate::progress::Progress;
use crate::query_log::one_line;
use crate::words::shortened;

pub(crate) type Document = zici_base::Document<'static>;

/// What a comparison looks at: the id, title and text. The rest is passed over.
pub(crate) fn compared_part(document: zici_base::Document<'_>) -> Document {
    Document::new(document.id.into_owned(), document.text.into_owned())
        .title(document.title.into_owned())
}

pub(crate) fn title_and_text(document: &Document) -> [&str; 2] {
    [&document.title, &document.text]
}

/// Every title and text, in order.
pub(crate) fn texts(documents: &[Document]) -> impl Iterator<Item = &str> {
    let texts = documents.iter().flat_map(title_and_text);
    texts.filter(|text| !text.is_empty())
}

/// What to show a document by in a ranking: its title, or else how it starts.
pub(crate) fn label(document: &Document) -> String {
    let text = texts(std::slice::from_ref(document)).next();
    shortened(&one_line(&shortened(text.unwrap_or_default(), 200)), 24)
}

/// Passes each document under `paths` to `visit`, and returns how many files and records were
/// skipped.
pub(crate) fn read(
    paths: &[PathBuf],
    options: &ReadOptions,
    strict: bool,
    progress: &mut Progress,
    mut visit: impl FnMut(zici_base::Document<'_>),
) -> Result<usize> {
    let corpus = Corpus::open(paths, options)?;
    progress.corpus_files.extend(corpus.files());
    let (total, mut done) = (corpus.total_bytes().unwrap_or(0), 0);
    let mut triage = Triage::new(strict);
    for batch in corpus {
        progress.step("reading", done as usize, total as usize)?;
        done += batch.input_bytes();
        triage.read(batch, |document| {
            visit(document);
            Ok::<(), EvalError>(())
        })?;
    }
    (triage.take_warnings().into_iter()).for_each(|warning| progress.warn(warning));
    triage.require_documents()?;
    Ok(triage.skipped() as usize)
}

/// Gathers documents for judgments to name. As in an index, the same record twice is one document,
/// and another with a taken id is kept under a qualified one.
#[derive(Default)]
pub(crate) struct Distinct {
    documents: Vec<Document>,
    ids: HashSet<String>,
    records: HashSet<(String, u64)>,
    qualified: Vec<String>,
}

impl Distinct {
    pub fn add(&mut self, mut document: zici_base::Document<'_>) {
        let hash = document.content_hash();
        if !self.records.insert((document.id.to_string(), hash)) {
            return;
        }
        while !self.ids.insert(document.id.to_string()) {
            let folder = Path::new(&*document.source)
                .parent()
                .and_then(Path::file_name);
            let place = match document.id_kind {
                IdKind::Place => folder.and_then(|name| name.to_str()).unwrap_or_default(),
                _ => &document.source_name,
            };
            let (claimed, line) = (&*document.id, document.line.unwrap_or(1));
            document.id = QualifiedId {
                claimed,
                place,
                line,
            }
            .to_string()
            .into();
            self.qualified.push(document.id.to_string());
        }
        self.documents.push(compared_part(document));
    }

    /// By descending id, so that an index of them breaks ties as trec_eval does.
    pub fn finish(mut self, progress: &mut Progress) -> Result<Vec<Document>> {
        if self.documents.is_empty() {
            return Err(EvalError::Input(
                "there are no documents; give a corpus".into(),
            ));
        }
        if let Some(example) = self.qualified.first() {
            progress.warn(format!(
                "documents whose id another has: {}; they are kept under ids such as {example:?}",
                self.qualified.len()
            ));
        }
        self.documents.sort_by(|a, b| b.id.cmp(&a.id));
        Ok(self.documents)
    }
}
