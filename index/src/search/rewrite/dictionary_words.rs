//! `--match words`: each dictionary word of the query must occur, wherever the others are.

use crate::Index;
use crate::error::Result;
use crate::search::tokens::Tokens;
use crate::search::tree::{Form, Node};
use zici_analyzers::Purpose;

pub(super) fn require(tree: &mut Node<'_>, index: &Index) -> Result<()> {
    let jieba = zici_analyzers::analyzer("jieba")?;
    let analyzer = &*index.analyzer;
    // An analyzer that cuts text into words knows them best, and may have the user's dictionary.
    let guarantees = analyzer.guarantees();
    let cuts_words = !guarantees.characters
        && !guarantees.overlaps
        && analyzer
            .config()
            .is_some_and(|config| config.tokenizer().takes_dictionary());
    let segmenter = if cuts_words { analyzer } else { &*jieba };
    tree.replace_texts(&mut |typed, is_excluded| {
        if is_excluded || typed.form != Form::Word {
            return None;
        }
        let tokens = Tokens::of(analyzer, Purpose::Condition, &typed.text);
        let terms: foldhash::HashSet<&str> = tokens.iter().map(|(term, _)| term).collect();
        let mut words = Vec::new();
        segmenter.analyze(&typed.text, &mut |token| {
            let word = &typed.text[token.start..token.end];
            // A word that the index does not know by its own tokens is looked for in the text.
            let own = Tokens::of(analyzer, Purpose::Condition, word);
            let is_indexed = own.iter().all(|(term, _)| terms.contains(term));
            let form = if is_indexed { Form::Word } else { Form::Exact };
            words.push(Node::text(word.to_owned(), form, typed.scope));
        });
        Some(Node::Group(vec![
            Node::Prefer(Box::new(Node::Text(typed.clone()))),
            Node::Require(Box::new(Node::joined(words, Node::Group))),
        ]))
    });
    Ok(())
}
