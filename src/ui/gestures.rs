//! Wheel, drag, pinch, click and keys, on anything that pans and zooms.

use leptos::{ev, html::Canvas, prelude::*};
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::widgets::{Glyph, IconButton};
use crate::plot::Pixel;

/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 5.0;
const KEY_STEP: f64 = 80.0;

/// Pixels are measured from the top left of the canvas.
pub trait Surface: Copy + Send + Sync + 'static {
    fn canvas(self) -> NodeRef<Canvas>;
    fn pan(self, by: Pixel);
    /// Factors above 1 zoom in: across, and down. None is about the middle.
    fn zoom(self, about: Option<Pixel>, factors: [f64; 2]);
    fn show_all(self);
    fn show_selection(self);
    /// None once the pointer has left.
    fn hover(self, at: Option<Pixel>);
    /// `reach` is how far from `at` the user may have meant.
    fn click(self, at: Pixel, reach: f64, with_shift: bool);
}

#[derive(Clone, Copy)]
struct Gestures<Moved> {
    surface: Moved,
    pressed: StoredValue<Vec<(i32, Pixel)>>,
    travelled: StoredValue<f64>,
}

fn pixel(event: &MouseEvent) -> Pixel {
    Pixel { x: event.offset_x().into(), y: event.offset_y().into() }
}

pub fn movable_canvas(surface: impl Surface, label: &'static str) -> impl IntoView {
    let gestures = Gestures { surface, pressed: StoredValue::new(Vec::new()), travelled: StoredValue::new(0.0) };
    leptos::html::canvas()
        .node_ref(surface.canvas())
        .tabindex("0")
        .role("img")
        .aria_label(label)
        .on(ev::wheel, move |event| gestures.wheel(&event))
        .on(ev::pointerdown, move |event| gestures.press(&event))
        .on(ev::pointermove, move |event| gestures.slide(&event))
        .on(ev::pointerup, move |event| gestures.release(&event))
        .on(ev::pointercancel, move |event| gestures.lose(&event))
        .on(ev::pointerleave, move |_| surface.hover(None))
        .on(ev::dblclick, move |_| surface.show_selection())
        .on(ev::keydown, move |event| gestures.key(&event))
}

pub fn zoom_buttons(surface: impl Surface) -> impl IntoView {
    view! {
        <div class="zoom">
            <IconButton glyph=Glyph::Remove label="Zoom out" action=move |()| surface.zoom(None, [0.5; 2]) />
            <IconButton glyph=Glyph::Add label="Zoom in" action=move |()| surface.zoom(None, [2.0; 2]) />
            <IconButton glyph=Glyph::Fit label="Show all" action=move |()| surface.show_all() />
        </div>
    }
}

impl<Moved: Surface> Gestures<Moved> {
    fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
        if across.abs() > down.abs() && !event.shift_key() {
            return self.surface.pan(Pixel { x: -across, y: 0.0 });
        }
        // A pinch on a trackpad arrives as a wheel with Control, in much smaller steps.
        let factor = (-(down + across) * if event.ctrl_key() { 0.01 } else { 0.003 }).clamp(-1.0, 1.0).exp();
        self.surface.zoom(
            Some(pixel(event)),
            [event.alt_key(), event.shift_key()].map(|is_held| if is_held { 1.0 } else { factor }),
        );
    }

    fn press(self, event: &PointerEvent) {
        if event.button() == 0 {
            self.surface
                .canvas()
                .get_untracked()
                .iter()
                .for_each(|canvas| _ = canvas.set_pointer_capture(event.pointer_id()));
            self.pressed.write_value().push((event.pointer_id(), pixel(event)));
            self.travelled.set_value(if self.pressed.read_value().len() > 1 { CLICK_SLOP } else { 0.0 });
        }
    }

    fn slide(self, event: &PointerEvent) {
        let (mut pressed, to) = (self.pressed.write_value(), pixel(event));
        let Some(own) = pressed.iter().position(|&(id, _)| id == event.pointer_id()) else {
            return self.surface.hover(Some(to));
        };
        let from = std::mem::replace(&mut pressed[own].1, to);
        *self.travelled.write_value() += from.distance(to);
        match pressed.iter().find(|&&(id, _)| id != event.pointer_id()) {
            Some(&(_, anchor)) => {
                self.surface.zoom(Some(anchor), [to.distance(anchor).max(1.0) / from.distance(anchor).max(1.0); 2])
            }
            None => self.surface.pan(Pixel { x: to.x - from.x, y: to.y - from.y }),
        }
    }

    fn release(self, event: &PointerEvent) {
        let was_pressed = !self.pressed.read_value().is_empty();
        self.lose(event);
        if was_pressed && self.travelled.get_value() < CLICK_SLOP {
            self.surface.click(
                pixel(event),
                if event.pointer_type() == "touch" { 18.0 } else { 9.0 },
                event.shift_key(),
            );
        }
    }

    fn lose(self, event: &PointerEvent) {
        self.pressed.write_value().retain(|&(id, _)| id != event.pointer_id());
    }

    fn key(self, event: &KeyboardEvent) {
        let pan = |x: f64, y: f64| self.surface.pan(Pixel { x: x * KEY_STEP, y: y * KEY_STEP });
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" | "a" => pan(1.0, 0.0),
            "ArrowRight" | "d" => pan(-1.0, 0.0),
            "ArrowUp" => pan(0.0, 1.0),
            "ArrowDown" => pan(0.0, -1.0),
            "+" | "=" | "w" => self.surface.zoom(None, [1.5; 2]),
            "-" | "s" => self.surface.zoom(None, [1.0 / 1.5; 2]),
            "0" => self.surface.show_all(),
            _ => return,
        }
        event.prevent_default();
    }
}
