//! Turns photo metadata into events. A module imports only from those listed above it.

pub mod progress;

pub mod logistic;

pub mod collection;

pub mod import;

pub mod score;

pub mod cluster;

pub mod classify;

pub mod event;

pub mod plot;

pub mod shelf;

pub mod export;

pub mod pipeline;

pub mod evaluate;

pub mod view;

pub mod share;

#[cfg(feature = "command")]
pub mod command;

#[cfg(feature = "page")]
pub mod worker;

#[cfg(feature = "page")]
pub mod ui;
