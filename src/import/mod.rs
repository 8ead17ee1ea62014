//! From files to one collection.
//!
//! A file's head gives its [`Layout`]. The rest is read as pieces, side by side, which [`read_file`] puts together.
//! A [`Library`] joins the files.

mod archives;
mod batch;
mod columns;
mod dates;
mod error;
mod event_lines;
mod exiftool;
mod file;
mod habits;
mod hints;
mod join;
mod json;
mod labels;
mod layout;
mod library;
pub mod media;
pub mod paths;
mod pictures;
mod piece;
mod preview;
mod report;
mod row;
mod saved;
mod sed_xml;
mod sidecar;
mod source;
mod split_dates;
mod stand_ins;
mod table;
mod text;
mod workbook;
mod yfcc;

pub use batch::read_all;
pub use columns::Column;
pub use dates::DateOrder;
pub use error::{Cause, ImportError};
pub use file::{Contents, read_file};
pub use hints::Hints;
pub use labels::{LabelColumn, Labels, Role};
pub use layout::Layout;
pub use library::{LabelFile, Library};
pub use pictures::{Picture, Pictures};
pub use piece::{Job, Piece, read_piece};
pub use preview::Preview;
pub use report::{Example, FileKind, FileReport, Note, NoteKind, counted, grouped_digits};
pub use source::{MemoryFile, Source, each_start};
pub use table::{needs_formula_guard, needs_number_guard};
