//! Kernel SVMs.

mod cache;
mod smo;

pub use cache::Kernel;
pub use smo::{Solution, solve};
