//! `eventshed fit outlines`: countries from TopoJSON, in which neighbours share the arcs of their borders.

use serde::Deserialize;

use crate::plot::Outlines;

#[derive(Deserialize)]
struct Topology {
    transform: Transform,
    /// Each point is a step from the one before.
    arcs: Vec<Vec<[f64; 2]>>,
    objects: Objects,
}

#[derive(Deserialize)]
struct Transform {
    scale: [f64; 2],
    translate: [f64; 2],
}

#[derive(Deserialize)]
struct Objects {
    countries: Countries,
}

#[derive(Deserialize)]
struct Countries {
    geometries: Vec<Geometry>,
}

/// A ring lists its arcs; `!n` is arc `n` backwards.
#[derive(Deserialize)]
#[serde(tag = "type", content = "arcs")]
enum Geometry {
    Polygon(Vec<Vec<i32>>),
    MultiPolygon(Vec<Vec<Vec<i32>>>),
}

pub fn pack(topojson: &str) -> serde_json::Result<Vec<u8>> {
    let Topology { transform, arcs, objects } = serde_json::from_str(topojson)?;
    let arc = |number: i32| {
        let walk = |at: &mut [f64; 2], step: &[f64; 2]| {
            *at = [at[0] + step[0], at[1] + step[1]];
            Some([0, 1].map(|axis| at[axis] * transform.scale[axis] + transform.translate[axis]))
        };
        let mut points: Vec<[f64; 2]> = arcs[number.max(!number) as usize].iter().scan([0.0; 2], walk).collect();
        if number < 0 {
            points.reverse();
        }
        points
    };
    let rings = objects.countries.geometries.into_iter().flat_map(|geometry| match geometry {
        Geometry::Polygon(rings) => rings,
        Geometry::MultiPolygon(polygons) => polygons.concat(),
    });
    Ok(Outlines::pack(rings.map(|ring| ring.into_iter().flat_map(arc).collect())))
}
