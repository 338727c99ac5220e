//! A topical crawler that keeps a zici index fresh.
