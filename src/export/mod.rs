//! Tables and figures for other programs.

mod csv_writer;
mod result_table;

pub use csv_writer::CsvWriter;
pub use result_table::ResultTable;
