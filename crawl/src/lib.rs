//! A search engine for one subject that keeps itself fresh.
//!
//! A [`Home`] holds topics. A round of a topic crawls politely from its seeds, keeps the pages whose
//! main text has one of its keywords, and indexes them. A [`ControlCentre`] repeats that at each
//! topic's interval, while a [`TopicSearcher`] ranks pages by text, keywords and how widely their
//! story is carried, and shows each story once.
//!
//! ```
//! # use std::io::{BufRead, BufReader, Write};
//! # let server = std::net::TcpListener::bind("127.0.0.1:0")?;
//! # let seed = format!("http://{}/", server.local_addr()?);
//! # std::thread::spawn(move || for mut stream in server.incoming().flatten() {
//! #     BufReader::new(&stream).lines().find(|line| line.as_ref().is_ok_and(String::is_empty));
//! #     let _ = write!(stream, "HTTP/1.0 200 OK\r\n\r\n<title>快讯</title><p>固态电池开始量产。");
//! # });
//! # let dir = tempfile::tempdir()?;
//! use zici_crawl::Home;
//!
//! let home = Home::open(&dir)?;
//! let keyword = "电池=3".parse()?;
//! home.add("新能源", None, |topic| {
//!     topic.seeds = vec![seed.clone()];
//!     topic.keywords = vec![keyword];
//! #   topic.delay = std::time::Duration::ZERO;
//! })?;
//! assert_eq!(home.run("新能源", |_| {})?.kept, 1);
//!
//! let results = home.searcher("新能源")?.search("量产", &Default::default(), &Default::default())?;
//! assert_eq!(results.hits[0].hit.id, seed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod control;
mod crawler;
mod directory;
mod error;
mod home;
mod net;
mod rank;
mod run;
mod status;
mod store;
mod time;
mod topic;

pub use control::{ControlCentre, Event};
pub use error::CrawlError;
pub use home::Home;
pub use rank::searcher::{Ranking, TopicHit, TopicResults, TopicSearchOptions, TopicSearcher};
/// For the `collapse` example, which measures it.
#[doc(hidden)]
pub use rank::stories::Stories;
pub use status::{PageError, PartState, Round, TopicStatus};
pub use topic::ahp::Ahp;
pub use topic::keywords::Keyword;
pub use topic::settings::{Settings, Terms};
