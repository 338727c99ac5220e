//! Every count equals a plain scan's, on seeded corpora with deletions and filters, whatever the
//! shards, threads and memory.

mod corpus;
mod lines;
mod lists;
mod new_words;
