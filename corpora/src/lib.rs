//! Reads files, records and web pages, in any Chinese encoding, as documents.
