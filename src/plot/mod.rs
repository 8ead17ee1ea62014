//! The geometry and pixels of the UT-image, for any surface.

mod dots;
mod palette;
mod raster;
mod ticks;
mod viewport;

pub use dots::{Dots, Hit};
pub use palette::{Colour, Theme};
pub use raster::Raster;
pub use ticks::{Tick, time_ticks};
pub use viewport::{Extent, Pixel, Viewport};
