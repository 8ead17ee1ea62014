//! The core and the command, tested natively.

mod command;
mod corrections;
mod default_method;
mod determinism;
mod events;
mod exports;
mod formats;
mod fuzz;
mod import;
mod made_up_photos;
mod photo_files;
mod pixels;
mod reference_data;
mod sharing;
mod story;
mod support;
mod types;
