//! A trained model, and its file.

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::{
    Fingerprint, PixelModel, TextModel,
    decision::{Basis, Decider, Rules},
    text::FeatureSet,
};
use crate::collection::{PackedError, Packing};

pub const MODEL_FILE: Packing = Packing { name: "model", version: 2 };
pub const MOST_CLASSES: usize = 100;

/// The kinds of model. One of each comes with eventshed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Kind {
    /// Runs of characters and a neural image encoder: text, pixels or both, as each photo has them
    #[default]
    Default,
    /// The paper's run 1: its text features 1 to 7
    Text,
    /// Run 2: its text features 1 to 8
    TextOntology,
    /// Run 3: a pyramid of visual words
    Visual,
    /// Run 4: the same, first event or not and then the type
    VisualTwoStep,
    /// Run 5: one SVM over the kernels of runs 1 and 3
    Composite,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Default, Self::Text, Self::TextOntology, Self::Visual, Self::VisualTwoStep, Self::Composite];

    pub fn name(self) -> &'static str {
        ["default", "text", "text-ontology", "visual", "visual-two-step", "composite"][self as usize]
    }

    pub fn label(self) -> &'static str {
        [
            "Default",
            "Text (paper, run 1)",
            "Text and ontology (run 2)",
            "Visual (run 3)",
            "Visual, two steps (run 4)",
            "Composite (run 5)",
        ][self as usize]
    }

    pub fn text_features(self) -> Option<FeatureSet> {
        match self {
            Self::Default => Some(FeatureSet::Default),
            Self::Text | Self::Composite => Some(FeatureSet::Text),
            Self::TextOntology => Some(FeatureSet::TextOntology),
            Self::Visual | Self::VisualTwoStep => None,
        }
    }

    pub fn uses_pixels(self) -> bool {
        !matches!(self, Self::Text | Self::TextOntology)
    }
}

/// A photo's margins are its text's, its picture's, or a mix of the two. That holds for one SVM over a mixed kernel
/// too, since its margins are the same mix of two sums.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub classes: Vec<String>,
    pub text: Option<TextModel>,
    pub pixels: Option<PixelModel>,
    pub(super) decider: Decider,
    pub trained_on: Fingerprint,
}

/// Text only: its features, classes, bias, largest weight, table, rules and fingerprint.
type VersionOne = (FeatureSet, Vec<String>, Vec<f32>, f32, Array2<i8>, Rules, Fingerprint);

impl Model {
    pub fn to_bytes(&self) -> Vec<u8> {
        MODEL_FILE.pack(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        if MODEL_FILE.version_of(bytes)? > 1 {
            return MODEL_FILE.unpack(bytes, Self::is_sound);
        }
        let model = Self::migrated(MODEL_FILE.unpack(bytes, |_| true)?);
        if model.is_sound() { Ok(model) } else { Err(MODEL_FILE.damaged()) }
    }

    fn migrated((features, classes, bias, largest_weight, table, rules, trained_on): VersionOne) -> Self {
        let text = Some(TextModel { features, is_cosine: false, bias, largest_weight, table });
        let decider = Decider { text_share: 1.0, rules: std::array::from_fn(|_| rules.clone()) };
        Self { classes, text, pixels: None, decider, trained_on }
    }

    fn is_sound(&self) -> bool {
        let classes = self.classes.len();
        (2..=MOST_CLASSES).contains(&classes)
            && self.decider.rules.iter().all(|rules| rules.fit(classes))
            && self.text.iter().all(|text| text.fits(classes))
            && self.pixels.iter().all(|pixels| pixels.fits(classes))
    }

    /// With the half for pixels of another model. None unless the two have the same classes.
    pub fn with_pixels_of(&self, other: &Self) -> Option<Self> {
        let mut model = Self { pixels: other.pixels.clone(), ..self.clone() };
        model.decider.rules[Basis::Pixels as usize] = other.decider.rules[Basis::Pixels as usize].clone();
        (self.classes == other.classes).then_some(model)
    }
}
