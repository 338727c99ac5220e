//! Connects files on disk to zici's analyzers and index.
