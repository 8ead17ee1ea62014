//! Wheel, drag, pinch, click and keys.

use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::{Camera, paint};
use crate::plot::{Hit, Pixel};

/// A press that moves less than this many pixels is a click.
const CLICK_SLOP: f64 = 5.0;
const KEY_STEP: f64 = 80.0;

#[derive(Clone, Copy)]
pub struct Gestures {
    camera: Camera,
    pressed: StoredValue<Vec<(i32, Pixel)>>,
    travelled: StoredValue<f64>,
}

impl Gestures {
    pub fn new(camera: Camera) -> Self {
        Self { camera, pressed: StoredValue::new(Vec::new()), travelled: StoredValue::new(0.0) }
    }

    fn pixel(self, event: &MouseEvent) -> Pixel {
        let gutter = self.camera.canvas.get_untracked().map_or(0.0, |canvas| paint::gutter(&canvas));
        Pixel { x: f64::from(event.offset_x()) - gutter, y: f64::from(event.offset_y()) }
    }

    fn hit(self, event: &PointerEvent) -> Option<Hit> {
        let reach = if event.pointer_type() == "touch" { 18.0 } else { 9.0 };
        self.camera.store.dots.read_untracked().nearest(&self.camera.view.get_untracked(), self.pixel(event), reach)
    }

    pub fn wheel(self, event: &WheelEvent) {
        event.prevent_default();
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 30.0 };
        let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
        if across.abs() > down.abs() && !event.shift_key() {
            return self.camera.change(|view| view.panned(Pixel { x: -across, y: 0.0 }));
        }
        // A pinch on a trackpad arrives as a wheel with Control, in much smaller steps.
        let factor = (-(down + across) * if event.ctrl_key() { 0.01 } else { 0.003 }).clamp(-1.0, 1.0).exp();
        let (time_factor, row_factor) =
            (if event.alt_key() { 1.0 } else { factor }, if event.shift_key() { 1.0 } else { factor });
        self.camera.change(|view| view.zoomed(self.pixel(event), time_factor, row_factor));
    }

    pub fn press(self, event: &PointerEvent) {
        if event.button() == 0 {
            self.camera
                .canvas
                .get_untracked()
                .iter()
                .for_each(|canvas| _ = canvas.set_pointer_capture(event.pointer_id()));
            self.pressed.write_value().push((event.pointer_id(), self.pixel(event)));
            self.travelled.set_value(if self.pressed.read_value().len() > 1 { CLICK_SLOP } else { 0.0 });
        }
    }

    pub fn slide(self, event: &PointerEvent) {
        let mut pressed = self.pressed.write_value();
        let Some(own) = pressed.iter().position(|&(id, _)| id == event.pointer_id()) else {
            let hit = self.hit(event);
            return self.camera.store.hovered.maybe_update(|hovered| std::mem::replace(hovered, hit) != hit);
        };
        let to = self.pixel(event);
        let from = std::mem::replace(&mut pressed[own].1, to);
        let apart = |one: Pixel, other: Pixel| (one.x - other.x).hypot(one.y - other.y);
        *self.travelled.write_value() += apart(from, to);
        match pressed.iter().find(|&&(id, _)| id != event.pointer_id()) {
            Some(&(_, anchor)) => {
                let factor = apart(to, anchor).max(1.0) / apart(from, anchor).max(1.0);
                self.camera.change(|view| view.zoomed(anchor, factor, factor));
            }
            None => self.camera.change(|view| view.panned(Pixel { x: to.x - from.x, y: to.y - from.y })),
        }
    }

    pub fn release(self, event: &PointerEvent) {
        let was_pressed = !self.pressed.read_value().is_empty();
        self.lose(event);
        if was_pressed && self.travelled.get_value() < CLICK_SLOP {
            let store = self.camera.store;
            store.pick(self.hit(event).map(|hit| store.dots.read_untracked().event_at(hit)), event.shift_key());
        }
    }

    pub fn lose(self, event: &PointerEvent) {
        self.pressed.write_value().retain(|&(id, _)| id != event.pointer_id());
    }

    pub fn key(self, event: &KeyboardEvent) {
        let pan = |x: f64, y: f64| self.camera.change(|view| view.panned(Pixel { x: x * KEY_STEP, y: y * KEY_STEP }));
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" | "a" => pan(1.0, 0.0),
            "ArrowRight" | "d" => pan(-1.0, 0.0),
            "ArrowUp" => pan(0.0, 1.0),
            "ArrowDown" => pan(0.0, -1.0),
            "+" | "=" | "w" => self.camera.zoom(1.5),
            "-" | "s" => self.camera.zoom(1.0 / 1.5),
            "0" => self.camera.show_all(),
            "f" => self.camera.show_selection(),
            "Escape" => self.camera.store.select(None),
            _ => return,
        }
        event.prevent_default();
    }
}
