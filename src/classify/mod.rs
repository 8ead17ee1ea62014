//! What type of event a photo shows.

mod decision;
mod linear_svm;
mod model;
mod scoring;
pub mod text;
pub mod train;

pub use decision::Finding;
pub use model::{Fingerprint, MODEL_FILE, Shipped, TextModel};
pub use scoring::Margins;
