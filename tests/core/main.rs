//! The core and the command, tested natively.

mod command;
mod default_method;
mod determinism;
mod events;
mod import;
mod reference_data;
mod story;
mod support;
mod types;
