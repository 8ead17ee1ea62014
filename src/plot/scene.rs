//! One frame of the UT-image: its grid, its dots or their density, and the cuts and joins between them.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Colour, Dots, Extent, Ink, Marks, Pixel, Theme, Tick, Viewport, round_numbers, ticks};

/// How far dots outside the selection or the filter fade, out of 256.
const FADE: u32 = 190;
/// Rows this many pixels high have names.
const NAMED_ROW: f64 = 13.0;
const HALF_A_LABEL: f64 = 20.0;
const MOST_DISCS: usize = 40_000;
const MOST_JOINED_DOTS: usize = 8000;
/// A cell is at its darkest with two to the power of this many photos.
const DENSITY_STEPS: u32 = 7;

/// Pixels on the screen, or shapes in a figure. Lengths are in CSS pixels.
pub trait Paper {
    type Disc;

    /// How many of its finest steps make a CSS pixel.
    fn scale(&self) -> f64;
    /// At least one step each way.
    fn fill(&mut self, across: Extent, down: Extent, colour: Colour);
    fn disc(&self, radius: f64) -> Self::Disc;
    fn stamp(&mut self, disc: &Self::Disc, at: Pixel, colour: Colour);
    /// As thin as can be.
    fn line(&mut self, from: Pixel, to: Pixel, colour: Colour);
}

pub struct Scene<'a> {
    pub dots: &'a Dots,
    pub view: Viewport,
    pub theme: Theme,
    pub selected: Option<u32>,
    /// The stretch across that the selected event covers.
    pub band: Option<Extent>,
    /// By event: whether it passes the filter. Empty without one.
    pub matches: &'a [bool],
    pub found_row: Option<u32>,
}

impl Scene<'_> {
    fn ticks(&self) -> Vec<Tick> {
        ticks(self.view.layout, self.view.across, self.view.size.x / 96.0)
    }

    /// Those that leave room for their label.
    pub fn labelled_ticks(&self) -> impl Iterator<Item = Tick> {
        self.ticks().into_iter().filter(|tick| self.view.pixel_of_x(tick.x) < self.view.size.x - HALF_A_LABEL)
    }

    /// Each with its height on screen: names where they fit, and otherwise some ranks.
    pub fn row_labels(&self, most_letters: usize) -> Vec<(f64, String)> {
        let (view, has_names) = (&self.view, self.view.row_height() >= NAMED_ROW);
        let step =
            round_numbers().find(|&step| has_names || f64::from(step) * view.row_height() >= 56.0).unwrap_or(u32::MAX);
        let label = |row: u32| match self.dots.row_names.get(row) {
            _ if !has_names => format!("user {}", crate::import::grouped_digits(row as usize + 1)),
            name if name.chars().count() > most_letters => name.chars().take(most_letters - 1).chain(['…']).collect(),
            name => name.to_owned(),
        };
        let rows = self
            .rows(0.0)
            .filter(|&row| (row + 1) % step == 0 && (4.0..view.size.y - 4.0).contains(&view.y_of_row(row)));
        rows.map(|row| (view.y_of_row(row), label(row))).collect()
    }

    fn rows(&self, margin: f64) -> Range<u32> {
        let rows = self.view.rows_between(-margin, self.view.size.y + margin);
        rows.start..rows.end.min(self.dots.xs.len() as u32)
    }

    /// True if it shows density, since the photos outnumber the room for them.
    pub fn draw(&self, paper: &mut impl Paper) -> bool {
        let view = &self.view;

        self.draw_grid(paper);
        let radius = (0.42 * view.row_height()).clamp(1.25, 4.5);
        let across = Extent { from: view.x_at_pixel(-2.0 * radius), to: view.x_at_pixel(view.size.x + 2.0 * radius) };
        let visible: Vec<(f64, Range<usize>)> =
            self.rows(radius).map(|row| (view.y_of_row(row), self.dots.within(row, across))).collect();
        let count: usize = visible.iter().map(|(_, dots)| dots.len()).sum();
        let is_dense = count > MOST_DISCS && view.row_height() < 3.0;
        if is_dense {
            self.draw_density(paper, &visible);
        } else {
            if self.dots.marks == Marks::Joins && count < MOST_JOINED_DOTS && view.row_height() >= 4.0 {
                self.draw_joins(paper, &visible);
            }
            self.draw_discs(paper, &visible, radius);
        }
        self.draw_selection(paper, &visible, (radius + 0.5).max(3.0));
        is_dense
    }

    fn draw_grid(&self, paper: &mut impl Paper) {
        let (view, theme) = (&self.view, self.theme);
        let (all_across, all_down) = (Extent { from: 0.0, to: view.size.x }, Extent { from: 0.0, to: view.size.y });
        let band_of = |row: u32| Extent::at(view.y_of_row(row)).padded(0.0, view.row_height());
        for row in self.rows(0.0).filter(|row| view.row_height() >= NAMED_ROW && row % 2 == 0) {
            paper.fill(all_across, band_of(row), theme.shade(7));
        }
        let highlight = theme.paper().towards(theme.colour(Ink::BLUE), 26);
        self.found_row.into_iter().for_each(|row| {
            paper.fill(all_across, band_of(row).padded(0.0, 5.0), theme.paper().towards(theme.colour(Ink::AMBER), 70))
        });
        if let Some(band) = self.band {
            paper.fill(
                Extent { from: view.pixel_of_x(band.from) - 8.0, to: view.pixel_of_x(band.to) + 8.0 },
                all_down,
                highlight,
            );
        }
        self.ticks().iter().for_each(|tick| paper.fill(Extent::at(view.pixel_of_x(tick.x)), all_down, theme.shade(24)));
    }

    #[inline]
    fn is_faded(&self, dot: usize) -> bool {
        self.matches.get(self.dots.events[dot] as usize) == Some(&false)
    }

    fn colour(&self, ink: Ink, is_faded: bool) -> Colour {
        let fade = if is_faded {
            FADE
        } else if self.selected.is_some() {
            FADE / 2
        } else {
            0
        };
        self.theme.colour(ink).towards(self.theme.paper(), fade)
    }

    fn draw_density(&self, paper: &mut impl Paper, visible: &[(f64, Range<usize>)]) {
        // A whole number of the paper's steps, so that cells are sharp.
        let side = (1.5 * paper.scale()).round().max(1.0) / paper.scale();
        let (per_pixel, [columns, rows]) =
            (1.0 / side, [self.view.size.x, self.view.size.y].map(|length| (length / side).ceil() as usize));
        // Each cell's count, and the standing and ink of the dot that it shows: a match before a faded one, a hue before grey.
        let mut cells = vec![(0u16, 0u8, Ink::FAINT); columns * rows];
        let (origin, per_x) = (self.view.across.from, per_pixel * self.view.size.x / self.view.across.length());
        for (y, dots) in visible.iter().filter(|(y, _)| *y >= 0.0) {
            let Some(line) = cells.chunks_mut(columns).nth((y * per_pixel) as usize) else { continue };
            for (dot, (&x, &ink)) in
                dots.clone().zip(self.dots.xs.items()[dots.clone()].iter().zip(&self.dots.inks[dots.clone()]))
            {
                let Some(cell) = line.get_mut(((x - origin) * per_x) as usize) else { continue };
                let standing = 2 * u8::from(!self.is_faded(dot)) + u8::from(ink.is_a_hue());
                *cell = if standing >= cell.1 {
                    (cell.0.saturating_add(1), standing, ink)
                } else {
                    (cell.0.saturating_add(1), cell.1, cell.2)
                };
            }
        }
        for (at, &(count, standing, ink)) in cells.iter().enumerate().filter(|(_, cell)| cell.0 > 0) {
            let (colour, depth) = (self.colour(ink, standing < 2), count.ilog2().min(DENSITY_STEPS));
            let colour = match depth {
                _ if standing < 2 => colour,
                0..=2 => self.theme.paper().towards(colour, 140 + 58 * depth),
                _ => colour.towards(self.theme.text(), 24 * (depth - 2)),
            };
            let [across, down] = [at % columns, at / columns]
                .map(|cell| Extent { from: cell as f64 * side + 1e-6, to: (cell + 1) as f64 * side + 1e-6 });
            paper.fill(across, down, colour);
        }
    }

    /// A line from each row's first dot of a group to that of the row above.
    fn draw_joins(&self, paper: &mut impl Paper, visible: &[(f64, Range<usize>)]) {
        let mut last_seen = HashMap::<u32, Pixel>::new();
        for (y, dot) in visible
            .iter()
            .flat_map(|(y, dots)| dots.clone().map(move |dot| (*y, dot)))
            .filter(|&(_, dot)| !self.is_faded(dot))
        {
            let here = Pixel { x: self.view.pixel_of_x(self.dots.xs.items()[dot]), y };
            let above = last_seen.entry(self.dots.groups()[dot]).or_insert(here);
            if above.y < y {
                paper.line(std::mem::replace(above, here), here, self.colour(self.dots.inks[dot], false));
            }
        }
    }

    fn draw_discs(&self, paper: &mut impl Paper, visible: &[(f64, Range<usize>)], radius: f64) {
        let (disc, groups) = (paper.disc(radius), self.dots.groups());
        let has_marks = radius > 2.0 && self.dots.marks != Marks::Nothing;
        // Faded dots first, so that they hide nothing.
        for (y, dots, are_faded) in
            [true, false].into_iter().flat_map(|are_faded| visible.iter().map(move |(y, dots)| (*y, dots, are_faded)))
        {
            let mut last: Option<(f64, u32, Ink)> = None;
            for dot in dots.clone().filter(|&dot| self.is_faded(dot) == are_faded) {
                let (x, group, ink) =
                    (self.view.pixel_of_x(self.dots.xs.items()[dot]), groups[dot], self.dots.inks[dot]);
                let colour = self.colour(ink, are_faded);
                match last {
                    Some((last_x, _, last_ink)) if (x - last_x) * paper.scale() < 1.0 && last_ink == ink => continue,
                    Some((last_x, last_group, _)) if has_marks && x - last_x > 2.0 * radius => {
                        if last_group == group {
                            let link = Extent { from: last_x + radius, to: x };
                            paper.fill(
                                link,
                                Extent { from: y - 0.5, to: y + 1.5 },
                                colour.towards(self.theme.paper(), 140),
                            );
                        } else if self.dots.marks == Marks::Cuts {
                            paper.fill(
                                Extent::at(x.midpoint(last_x)),
                                Extent::at(y).padded(0.0, 3.0 * radius),
                                self.theme.shade(150),
                            );
                        }
                    }
                    _ => {}
                }
                last = Some((x, group, ink));
                paper.stamp(&disc, Pixel { x, y }, colour);
            }
        }
    }

    fn draw_selection(&self, paper: &mut impl Paper, visible: &[(f64, Range<usize>)], radius: f64) {
        let Some(selected) = self.selected else { return };
        let own = visible.iter().flat_map(|(y, dots)| {
            dots.clone().filter(|&dot| self.dots.events[dot] == selected).map(move |dot| (dot, *y))
        });
        let mut drawn = hashbrown::HashSet::new();
        let own =
            own.map(|(dot, y)| (Pixel { x: self.view.pixel_of_x(self.dots.xs.items()[dot]), y }, self.dots.inks[dot]));
        let own: Vec<_> = own.filter(|(at, _)| drawn.insert(((at.x / 2.0) as i32, (at.y / 2.0) as i32))).collect();
        let (ring, disc) = (paper.disc(radius + 1.25), paper.disc(radius));
        own.iter().for_each(|&(at, _)| paper.stamp(&ring, at, self.theme.text()));
        own.iter().for_each(|&(at, ink)| paper.stamp(&disc, at, self.theme.colour(ink)));
    }
}
