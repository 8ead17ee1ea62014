//! What type of event a photo shows.

mod grams;
mod linear_svm;
mod model_file;
mod text_model;
mod training;

pub use text_model::{PhotoMargins, TextModel};
pub use training::{Examples, TrainingError};
