//! The pages of `zici serve` in Chromium.

mod basics;
mod corpus;
mod looks;
mod playground;
mod searching;
mod support;
