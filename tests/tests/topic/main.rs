//! Topics, through the binary, against sites that the tests serve on loopback.

mod crawling;
mod defining;
mod freshness;
mod interruption;
mod keeping;
mod news_web;
mod privacy;
mod ranking;
mod real_sites;
mod recovery;
mod support;
