//! The web's side of a crawl: URLs, addresses, requests and what comes back.

pub(crate) mod address;
mod connection;
pub(crate) mod content;
mod head;
pub(crate) mod http;
pub(crate) mod listing;
pub(crate) mod robots;
pub(crate) mod secrets;
mod session;
mod trust;
pub(crate) mod urls;
