//! The UT-image as SVG, with its axes and legend.

use std::fmt::Write;

use plotters::{prelude::*, style::text_anchor::HPos};

use super::chart::{Inks, printable};
use crate::plot::{Colour, Extent, Layout, Paper, Pixel, Scene};

const GUTTER: i32 = 124;
const HEADING: i32 = 80;
const AXIS: i32 = 34;

pub fn image_plot_size(rows: usize) -> Pixel {
    Pixel { x: 860.0, y: (24.0 * rows as f64).clamp(72.0, 520.0) }
}

pub fn image_figure(scene: &Scene) -> String {
    let (mut svg, mut shapes, size) = (String::new(), Shapes::default(), scene.view.size);
    draw_frame(&mut svg, scene).expect("drawing into a string cannot fail");
    scene.draw(&mut shapes);
    // An inner svg clips what it holds.
    let plot = format!(
        "<svg x=\"{GUTTER}\" y=\"{HEADING}\" width=\"{}\" height=\"{}\">{}\"/></svg>\n",
        size.x, size.y, shapes.svg
    );
    svg.insert_str(svg.rfind("</svg>").unwrap_or(0), &plot);
    svg
}

fn draw_frame(svg: &mut String, scene: &Scene) -> Result<(), Box<dyn std::error::Error>> {
    let (view, inks) = (scene.view, Inks::of(scene.theme));
    let area = SVGBackend::with_string(
        svg,
        ((GUTTER + view.size.x as i32 + 16) as u32, (HEADING + view.size.y as i32 + AXIS) as u32),
    )
    .into_drawing_area();
    let title =
        if view.layout == Layout::Time { "Each user’s photos over time" } else { "Each user’s photos in order" };
    inks.heading(&area, title, &scene.dots.legend, scene.theme)?;
    for tick in scene.labelled_ticks() {
        area.draw_text(
            &tick.label,
            &inks.text(HPos::Center),
            (GUTTER + view.pixel_of_x(tick.x) as i32, HEADING + view.size.y as i32 + AXIS / 2),
        )?;
    }
    for (y, label) in scene.row_labels(16) {
        area.draw_text(&printable(&label), &inks.text(HPos::Right), (GUTTER - 10, HEADING + y as i32))?;
    }
    Ok(area.present()?)
}

/// Shapes of one style that follow each other share a path, which keeps the file small. The last path is left open.
#[derive(Default)]
struct Shapes {
    svg: String,
    style: String,
}

impl Shapes {
    fn add(&mut self, style: String, outline: std::fmt::Arguments) {
        if style != self.style {
            _ = write!(self.svg, "{}<path {style} d=\"", if self.svg.is_empty() { "" } else { "\"/>\n" });
            self.style = style;
        }
        _ = self.svg.write_fmt(outline);
    }
}

impl Paper for Shapes {
    type Disc = f64;

    fn scale(&self) -> f64 {
        2.0
    }

    fn fill(&mut self, across: Extent, down: Extent, colour: Colour) {
        let [width, height] = [across, down].map(|extent| extent.length().max(0.5));
        self.add(
            format!("fill=\"{colour}\""),
            format_args!("M{:.1} {:.1}h{width:.1}v{height:.1}h-{width:.1}z", across.from, down.from),
        );
    }

    fn disc(&self, radius: f64) -> f64 {
        radius
    }

    fn stamp(&mut self, radius: &f64, at: Pixel, colour: Colour) {
        let style = format!("stroke=\"{colour}\" stroke-width=\"{:.1}\" stroke-linecap=\"round\"", 2.0 * radius);
        self.add(style, format_args!("M{:.1} {:.1}h.01", at.x, at.y));
    }

    fn line(&mut self, from: Pixel, to: Pixel, colour: Colour) {
        self.add(
            format!("stroke=\"{colour}\" stroke-width=\".5\""),
            format_args!("M{:.1} {:.1}L{:.1} {:.1}", from.x, from.y, to.x, to.y),
        );
    }
}
