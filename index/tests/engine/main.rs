//! The engine against oracles that share none of its code.

mod commits;
mod damage;
mod exact;
mod fields;
mod fixtures;
#[path = "../support/forge.rs"]
mod forge;
mod queries;
mod ranking;
#[path = "../support/mod.rs"]
mod support;
mod updates;
