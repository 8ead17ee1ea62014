//! The outlines of countries and the names of towns, cut to what one view of the map needs.

use serde::{Deserialize, Serialize};

use super::{Area, Extent, MapView, World};
use crate::collection::{Lists, PackedError, Packing, Towns};

const OUTLINES: Packing = Packing { name: "outlines", version: 1 };
/// Across the world, which makes a step about 600 m.
const STEPS: f64 = 65_536.0;
const TOWNS_TRIED: usize = 600;
/// The room that a town's name keeps clear.
const LABEL_PIXELS: (f64, f64) = (130.0, 56.0);

/// Closed rings, each with the box around it. None jumps at the date line.
pub struct Outlines(Vec<(Vec<World>, Area)>);

impl Outlines {
    /// Takes rings of longitude and latitude.
    pub fn pack(rings: impl Iterator<Item = Vec<[f64; 2]>>) -> Vec<u8> {
        let as_steps = |ring: Vec<[f64; 2]>| {
            let mut points: Vec<World> = ring.into_iter().map(|[lon, lat]| World::at(lat, lon)).collect();
            for next in 1..points.len() {
                points[next].x -= (points[next].x - points[next - 1].x).round();
            }
            // A ring around the pole ends a turn from its start, and is closed along the map's edge.
            let ends = [points[points.len() - 1], points[0]];
            points.extend(
                ends.map(|end| World { y: 1.0, ..end }).into_iter().filter(|_| (ends[0].x - ends[1].x).abs() > 0.5),
            );
            let whole = points.into_iter().map(|point| [point.x, point.y].map(|along| (along * STEPS).round() as i32));
            whole
                .scan([0; 2], |last, next| Some(std::mem::replace(last, next)).map(|[x, y]| [next[0] - x, next[1] - y]))
                .collect::<Vec<_>>()
        };
        OUTLINES.pack(&rings.filter(|ring| ring.len() > 2).map(as_steps).collect::<Vec<_>>())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        let ring = |steps: Vec<[i32; 2]>| {
            let walk = |at: &mut World, [east, south]: [i32; 2]| {
                *at = World { x: at.x + f64::from(east) / STEPS, y: at.y + f64::from(south) / STEPS };
                Some(*at)
            };
            let points: Vec<World> = steps.into_iter().scan(World::default(), walk).collect();
            let around = |along: fn(&World) -> f64| Extent::around(points.iter().map(along)).unwrap_or_default();
            let area = Area { across: around(|point| point.x), down: around(|point| point.y) };
            (points, area)
        };
        Ok(Self(OUTLINES.unpack::<Vec<Vec<[i32; 2]>>>(bytes, |_| true)?.into_iter().map(ring).collect()))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basemap {
    pub land: Lists<World>,
    /// The largest first.
    pub towns: Vec<(World, String)>,
}

impl Basemap {
    /// It reaches half a view further on each side, so that it can be drawn while the next one is made.
    pub fn of(view: &MapView, outlines: &Outlines, towns: &Towns) -> Self {
        let (area, detail, mut land) = (view.area(0.5), 1.2 / view.scale, Lists::default());
        for (turn, (ring, around)) in
            [-1.0, 0.0, 1.0].into_iter().flat_map(|turn| outlines.0.iter().map(move |ring| (turn, ring)))
        {
            let is_visible = around.across.moved(turn).overlaps(area.across) && around.down.overlaps(area.down);
            if is_visible && around.across.length() + around.down.length() > 2.0 * detail {
                let mut points: Vec<World> = ring.iter().map(|point| World { x: point.x + turn, ..*point }).collect();
                points.dedup_by(|next, kept| (next.x - kept.x).abs() + (next.y - kept.y).abs() < detail);
                land.push(clipped(points, area));
            }
        }
        let lats = [area.down.to, area.down.from].map(|y| World { x: 0.0, y }.lat());
        let is_inside = |lon: f64| area.holds(World { x: lon / 360.0 + 0.5, y: area.down.middle() });
        let mut named: Vec<(World, String)> = Vec::new();
        for (name, lat, lon) in towns.largest(lats[0]..=lats[1], is_inside, TOWNS_TRIED) {
            let at = World::at(lat, lon);
            let is_clear = |(other, _): &(World, String)| {
                (other.x - at.x).abs() * view.scale > LABEL_PIXELS.0
                    || (other.y - at.y).abs() * view.scale > LABEL_PIXELS.1
            };
            if named.iter().all(is_clear) {
                named.push((at, name.to_owned()));
            }
        }
        Self { land, towns: named }
    }
}

/// By Sutherland and Hodgman's method: against one side after another.
fn clipped(ring: Vec<World>, Area { across, down }: Area) -> Vec<World> {
    let sides: [&dyn Fn(World) -> f64; 4] =
        [&|point| point.x - across.from, &|point| across.to - point.x, &|point| point.y - down.from, &|point| {
            down.to - point.y
        }];
    sides.into_iter().fold(ring, |ring, depth| {
        let mut kept = Vec::new();
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            let (start, end) = (depth(from), depth(to));
            kept.extend((start >= 0.0).then_some(from));
            if (start >= 0.0) != (end >= 0.0) {
                let share = start / (start - end);
                kept.push(World { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
            }
        }
        kept
    })
}
