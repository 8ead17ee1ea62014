//! Methods held against the truth: side by side, and at their best settings.

mod compare;
mod tune;

pub use compare::{Blunder, Contender, compare};
pub use tune::{Curve, Tuning, tune};
