//! The UT-image as dots: what the page needs to draw it and to find what is under the pointer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Extent, Pixel, Viewport};
use crate::{
    cluster::UtImage,
    collection::{Collection, DAY, HOUR, Lists, OWNER, Span, Strings, UNKNOWN_USER},
    event::Events,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dots {
    /// Row by row, in order. Photos without any time have no dot.
    pub times: Lists<f64>,
    /// The event of each dot, in the order of `times`.
    pub events: Vec<u32>,
    /// By event, as are `spans`.
    pub is_single: Vec<bool>,
    pub spans: Vec<Option<Span>>,
    pub row_names: Strings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub row: u32,
    pub column: u32,
}

impl Dots {
    pub fn of(photos: &Collection, image: &UtImage, events: &Events) -> Self {
        let dated = image.rows.items().iter().filter(|&&photo| photos.time(photo).is_some());
        let mut row_names = Strings::default();
        for &user in &image.user_of_row {
            row_names.push(match user {
                UNKNOWN_USER => "Unknown users",
                OWNER => "Your photos",
                _ => photos.user_name(user),
            });
        }
        Self {
            times: image
                .rows
                .iter()
                .map(|row| row.iter().map_while(|&photo| Some(photos.time(photo)? as f64)))
                .collect(),
            events: dated.map(|&photo| events.of_photo[photo as usize]).collect(),
            is_single: events.members.iter().map(|members| members.len() == 1).collect(),
            spans: events.list.iter().map(|event| event.span.filter(|_| !event.is_dated_by_upload)).collect(),
            row_names,
        }
    }

    /// Opens on where the photos are: a few wild dates are left out of view.
    pub fn overview(&self, size: Pixel) -> Viewport {
        let all = self.times.items();
        let mut sample: Vec<f64> = all.iter().copied().step_by(all.len() / 20_000 + 1).collect();
        sample.sort_unstable_by(f64::total_cmp);
        let at =
            |share: f64| sample.get((share * sample.len() as f64) as usize).or(sample.last()).copied().unwrap_or(0.0);
        let reach = Extent { from: at(0.05), to: at(0.95) }.padded(0.35, 30.0 * DAY as f64);
        let usual = extent(all.iter().copied().filter(|time| (reach.from..=reach.to).contains(time)));
        let row_count = self.times.len() as f64;
        let whole = Viewport {
            times: usual.unwrap_or_default().padded(0.02, 2.0 * HOUR as f64),
            rows: Extent { from: 0.0, to: row_count },
            size,
            all_times: extent(all.iter().copied()).unwrap_or_default(),
            row_count,
        };
        whole.resized(size)
    }

    /// The dots of a row within some times, as positions in `events`.
    pub fn within(&self, row: u32, times: Extent) -> Range<usize> {
        let (start, own) = (self.times.range(row).start, self.times.get(row));
        start + own.partition_point(|&time| time < times.from)..start + own.partition_point(|&time| time <= times.to)
    }

    pub fn event_at(&self, hit: Hit) -> u32 {
        self.events[self.times.range(hit.row).start + hit.column as usize]
    }

    pub fn pixel_of(&self, hit: Hit, view: &Viewport) -> Pixel {
        Pixel { x: view.x_of_time(self.times.get(hit.row)[hit.column as usize]), y: view.y_of_row(hit.row) }
    }

    pub fn nearest(&self, view: &Viewport, pointer: Pixel, reach: f64) -> Option<Hit> {
        let time = view.time_at_x(pointer.x);
        let either_side = |row: u32| {
            let own = self.times.get(row);
            let after = own.partition_point(|&own| own < time);
            (after.saturating_sub(1)..own.len().min(after + 1)).map(move |column| Hit { row, column: column as u32 })
        };
        let distance = |hit: Hit| {
            let dot = self.pixel_of(hit, view);
            ((dot.x - pointer.x).hypot(dot.y - pointer.y), hit)
        };
        let hits = view.rows_between(pointer.y - reach, pointer.y + reach).flat_map(either_side).map(distance);
        hits.filter(|&(distance, _)| distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
    }

    /// An event's plausible times, and the rows that it has dots in.
    pub fn extent_of_event(&self, event: u32) -> Option<(Extent, Extent)> {
        let dots: Vec<usize> = (0..self.events.len()).filter(|&dot| self.events[dot] == event).collect();
        let row_of = |dot: &usize| self.times.ends().partition_point(|&end| end as usize <= *dot) as f64;
        let rows = Extent { from: row_of(dots.first()?), to: row_of(dots.last()?) + 1.0 };
        let plausible = self.spans[event as usize].map(|span| Extent { from: span.start as f64, to: span.end as f64 });
        Some((plausible.or_else(|| extent(dots.iter().map(|&dot| self.times.items()[dot])))?, rows))
    }
}

fn extent(values: impl Iterator<Item = f64>) -> Option<Extent> {
    values
        .map(|value| Extent { from: value, to: value })
        .reduce(|a, b| Extent { from: a.from.min(b.from), to: a.to.max(b.to) })
}
