//! The methods and what they can be told.

use std::ops::RangeInclusive;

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

    /// As the command spells it.
    pub fn name(self) -> &'static str {
        ["default", "split-merge", "common-sense"][self as usize]
    }

    pub fn knobs(self) -> &'static [Knob] {
        match self {
            Self::Default => &KNOBS[..1],
            Self::SplitMerge => &KNOBS[1..4],
            Self::CommonSense => &KNOBS[1..],
        }
    }
}

/// The default method's one control: from -5, finer, to 5, coarser.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Grain(pub f64);

impl Grain {
    /// The log-odds above which two groups join.
    pub fn threshold(self) -> f32 {
        (-0.5 * self.0) as f32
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
    pub grain: Grain,
    pub thresholds: Thresholds,
}

/// One number of the settings, as controls, checks and tuning see it.
pub struct Knob {
    pub label: &'static str,
    pub unit: &'static str,
    pub help: &'static str,
    pub range: RangeInclusive<f64>,
    pub step: f64,
    /// The values that tuning tries.
    pub trials: &'static [f64],
    pub get: fn(&Settings) -> f64,
    pub set: fn(&mut Settings, f64),
}

pub static KNOBS: [Knob; 6] = [
    Knob {
        label: "Grain",
        unit: "",
        help: "From -5 (finer: more and smaller events) to 5 (coarser)",
        range: -5.0..=5.0,
        step: 1.0,
        trials: &[-5.0, -4.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 4.0, 5.0],
        get: |of| of.grain.0,
        set: |of, value| of.grain.0 = value,
    },
    Knob {
        label: "Time gap",
        unit: "h",
        help: "A longer gap splits a user’s photos, and keeps clusters apart",
        range: 0.0..=f64::MAX,
        step: 1.0,
        trials: &[1.0, 3.0, 6.0, 12.0, 24.0, 36.0, 48.0, 72.0, 168.0],
        get: |of| of.thresholds.time_gap.0,
        set: |of, value| of.thresholds.time_gap.0 = value,
    },
    Knob {
        label: "Distance",
        unit: "km",
        help: "Clusters merge only if their places come nearer than this",
        range: 0.0..=f64::MAX,
        step: 0.1,
        trials: &[0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 20.0, 100.0],
        get: |of| of.thresholds.distance.0,
        set: |of, value| of.thresholds.distance.0 = value,
    },
    Knob {
        label: "Similarity",
        unit: "",
        help: "Clusters merge only if the Jaccard index of their words is above this",
        range: 0.0..=1.0,
        step: 0.01,
        trials: &[0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5],
        get: |of| of.thresholds.similarity,
        set: |of, value| of.thresholds.similarity = value,
    },
    Knob {
        label: "Top tags",
        unit: "",
        help: "How many of each cluster’s most telling tags are compared",
        range: 1.0..=100.0,
        step: 1.0,
        trials: &[2.0, 3.0, 5.0, 8.0, 12.0, 20.0],
        get: |of| of.thresholds.top_tags as f64,
        set: |of, value| of.thresholds.top_tags = value as usize,
    },
    Knob {
        label: "Tag similarity",
        unit: "",
        help: "Clusters merge, wherever and whenever they are, if the Jaccard index of those tags is above this",
        range: 0.0..=1.0,
        step: 0.05,
        trials: &[0.2, 0.3, 0.4, 0.5, 0.6, 0.75, 0.9],
        get: |of| of.thresholds.tag_similarity,
        set: |of, value| of.thresholds.tag_similarity = value,
    },
];

impl Knob {
    /// As the command spells it.
    pub fn option(&self) -> String {
        self.label.to_lowercase().replace(' ', "-")
    }

    pub fn label_with_unit(&self) -> String {
        if self.unit.is_empty() { self.label.to_owned() } else { format!("{} ({})", self.label, self.unit) }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
#[error("the {name} must be {allowed}, not {value}")]
pub struct SettingsError {
    name: String,
    allowed: String,
    value: f64,
}

impl Settings {
    /// `Method split-merge, time gap 48 h, distance 1 km, similarity 0.05`
    pub fn described(&self) -> String {
        let knob = |knob: &Knob| {
            format!(", {} {} {}", knob.label.to_lowercase(), (knob.get)(self), knob.unit).trim_end().to_owned()
        };
        format!("Method {}{}", self.method.name(), self.method.knobs().iter().map(knob).collect::<String>())
    }

    pub fn check(&self) -> Result<(), SettingsError> {
        let Some(knob) = KNOBS.iter().find(|knob| !knob.range.contains(&(knob.get)(self))) else { return Ok(()) };
        let allowed = match knob.range.clone().into_inner() {
            (least, f64::MAX) => format!("{least} {} or more", knob.unit),
            (least, most) => format!("from {least} to {most}"),
        };
        Err(SettingsError { name: knob.label.to_lowercase(), allowed, value: (knob.get)(self) })
    }
}
