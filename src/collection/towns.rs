//! An offline gazetteer.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{PackedError, Packing, Place};

const GAZETTEER: Packing = Packing { name: "gazetteer", version: 1 };
const STEPS_PER_DEGREE: f64 = 500.0;
/// Towns are filed in bands of latitude this many steps wide, a fifth of a degree.
const BAND: i32 = 100;
const BANDS_TO_A_POLE: i32 = 90 * STEPS_PER_DEGREE as i32 / BAND;
const KM_PER_STEP: f32 = 111.2 / STEPS_PER_DEGREE as f32;

#[derive(Clone, Copy, Debug)]
struct Town {
    lat: i32,
    lon: i32,
    /// Four times the base-2 logarithm of its population.
    size: u8,
    name_start: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Towns {
    /// By band, then longitude.
    towns: Vec<Town>,
    /// Each ends a line.
    names: String,
    /// Where each band begins in `towns`, from the South Pole, and where the last ends.
    band_starts: Vec<usize>,
}

/// Columns, with each place as a step from the one before, compress to half the size.
#[derive(Serialize, Deserialize)]
struct Stored {
    lat_steps: Vec<i32>,
    lon_steps: Vec<i32>,
    sizes: Vec<u8>,
    names: String,
}

fn steps(place: Place) -> (i32, i32) {
    ((place.lat.value() * STEPS_PER_DEGREE).round() as i32, (place.lon.value() * STEPS_PER_DEGREE).round() as i32)
}

impl Towns {
    pub fn pack(mut towns: Vec<(&str, Place, u32)>) -> Vec<u8> {
        towns.sort_by_key(|&(name, place, _)| (steps(place).0.div_euclid(BAND), steps(place).1, name));
        let differences = |axis: fn((i32, i32)) -> i32| {
            let values = towns.iter().map(|town| axis(steps(town.1)));
            values.scan(0, |last, value| Some(value - std::mem::replace(last, value))).collect()
        };
        GAZETTEER.pack(&Stored {
            lat_steps: differences(|(lat, _)| lat),
            lon_steps: differences(|(_, lon)| lon),
            sizes: towns.iter().map(|town| (4.0 * libm::log2(f64::from(town.2.max(500)))) as u8).collect(),
            names: towns.iter().flat_map(|town| [town.0, "\n"]).collect(),
        })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        let Stored { lat_steps, lon_steps, sizes, names } = GAZETTEER.unpack(bytes, |_| true)?;
        let starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', names.as_bytes()).map(|end| end as u32 + 1));
        let (mut lat, mut lon) = (0, 0);
        let towns =
            lat_steps.into_iter().zip(lon_steps).zip(sizes).zip(starts).map(|(((north, east), size), name_start)| {
                (lat, lon) = (lat + north, lon + east);
                Town { lat, lon, size, name_start }
            });
        let towns: Vec<Town> = towns.collect();
        let start_of = |band: i32| towns.partition_point(|town| town.lat.div_euclid(BAND) < band);
        Ok(Self { band_starts: (-BANDS_TO_A_POLE..=BANDS_TO_A_POLE + 1).map(start_of).collect(), towns, names })
    }

    fn name(&self, town: &Town) -> &str {
        self.names[town.name_start as usize..].lines().next().unwrap_or_default()
    }

    pub fn names_above(&self, population: u32) -> impl Iterator<Item = &str> {
        self.towns
            .iter()
            .filter(move |town| f64::from(town.size) >= 4.0 * libm::log2(f64::from(population)))
            .map(|town| self.name(town))
    }

    /// The largest first, each with its latitude and longitude.
    pub fn largest(
        &self,
        lats: std::ops::RangeInclusive<f64>,
        has_lon: impl Fn(f64) -> bool,
        most: usize,
    ) -> impl Iterator<Item = (&str, f64, f64)> {
        let degrees = |steps: i32| f64::from(steps) / STEPS_PER_DEGREE;
        let mut inside: Vec<&Town> =
            self.towns.iter().filter(|town| lats.contains(&degrees(town.lat)) && has_lon(degrees(town.lon))).collect();
        inside.sort_by_key(|town| std::cmp::Reverse(town.size));
        inside.into_iter().take(most).map(move |town| (self.name(town), degrees(town.lat), degrees(town.lon)))
    }

    /// Within 100 km. A city reaches further than a village, so that its outer districts are not given to its neighbours.
    pub fn nearest(&self, place: Place) -> Option<&str> {
        [15.0, 100.0]
            .into_iter()
            .find_map(|kilometres| self.nearest_within(place, kilometres))
            .map(|town| self.name(town))
    }

    fn nearest_within(&self, place: Place, kilometres: f32) -> Option<&Town> {
        const WORLD: i32 = 360 * STEPS_PER_DEGREE as i32;
        let ((lat, lon), squeeze) = (steps(place), libm::cos(place.lat.value().to_radians()).max(0.01) as f32);
        let (reach, across) = ((kilometres / KM_PER_STEP) as i32, (kilometres / KM_PER_STEP / squeeze) as i32);
        static PULL: LazyLock<[f32; 256]> =
            LazyLock::new(|| std::array::from_fn(|size| libm::exp2f(0.4 * size as f32 / 4.0)));
        let band = |lat: i32| (lat.div_euclid(BAND) + BANDS_TO_A_POLE).max(0) as usize;
        let mut nearest: Option<(f32, &Town)> = None;
        for &[start, end] in self.band_starts.array_windows().take(band(lat + reach) + 1).skip(band(lat - reach)) {
            let towns = &self.towns[start..end];
            for lon in [lon, lon - WORLD, lon + WORLD].into_iter().filter(|lon| lon.abs() - across <= WORLD / 2) {
                let first = towns.partition_point(|town| town.lon < lon - across);
                for town in towns[first..].iter().take_while(|town| town.lon <= lon + across) {
                    let distance = KM_PER_STEP
                        * (((town.lat - lat) as f32).powi(2) + ((town.lon - lon) as f32 * squeeze).powi(2)).sqrt();
                    let felt = distance / PULL[usize::from(town.size)];
                    if distance <= kilometres && nearest.is_none_or(|(least, _)| felt < least) {
                        nearest = Some((felt, town));
                    }
                }
            }
        }
        nearest.map(|(_, town)| town)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_gazetteer_names_cities_suburbs_and_the_far_side_of_the_date_line() {
        let towns = Towns::from_bytes(include_bytes!("../../www/models/towns.bin")).unwrap();
        let nearest = |lat, lon| towns.nearest(Place::new(lat, lon).unwrap());
        assert_eq!(nearest(48.8584, 2.2945), Some("Paris"));
        assert_eq!(nearest(45.7667, 4.8803), Some("Villeurbanne"));
        assert_eq!(nearest(-16.5, -179.99), Some("Labasa"));
        assert_eq!(nearest(30.0, -40.0), None);
    }
}
