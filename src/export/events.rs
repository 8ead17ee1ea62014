//! Events as a table, as JSON and as GeoJSON.

use serde::Serialize;
use serde_json::json;

use super::{Audience, CsvWriter};
use crate::{
    cluster::Settings,
    collection::{Place, Time},
    event::{Namer, Typer},
    import::Pictures,
    progress::{Cancelled, Progress, Stage},
};

const EVENTS_A_CHUNK: usize = 1024;
const HEADER: &str =
    "event,name,type,type_confidence,start,end,town,lat,lon,photos,users,keywords,notability,series,corrected";

#[derive(Clone, Copy)]
pub struct EventFacts<'a> {
    pub namer: Namer<'a>,
    pub types: Typer<'a>,
    pub pictures: &'a Pictures,
}

/// In JSON, what is unknown is null.
#[derive(Serialize)]
struct Facts<'a> {
    event: u32,
    name: String,
    #[serde(rename = "type")]
    event_type: Option<&'a str>,
    type_confidence: Option<f64>,
    start: Option<String>,
    end: Option<String>,
    town: Option<&'a str>,
    lat: Option<f64>,
    lon: Option<f64>,
    photo_count: usize,
    user_count: u32,
    keywords: Vec<&'a str>,
    notability: f64,
    series: Option<String>,
    corrected: bool,
}

fn hundredths(value: f32) -> f64 {
    f64::from((100.0 * value).round()) / 100.0
}

fn given(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn degrees(place: Option<Place>) -> (Option<f64>, Option<f64>) {
    place.map(|place| (place.lat.value(), place.lon.value())).unzip()
}

impl<'a> EventFacts<'a> {
    fn of(&self, number: u32) -> Facts<'a> {
        let (event, town, (event_type, confidence)) =
            (&self.namer.events.list[number as usize], self.namer.town(number), self.types.of_event(number));
        let ((start, end), (lat, lon)) = (
            event.span.map(|span| [span.start, span.end].map(|wall| Time::local(wall).to_string()).into()).unzip(),
            degrees(event.place()),
        );
        Facts {
            event: number + 1,
            name: self.namer.name_in(number, town),
            event_type: given(event_type),
            type_confidence: confidence.map(hundredths),
            start,
            end,
            town,
            lat,
            lon,
            photo_count: self.namer.events.members.get(number).len(),
            user_count: event.users,
            keywords: self.namer.keywords(number),
            notability: hundredths(event.notability),
            series: event.series.map(|series| self.namer.series_name(series)),
            corrected: event.corrected.is_some(),
        }
    }

    fn photos(&self, event: u32) -> serde_json::Value {
        let photos = self.namer.photos;
        let photo = |photo: u32| {
            let (record, (lat, lon)) = (photos.photo(photo), degrees(photos.places[photo as usize]));
            let (taken, path) =
                (record.taken.map(|time| time.to_string()), self.pictures.of(photo).map(|picture| &picture.path));
            json!({"id": record.id, "user": record.user.and_then(given), "taken": taken, "lat": lat, "lon": lon, "type": given(self.types.of_photo(photo).0), "path": path})
        };
        self.namer.events.in_order_of_time(photos, event).into_iter().map(photo).collect()
    }
}

/// Writes `lead`, each event's text with `between`, and `tail`.
async fn write_each<Error: From<Cancelled>>(
    events: &[u32],
    [lead, between, tail]: [&[u8]; 3],
    mut text: impl FnMut(u32) -> Vec<u8>,
    mut write: impl FnMut(&[u8]) -> Result<(), Error>,
    progress: &impl Progress,
) -> Result<(), Error> {
    write(lead)?;
    for (number, chunk) in events.chunks(EVENTS_A_CHUNK).enumerate() {
        progress.report(Stage::Writing, (number * EVENTS_A_CHUNK) as f32 / events.len() as f32).await?;
        let texts = (number > 0).then(Vec::new).into_iter().chain(chunk.iter().map(|&event| text(event)));
        write(&texts.collect::<Vec<_>>().join(between))?;
    }
    write(tail)
}

pub async fn write_event_table<Error: From<Cancelled>>(
    facts: EventFacts<'_>,
    events: &[u32],
    write: impl FnMut(&[u8]) -> Result<(), Error>,
    progress: &impl Progress,
) -> Result<(), Error> {
    let mut writer = CsvWriter::with_header(Audience::Spreadsheets, HEADER.split(','));
    let header = writer.take();
    let row = |event: u32| {
        let of = facts.of(event);
        writer
            .value(Some(of.event))
            .text(&of.name)
            .text(of.event_type.unwrap_or_default())
            .value(of.type_confidence)
            .value(of.start)
            .value(of.end);
        writer
            .text(of.town.unwrap_or_default())
            .value(of.lat)
            .value(of.lon)
            .value(Some(of.photo_count))
            .value(Some(of.user_count));
        writer.text(&of.keywords.join("|")).value(Some(of.notability)).text(&of.series.unwrap_or_default());
        writer.text(if of.corrected { "yes" } else { "" }).end_row();
        writer.take()
    };
    write_each(events, [&header, b"", b""], row, write, progress).await
}

pub async fn write_json<Error: From<Cancelled>>(
    facts: EventFacts<'_>,
    events: &[u32],
    settings: &Settings,
    write: impl FnMut(&[u8]) -> Result<(), Error>,
    progress: &impl Progress,
) -> Result<(), Error> {
    let mut options = json!({"method": settings.method.name()});
    settings.method.knobs().iter().for_each(|knob| options[knob.option()] = (knob.get)(settings).into());
    let event = |event: u32| {
        let mut object = json!(facts.of(event));
        object["photos"] = facts.photos(event);
        object.to_string().into_bytes()
    };
    let lead = format!("{{\"version\":1,\"settings\":{options},\"events\":[\n");
    write_each(events, [lead.as_bytes(), b",\n", b"\n]}\n"], event, write, progress).await
}

/// An event without a place has no geometry.
pub async fn write_geojson<Error: From<Cancelled>>(
    facts: EventFacts<'_>,
    events: &[u32],
    write: impl FnMut(&[u8]) -> Result<(), Error>,
    progress: &impl Progress,
) -> Result<(), Error> {
    let feature = |event: u32| {
        let of = facts.of(event);
        let point = of.lon.zip(of.lat).map(|place| json!({"type": "Point", "coordinates": place}));
        json!({"type": "Feature", "id": of.event, "geometry": point, "properties": of}).to_string().into_bytes()
    };
    write_each(
        events,
        [b"{\"type\":\"FeatureCollection\",\"features\":[\n", b",\n", b"\n]}\n"],
        feature,
        write,
        progress,
    )
    .await
}
