//! Results for other people and other programs: links, and files of every format.

mod dataset;
mod formats;
mod link;
mod names;
mod report;
mod shown;
mod snapshot;
mod travelling_edits;

pub use dataset::Dataset;
pub use formats::{Format, Subject};
pub use link::{Link, LinkError};
pub use shown::{Lane, Shown};
pub use snapshot::{Chosen, Disclosure, Sharing, Snapshot, Standpoint};
