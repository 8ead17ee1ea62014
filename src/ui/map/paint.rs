//! One frame of the map.

use std::f64::consts::TAU;

use leptos::prelude::*;
use web_sys::CanvasRenderingContext2d as Context;

use super::Camera;
use crate::{
    plot::{Basemap, Colour, Crowd, Ink, MapView, Pixel, Theme},
    ui::canvas,
};

/// More photos than this are drawn as specks without a rim.
const MOST_RIMMED: usize = 600;

struct Pen {
    context: Context,
    view: MapView,
    theme: Theme,
}

pub fn paint(camera: Camera) -> Option<()> {
    let canvas = camera.canvas.get()?;
    let pen = Pen {
        view: camera.view.get().resized(canvas::size(&canvas)?),
        context: canvas::context(&canvas)?,
        theme: camera.store.theme.get(),
    };
    let (basemap, selected) = (camera.basemap.read(), camera.contents.selected.get());
    pen.land(&basemap);
    if camera.store.shows_streets.get() {
        pen.context.set_global_alpha(if pen.theme == Theme::Dark { 0.45 } else { 0.8 });
        for (tile, image) in pen.view.tiles().iter().filter_map(|tile| Some((tile, camera.tiles.image(tile)?))) {
            pen.context
                .draw_image_with_html_image_element_and_dw_and_dh(
                    &image,
                    tile.corner.x,
                    tile.corner.y,
                    tile.side,
                    tile.side,
                )
                .ok()?;
        }
    }
    let markers = camera.contents.markers.read();
    let crowds = pen.view.crowds(&markers);
    pen.context.set_global_alpha(if selected.is_some() { 0.3 } else { 1.0 });
    crowds.iter().rev().for_each(|crowd| pen.crowd(crowd));
    pen.context.set_global_alpha(1.0);
    let own = markers.iter().find(|marker| Some(marker.event) == selected);
    let (places, colour) = (
        camera.contents.places.read(),
        pen.theme.colour(own.map(|marker| marker.ink).filter(|ink| ink.is_a_hue()).unwrap_or(Ink::BLUE)),
    );
    let is_rimmed = places.len() <= MOST_RIMMED;
    places.iter().for_each(|&place| {
        pen.disc(
            pen.view.pixel_of(place),
            if is_rimmed { 4.0 } else { 2.5 },
            colour,
            is_rimmed.then(|| pen.theme.text()),
        )
    });
    own.filter(|_| places.is_empty())
        .iter()
        .for_each(|marker| pen.disc(pen.view.pixel_of(marker.at), 8.0, colour, Some(pen.theme.text())));
    if !camera.store.shows_streets.get() {
        pen.towns(&basemap, &crowds);
    }
    pen.ruler();
    camera.crowds.set_value(crowds);
    Some(())
}

impl Pen {
    fn fill(&self, colour: Colour) {
        self.context.set_fill_style_str(&colour.to_string());
    }

    fn stroke(&self, colour: Colour, width: f64) {
        self.context.set_stroke_style_str(&colour.to_string());
        self.context.set_line_width(width);
    }

    fn land(&self, basemap: &Basemap) {
        self.fill(self.theme.sea());
        self.context.fill_rect(0.0, 0.0, self.view.size.x, self.view.size.y);
        self.fill(self.theme.shade(8));
        self.stroke(self.theme.shade(44), 0.75);
        for ring in basemap.land.iter() {
            self.context.begin_path();
            ring.iter().map(|&point| self.view.plain_pixel_of(point)).for_each(|at| self.context.line_to(at.x, at.y));
            self.context.fill();
            self.context.stroke();
        }
    }

    fn disc(&self, at: Pixel, radius: f64, colour: Colour, rim: Option<Colour>) {
        self.context.begin_path();
        _ = self.context.arc(at.x, at.y, radius, 0.0, TAU);
        self.fill(colour);
        self.context.fill();
        if let Some(rim) = rim {
            self.stroke(rim, 1.25);
            self.context.stroke();
        }
    }

    /// A lone event is a disc; several are a ring around their number.
    fn crowd(&self, crowd: &Crowd) {
        self.disc(crowd.at, crowd.radius(), self.theme.colour(crowd.first.ink), Some(self.theme.paper()));
        if crowd.count > 1 {
            self.disc(crowd.at, crowd.radius() - 3.0, self.theme.paper(), None);
            self.fill(self.theme.text());
            self.context.set_text_align("center");
            let count = if crowd.count < 1000 { crowd.count.to_string() } else { format!("{}k", crowd.count / 1000) };
            _ = self.context.fill_text(&count, crowd.at.x, crowd.at.y + 0.5);
        }
    }

    fn towns(&self, basemap: &Basemap, crowds: &[Crowd]) {
        self.context.set_text_align("center");
        self.context.set_line_join("round");
        self.fill(self.theme.shade(170));
        self.stroke(self.theme.shade(8), 3.0);
        for (at, name) in basemap.towns.iter().map(|(at, name)| (self.view.pixel_of(*at), name)) {
            // A name steps below the marker that would hide it.
            let under = crowds
                .iter()
                .find(|crowd| (crowd.at.y - at.y).abs() < crowd.radius() + 5.0 && (crowd.at.x - at.x).abs() < 36.0);
            let y = under.map_or(at.y, |crowd| crowd.at.y + crowd.radius() + 8.0);
            _ = self.context.stroke_text(name, at.x, y).and_then(|()| self.context.fill_text(name, at.x, y));
        }
    }

    fn ruler(&self) {
        let ((distance, length), y) = (self.view.ruler(), self.view.size.y - 12.0);
        self.fill(self.theme.shade(176));
        self.context.fill_rect(12.0, y, length, 1.5);
        self.context.set_text_align("left");
        _ = self.context.fill_text(&distance, 12.0, y - 8.0);
    }
}
