//! What type of event a photo shows.

mod decision;
mod fingerprint;
mod kernel;
mod linear_svm;
mod model;
mod pixel_model;
mod scoring;
pub mod text;
mod text_margins;
mod text_model;
pub mod train;
pub mod visual;

pub use decision::{Basis, Finding};
pub use fingerprint::Fingerprint;
pub use model::{Kind, MODEL_FILE, Model};
pub use pixel_model::PixelModel;
pub use scoring::Margins;
pub use text_margins::TextMargins;
pub use text_model::TextModel;
