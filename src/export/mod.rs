//! Tables and figures for other programs.

mod albums;
mod archive;
mod bars;
mod chart;
mod csv_writer;
mod events;
mod image;
mod labels;
mod predictions;
mod result_table;
mod submission;

pub use self::image::{image_figure, image_plot_size};
pub use albums::{Album, albums, numbered};
pub use archive::{ArchivePart, archive};
pub use bars::{bar_chart, bar_figure};
pub use chart::score_curve;
pub use csv_writer::{Audience, CsvWriter};
pub use events::{EventFacts, write_event_table, write_geojson, write_json};
pub use labels::corrected_labels;
pub use predictions::predictions;
pub use result_table::write_result;
pub use submission::submission;

/// A PNG has this many pixels for each of its SVG's, which is 300 dpi or more on a page.
pub const PNG_SCALE: u32 = 3;
