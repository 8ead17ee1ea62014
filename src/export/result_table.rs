//! One row a photo, in the order of the input.

use super::CsvWriter;
use crate::{
    collection::{Collection, Lists, Tally},
    event::{self, Events, Types},
};

const HEADER: &str = "id,user,taken,lat,lon,event,event_name,event_type,photo_type";
const ROWS_A_CHUNK: usize = 4096;

pub struct ResultTable<'a> {
    pub photos: &'a Collection,
    pub events: &'a Events,
    pub types: &'a Types,
}

impl ResultTable<'_> {
    /// The file in chunks, so that it need never be in memory twice.
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = Vec<u8>> {
        let Self { photos, events, types } = *self;
        let (mut writer, mut tally) = (CsvWriter::default(), Tally::default());
        let write_event = |event: u32| {
            writer
                .value(Some(event + 1))
                .text(&event::name(photos, events, event, &mut tally))
                .text(types.of_event(event))
                .take()
        };
        let event_cells: Lists<u8> = (0..events.list.len() as u32).map(write_event).collect();
        let mut writer = CsvWriter::with_header(HEADER.split(','));
        photos.all().step_by(ROWS_A_CHUNK).map(move |first| {
            for photo in photos.all().skip(first as usize).take(ROWS_A_CHUNK) {
                let (row, place) = (photo as usize, photos.places[photo as usize]);
                writer.text(photos.ids.get(photo)).text(photos.user_name(photos.users[row])).value(photos.taken[row]);
                writer.value(place.map(|place| place.lat)).value(place.map(|place| place.lon));
                writer.cells(event_cells.get(events.of_photo[row])).text(types.of_photo(photo)).end_row();
            }
            writer.take()
        })
    }
}
