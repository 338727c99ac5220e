//! A search page, an analyzer playground and a JSON API, over one index or a home of topics.
//!
//! ```
//! use std::io::{Read, Write};
//! use zici_index::{Document, IndexWriter, WriteOptions};
//! use zici_web::{Server, Source};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let dir = tempfile::tempdir()?;
//! let hybrid = zici_analyzers::analyzer("hybrid")?;
//! let mut writer = IndexWriter::create(&dir, hybrid, &WriteOptions::default())?;
//! writer.add(&Document::new("cat", "小猫在晒太阳。"))?;
//! writer.commit()?;
//!
//! let server = Server::bind(Source::index(&dir)?, "127.0.0.1", 0)?;
//! let mut client = std::net::TcpStream::connect(server.address())?;
//! std::thread::spawn(|| server.run());
//!
//! client.write_all(b"GET /api/search?q=%E7%8C%AB HTTP/1.0\r\n\r\n")?;
//! let mut answer = String::new();
//! client.read_to_string(&mut answer)?;
//! assert!(answer.contains(r#""id":"cat""#));
//! # Ok(())
//! # }
//! ```
//!
//! Templates and assets are compiled in. No route changes anything, and each request is answered
//! from the latest commit.

#![forbid(unsafe_code)]

mod access;
mod analysis;
mod api;
mod error;
mod host;
mod language;
mod live;
mod pages;
mod params;
mod problem;
mod reply;
mod routes;
mod search;
mod server;
mod source;
mod statistics;
mod topics;

pub use access::{Access, Token};
pub use error::ServeError;
pub use server::Server;
pub use source::Source;
