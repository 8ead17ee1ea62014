//! Turning times in UTC into the photographer's own.

use std::sync::LazyLock;

use jiff::{
    Timestamp,
    tz::{TimeZone, TimeZoneDatabase},
};
use serde::{Deserialize, Serialize};

use super::{Collection, MINUTE, Packing, Place, Time, Zone};

const PACKING: Packing = Packing { name: "zones", version: 1 };
const CELLS_A_DEGREE: f64 = 10.0;

/// The zone of each cell of the globe.
#[derive(Default, Serialize, Deserialize)]
pub struct ZoneMap {
    names: Vec<String>,
    /// From the south. Each run of cells, from the west, has its first cell and its zone.
    rows: Vec<Vec<(u16, u16)>>,
}

static MAP: LazyLock<(ZoneMap, Vec<Option<TimeZone>>)> = LazyLock::new(|| {
    let map: ZoneMap =
        PACKING.unpack(include_bytes!("../../www/models/zones.bin"), |_| true).expect("the built-in zones are whole");
    let zones = map.names.iter().map(|name| zone_named(name)).collect();
    (map, zones)
});

impl ZoneMap {
    /// From a line for each row, with the name of each cell's zone and spaces between.
    pub fn pack(grid: &str) -> Vec<u8> {
        let mut map = Self::default();
        for line in grid.lines() {
            let (cells, mut runs, mut first): (Vec<&str>, _, _) = (line.split(' ').collect(), Vec::new(), 0);
            for run in cells.chunk_by(|a, b| a == b) {
                let zone = map.names.iter().position(|name| name == run[0]).unwrap_or(map.names.len());
                map.names.extend((zone == map.names.len()).then(|| run[0].to_owned()));
                runs.push((first, zone as u16));
                first += run.len() as u16;
            }
            map.rows.push(runs);
        }
        PACKING.pack(&map)
    }
}

/// By the built-in rules, never the machine's, so that all machines agree.
pub fn zone_named(name: &str) -> Option<TimeZone> {
    TimeZoneDatabase::bundled().get(name).ok().filter(|zone| !zone.is_unknown())
}

fn zone_at(place: Place) -> Option<&'static TimeZone> {
    let (map, zones) = &*MAP;
    let runs = &map.rows[(((place.lat.value() + 90.0) * CELLS_A_DEGREE) as usize).min(map.rows.len() - 1)];
    let cell = ((place.lon.value() + 180.0) * CELLS_A_DEGREE) as u16;
    zones[usize::from(runs[runs.partition_point(|&(first, _)| first <= cell) - 1].1)].as_ref()
}

fn localised(time: Time, place: Option<Place>, chosen: Option<&TimeZone>) -> Option<Time> {
    let utc = match time.zone {
        // Programs write UTC as +00:00 too.
        Zone::Utc | Zone::OffsetMinutes(0) => time.wall,
        Zone::ChosenMinutes(minutes) => time.wall - i64::from(minutes) * MINUTE,
        Zone::Local | Zone::OffsetMinutes(_) => return None,
    };
    let (zone, mark): (_, fn(i16) -> Zone) = match place.and_then(zone_at) {
        Some(zone) => (zone, Zone::OffsetMinutes),
        None => (chosen.filter(|_| time.zone != Zone::OffsetMinutes(0))?, Zone::ChosenMinutes),
    };
    let minutes = (zone.to_offset(Timestamp::from_second(utc).ok()?).seconds() / 60) as i16;
    Some(Time { wall: utc + i64::from(minutes) * MINUTE, zone: mark(minutes), ..time })
}

impl Collection {
    /// By the zone of each photo's place, or else by `chosen`. Keys stay as they are, so corrections hold.
    pub fn localise(&mut self, chosen: Option<&TimeZone>) {
        for ((taken, uploaded), &place) in self.taken.iter_mut().zip(&mut self.uploaded).zip(&self.places) {
            if let Some(time) = taken.as_mut().or(uploaded.as_mut()) {
                *time = localised(*time, place, chosen).unwrap_or(*time);
            }
        }
    }

    pub fn count_in(&self, is_wanted: impl Fn(Zone) -> bool) -> usize {
        self.all().filter(|&photo| is_wanted(self.zone(photo))).count()
    }

    /// That of the time by which it is placed.
    pub fn zone(&self, photo: u32) -> Zone {
        self.taken[photo as usize].or(self.uploaded[photo as usize]).map_or(Zone::Local, |time| time.zone)
    }
}
