//! How long work says where it is, and learns that it should stop.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Unpacking,
    Reading,
    Joining,
    Splitting,
    Merging,
    Describing,
    Correcting,
    Classifying,
    Looking,
    Tuning,
    Training,
    Writing,
}

impl Stage {
    pub fn label(self) -> &'static str {
        match self {
            Self::Unpacking => "Unpacking",
            Self::Reading => "Reading files",
            Self::Joining => "Joining files",
            Self::Splitting => "Splitting each user’s photos",
            Self::Merging => "Merging into events",
            Self::Describing => "Describing events",
            Self::Correcting => "Correcting",
            Self::Classifying => "Finding types",
            Self::Looking => "Looking at the pictures",
            Self::Tuning => "Trying settings",
            Self::Training => "Training",
            Self::Writing => "Writing the result",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("cancelled")]
pub struct Cancelled;

pub trait Progress: Sized {
    /// Awaiting this is what lets a busy worker hear Cancel.
    fn report(&self, stage: Stage, fraction: f32) -> impl Future<Output = Result<(), Cancelled>>;

    /// For tight loops: reports once in a thousand steps or so.
    fn step(&self, stage: Stage, step: usize, steps: usize) -> impl Future<Output = Result<(), Cancelled>> {
        async move { if step.is_multiple_of(1024) { self.report(stage, step as f32 / steps as f32).await } else { Ok(()) } }
    }

    /// For one of several steps of a stage: its fractions fill `share` of the whole, from `start`.
    fn part(&self, start: f32, share: f32) -> Part<'_, Self> {
        Part { whole: self, start, share, stage: None }
    }

    /// For work that is one small step of `stage`, whatever stages it has itself.
    fn during(&self, stage: Stage, fraction: f32) -> Part<'_, Self> {
        Part { whole: self, start: fraction, share: 0.0, stage: Some(stage) }
    }
}

pub struct Part<'a, Whole> {
    whole: &'a Whole,
    start: f32,
    share: f32,
    stage: Option<Stage>,
}

impl<Whole: Progress> Progress for Part<'_, Whole> {
    fn report(&self, stage: Stage, fraction: f32) -> impl Future<Output = Result<(), Cancelled>> {
        self.whole.report(self.stage.unwrap_or(stage), self.start + self.share * fraction.min(1.0))
    }
}

/// For work that nobody watches.
pub struct Unwatched;

impl Progress for Unwatched {
    async fn report(&self, _: Stage, _: f32) -> Result<(), Cancelled> {
        Ok(())
    }
}
