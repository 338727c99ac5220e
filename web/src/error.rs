//! Why a server could not start. A request that fails is answered, and is no error here.

use std::io;

/// An error from opening a [`Source`](crate::Source) or binding a [`Server`](crate::Server).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The address is taken, forbidden or not this machine's.
    #[error("cannot listen on {host}, port {port}: {cause}; {}", remedy(.cause))]
    Listen {
        /// The host asked for.
        host: String,
        /// The port asked for.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
    /// A token that is easy to guess, or would need escaping.
    #[error("a token is 16 or more letters, digits and -._~")]
    BadToken,
    /// The index could not be opened.
    #[error(transparent)]
    Index(#[from] zici_index::IndexError),
}

fn remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::AddrInUse | io::ErrorKind::PermissionDenied => {
            "choose another with --port, or --port 0 for any free one"
        }
        _ => "--host takes an address of this machine, such as 127.0.0.1",
    }
}
