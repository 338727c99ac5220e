//! Documents with so many tokens that they are sorted in pieces, or refused.

use crate::support::*;
use std::sync::Arc;
use tempfile::TempDir;
use zici_analyzers::{Analyzer, Token};
use zici_index::{Document, Index, IndexError, IndexWriter, Mode, check};

#[test]
fn a_huge_document_has_the_postings_of_its_text_and_leaves_its_neighbours_theirs() {
    let mut random = fastrand::Rng::with_seed(8);
    let alphabet: Vec<char> = "的一是在不了有和".chars().collect();
    let text: Vec<char> = (0..2_200_000)
        .map(|_| alphabet[random.usize(..alphabet.len())])
        .collect();
    let docs = [
        Doc::new("before", "first 的的电池 shared"),
        Doc {
            title: "标题 shared".into(),
            ..Doc::new("huge", &format!("{} last", String::from_iter(&text)))
        },
        Doc::new("after", "shared 电池的的"),
    ];
    // Without stored text, only the postings can answer.
    let mut options = layout(1, 2, 512 << 20);
    options.store = false;
    for analyzer in ["hybrid", "cjk"] {
        let (index, dir) = build(analyzer, &docs, &options);
        assert!(check(&dir).unwrap().ok);
        let word = |word: &str| ids(&index, word, Mode::Words);
        let found = |phrase: &str| ids(&index, &format!("\"{phrase}\""), Mode::Syntax);
        assert_eq!(word("shared"), ["after", "before", "huge"]);
        assert_eq!(found("的的电池"), ["before"]);
        assert_eq!(found("电池的的"), ["after"]);
        assert_eq!([found("标题"), word("last")], [["huge"]; 2]);
        // These overlap, and so cross wherever the first piece ends.
        for part in text[(1 << 20) - 2000..(1 << 20) + 6000]
            .windows(1000)
            .step_by(900)
        {
            assert_eq!(found(&String::from_iter(part)), ["huge"]);
            assert!(found(&String::from_iter(part.iter().rev())).is_empty());
        }
    }
}

/// For a text `TERM COUNT STEP`: so many of that term, each so many positions after the last.
struct Repeats;

impl Analyzer for Repeats {
    fn name(&self) -> &str {
        "repeats"
    }

    fn analyze(&self, text: &str, emit: &mut dyn FnMut(Token<'_>)) {
        let [term, count, step] = text.split(' ').collect::<Vec<_>>()[..] else {
            return;
        };
        let [count, step]: [u32; 2] = [count, step].map(|number| number.parse().unwrap());
        for position in (0..count).map(|at| at * step) {
            emit(Token {
                term,
                start: 0,
                end: term.len(),
                position,
            });
        }
    }
}

/// Adds the texts under their numbers. Returns the numbers of those refused, and all postings.
fn index_repeats(texts: &[&str]) -> (Vec<usize>, Vec<String>) {
    let dir = TempDir::new().unwrap();
    let options = layout(1, 1, 512 << 20);
    let mut writer = IndexWriter::create(dir.path(), Arc::new(Repeats), &options).unwrap();
    let mut refused = Vec::new();
    for (id, &text) in texts.iter().enumerate() {
        match writer.add(&Document::new(id.to_string(), text)) {
            Err(IndexError::BadDocument { cause, .. }) if cause.contains("tokens") => {
                refused.push(id);
            }
            added => added.unwrap(),
        }
    }
    writer.commit().unwrap();
    assert!(check(&dir).unwrap().ok);
    let index = Index::open_with(dir.path(), Arc::new(Repeats)).unwrap();
    (refused, contents(&index).unwrap())
}

#[test]
fn a_document_with_too_many_tokens_or_positions_is_refused_and_leaves_none_behind() {
    let (refused, postings) = index_repeats(&["a 2 1", "b 5000000 1", "a 3 1", "c 4 400000000"]);
    assert_eq!(refused, [1, 3]);
    assert_eq!(postings, index_repeats(&["a 2 1", "", "a 3 1"]).1);
}
