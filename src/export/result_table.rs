//! One row a photo, in the order of the input.

use rayon::prelude::*;

use super::{Audience, CsvWriter};
use crate::{
    collection::{Lists, Time},
    event::{Namer, Typer},
    import::Library,
    progress::{Cancelled, Progress, Stage},
};

const HEADER: &str = "id,user,taken,lat,lon,event,event_name,event_type,photo_type,event_start,event_end,town,keywords,notability,series,series_name,event_type_confidence,event_type_words,photo_type_confidence,date_flag,photo_type_from,path,corrected,time_zone";
/// From `event` to `photo_type_from`.
const EVENT_COLUMNS: usize = 16;
const ROWS_A_CHUNK: usize = 2048;
const CHUNKS_AT_ONCE: usize = 4;

/// In chunks, so that the file need never be in memory twice. `included` has the photos of `whole` that are in
/// events, if not all are; the others get a row without one.
pub async fn write_result<Error: From<Cancelled>>(
    namer: Namer<'_>,
    types: Typer<'_>,
    audience: Audience,
    whole: &Library,
    included: Option<&[u32]>,
    mut write: impl FnMut(&[u8]) -> Result<(), Error>,
    progress: &impl Progress,
) -> Result<(), Error> {
    let (events, Library { photos, pictures, .. }) = (namer.events, whole);
    let series_names: Vec<String> = (0..events.series.len() as u32).map(|series| namer.series_name(series)).collect();
    // An event's cells before `photo_type`, and those after it.
    let cells_of = |writer: &mut CsvWriter, number: u32| {
        let (event, town) = (&events.list[number as usize], namer.town(number));
        let (event_type, confidence) = types.of_event(number);
        let before = writer.value(Some(number + 1)).text(&namer.name_in(number, town)).text(event_type).take();
        writer
            .value(event.span.map(|span| Time::local(span.start)))
            .value(event.span.map(|span| Time::local(span.end)));
        writer.text(town.unwrap_or_default()).text(&namer.keywords(number).join("|"));
        writer.hundredths(Some(event.notability)).value(event.series.map(|series| series + 1));
        writer.text(event.series.map_or("", |series| &series_names[series as usize]));
        [before, writer.hundredths(confidence).text(&types.deciding_words(number).join("|")).take()]
    };
    let (mut cells, count) = (Lists::<u8>::default(), events.list.len() as u32);
    for first in (0..count).step_by(CHUNKS_AT_ONCE * ROWS_A_CHUNK) {
        progress.part(0.0, 0.8).report(Stage::Writing, first as f32 / count as f32).await?;
        let batch = (first..count.min(first + (CHUNKS_AT_ONCE * ROWS_A_CHUNK) as u32))
            .into_par_iter()
            .map_init(CsvWriter::default, cells_of);
        batch.collect::<Vec<_>>().into_iter().flatten().for_each(|written| cells.push(written));
    }
    let (photos, pictures) = (&**photos, &**pictures);
    let write_row = |writer: &mut CsvWriter, photo: u32| {
        let row = photo as usize;
        let (place, path) = (photos.places[row], pictures.of(photo).map_or("", |picture| &picture.path));
        let zone = Some(photos.zone(photo));
        writer.text(photos.ids.get(photo)).text(photos.user_name(photos.users[row])).value(photos.taken[row]);
        writer.value(place.map(|place| place.lat)).value(place.map(|place| place.lon));
        let Some(photo) =
            included.map_or(Some(photo), |included| included.binary_search(&photo).ok().map(|at| at as u32))
        else {
            return writer.cells(&[b','; EVENT_COLUMNS]).text(path).text("excluded").value(zone).end_row();
        };
        let (event, (photo_type, confidence)) = (events.of_photo[photo as usize], types.of_photo(photo));
        let unfounded = if photo_type.is_empty() { "" } else { "event" };
        writer.cells(cells.get(2 * event)).text(photo_type).cells(cells.get(2 * event + 1)).hundredths(confidence);
        writer.text(events.doubt(photo).map_or("", |doubt| doubt.code()));
        writer.text(types.basis_of_photo(photo).map_or(unfounded, |basis| basis.name())).text(path);
        writer.text(if events.list[event as usize].corrected.is_some() { "yes" } else { "" }).value(zone).end_row();
    };
    write(&CsvWriter::with_header(audience, HEADER.split(',')).take())?;
    let mut writers: [CsvWriter; CHUNKS_AT_ONCE] = std::array::from_fn(|_| CsvWriter::new(audience));
    for first in (0..photos.len()).step_by(CHUNKS_AT_ONCE * ROWS_A_CHUNK) {
        progress.part(0.8, 0.2).report(Stage::Writing, first as f32 / photos.len() as f32).await?;
        writers.par_iter_mut().enumerate().for_each(|(chunk, writer)| {
            photos.all().skip(first + chunk * ROWS_A_CHUNK).take(ROWS_A_CHUNK).for_each(|row| write_row(writer, row));
        });
        writers.iter_mut().try_for_each(|writer| writer.flush(&mut write))?;
    }
    Ok(())
}
