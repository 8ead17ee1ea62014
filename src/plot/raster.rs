//! Pixels, and the few shapes that are drawn into them. A canvas call for each of half a million dots takes seconds.

use super::{Colour, Extent, Paper, Pixel};

/// Out of 256.
const LINE_STRENGTH: f64 = 150.0;

#[derive(Default)]
pub struct Raster {
    pub width: usize,
    height: usize,
    /// Device pixels in one CSS pixel.
    scale: f64,
    pixels: Vec<Colour>,
    rgba: Vec<[u8; 4]>,
}

/// A disc with a soft edge: how much of each pixel it covers, out of 256.
pub struct Disc {
    reach: isize,
    cover: Vec<u32>,
}

impl Raster {
    pub fn clear(&mut self, size: Pixel, scale: f64, paper: Colour) {
        (self.width, self.height, self.scale) =
            ((size.x * scale).ceil() as usize, (size.y * scale).ceil() as usize, scale);
        self.pixels.clear();
        self.pixels.resize(self.width * self.height, paper);
    }

    #[inline]
    fn blend(&mut self, x: isize, y: isize, colour: Colour, cover: u32) {
        if (x as usize) < self.width && (y as usize) < self.height {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = pixel.towards(colour, cover);
        }
    }

    pub fn rgba(&mut self) -> &[u8] {
        self.rgba.clear();
        self.rgba.extend(self.pixels.iter().map(|colour| (colour.0 << 8 | 0xff).to_be_bytes()));
        self.rgba.as_flattened()
    }
}

impl Paper for Raster {
    type Disc = Disc;

    fn scale(&self) -> f64 {
        self.scale
    }

    fn disc(&self, css_radius: f64) -> Disc {
        let radius = css_radius * self.scale;
        let reach = (radius - 0.5).ceil().max(0.0) as isize;
        let cover = |x: isize, y: isize| ((radius + 0.5 - (x as f64).hypot(y as f64)).clamp(0.0, 1.0) * 256.0) as u32;
        Disc { reach, cover: (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| cover(x, y))).collect() }
    }

    fn fill(&mut self, across: Extent, down: Extent, colour: Colour) {
        let device = |extent: Extent, size: usize| {
            let from = (extent.from * self.scale).floor();
            (from as usize).min(size)..((extent.to * self.scale).floor().max(from + 1.0) as usize).min(size)
        };
        let columns = device(across, self.width);
        for y in device(down, self.height) {
            self.pixels[y * self.width..][columns.clone()].fill(colour);
        }
    }

    fn stamp(&mut self, disc: &Disc, at: Pixel, colour: Colour) {
        let (left, top) =
            ((at.x * self.scale).floor() as isize - disc.reach, (at.y * self.scale).floor() as isize - disc.reach);
        for (y, covers) in (top..).zip(disc.cover.chunks(2 * disc.reach as usize + 1)) {
            (left..).zip(covers).for_each(|(x, &cover)| self.blend(x, y, colour, cover));
        }
    }

    fn line(&mut self, from: Pixel, to: Pixel, colour: Colour) {
        let (across, down) = ((to.x - from.x) * self.scale, (to.y - from.y) * self.scale);
        let (steps, is_steep) = (across.abs().max(down.abs()).max(1.0), down.abs() > across.abs());
        for step in 0..steps as usize {
            let (x, y) =
                (from.x * self.scale + across * step as f64 / steps, from.y * self.scale + down * step as f64 / steps);
            let (left, top) = (x.floor() as isize, y.floor() as isize);
            let (beside, share) =
                if is_steep { ((left + 1, top), x - x.floor()) } else { ((left, top + 1), y - y.floor()) };
            self.blend(left, top, colour, (LINE_STRENGTH * (1.0 - share)) as u32);
            self.blend(beside.0, beside.1, colour, (LINE_STRENGTH * share) as u32);
        }
    }
}
