//! Which times and rows are on screen, and where.

use crate::collection::{DAY, MINUTE, YEAR};

const SHORTEST_VIEW: f64 = 5.0 * MINUTE as f64;
/// Zooming in spreads rows until they are this many pixels high.
const READABLE_ROW: f64 = 24.0;
const TALLEST_ROW: f64 = 72.0;

/// CSS pixels from the top left of the plotting area.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pixel {
    pub x: f64,
    pub y: f64,
}

/// A stretch of one axis: seconds across, rows down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Extent {
    pub from: f64,
    pub to: f64,
}

impl Extent {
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

    fn moved(self, by: f64) -> Self {
        Self { from: self.from + by, to: self.to + by }
    }

    /// The point `share` of the way along stays where it is.
    fn resized(self, length: f64, share: f64) -> Self {
        let from = self.from + (self.length() - length) * share;
        Self { from, to: from + length }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Viewport {
    pub times: Extent,
    pub rows: Extent,
    pub size: Pixel,
    /// What there is to see.
    pub all_times: Extent,
    pub row_count: f64,
}

impl Viewport {
    pub fn x_of_time(&self, time: f64) -> f64 {
        (time - self.times.from) / self.times.length() * self.size.x
    }

    pub fn time_at_x(&self, x: f64) -> f64 {
        self.times.from + x / self.size.x * self.times.length()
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
        let times = self.times.moved(-by.x / self.size.x * self.times.length());
        Self { times, rows: self.rows.moved(-by.y / self.row_height()), ..self }.kept_in_bounds()
    }

    /// Factors above 1 zoom in. What lies under `about` stays there.
    pub fn zoomed(self, about: Pixel, time_factor: f64, row_factor: f64) -> Self {
        let times = self.times.resized(self.allowed_duration(self.times.length() / time_factor), about.x / self.size.x);
        let rows = self.rows.resized(self.allowed_rows(self.rows.length() / row_factor), about.y / self.size.y);
        Self { times, rows, ..self }.kept_in_bounds()
    }

    pub fn showing(self, times: Extent, rows: Extent) -> Self {
        Self { times, rows, ..self }.kept_in_bounds()
    }

    /// Moves, without zooming, only if nothing of the given stretches is in view.
    pub fn revealing(self, times: Extent, rows: Extent) -> Self {
        let reveal = |own: Extent, wanted: Extent| {
            if own.overlaps(wanted) { own } else { own.moved(wanted.middle() - own.middle()) }
        };
        self.showing(reveal(self.times, times), reveal(self.rows, rows))
    }

    pub fn resized(self, size: Pixel) -> Self {
        Self { size: Pixel { x: size.x.max(1.0), y: size.y.max(1.0) }, ..self }.kept_in_bounds()
    }

    fn allowed_duration(&self, wanted: f64) -> f64 {
        wanted.clamp(SHORTEST_VIEW, (1.2 * self.all_times.length()).clamp(7.0 * DAY as f64, 20_000.0 * YEAR as f64))
    }

    fn allowed_rows(&self, wanted: f64) -> f64 {
        let all = self.row_count.max(self.size.y / TALLEST_ROW);
        wanted.clamp((self.size.y / READABLE_ROW).min(all), all)
    }

    fn kept_in_bounds(self) -> Self {
        let times = self.times.resized(self.allowed_duration(self.times.length()), 0.5);
        let times = times.moved(times.middle().clamp(self.all_times.from, self.all_times.to) - times.middle());
        let rows = self.rows.resized(self.allowed_rows(self.rows.length()), 0.5);
        let spare = self.row_count - rows.length();
        let top = if spare < 0.0 { spare / 2.0 } else { rows.from.clamp(0.0, spare) };
        Self { times, rows: rows.moved(top - rows.from), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole() -> Viewport {
        let (times, rows) = (Extent { from: 0.0, to: YEAR as f64 }, Extent { from: 0.0, to: 1000.0 });
        Viewport { times, rows, size: Pixel { x: 800.0, y: 500.0 }, all_times: times, row_count: 1000.0 }
    }

    #[test]
    fn zooming_keeps_what_is_under_the_pointer() {
        let pointer = Pixel { x: 200.0, y: 100.25 };
        let zoomed = whole().zoomed(pointer, 8.0, 8.0);
        assert!((zoomed.time_at_x(pointer.x) - whole().time_at_x(pointer.x)).abs() < 1e-6);
        assert!((zoomed.y_of_row(200) - pointer.y).abs() < 1e-6);
    }

    #[test]
    fn the_photos_cannot_be_lost_by_panning_or_zooming() {
        let far = whole().panned(Pixel { x: 1e9, y: -1e9 }).zoomed(Pixel::default(), 1e-9, 1e-9);
        assert!(far.times.overlaps(far.all_times));
        assert_eq!(far.rows, whole().rows);
        assert_eq!(whole().zoomed(Pixel::default(), 1e12, 1e12).row_height(), READABLE_ROW);
    }
}
