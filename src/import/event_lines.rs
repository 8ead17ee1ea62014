//! The truth of SED 2012: an event on each line, as its photos' ids with commas between.

use super::{
    Column,
    piece::{Stop, Window},
    row::{Row, Rows},
};

fn ids(line: &str) -> impl Iterator<Item = &str> {
    line.split(',').map(str::trim).filter(|id| !id.is_empty())
}

/// Lines of equal length are more likely a table.
pub fn is_such_a_list(text: &str) -> bool {
    let lengths: Vec<usize> = text.lines().map(|line| ids(line).count()).filter(|&length| length > 0).collect();
    text.lines().flat_map(ids).all(|id| id.bytes().all(|byte| byte.is_ascii_digit()))
        && lengths.iter().any(|&length| length > 2)
        && (lengths.len() == 1 || lengths.iter().any(|&length| length != lengths[0]))
}

pub fn guess_start(text: &str) -> Option<usize> {
    Some(text.find('\n')? + 1)
}

/// An event is named after its first photo.
pub fn read(window: &Window, rows: &mut Rows) -> Result<usize, Stop> {
    let mut start = 0;
    for line in window.text.split_inclusive('\n') {
        if start >= window.stop {
            return Ok(start);
        }
        if !line.ends_with('\n') && !window.is_last {
            break;
        }
        rows.move_to(start);
        let mut row = Row::default();
        row[Column::Event] = ids(line).next().unwrap_or_default();
        for id in ids(line) {
            row[Column::Id] = id;
            rows.add(&row);
        }
        start += line.len();
    }
    if window.is_last { Ok(start) } else { Err(Stop::NeedsMore(start)) }
}
