//! What the rules for ids need to know about whole files. A file is read ahead only when a clash
//! with the last commit calls for it.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
use zici_base::Cancel;
use zici_corpora::{Corpus, Duplicates, Item, Listed};

use crate::ids::passage_of;

/// The files of one command, by source.
#[derive(Default)]
pub(crate) struct Files {
    listed: HashMap<String, Listed>,
    pub is_sync: bool,
    /// Sources whose documents this sync will drop.
    pub leaving: HashSet<String>,
    /// Whether a file's ids only number its rows.
    pub numbering: HashMap<String, bool>,
    offers: HashMap<String, Offers>,
    pub cancel: Cancel,
}

/// Hashes of a file's ids, alone and with their content.
#[derive(Default)]
struct Offers {
    hashes: HashSet<u64>,
    has_bad_records: bool,
}

impl Files {
    pub fn add(&mut self, listed: &Listed) {
        if listed.file().is_some() {
            self.listed
                .insert(listed.source().to_owned(), listed.clone());
        }
    }

    pub fn is_listed(&self, source: &str) -> bool {
        self.listed.contains_key(source)
    }

    pub fn path(&self, source: &str) -> Option<&Path> {
        Some(self.listed.get(source)?.file()?.0)
    }

    pub fn duplicates(&self, source: &str) -> Option<Duplicates> {
        self.listed.get(source)?.options().duplicates
    }

    fn read_ahead(&self, source: &str, visit: &mut dyn FnMut(Item<'_>)) {
        let corpus = Corpus::of(self.listed.get(source).cloned().into_iter().collect());
        for batch in corpus.take_while(|_| !self.cancel.is_cancelled()) {
            batch.read(visit);
        }
    }

    fn offers(&mut self, source: &str) -> &Offers {
        if !self.offers.contains_key(source) {
            let mut offers = Offers::default();
            self.read_ahead(source, &mut |item| match item {
                Item::Document(document) => {
                    let (id, hash) = (document.id.as_bytes(), document.content_hash());
                    offers
                        .hashes
                        .extend([xxh3_64(id), xxh3_64_with_seed(id, hash)]);
                }
                Item::Skipped(skip) => offers.has_bad_records |= skip.is_error(),
                _ => {}
            });
            self.offers.insert(source.to_owned(), offers);
        }
        &self.offers[source]
    }

    /// Whether the file has a record with this id, or a bad one that might have it.
    pub fn may_offer_id(&mut self, source: &str, id: &str) -> bool {
        let offers = self.offers(source);
        offers.has_bad_records || offers.hashes.contains(&xxh3_64(id.as_bytes()))
    }

    /// Whether the file has a record with this id and content hash.
    pub fn offers_record(&mut self, source: &str, id: &str, hash: u64) -> bool {
        (self.offers(source).hashes).contains(&xxh3_64_with_seed(id.as_bytes(), hash))
    }

    /// Whether the file's ids count its rows from 0 or 1, over two rows or more and in any order.
    pub fn numbers_its_rows(&mut self, source: &str) -> bool {
        if let Some(&known) = self.numbering.get(source) {
            return known;
        }
        let (mut rows, mut range) = (0, Some((u64::MAX, 0)));
        self.read_ahead(source, &mut |item| match item {
            Item::Document(document) => {
                let (id, is_first) = passage_of(&document.id);
                rows += u64::from(is_first);
                let both = range.zip(id.parse::<u64>().ok());
                range = both.map(|((low, high), id)| (low.min(id), high.max(id)));
            }
            Item::Skipped(_) => rows += 1,
            _ => {}
        });
        // A file that cannot be read ahead, as one known only from another index, may be so.
        let is_numbered = !self.is_listed(source)
            || range.is_some_and(|(low, high)| rows >= 2 && high <= rows && high > low.min(1));
        self.numbering.insert(source.to_owned(), is_numbered);
        is_numbered
    }
}
