//! End-to-end tests of the zici binary.
