//! The web's side of a crawl: URLs, addresses, requests and what comes back. Nothing here has state.

pub(crate) mod address;
pub(crate) mod content;
pub(crate) mod http;
pub(crate) mod listing;
pub(crate) mod robots;
pub(crate) mod secrets;
pub(crate) mod urls;
