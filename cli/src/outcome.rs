//! What decides the exit status of a command that did not fail.

pub enum Outcome {
    /// Exit status 0.
    Success,
    /// Exit status 1: a search found nothing, or a check found damage.
    Negative,
}
