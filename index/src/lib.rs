//! A sharded inverted index for Chinese text, with ranked and exact search.
