//! Work off the page's thread.
//!
//! The page holds a [`Link`] to one worker, which owns the collection. That worker starts a pool of parsers for a
//! large file, and ends them when it is read. Both kinds run the same program, [`serve`]. Pictures are decoded
//! by a pool of another, [`serve_as_looker`].

mod blob;
mod desk;
mod eyes;
mod fetch;
mod link;
pub mod message;
mod pool;
pub mod questions;
mod serve;

#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

pub use fetch::fetch;
pub use link::{Link, Program, Reply};
pub use message::{Revision, file, joined_file};
pub use pool::Origin;
pub use serve::{let_messages_in, serve, serve_as_looker};
