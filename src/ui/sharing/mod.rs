//! Links: making them, and opening them.

mod dialog;
mod opening;
mod shared;

pub use dialog::ShareDialog;
pub use opening::{DatasetQuestion, Opened, follow_address};
pub use shared::SharedPage;
