//! Dots into pixels. A canvas call for each of half a million dots would take seconds.

use super::{Colour, Dots, Extent, Theme, Viewport};

/// How far dots outside the selection fade, out of 256.
const FADE: u32 = 176;

#[derive(Default)]
pub struct Raster {
    pub width: usize,
    pub height: usize,
    /// Device pixels in one CSS pixel.
    scale: f64,
    pixels: Vec<Colour>,
    rgba: Vec<[u8; 4]>,
}

/// A disc with a soft edge: how much of each pixel it covers, out of 256.
struct Disc {
    reach: isize,
    cover: Vec<u32>,
}

impl Disc {
    fn new(radius: f64) -> Self {
        let reach = (radius - 0.5).ceil().max(0.0) as isize;
        let cover = |x: isize, y: isize| ((radius + 0.5 - (x as f64).hypot(y as f64)).clamp(0.0, 1.0) * 256.0) as u32;
        Self { reach, cover: (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| cover(x, y))).collect() }
    }
}

impl Raster {
    pub fn clear(&mut self, view: &Viewport, scale: f64, paper: Colour) {
        (self.width, self.height, self.scale) =
            ((view.size.x * scale).ceil() as usize, (view.size.y * scale).ceil() as usize, scale);
        self.pixels.clear();
        self.pixels.resize(self.width * self.height, paper);
    }

    /// A rectangle in CSS pixels, at least one device pixel each way.
    pub fn fill(&mut self, across: Extent, down: Extent, colour: Colour) {
        let device = |extent: Extent, size: usize| {
            let from = (extent.from * self.scale).floor();
            (from as usize).min(size)..((extent.to * self.scale).floor().max(from + 1.0) as usize).min(size)
        };
        let columns = device(across, self.width);
        for y in device(down, self.height) {
            self.pixels[y * self.width..][columns.clone()].fill(colour);
        }
    }

    pub fn draw_dots(&mut self, dots: &Dots, view: &Viewport, theme: Theme, selected: Option<u32>) {
        let radius = (0.42 * view.row_height()).clamp(if dots.events.len() > 150_000 { 0.8 } else { 1.25 }, 4.5);
        let disc = Disc::new(radius * self.scale);
        let times = Extent { from: view.time_at_x(-2.0 * radius), to: view.time_at_x(view.size.x + 2.0 * radius) };
        let mut chosen = Vec::new();
        for row in view.rows_between(-radius, view.size.y + radius) {
            let (y, visible) = (view.y_of_row(row), dots.within(row, times));
            let mut last = (f64::MIN, u32::MAX);
            for (&time, &event) in dots.times.items()[visible.clone()].iter().zip(&dots.events[visible]) {
                let x = view.x_of_time(time);
                if (x - last.0) * self.scale < 1.0 && event == last.1 {
                    continue;
                }
                let colour = theme.event(event, dots.is_single[event as usize]);
                let is_faded = selected.is_some_and(|selected| selected != event);
                let colour = if is_faded { colour.towards(theme.paper(), FADE) } else { colour };
                if event == last.1 && radius > 2.0 && x - last.0 > 2.0 * radius {
                    let link = Extent { from: last.0 + radius, to: x };
                    self.fill(link, Extent { from: y - 0.5, to: y + 1.5 }, colour.towards(theme.paper(), 140));
                }
                last = (x, event);
                if selected == Some(event) {
                    chosen.push((x, y, colour));
                } else {
                    self.stamp(&disc, x, y, colour);
                }
            }
        }
        let chosen_radius = (radius + 0.5).max(3.0);
        let (ring, disc) = (Disc::new((chosen_radius + 1.25) * self.scale), Disc::new(chosen_radius * self.scale));
        chosen.iter().for_each(|&(x, y, _)| self.stamp(&ring, x, y, theme.ink()));
        chosen.iter().for_each(|&(x, y, colour)| self.stamp(&disc, x, y, colour));
    }

    fn stamp(&mut self, disc: &Disc, x: f64, y: f64, colour: Colour) {
        let (left, top) =
            ((x * self.scale).floor() as isize - disc.reach, (y * self.scale).floor() as isize - disc.reach);
        for (y, covers) in (top..).zip(disc.cover.chunks(2 * disc.reach as usize + 1)) {
            for (x, &cover) in (left..).zip(covers) {
                if (x as usize) < self.width && (y as usize) < self.height {
                    let pixel = &mut self.pixels[y as usize * self.width + x as usize];
                    *pixel = pixel.towards(colour, cover);
                }
            }
        }
    }

    pub fn rgba(&mut self) -> &[u8] {
        self.rgba.clear();
        self.rgba.extend(self.pixels.iter().map(|colour| (colour.0 << 8 | 0xff).to_be_bytes()));
        self.rgba.as_flattened()
    }
}
