//! An event's name.

use super::Events;
use crate::collection::{Collection, TAG_BREAK, Tally, Texts, words};

/// Its commonest title, else its first tags, else its dates.
pub fn name(photos: &Collection, events: &Events, event: u32, tally: &mut Tally) -> String {
    let mut commonest = |field: &'_ Texts| {
        events.members.get(event).iter().for_each(|&photo| tally.add(field.text_id(photo), 1));
        let texts = tally.drain().into_iter().map(|(text, count)| (count, field.distinct().get(text)));
        texts
            .filter(|(_, text)| text.chars().filter(|letter| letter.is_alphabetic()).count() > 4)
            .max()
            .map(|(_, text)| text.to_owned())
    };
    commonest(&photos.titles)
        .map(|title| words::plain(&title).split_whitespace().collect::<Vec<_>>().join(" "))
        .or_else(|| commonest(&photos.tags).map(|tags| tags.split(TAG_BREAK).take(3).collect::<Vec<_>>().join(", ")))
        .or_else(|| events.list[event as usize].span.map(|span| span.to_string()))
        .unwrap_or_else(|| "Undated photos".to_owned())
}
