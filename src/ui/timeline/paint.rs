//! One frame of the UT-image: the dots as pixels, and the axes as text around them.

use leptos::prelude::*;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d as Context, HtmlCanvasElement, ImageData};

use super::Camera;
use crate::{
    import::grouped_digits,
    plot::{Dots, Extent, Pixel, Raster, Tick, Viewport, time_ticks},
};

const AXIS_HEIGHT: f64 = 26.0;
const LABEL_HEIGHT: f64 = 13.0;
const FONT: &str = "11px Inter, system-ui, sans-serif";

/// The width left of the plot, for the names of rows.
pub fn gutter(canvas: &HtmlCanvasElement) -> f64 {
    if canvas.client_width() > 560 { 112.0 } else { 72.0 }
}

/// None while the canvas is hidden.
pub fn plot_size(canvas: &HtmlCanvasElement) -> Option<Pixel> {
    let size = Pixel {
        x: f64::from(canvas.client_width()) - gutter(canvas),
        y: f64::from(canvas.client_height()) - AXIS_HEIGHT,
    };
    (size.x > 0.0 && size.y > 0.0).then_some(size)
}

#[derive(Default)]
pub struct Painter {
    raster: Raster,
}

impl Painter {
    pub fn paint(&mut self, camera: Camera) -> Option<()> {
        let canvas = camera.canvas.get()?;
        let (view, dots, theme) =
            (camera.view.get().resized(plot_size(&canvas)?), camera.store.dots.get(), camera.store.theme.get());
        let (scale, gutter, paper) = (window().device_pixel_ratio(), gutter(&canvas), theme.paper());
        let ticks = time_ticks(view.times, view.size.x / 96.0);
        let (all_across, all_down) = (Extent { from: 0.0, to: view.size.x }, Extent { from: 0.0, to: view.size.y });

        self.raster.clear(&view, scale, paper);
        if view.row_height() >= LABEL_HEIGHT {
            for row in view.rows_between(0.0, view.size.y).filter(|row| row % 2 == 0) {
                let middle = Extent { from: view.y_of_row(row), to: view.y_of_row(row) };
                self.raster.fill(all_across, middle.padded(0.0, view.row_height()), paper.towards(theme.ink(), 7));
            }
        }
        for x in ticks.iter().map(|tick| view.x_of_time(tick.time)) {
            self.raster.fill(Extent { from: x, to: x }, all_down, paper.towards(theme.ink(), 26));
        }
        let selected = camera.store.selected.get();
        if let Some(((times, _), event)) = camera.selection.get().zip(selected) {
            let band = Extent { from: view.x_of_time(times.from) - 8.0, to: view.x_of_time(times.to) + 8.0 };
            self.raster.fill(band, all_down, paper.towards(theme.event(event, false), 30));
        }
        self.raster.draw_dots(&dots, &view, theme, selected);

        let device = |css: i32| (f64::from(css) * scale).round() as u32;
        let (width, height) = (device(canvas.client_width()), device(canvas.client_height()));
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let context: Context = canvas.get_context("2d").ok()??.unchecked_into();
        context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
        context.clear_rect(0.0, 0.0, gutter + view.size.x + 1.0, view.size.y + AXIS_HEIGHT + 1.0);
        let raster_width = self.raster.width as u32;
        let pixels = ImageData::new_with_u8_clamped_array(Clamped(self.raster.rgba()), raster_width).ok()?;
        context.put_image_data(&pixels, (gutter * scale).round(), 0.0).ok()?;
        context.set_font(FONT);
        context.set_text_baseline("middle");
        context.set_fill_style_str(&paper.towards(theme.ink(), 176).to_string());
        label_times(&context, &view, &ticks, gutter)?;
        label_rows(&context, &view, &dots, gutter)
    }
}

fn label_times(context: &Context, view: &Viewport, ticks: &[Tick], gutter: f64) -> Option<()> {
    context.set_text_align("center");
    for tick in ticks.iter().filter(|tick| view.x_of_time(tick.time) < view.size.x - 20.0) {
        context
            .fill_text(&tick.label, gutter + view.x_of_time(tick.time), view.size.y + AXIS_HEIGHT / 2.0 + 1.0)
            .ok()?;
    }
    Some(())
}

/// Names where they fit, and otherwise each row's rank.
fn label_rows(context: &Context, view: &Viewport, dots: &Dots, gutter: f64) -> Option<()> {
    context.set_text_align("right");
    let has_names = view.row_height() >= LABEL_HEIGHT;
    let round_numbers = (0..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)));
    let step = round_numbers.into_iter().find(|&step| has_names || f64::from(step) * view.row_height() >= 56.0)?;
    for row in view.rows_between(0.0, view.size.y).filter(|row| (row + 1) % step == 0) {
        let label = if has_names {
            shortened(dots.row_names.get(row), (gutter / 7.0) as usize)
        } else {
            format!("user {}", grouped_digits(row as usize + 1))
        };
        if (4.0..view.size.y - 4.0).contains(&view.y_of_row(row)) {
            context.fill_text_with_max_width(&label, gutter - 10.0, view.y_of_row(row), gutter - 14.0).ok()?;
        }
    }
    Some(())
}

fn shortened(name: &str, most: usize) -> String {
    if name.chars().count() > most { name.chars().take(most - 1).chain(['…']).collect() } else { name.to_owned() }
}
