//! Analyzers for Chinese text: folding, CJK bigrams, jieba and stop filters.
