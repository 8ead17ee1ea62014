//! The format in which the SED benchmark takes a clustering.

use std::io::Write;

use crate::collection::Collection;

/// `events` has each photo's. The benchmark wants a line for every photo, so one without an event gets a number of its own.
pub fn submission(photos: &Collection, events: impl Iterator<Item = Option<u32>> + Clone) -> Result<Vec<u8>, String> {
    if let Some(id) = photos.ids.iter().find(|id| id.contains(char::is_whitespace)) {
        return Err(format!("A submission has a space after each id, so it cannot hold the id {id:?}."));
    }
    let (mut unused, mut lines) = (events.clone().flatten().max().map_or(0, |last| last + 1).., Vec::new());
    for (id, event) in photos.ids.iter().zip(events) {
        _ = writeln!(lines, "{id} {}", event.or_else(|| unused.next()).unwrap_or_default() + 1);
    }
    Ok(lines)
}
