//! Which times and rows are on screen, and where.

use serde::{Deserialize, Serialize};

use crate::collection::{DAY, HOUR, MINUTE, YEAR};

/// Zooming in spreads rows until they are this many pixels high.
const READABLE_ROW: f64 = 24.0;
const TALLEST_ROW: f64 = 72.0;

/// What runs across the UT-image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// In seconds.
    #[default]
    Time,
    /// The paper's: column j is a user's j-th photo.
    Rank,
}

impl Layout {
    /// The narrowest view; a comfortable one around a single photo; and one that can always be zoomed out to.
    fn widths(self) -> [f64; 3] {
        match self {
            Self::Time => [5 * MINUTE, 3 * HOUR, 7 * DAY].map(|seconds| seconds as f64),
            Self::Rank => [6.0, 12.0, 24.0],
        }
    }
}

/// CSS pixels from the top left of the plotting area.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

impl Pixel {
    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }

    /// Of an area of this size.
    pub fn middle(self) -> Self {
        Self { x: self.x / 2.0, y: self.y / 2.0 }
    }
}

/// A stretch of one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    pub from: f64,
    pub to: f64,
}

impl Extent {
    pub fn at(point: f64) -> Self {
        Self { from: point, to: point }
    }

    pub fn around(points: impl Iterator<Item = f64>) -> Option<Self> {
        // `min` and `max` are slow calls in WebAssembly.
        points.map(Self::at).reduce(|a, b| Self {
            from: if b.from < a.from { b.from } else { a.from },
            to: if b.to > a.to { b.to } else { a.to },
        })
    }

    /// How many of `points` lie in each of `bins` equal parts.
    pub fn histogram(self, points: impl Iterator<Item = f64>, bins: usize) -> Vec<u32> {
        let (mut counts, per_unit) = (vec![0; bins], bins as f64 / self.length());
        points
            .filter(|point| (self.from..=self.to).contains(point))
            .for_each(|point| counts[(((point - self.from) * per_unit) as usize).min(bins - 1)] += 1);
        counts
    }

    pub fn length(self) -> f64 {
        self.to - self.from
    }

    pub fn middle(self) -> f64 {
        self.from.midpoint(self.to)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from <= other.to && other.from <= self.to
    }

    /// With a margin on both sides, and at least `least` long.
    pub fn padded(self, share: f64, least: f64) -> Self {
        let half = (self.length() * (0.5 + share)).max(least / 2.0);
        Self { from: self.middle() - half, to: self.middle() + half }
    }

    pub(super) fn moved(self, by: f64) -> Self {
        Self { from: self.from + by, to: self.to + by }
    }

    /// The point `share` of the way along stays where it is.
    fn resized(self, length: f64, share: f64) -> Self {
        let from = self.from + (self.length() - length) * share;
        Self { from, to: from + length }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub layout: Layout,
    pub across: Extent,
    pub rows: Extent,
    pub size: Pixel,
    /// What there is to see.
    pub all_across: Extent,
    pub row_count: f64,
}

impl Viewport {
    pub fn pixel_of_x(&self, x: f64) -> f64 {
        (x - self.across.from) / self.across.length() * self.size.x
    }

    pub fn x_at_pixel(&self, pixel: f64) -> f64 {
        self.across.from + pixel / self.size.x * self.across.length()
    }

    /// The middle of the row.
    pub fn y_of_row(&self, row: u32) -> f64 {
        (f64::from(row) + 0.5 - self.rows.from) * self.row_height()
    }

    pub fn row_height(&self) -> f64 {
        self.size.y / self.rows.length()
    }

    pub fn rows_between(&self, top_y: f64, bottom_y: f64) -> std::ops::Range<u32> {
        let row_at = |y: f64| (self.rows.from + y / self.row_height()).clamp(0.0, self.row_count);
        row_at(top_y).floor() as u32..row_at(bottom_y).ceil() as u32
    }

    pub fn panned(self, by: Pixel) -> Self {
        let across = self.across.moved(-by.x / self.size.x * self.across.length());
        Self { across, rows: self.rows.moved(-by.y / self.row_height()), ..self }.kept_in_bounds()
    }

    /// Factors above 1 zoom in. What lies under `about` stays there.
    pub fn zoomed(self, about: Pixel, across_factor: f64, row_factor: f64) -> Self {
        let across =
            self.across.resized(self.allowed_width(self.across.length() / across_factor), about.x / self.size.x);
        let rows = self.rows.resized(self.allowed_rows(self.rows.length() / row_factor), about.y / self.size.y);
        Self { across, rows, ..self }.kept_in_bounds()
    }

    /// Zooms to the given stretches, with a margin.
    pub fn fitting(self, across: Extent, rows: Extent) -> Self {
        self.showing(across.padded(0.15, self.layout.widths()[1]), rows.padded(0.05, 1.0))
    }

    pub fn centred_on(self, x: f64) -> Self {
        self.showing(self.across.moved(x - self.across.middle()), self.rows)
    }

    /// Spreads the rows until their names can be read.
    pub fn showing_row(self, row: u32) -> Self {
        self.showing(self.across, Extent::at(f64::from(row) + 0.5))
    }

    fn showing(self, across: Extent, rows: Extent) -> Self {
        Self { across, rows, ..self }.kept_in_bounds()
    }

    /// Moves, without zooming, only if nothing of the given stretches is in view.
    pub fn revealing(self, across: Extent, rows: Extent) -> Self {
        let reveal = |own: Extent, wanted: Extent| {
            if own.overlaps(wanted) { own } else { own.moved(wanted.middle() - own.middle()) }
        };
        self.showing(reveal(self.across, across), reveal(self.rows, rows))
    }

    pub fn resized(self, size: Pixel) -> Self {
        Self { size: Pixel { x: size.x.max(1.0), y: size.y.max(1.0) }, ..self }.kept_in_bounds()
    }

    fn allowed_width(&self, wanted: f64) -> f64 {
        let [least, _, always] = self.layout.widths();
        wanted.clamp(least, (1.2 * self.all_across.length()).clamp(always, 20_000.0 * YEAR as f64))
    }

    fn allowed_rows(&self, wanted: f64) -> f64 {
        let all = self.row_count.max(self.size.y / TALLEST_ROW);
        wanted.clamp((self.size.y / READABLE_ROW).min(all), all)
    }

    fn kept_in_bounds(self) -> Self {
        let across = self.across.resized(self.allowed_width(self.across.length()), 0.5);
        let across = across.moved(across.middle().clamp(self.all_across.from, self.all_across.to) - across.middle());
        let rows = self.rows.resized(self.allowed_rows(self.rows.length()), 0.5);
        let spare = self.row_count - rows.length();
        let top = if spare < 0.0 { spare / 2.0 } else { rows.from.clamp(0.0, spare) };
        Self { across, rows: rows.moved(top - rows.from), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole() -> Viewport {
        let (across, rows) = (Extent { from: 0.0, to: YEAR as f64 }, Extent { from: 0.0, to: 1000.0 });
        Viewport {
            layout: Layout::Time,
            across,
            rows,
            size: Pixel { x: 800.0, y: 500.0 },
            all_across: across,
            row_count: 1000.0,
        }
    }

    #[test]
    fn zooming_keeps_what_is_under_the_pointer() {
        let pointer = Pixel { x: 200.0, y: 100.25 };
        let zoomed = whole().zoomed(pointer, 8.0, 8.0);
        assert!((zoomed.x_at_pixel(pointer.x) - whole().x_at_pixel(pointer.x)).abs() < 1e-6);
        assert!((zoomed.y_of_row(200) - pointer.y).abs() < 1e-6);
    }

    #[test]
    fn the_photos_cannot_be_lost_by_panning_or_zooming() {
        let far = whole().panned(Pixel { x: 1e9, y: -1e9 }).zoomed(Pixel::default(), 1e-9, 1e-9);
        assert!(far.across.overlaps(far.all_across));
        assert_eq!(far.rows, whole().rows);
        assert_eq!(whole().zoomed(Pixel::default(), 1e12, 1e12).row_height(), READABLE_ROW);
    }
}
