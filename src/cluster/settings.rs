//! The methods and what they can be told.

use serde::{Deserialize, Serialize};

use crate::collection::{Hours, Kilometres};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Method {
    /// eventshed's own method
    #[default]
    Default,
    /// The paper's algorithm 1
    SplitMerge,
    /// The paper's algorithms 1 and 2
    CommonSense,
}

impl Method {
    pub const ALL: [Self; 3] = [Self::Default, Self::SplitMerge, Self::CommonSense];

    pub fn label(self) -> &'static str {
        match self {
            Self::Default => "Default",
            Self::SplitMerge => "Split and merge",
            Self::CommonSense => "Common sense",
        }
    }
}

/// The paper's thresholds. It gives no values.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub time_gap: Hours,
    pub distance: Kilometres,
    /// A Jaccard index, as is `tag_similarity`.
    pub similarity: f64,
    pub top_tags: usize,
    pub tag_similarity: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { time_gap: Hours(48.0), distance: Kilometres(1.0), similarity: 0.05, top_tags: 5, tag_similarity: 0.6 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub method: Method,
    pub thresholds: Thresholds,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[error("the {name} must be {allowed}, not {value}")]
pub struct SettingsError {
    name: String,
    allowed: String,
    value: f64,
}

impl Settings {
    pub fn check(&self) -> Result<(), SettingsError> {
        let Thresholds { time_gap, distance, similarity, top_tags, tag_similarity } = self.thresholds;
        let ranges = [
            ("time gap", time_gap.0, 0.0..=f64::MAX, "0 hours or more"),
            ("distance", distance.0, 0.0..=f64::MAX, "0 km or more"),
            ("similarity", similarity, 0.0..=1.0, "from 0 to 1"),
            ("number of top tags", top_tags as f64, 1.0..=100.0, "from 1 to 100"),
            ("tag similarity", tag_similarity, 0.0..=1.0, "from 0 to 1"),
        ];
        match ranges.into_iter().find(|(_, value, range, _)| !range.contains(value)) {
            Some((name, value, _, allowed)) => Err(SettingsError { name: name.into(), allowed: allowed.into(), value }),
            None => Ok(()),
        }
    }
}
