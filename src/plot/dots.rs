//! The UT-image as dots: what the page needs to draw it and to find what is under the pointer.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Extent, Ink, Layout, Legend, Pixel, Viewport};
use crate::collection::{DAY, HOUR, Lists, Strings, words};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dots {
    pub layout: Layout,
    /// Each dot's place across, row by row and in order. On a time axis, photos without any time have no dot.
    pub xs: Lists<f64>,
    /// These are by dot, in the order of `xs`.
    pub events: Vec<u32>,
    pub inks: Vec<Ink>,
    /// The groups of an earlier stage. Empty where they are the events.
    pub groups: Vec<u32>,
    /// The dots whose date is doubted, in order.
    pub doubted: Vec<u32>,
    pub row_names: Strings,
    /// For each row as drawn, its row in the UT-image.
    pub image_rows: Vec<u32>,
    pub legend: Legend,
    pub marks: Marks,
}

/// What is drawn between dots, where there is room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Marks {
    #[default]
    Nothing,
    Cuts,
    Joins,
}

/// A row as drawn, and a photo's place within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub row: u32,
    pub column: u32,
}

/// Where most of `times` are: a few wild dates are left out.
pub fn usual_times(times: impl ExactSizeIterator<Item = f64> + Clone) -> Option<Extent> {
    let mut sample: Vec<f64> = times.clone().step_by(times.len() / 20_000 + 1).collect();
    sample.sort_unstable_by(f64::total_cmp);
    let at = |share: f64| sample.get((share * sample.len() as f64) as usize).copied();
    let reach = Extent { from: at(0.05)?, to: at(0.95)? }.padded(0.35, 30.0 * DAY as f64);
    Extent::around(times.filter(|time| (reach.from..=reach.to).contains(time)))
}

impl Dots {
    pub fn groups(&self) -> &[u32] {
        if self.groups.is_empty() { &self.events } else { &self.groups }
    }

    /// Opens on where the photos are.
    pub fn overview(&self, size: Pixel) -> Viewport {
        let all = self.xs.items().iter().copied();
        let (whole, row_count) = (Extent::around(all.clone()).unwrap_or_default(), self.xs.len() as f64);
        let across = match self.layout {
            Layout::Time => usual_times(all).unwrap_or_default().padded(0.02, 2.0 * HOUR as f64),
            // The few longest rows would squeeze all others into the margin.
            Layout::Rank => {
                let mut lengths: Vec<usize> = self.xs.iter().map(<[f64]>::len).collect();
                lengths.sort_unstable();
                Extent {
                    from: 0.0,
                    to: lengths.get(lengths.len() * 98 / 100).map_or(0.0, |&length| length as f64 + 1.0),
                }
                .padded(0.01, 12.0)
            }
        };
        Viewport {
            layout: self.layout,
            across,
            rows: Extent { from: 0.0, to: row_count },
            size,
            all_across: whole,
            row_count,
        }
        .resized(size)
    }

    /// How many dots lie in each of `bins` equal parts of `across`.
    pub fn histogram(&self, across: Extent, bins: usize) -> Vec<u32> {
        across.histogram(self.xs.items().iter().copied(), bins)
    }

    /// The dots of a row within a stretch, as positions in `events`.
    pub fn within(&self, row: u32, across: Extent) -> Range<usize> {
        let (start, own) = (self.xs.range(row).start, self.xs.get(row));
        start + own.partition_point(|&x| x < across.from)..start + own.partition_point(|&x| x <= across.to)
    }

    pub fn event_at(&self, hit: Hit) -> u32 {
        self.events[self.xs.range(hit.row).start + hit.column as usize]
    }

    pub fn in_image(&self, hit: Hit) -> Option<Hit> {
        Some(Hit { row: *self.image_rows.get(hit.row as usize)?, ..hit })
    }

    pub fn pixel_of(&self, hit: Hit, view: &Viewport) -> Option<Pixel> {
        let x = self.image_rows.get(hit.row as usize).and_then(|_| self.xs.get(hit.row).get(hit.column as usize))?;
        Some(Pixel { x: view.pixel_of_x(*x), y: view.y_of_row(hit.row) })
    }

    pub fn nearest(&self, view: &Viewport, pointer: Pixel, reach: f64) -> Option<Hit> {
        let x = view.x_at_pixel(pointer.x);
        let either_side = |row: u32| {
            let own = self.xs.get(row);
            let after = own.partition_point(|&own| own < x);
            (after.saturating_sub(1)..own.len().min(after + 1)).map(move |column| Hit { row, column: column as u32 })
        };
        let distance = |hit: Hit| Some((self.pixel_of(hit, view)?.distance(pointer), hit));
        let rows =
            view.rows_between(pointer.y - reach, pointer.y + reach).filter(|&row| (row as usize) < self.xs.len());
        let hits = rows.flat_map(either_side).filter_map(distance);
        hits.filter(|&(distance, _)| distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
    }

    /// The stretch across of an event's plausible dots, and the rows that it has dots in.
    pub fn extent_of_event(&self, event: u32) -> Option<(Extent, Extent)> {
        let dots: Vec<u32> = (0..).zip(&self.events).filter(|&(_, &own)| own == event).map(|(dot, _)| dot).collect();
        let row_of = |&dot: &u32| self.xs.ends().partition_point(|&end| end <= dot) as f64;
        let rows = Extent { from: row_of(dots.first()?), to: row_of(dots.last()?) + 1.0 };
        let x = |&dot: &u32| self.xs.items()[dot as usize];
        let plausible = dots.iter().filter(|dot| self.doubted.binary_search(dot).is_err());
        Some((Extent::around(plausible.map(x)).or_else(|| Extent::around(dots.iter().map(x)))?, rows))
    }

    /// The row of this name, or else the first whose name holds it, ignoring case and accents.
    pub fn row_named(&self, wanted: &str) -> Option<u32> {
        let wanted = Some(words::run_together(wanted)).filter(|wanted| !wanted.is_empty())?;
        let fits = (0..).zip(self.row_names.iter().map(words::run_together)).filter(|(_, name)| name.contains(&wanted));
        fits.min_by_key(|(_, name)| (*name != wanted, !name.starts_with(&wanted))).map(|(row, _)| row)
    }
}
