//! What the page shows of an analysis, in portions small enough to send to it.

mod catalog;
mod details;
mod drawing;
mod listing;
mod overview;
mod photo;
mod query;
mod trends;

pub use catalog::{Catalog, TownNames};
pub use details::{EventDetails, neighbours, photo_cards};
pub use drawing::{Colouring, Drawing, RowOrder, Step};
pub use listing::{EventRow, Listing, Rows};
pub use overview::{LabelFileCard, Overview};
pub use photo::{PhotoCard, Whereabouts};
pub use query::{Filter, Order, Query};
pub use trends::{SeriesRow, Trends};
