//! The geometry and pixels of the UT-image, the map and the charts, for any surface.

mod bars;
mod basemap;
mod dots;
mod map;
mod palette;
mod raster;
mod scene;
mod ticks;
mod viewport;

pub use bars::{Bars, Stack};
pub use basemap::{Basemap, Outlines};
pub use dots::{Dots, Hit, Marks, usual_times};
pub use map::{Area, Crowd, MapView, Marker, Tile, World};
pub use palette::{Colour, Ink, Legend, Theme};
pub use raster::Raster;
pub use scene::{Paper, Scene};
pub use ticks::{Tick, round_numbers, ticks};
pub use viewport::{Extent, Layout, Pixel, Viewport};
