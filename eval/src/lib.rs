//! Accuracy metrics and comparison reports for Chinese analyzers.
