//! The UT-image on a real time axis.

mod gestures;
mod paint;
mod tooltip;

use std::sync::Arc;

use leptos::{html::Canvas, prelude::*, task::spawn_local};

use self::{gestures::Gestures, paint::Painter, tooltip::Tooltip};
use super::{
    browser,
    store::Store,
    widgets::{Glyph, IconButton},
};
use crate::{
    collection::HOUR,
    import::counted,
    plot::{Dots, Extent, Pixel, Viewport},
};

/// Where the user is looking.
#[derive(Clone, Copy)]
struct Camera {
    store: Store,
    canvas: NodeRef<Canvas>,
    view: RwSignal<Viewport>,
    /// The times and rows of the selected event.
    selection: Memo<Option<(Extent, Extent)>>,
}

impl Camera {
    fn change(self, change: impl FnOnce(Viewport) -> Viewport) {
        self.store.hovered.set(None);
        self.view.set(change(self.view.get_untracked()));
    }

    fn show_all(self) {
        let size = self.canvas.get_untracked().and_then(|canvas| paint::plot_size(&canvas));
        self.change(|view| self.store.dots.read_untracked().overview(size.unwrap_or(view.size)));
    }

    fn show_selection(self) {
        if let Some((times, rows)) = self.selection.get_untracked() {
            self.change(|view| view.showing(times.padded(0.15, 3.0 * HOUR as f64), rows.padded(0.05, 1.0)));
        }
    }

    fn zoom(self, factor: f64) {
        self.change(|view| view.zoomed(Pixel { x: view.size.x / 2.0, y: view.size.y / 2.0 }, factor, factor));
    }

    fn follow_size(self) {
        let Some(size) = self.canvas.get_untracked().and_then(|canvas| paint::plot_size(&canvas)) else { return };
        // The same rows stay in view.
        self.view.update(|view| *view = view.resized(size));
    }
}

#[component]
pub fn Timeline() -> impl IntoView {
    let store = Store::current();
    let canvas = NodeRef::<Canvas>::new();
    let selection = Memo::new(move |_| store.dots.read().extent_of_event(store.selected.get()?));
    let view = RwSignal::new(store.dots.read_untracked().overview(Pixel { x: 800.0, y: 600.0 }));
    let camera = Camera { store, canvas, view, selection };
    let gestures = Gestures::new(camera);

    // New settings only recolour the dots, so the view stays; other photos start it afresh.
    Effect::new(move |before: Option<Arc<Dots>>| {
        let dots = store.dots.get();
        if before.is_none_or(|before| before.times != dots.times) {
            camera.show_all();
        }
        dots
    });
    Effect::new(move || {
        canvas.get().iter().for_each(|canvas| browser::on_resize(canvas, move || camera.follow_size()))
    });
    Effect::new(move || {
        selection.get().into_iter().for_each(|(times, rows)| view.update(|view| *view = view.revealing(times, rows)))
    });
    Effect::watch(move || store.zoom_to_selection.track(), move |_, _, _| camera.show_selection(), false);
    paint_on_change(camera);

    let undated = move || {
        let count = store.overview.read().undated_photos;
        (count > 0).then(|| format!(" · {} without a date not drawn", counted(count, "photo")))
    };
    view! {
        <div class="timeline">
            <canvas
                node_ref=canvas
                tabindex="0"
                role="img"
                aria-label="User-time image: a row for each user, a dot for each photo, coloured by event. Arrow keys pan; plus and minus zoom."
                class:pointing=move || store.hovered.get().is_some()
                on:wheel=move |event| gestures.wheel(&event)
                on:pointerdown=move |event| gestures.press(&event)
                on:pointermove=move |event| gestures.slide(&event)
                on:pointerup=move |event| gestures.release(&event)
                on:pointercancel=move |event| gestures.lose(&event)
                on:pointerleave=move |_| store.hovered.set(None)
                on:dblclick=move |_| camera.show_selection()
                on:keydown=move |event| gestures.key(&event)
            ></canvas>
            <Tooltip camera />
        </div>
        <div class="timeline-foot">
            <p class="hint">"A row for each user, a dot for each photo, a colour for each event. Scroll to zoom, drag to pan"{undated}</p>
            <IconButton glyph=Glyph::Remove label="Zoom out" action=move |()| camera.zoom(0.5) />
            <IconButton glyph=Glyph::Add label="Zoom in" action=move |()| camera.zoom(2.0) />
            <IconButton glyph=Glyph::Fit label="Show all" action=move |()| camera.show_all() />
        </div>
    }
}

/// At most once a frame, however many things change.
fn paint_on_change(camera: Camera) {
    let painter = StoredValue::new(Painter::default());
    let is_due = StoredValue::new(false);
    Effect::new(move || {
        camera.view.track();
        camera.store.dots.track();
        camera.store.selected.track();
        camera.store.theme.track();
        if !std::mem::replace(&mut *is_due.write_value(), true) {
            spawn_local(async move {
                browser::next_frame().await;
                // The component may have gone in the meantime.
                if is_due.try_set_value(false).is_none() {
                    untrack(|| painter.write_value().paint(camera));
                }
            });
        }
    });
}
