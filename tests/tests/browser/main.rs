//! The pages of `zici serve` in Chromium.

mod basics;
mod looks;
mod playground;
mod searching;
mod support;
