//! What a user says about a topic: its settings, keywords and scope.

pub(crate) mod ahp;
pub(crate) mod keywords;
pub(crate) mod matrix;
pub(crate) mod scope;
pub(crate) mod settings;
