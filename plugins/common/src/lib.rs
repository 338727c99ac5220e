//! What the plugins share: how a list of arguments names an analyzer, which tokens a query wants,
//! and what keeps a host program safe from bad bytes and from our bugs.

mod arguments;
mod boundary;
mod query;

pub use arguments::{ArgumentError, load};
pub use boundary::{guarded, text_of};
pub use query::{ranked_tokens, whole_term};
