//! What the page shows of an analysis, in portions small enough to send to it.

mod details;
mod listing;
mod overview;

pub use details::{EventDetails, PhotoCard, Whereabouts, neighbours};
pub use listing::{EventRow, Listing, Order, Rows};
pub use overview::{LabelFileCard, Overview};
