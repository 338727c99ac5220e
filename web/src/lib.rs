//! A search page, analyzer playground and JSON API for zici.
