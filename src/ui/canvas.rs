//! What the UT-image and the map share: a canvas that is sharp on any screen, painted at most once a frame.

use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d as Context, HtmlCanvasElement};

use super::browser;
use crate::plot::Pixel;

pub const FONT: &str = "11px Inter, system-ui, sans-serif";

/// None while the canvas is hidden.
pub fn size(canvas: &HtmlCanvasElement) -> Option<Pixel> {
    let size = Pixel { x: canvas.client_width().into(), y: canvas.client_height().into() };
    (size.x > 0.0 && size.y > 0.0).then_some(size)
}

/// Cleared, and measured in CSS pixels.
pub fn context(canvas: &HtmlCanvasElement) -> Option<Context> {
    let (size, scale) = (size(canvas)?, window().device_pixel_ratio());
    let [width, height] = [size.x, size.y].map(|css| (css * scale).round() as u32);
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
    let context: Context = canvas.get_context("2d").ok()??.unchecked_into();
    context.set_transform(scale, 0.0, 0.0, scale, 0.0, 0.0).ok()?;
    context.clear_rect(0.0, 0.0, size.x + 1.0, size.y + 1.0);
    context.set_font(FONT);
    context.set_text_baseline("middle");
    Some(context)
}

/// Paints in the next frame whenever anything that `track` reads has changed.
pub fn paint_on_change(track: impl Fn() + 'static, paint: impl Fn() + Copy + 'static) {
    let is_due = StoredValue::new(false);
    Effect::new(move || {
        track();
        if !std::mem::replace(&mut *is_due.write_value(), true) {
            spawn_local(async move {
                browser::next_frame().await;
                // The component may have gone in the meantime.
                if is_due.try_set_value(false).is_none() {
                    untrack(paint);
                }
            });
        }
    });
}
