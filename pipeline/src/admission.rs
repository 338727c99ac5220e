//! The way of every document into a writer: past the triage, to an id, and into the index.

use zici_corpora::{Document, Duplicates, Item, Sorted, Triage};
use zici_index::{IndexError, IndexWriter, Privacy, Register};

use crate::files::Files;
use crate::ids::Namer;
use crate::outcomes::Outcomes;
use crate::turns::Turns;
use crate::{IngestError, Observer};

/// What one command knows of its input so far.
pub(crate) struct Admission<'a> {
    pub triage: Triage,
    pub outcomes: Outcomes,
    pub namer: Namer,
    pub privacy: Option<Privacy>,
    observer: &'a dyn Observer,
}

impl<'a> Admission<'a> {
    pub fn new(
        files: Files,
        duplicates: Duplicates,
        triage: Triage,
        observer: &'a dyn Observer,
    ) -> Self {
        Self {
            triage,
            outcomes: Outcomes::default(),
            namer: Namer::new(files, duplicates),
            privacy: None,
            observer,
        }
    }

    /// Parsing and indexing run on all the writer's threads; only giving ids is in order.
    pub fn admit<B, E: From<IngestError> + From<IndexError> + Send>(
        &mut self,
        writer: &mut IndexWriter,
        batches: impl Iterator<Item = B> + Send,
        parse: impl Fn(B) -> Result<Vec<Item<'static>>, E> + Sync,
    ) -> Result<(), E> {
        let turns = Turns::new(self);
        writer.add_batches(batches.enumerate(), |(number, batch), intake| {
            turns.or_abandon(|| {
                let items = parse(batch)?.into_iter().map(|item| match &item {
                    Item::Document(document) => (document.content_hash(), item),
                    _ => (0, item),
                });
                turns.hand_in(number, (intake.place(), items.collect::<Vec<_>>()));
                while let Some((place, documents)) = turns.take(|admission, (place, items)| {
                    (place, admission.name(items, &mut intake.register()))
                }) {
                    intake.go_to(place);
                    for (hash, document) in documents? {
                        intake.add_hashed(&document, hash)?;
                    }
                }
                Ok::<(), E>(())
            })
        })?;
        for id in turns.into_state().namer.take_outdated() {
            writer.delete(&id)?;
        }
        Ok(())
    }

    /// The documents to add, of some items. Each comes with its content hash.
    fn name(
        &mut self,
        items: Vec<(u64, Item<'static>)>,
        register: &mut Register<'_>,
    ) -> Result<Vec<(u64, Document<'static>)>, IngestError> {
        let mut documents = Vec::with_capacity(items.len());
        let named = items.into_iter().try_for_each(|(hash, item)| {
            match self.triage.sort(item)? {
                Sorted::Document(document) => documents.extend(
                    self.take(document, hash, register)?
                        .map(|named| (hash, named)),
                ),
                Sorted::Skipped(skip) => self.outcomes.note_skip(&skip),
                Sorted::Noted => {}
            }
            Ok(())
        });
        for warning in self.triage.take_warnings() {
            self.observer.warning(&warning);
        }
        named.map(|()| documents)
    }

    fn take(
        &mut self,
        mut document: Document<'static>,
        hash: u64,
        register: &mut Register<'_>,
    ) -> Result<Option<Document<'static>>, IngestError> {
        let outcome = self.outcomes.of(&document.source, &document.source_name);
        if outcome.documents == 0
            && let Some(privacy) = &mut self.privacy
            && let Some(path) = self.namer.files.path(&document.source)
        {
            privacy.cover(path)?;
        }
        outcome.note_document(&document);
        let naming = self.namer.name(&mut document, hash, register)?;
        Ok(outcome.note_naming(naming).then_some(document))
    }
}
