//! Places on the globe, and the distances between them.

use core::fmt::NumBuffer;
use std::fmt;

use serde::{Deserialize, Serialize};

const EARTH_RADIUS: f64 = 6371.0088;
const STEPS_PER_DEGREE: f64 = 1e7;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Kilometres(pub f64);

impl Kilometres {
    /// The straight line through the globe under an arc this long, in the units of [`Point`].
    pub fn chord(self) -> f64 {
        2.0 * EARTH_RADIUS * libm::sin((self.0 / (2.0 * EARTH_RADIUS)).min(std::f64::consts::FRAC_PI_2))
    }

    pub fn over_chord(chord: f64) -> Self {
        Self(2.0 * EARTH_RADIUS * libm::asin((chord / (2.0 * EARTH_RADIUS)).min(1.0)))
    }
}

/// Ten-millionths of a degree, about a centimetre. Whole numbers compare and print alike everywhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Degrees(i32);

impl Degrees {
    pub fn value(self) -> f64 {
        f64::from(self.0) / STEPS_PER_DEGREE
    }
}

impl fmt::Display for Degrees {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let steps = self.0.unsigned_abs();
        let mut digits = NumBuffer::new();
        out.write_str(if self.0 < 0 { "-" } else { "" })?;
        out.write_str((steps / 10_000_000).format_into(&mut digits))?;
        // The added one keeps the fraction's leading zeros.
        match (10_000_000 + steps % 10_000_000).format_into(&mut digits)[1..].trim_end_matches('0') {
            "" => Ok(()),
            fraction => out.write_str(".").and_then(|()| out.write_str(fraction)),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    pub lat: Degrees,
    pub lon: Degrees,
}

impl Place {
    /// None if either is out of range.
    pub fn new(lat: f64, lon: f64) -> Option<Self> {
        let steps = |degrees: f64| Degrees((degrees * STEPS_PER_DEGREE).round() as i32);
        (lat.abs() <= 90.0 && lon.abs() <= 180.0).then(|| Self { lat: steps(lat), lon: steps(lon) })
    }

    pub fn point(self) -> Point {
        let (sin_lat, cos_lat) = libm::sincos(self.lat.value().to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon.value().to_radians());
        Point([cos_lat * cos_lon, cos_lat * sin_lon, sin_lat].map(|unit| unit * EARTH_RADIUS))
    }

    /// Along the great circle.
    pub fn distance(self, other: Self) -> Kilometres {
        Kilometres::over_chord(self.point().chord(other.point()))
    }
}

/// Kilometres from the centre of the globe along three axes, where poles and the date line are nothing special.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point(pub [f64; 3]);

impl Point {
    pub fn place(self) -> Option<Place> {
        let [x, y, z] = self.0;
        Place::new(libm::atan2(z, libm::hypot(x, y)).to_degrees(), libm::atan2(y, x).to_degrees())
    }

    /// The cube that holds it, in a grid that is moved by `offset` of a cube.
    pub fn cell(self, kilometres: f64, offset: f64) -> [i32; 3] {
        self.0.map(|along| (along / kilometres + offset).floor() as i32)
    }

    pub fn chord(self, other: Self) -> f64 {
        let gap = |axis: usize| self.0[axis] - other.0[axis];
        (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt()
    }
}

/// A box around points.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    low: [f64; 3],
    high: [f64; 3],
}

impl Bounds {
    pub fn at(point: Point) -> Self {
        Self { low: point.0, high: point.0 }
    }

    pub fn around(points: &[Point]) -> Option<Self> {
        points.iter().copied().map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| self.low[axis].min(other.low[axis])),
            high: std::array::from_fn(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    /// No point of one box is nearer than this to a point of the other.
    pub fn chord(self, other: Self) -> f64 {
        let gap = |axis: usize| (self.low[axis] - other.high[axis]).max(other.low[axis] - self.high[axis]).max(0.0);
        (gap(0) * gap(0) + gap(1) * gap(1) + gap(2) * gap(2)).sqrt()
    }

    pub fn longest_axis(self) -> usize {
        let length = |axis: usize| self.high[axis] - self.low[axis];
        (1..3).fold(0, |longest, axis| if length(axis) > length(longest) { axis } else { longest })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn place(lat: f64, lon: f64) -> Place {
        Place::new(lat, lon).unwrap()
    }

    #[test]
    fn a_degree_of_the_equator_is_111_km_also_across_the_date_line() {
        assert!((place(0.0, 10.0).distance(place(0.0, 11.0)).0 - 111.195).abs() < 0.001);
        assert!((place(0.0, 179.5).distance(place(0.0, -179.5)).0 - 111.195).abs() < 0.001);
    }

    #[test]
    fn degrees_print_as_they_were_written() {
        for degrees in [45.758, -0.05, 4.0, -179.9999999, 0.0000001] {
            assert_eq!(place(0.0, degrees).lon.to_string(), degrees.to_string());
        }
    }
}
