//! Work off the page's thread.
//!
//! The page holds a [`Link`] to one worker, which owns the collection. That worker starts a pool of parsers for a
//! large file, and ends them when it is read. Both kinds run the same program, [`serve`].

mod desk;
mod fetch;
mod link;
mod message;
mod pool;
pub mod questions;
mod serve;
mod training;

pub use fetch::fetch;
pub use link::{Link, Reply};
pub use message::{Revision, file};
pub use serve::serve;
