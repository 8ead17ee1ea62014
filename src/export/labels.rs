//! Corrected events as a file of labels, which can be dropped as truth or trained on.

use hashbrown::HashMap;

use super::{Audience, CsvWriter};
use crate::{event::Namer, import::Pictures};

/// A type is written only where the user chose it. The numbers are those of the result table.
pub fn corrected_labels(namer: Namer, pictures: &Pictures) -> Vec<u8> {
    let Namer { photos, events, .. } = namer;
    let mut uses = HashMap::<&str, usize>::new();
    photos.ids.iter().for_each(|id| *uses.entry(id).or_default() += 1);
    let mut writer = CsvWriter::with_header(Audience::Programs, ["id", "event", "event_type", "event_name"]);
    for (number, corrected) in
        (0..).zip(&events.list).filter_map(|(number, event)| Some((number, event.corrected.as_ref()?)))
    {
        let name = namer.name(number);
        for &photo in events.members.get(number) {
            // Cameras reuse names, and then only the path tells the photos apart.
            let id = photos.ids.get(photo);
            writer.text(pictures.of(photo).filter(|_| uses[id] > 1).map_or(id, |picture| &picture.path));
            writer
                .value(Some(number + 1))
                .text(corrected.event_type.as_deref().unwrap_or_default())
                .text(&name)
                .end_row();
        }
    }
    writer.take()
}
