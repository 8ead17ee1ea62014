//! Tables and figures for other programs.

mod albums;
mod archive;
mod bars;
mod chart;
mod csv_writer;
mod labels;
mod predictions;
mod result_table;

pub use albums::{Album, albums, numbered};
pub use archive::{ArchivePart, archive};
pub use bars::bar_chart;
pub use chart::score_curve;
pub use csv_writer::CsvWriter;
pub use labels::corrected_labels;
pub use predictions::predictions;
pub use result_table::write_result;
