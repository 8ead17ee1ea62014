//! All the photos in one strip, with the part that is in view.

use leptos::prelude::*;
use web_sys::{Element, PointerEvent};

use super::Camera;
use crate::{plot::Pixel, ui::widgets::Histogram};

const BINS: usize = 180;

#[component]
pub(super) fn Minimap(camera: Camera) -> impl IntoView {
    let dots = camera.store.dots;
    let whole = Memo::new(move |_| dots.read().overview(Pixel { x: 800.0, y: 600.0 }).across);
    let counts = Memo::new(move |_| dots.read().histogram(whole.get(), BINS));
    let percent = move |x: f64| (100.0 * (x - whole.get().from) / whole.get().length()).clamp(0.0, 100.0);
    let go_to = move |event: PointerEvent| {
        let strip: Element = event_target(&event);
        if event.buttons() == 1 {
            _ = strip.set_pointer_capture(event.pointer_id());
            let (whole, share) = (whole.get_untracked(), f64::from(event.offset_x()) / f64::from(strip.client_width()));
            camera.change(|view| view.centred_on(whole.from + share * whole.length()));
        }
    };
    view! {
        <div class="minimap" title="All photos. Click or drag to move the view." on:pointerdown=go_to on:pointermove=go_to>
            {move || view! { <Histogram counts=counts.get() /> }}
            <div class="window"
                style:left=move || format!("{:.2}%", percent(camera.view.get().across.from))
                style:right=move || format!("{:.2}%", 100.0 - percent(camera.view.get().across.to))
            ></div>
        </div>
    }
}
