//! Turns photo metadata into events. A module imports only from those listed above it.

pub mod progress;

pub mod collection;

pub mod import;
