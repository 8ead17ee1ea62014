//! Tables and figures for other programs.

mod chart;
mod csv_writer;
mod result_table;

pub use chart::score_curve;
pub use csv_writer::CsvWriter;
pub use result_table::write_result;
