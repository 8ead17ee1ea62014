//! The core and the command, tested natively.

mod command;
mod determinism;
mod import;
mod reference_data;
mod support;
