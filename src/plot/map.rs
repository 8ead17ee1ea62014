//! The map's geometry: Web Mercator, which street tiles use too.

use std::f64::consts::{PI, TAU};

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{Extent, Ink, Pixel, round_numbers};
use crate::collection::Place;

const TILE_PIXELS: f64 = 256.0;
const DEEPEST_TILES: u32 = 18;
const DEEPEST_SCALE: f64 = TILE_PIXELS * (2 << DEEPEST_TILES) as f64;
const EQUATOR_KM: f64 = 40_075.0;
/// Markers nearer than about this many pixels are drawn as one.
const CROWD_PIXELS: f64 = 34.0;

/// From 0 to 1 eastwards from the date line, and southwards from 85° north.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub x: f64,
    pub y: f64,
}

impl World {
    pub fn at(lat: f64, lon: f64) -> Self {
        let stretched = libm::asinh(libm::tan(lat.clamp(-85.0, 85.0).to_radians()));
        Self { x: lon / 360.0 + 0.5, y: 0.5 - stretched / TAU }
    }

    pub fn of(place: Place) -> Self {
        Self::at(place.lat.value(), place.lon.value())
    }

    pub fn lat(self) -> f64 {
        libm::atan(libm::sinh(PI - TAU * self.y)).to_degrees()
    }
}

/// `across` may reach past the date line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub across: Extent,
    pub down: Extent,
}

impl Area {
    pub fn holds(&self, point: World) -> bool {
        (point.x - self.across.from).rem_euclid(1.0) <= self.across.length()
            && (self.down.from..=self.down.to).contains(&point.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    pub event: u32,
    pub at: World,
    pub photos: u32,
    pub ink: Ink,
}

/// Markers that are drawn as one, which looks like the first of them.
#[derive(Clone, Copy, Debug)]
pub struct Crowd {
    pub first: Marker,
    pub count: u32,
    pub at: Pixel,
    /// Zooming in would part them.
    pub is_spread: bool,
}

impl Crowd {
    pub fn radius(&self) -> f64 {
        match self.count {
            1 => (4.0 + 0.7 * f64::from(self.first.photos.max(1)).log2()).min(10.0),
            count => 9.0 + 2.2 * f64::from(count).log10(),
        }
    }
}

pub struct Tile {
    pub zoom: u32,
    pub column: u32,
    pub row: u32,
    pub corner: Pixel,
    pub side: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapView {
    centre: World,
    /// The width of the world in pixels.
    pub scale: f64,
    pub size: Pixel,
}

impl MapView {
    /// Around `points`, or the whole world. A few far from all others are left out of view.
    pub fn around(points: &[World], size: Pixel) -> Self {
        let Some(first) = points.first() else {
            return Self { centre: World { x: 0.5, y: 0.45 }, scale: 0.0, size }.kept_in_bounds();
        };
        let bulk = |mut values: Vec<f64>| {
            values.sort_unstable_by(f64::total_cmp);
            let spared = values.len() / 50;
            Extent { from: values[spared], to: values[values.len() - 1 - spared] }
        };
        let sample = || points.iter().step_by(points.len() / 5000 + 1);
        // Either the date line or the far side of the first point is the better seam.
        let ways = [0.5, first.x].map(|middle| bulk(sample().map(|point| nearest_turn(point.x, middle)).collect()));
        let across = if ways[1].length() < 0.9 * ways[0].length() { ways[1] } else { ways[0] };
        let (across, down) = (
            across.padded(0.12, 5.0 / EQUATOR_KM),
            bulk(sample().map(|point| point.y).collect()).padded(0.12, 5.0 / EQUATOR_KM),
        );
        let scale = (size.x / across.length()).min(size.y / down.length());
        Self { centre: World { x: across.middle(), y: down.middle() }, scale, size }.kept_in_bounds()
    }

    fn kept_in_bounds(self) -> Self {
        let scale = self.scale.min(DEEPEST_SCALE).max(self.size.x.max(1.0));
        let margin = (self.size.y / scale / 2.0).min(0.5);
        Self {
            centre: World { x: self.centre.x.rem_euclid(1.0), y: self.centre.y.clamp(margin, 1.0 - margin) },
            scale,
            ..self
        }
    }

    /// Whether a basemap made for this view serves for `other`.
    pub fn is_near(&self, other: &Self) -> bool {
        let shift = self.plain_pixel_of(other.centre).distance(self.size.middle());
        self.size == other.size
            && (0.8..1.25).contains(&(other.scale / self.scale))
            && shift < 0.25 * self.size.x.min(self.size.y)
    }

    pub fn resized(self, size: Pixel) -> Self {
        Self { size, ..self }.kept_in_bounds()
    }

    pub fn centred(self, centre: World) -> Self {
        Self { centre, ..self }.kept_in_bounds()
    }

    pub fn panned(self, by: Pixel) -> Self {
        self.centred(World { x: self.centre.x - by.x / self.scale, y: self.centre.y - by.y / self.scale })
    }

    /// What lies under `about` stays there.
    pub fn zoomed(self, about: Pixel, factor: f64) -> Self {
        let zoomed = Self { scale: self.scale * factor, ..self }.kept_in_bounds();
        let growth = zoomed.scale / self.scale - 1.0;
        zoomed.panned(Pixel { x: (self.size.x / 2.0 - about.x) * growth, y: (self.size.y / 2.0 - about.y) * growth })
    }

    /// For outlines, whose `x` already says which turn of the globe they are on.
    pub fn plain_pixel_of(&self, point: World) -> Pixel {
        Pixel {
            x: (point.x - self.centre.x) * self.scale + self.size.x / 2.0,
            y: (point.y - self.centre.y) * self.scale + self.size.y / 2.0,
        }
    }

    pub fn pixel_of(&self, point: World) -> Pixel {
        self.plain_pixel_of(World { x: nearest_turn(point.x, self.centre.x), ..point })
    }

    /// With a margin of this share of the view on each side.
    pub fn area(&self, margin: f64) -> Area {
        let around =
            |middle: f64, pixels: f64| Extent::at(middle).padded(0.0, pixels * (1.0 + 2.0 * margin) / self.scale);
        Area { across: around(self.centre.x, self.size.x), down: around(self.centre.y, self.size.y) }
    }

    /// A round distance, and its length in pixels.
    pub fn ruler(&self) -> (String, f64) {
        let metres_a_pixel = 1000.0 * EQUATOR_KM * self.centre.lat().to_radians().cos() / self.scale;
        let metres =
            round_numbers().take_while(|&metres| f64::from(metres) <= 110.0 * metres_a_pixel).last().unwrap_or(1);
        (
            if metres < 1000 { format!("{metres} m") } else { format!("{} km", metres / 1000) },
            f64::from(metres) / metres_a_pixel,
        )
    }

    /// In the order of their first markers. The grid is fixed to the world, so panning does not regroup them.
    pub fn crowds(&self, markers: &[Marker]) -> Vec<Crowd> {
        let (area, cells) = (self.area(0.05), (self.scale / CROWD_PIXELS).log2().floor().exp2());
        let (mut crowds, mut of_cell) = (Vec::<Crowd>::new(), HashMap::new());
        for &marker in markers.iter().filter(|marker| area.holds(marker.at)) {
            let crowd =
                *of_cell.entry(((marker.at.x * cells) as u32, (marker.at.y * cells) as u32)).or_insert(crowds.len());
            let at = self.pixel_of(marker.at);
            match crowds.get_mut(crowd) {
                Some(crowd) => {
                    crowd.count += 1;
                    crowd.is_spread |= self.scale < DEEPEST_SCALE && crowd.first.at != marker.at;
                    let share = 1.0 / f64::from(crowd.count);
                    crowd.at = Pixel {
                        x: crowd.at.x + share * (at.x - crowd.at.x),
                        y: crowd.at.y + share * (at.y - crowd.at.y),
                    };
                }
                None => crowds.push(Crowd { first: marker, count: 1, at, is_spread: false }),
            }
        }
        crowds
    }

    pub fn tiles(&self) -> Vec<Tile> {
        let zoom = ((self.scale / TILE_PIXELS).log2().round() as u32).min(DEEPEST_TILES);
        let (count, area) = (f64::from(1 << zoom), self.area(0.0));
        let span = |extent: Extent| (extent.from * count).floor() as i64..(extent.to * count).ceil() as i64;
        let tile = |(column, row): (i64, i64)| Tile {
            zoom,
            column: column.rem_euclid(1 << zoom) as u32,
            row: row as u32,
            corner: self.plain_pixel_of(World { x: column as f64 / count, y: row as f64 / count }),
            side: self.scale / count,
        };
        let rows = span(area.down).filter(|row| (0..1 << zoom).contains(row));
        rows.flat_map(|row| span(area.across).map(move |column| (column, row))).map(tile).collect()
    }
}

fn nearest_turn(x: f64, middle: f64) -> f64 {
    x - (x - middle).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: Pixel = Pixel { x: 800.0, y: 600.0 };

    #[test]
    fn places_on_both_sides_of_the_date_line_are_shown_side_by_side() {
        let places = [World::at(-16.8, 179.95), World::at(-16.8, -179.95)];
        let view = MapView::around(&places, SIZE);
        let [west, east] = places.map(|place| view.pixel_of(place).x);
        assert!(0.0 < west && west + 500.0 < east && east < SIZE.x, "{west}, {east}");
        assert!(
            places.iter().all(|&place| view.area(0.0).holds(place)) && !view.area(0.0).holds(World::at(-16.8, 0.0))
        );
    }

    #[test]
    fn zooming_keeps_the_place_under_the_pointer_and_tiles_are_the_usual_ones() {
        let paris = World::at(48.8584, 2.2945);
        let view = MapView::around(&[paris, World::at(48.9, 2.4)], SIZE);
        assert!(view.zoomed(view.pixel_of(paris), 3.0).pixel_of(paris).distance(view.pixel_of(paris)) < 1e-6);
        let tiles = MapView { centre: paris, scale: TILE_PIXELS * 4096.0, size: Pixel { x: 1.0, y: 1.0 } }.tiles();
        assert_eq!(tiles.iter().map(|tile| (tile.zoom, tile.column, tile.row)).collect::<Vec<_>>(), [(12, 2074, 1409)]);
    }
}
