//! With no flags, building and updating an index lose nothing and leak nothing.
#![cfg(unix)]

mod ids;
mod model;
mod privacy;
mod support;
mod sync;
