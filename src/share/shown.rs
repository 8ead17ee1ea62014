//! A result link as its recipient sees it.

use serde::{Deserialize, Serialize};

use super::{
    Snapshot,
    snapshot::{Columns, IMAGE_COLUMNS, STEPS_PER_DEGREE},
};
use crate::{
    collection::{DAY, Seconds, Span, type_label},
    event::plain_name,
    import::{counted, grouped_digits},
    plot::{Extent, Ink, Layout, Marker, World, ticks},
    view::EventRow,
};

const TICKS: f64 = 6.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// `25 of 1,234 chosen events`
    pub heading: String,
    /// The collection, and the settings.
    pub summary: String,
    pub lacks_edits: bool,
    pub unrestored: Vec<String>,
    /// The number of a row's event is its place here.
    pub rows: Vec<EventRow>,
    /// By row: its users, ids and coordinates, as far as they were ticked.
    pub disclosed: Vec<Vec<String>>,
    pub selected: Option<u32>,
    pub markers: Vec<Marker>,
    pub lanes: Vec<Lane>,
    /// Each label with its place along the timeline, from 0 to 1.
    pub ticks: Vec<(f64, String)>,
    /// Where the small UT-image lies along the timeline, its columns and rows, and an SVG path for each of its three shades.
    pub image: (Extent, [usize; 2], [String; 3]),
}

/// The events of one type on the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    pub label: String,
    pub ink: Ink,
    /// Each row's number, with its place from 0 to 1.
    pub events: Vec<(u32, f64)>,
}

impl Snapshot {
    pub fn shown(&self) -> Shown {
        let rows = self.rows();
        let [photos, users, events] = self.totals.map(|count| count as usize);
        let by_users = if users > 0 { format!(" by {}", counted(users, "user")) } else { String::new() };
        let model = self.model.map_or("the sender’s own", |kind| kind.name());
        let places = self.places();
        let marker = |(row, place): (&EventRow, &Option<[f64; 2]>)| {
            place.map(|[lat, lon]| Marker {
                event: row.event,
                at: World::at(lat, lon),
                photos: row.photos as u32,
                ink: row.type_ink,
            })
        };
        let disclosed = |(row, place): (usize, &Option<[f64; 2]>)| {
            let listed = |lead: &str, lists: &[Vec<String>]| {
                lists.get(row).filter(|list| !list.is_empty()).map(|list| format!("{lead} {}", list.join(", ")))
            };
            let place =
                place.filter(|_| self.events.are_places_exact).map(|[lat, lon]| format!("At {lat:.5}, {lon:.5}"));
            [listed("By", &self.events.user_names), place, listed("Photos", &self.events.photo_ids)]
                .into_iter()
                .flatten()
                .collect()
        };
        let image_times = self.image.days.map(|day| f64::from(day) * DAY as f64);
        let image_times = Extent { from: image_times[0], to: image_times[1] + DAY as f64 };
        let ends = [image_times.from, image_times.to].into_iter().filter(|_| !self.image.cells.is_empty());
        let starts: Vec<f64> = rows.iter().filter_map(|row| Some(row.span?.start as f64)).collect();
        let usual =
            crate::plot::usual_times(starts.iter().copied()).into_iter().flat_map(|usual| [usual.from, usual.to]);
        let across = Extent::around(ends.chain(usual)).unwrap_or_default().padded(0.02, 4.0 * DAY as f64);
        let share = |time: f64| ((time - across.from) / across.length()).clamp(0.0, 1.0);
        let mut lanes = std::collections::BTreeMap::new();
        for (row, span) in rows.iter().filter_map(|row| Some((row, row.span?))) {
            let (label, ink) = (type_label(row.event_type.as_deref().unwrap_or_default()), row.type_ink);
            let lane = lanes.entry((!ink.is_a_hue(), label.clone())).or_insert(Lane { label, ink, events: Vec::new() });
            lane.events.push((row.event, share(span.start as f64)));
        }
        Shown {
            heading: format!("{} of {}", grouped_digits(rows.len()), counted(self.chosen as usize, "chosen event")),
            summary: format!(
                "From {}{by_users}, in {}. {}; types by {model} model.",
                counted(photos, "photo"),
                counted(events, "event"),
                self.settings().described()
            ),
            lacks_edits: self.lacks_edits(),
            unrestored: self.unrestored(),
            disclosed: places.iter().enumerate().map(disclosed).collect(),
            selected: self.selected,
            markers: rows.iter().zip(&places).filter_map(marker).collect(),
            lanes: lanes.into_values().collect(),
            ticks: ticks(Layout::Time, across, TICKS).into_iter().map(|tick| (share(tick.x), tick.label)).collect(),
            image: (
                Extent { from: share(image_times.from), to: share(image_times.to) },
                [IMAGE_COLUMNS, 4 * self.image.cells.len() / IMAGE_COLUMNS],
                [1, 2, 3].map(|shade| self.cells_of(shade)),
            ),
            rows,
        }
    }

    fn rows(&self) -> Vec<EventRow> {
        let Columns { names, towns, types, days, photos, users, flags, .. } = &self.events;
        let row = |(at, ((name, town), event_type)): (usize, ((&str, &str), &str))| {
            let span = days[at].map(|(first, more)| Span {
                start: Seconds::from(first) * DAY,
                end: (Seconds::from(first) + Seconds::from(more)) * DAY,
            });
            let town = Some(town).filter(|town| !town.is_empty());
            EventRow {
                event: at as u32,
                key: 0,
                name: if name.is_empty() { plain_name(town, span) } else { name.to_owned() },
                event_type: Some(event_type.to_owned()),
                type_ink: Ink::of_type(event_type, &[]),
                span,
                is_dated_by_upload: flags[at] & 2 != 0,
                is_corrected: flags[at] & 1 != 0,
                town: town.map(str::to_owned),
                photos: photos[at] as usize,
                users: users[at] as usize,
                cover: None,
            }
        };
        names.lines().zip(towns.lines()).zip(types.lines()).enumerate().map(row).collect()
    }

    /// Latitude and longitude.
    fn places(&self) -> Vec<Option<[f64; 2]>> {
        let steps = STEPS_PER_DEGREE[usize::from(self.events.are_places_exact)];
        let walk = |at: &mut [i32; 2], step: &Option<[i32; 2]>| {
            Some(step.map(|step| {
                *at = [0, 1].map(|axis| at[axis].wrapping_add(step[axis]));
                at.map(|along| f64::from(along) / steps)
            }))
        };
        self.events.places.iter().scan([0; 2], walk).collect()
    }

    fn cells_of(&self, shade: u8) -> String {
        let shades = self.image.cells.iter().flat_map(|byte| [0, 2, 4, 6].map(|shift| byte >> shift & 3));
        shades
            .enumerate()
            .filter(|&(_, own)| own == shade)
            .map(|(at, _)| format!("M{} {}h.9v.85h-.9z", at % IMAGE_COLUMNS, at / IMAGE_COLUMNS))
            .collect()
    }
}
