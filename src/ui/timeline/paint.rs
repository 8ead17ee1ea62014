//! One frame of the UT-image: the dots as pixels, and the axes as text around them.

use leptos::prelude::*;
use wasm_bindgen::Clamped;
use web_sys::{HtmlCanvasElement, ImageData};

use super::Camera;
use crate::{
    plot::{Pixel, Raster, Scene},
    ui::canvas,
};

const AXIS_HEIGHT: f64 = 26.0;

/// The width left of the plot, for the names of rows.
pub fn gutter(canvas: &HtmlCanvasElement) -> f64 {
    if canvas.client_width() > 560 { 112.0 } else { 72.0 }
}

/// None while the canvas is hidden.
pub fn plot_size(canvas: &HtmlCanvasElement) -> Option<Pixel> {
    let whole = canvas::size(canvas)?;
    Some(Pixel { x: whole.x - gutter(canvas), y: whole.y - AXIS_HEIGHT }).filter(|size| size.x > 0.0 && size.y > 0.0)
}

pub fn paint(camera: Camera, raster: &mut Raster) -> Option<()> {
    let (canvas, dots, matches) = (camera.canvas.get()?, camera.store.dots.get(), camera.matches.read());
    let scene = Scene {
        dots: &dots,
        view: camera.view.get().resized(plot_size(&canvas)?),
        theme: camera.store.theme.get(),
        selected: camera.store.selected.get(),
        band: camera.selection.get().map(|(across, _)| across),
        matches: matches.as_deref().unwrap_or_default(),
        found_row: camera.found_row.get(),
    };
    let (view, scale, gutter) = (scene.view, window().device_pixel_ratio(), gutter(&canvas));
    raster.clear(view.size, scale, scene.theme.paper());
    let is_dense = scene.draw(raster);
    camera.store.image_view.set_value(Some(view));
    camera.shows_density.maybe_update(|shown| std::mem::replace(shown, is_dense) != is_dense);

    let (context, width) = (canvas::context(&canvas)?, raster.width as u32);
    context
        .put_image_data(
            &ImageData::new_with_u8_clamped_array(Clamped(raster.rgba()), width).ok()?,
            (gutter * scale).round(),
            0.0,
        )
        .ok()?;
    context.set_fill_style_str(&scene.theme.shade(176).to_string());
    context.set_text_align("center");
    for tick in scene.labelled_ticks() {
        context.fill_text(&tick.label, gutter + view.pixel_of_x(tick.x), view.size.y + AXIS_HEIGHT / 2.0 + 1.0).ok()?;
    }
    context.set_text_align("right");
    for (y, label) in scene.row_labels((gutter / 7.0) as usize) {
        context.fill_text_with_max_width(&label, gutter - 10.0, y, gutter - 14.0).ok()?;
    }
    Some(())
}
