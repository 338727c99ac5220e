//! The engine against oracles that share none of its code.

mod bounds;
mod commits;
mod damage;
mod dictionaries;
mod erasure;
mod exact;
mod exchange;
mod fields;
mod fixtures;
#[path = "../support/forge.rs"]
mod forge;
mod huge;
mod known_items;
mod operators;
mod patterns;
mod queries;
mod ranking;
mod rest;
#[path = "../support/mod.rs"]
mod support;
mod updates;
