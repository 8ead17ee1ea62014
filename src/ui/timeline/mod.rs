//! The UT-image.

mod controls;
mod minimap;
mod paint;
mod tooltip;

use std::sync::Arc;

use leptos::{html::Canvas, prelude::*};

use self::{controls::Controls, minimap::Minimap, tooltip::Tooltip};
use super::{
    browser, canvas,
    gestures::{Surface, movable_canvas, zoom_buttons},
    store::Store,
    widgets::Legend,
};
use crate::{
    import::counted,
    plot::{Dots, Extent, Hit, Layout, Pixel, Raster, Viewport},
    worker::questions::GetMatches,
};

const LABEL: &str = "User-time image: a row for each user, a dot for each photo. Arrow keys pan; plus and minus zoom.";

/// Where the user is looking.
#[derive(Clone, Copy)]
struct Camera {
    store: Store,
    canvas: NodeRef<Canvas>,
    view: RwSignal<Viewport>,
    /// The stretch across and the rows of the selected event.
    selection: Memo<Option<(Extent, Extent)>>,
    /// By event; None without a filter.
    matches: ReadSignal<Option<Vec<bool>>>,
    hovered: RwSignal<Option<Hit>>,
    found_row: RwSignal<Option<u32>>,
    shows_density: RwSignal<bool>,
}

impl Camera {
    fn change(self, change: impl FnOnce(Viewport) -> Viewport) {
        self.hover(None);
        self.view.set(change(self.view.get_untracked()));
    }

    fn plot_size(self) -> Option<Pixel> {
        paint::plot_size(&self.canvas.get_untracked()?)
    }

    fn gutter(self) -> f64 {
        self.canvas.get_untracked().map_or(0.0, |canvas| paint::gutter(&canvas))
    }

    fn hit(self, at: Pixel, reach: f64) -> Option<Hit> {
        self.store.dots.read_untracked().nearest(
            &self.view.get_untracked(),
            Pixel { x: at.x - self.gutter(), ..at },
            reach,
        )
    }
}

impl Surface for Camera {
    fn canvas(self) -> NodeRef<Canvas> {
        self.canvas
    }

    fn pan(self, by: Pixel) {
        self.change(|view| view.panned(by));
    }

    fn zoom(self, about: Option<Pixel>, [across, down]: [f64; 2]) {
        let about = about.map(|at| Pixel { x: at.x - self.gutter(), ..at });
        self.change(|view| view.zoomed(about.unwrap_or(view.size.middle()), across, down));
    }

    fn show_all(self) {
        self.change(|view| self.store.dots.read_untracked().overview(self.plot_size().unwrap_or(view.size)));
    }

    fn show_selection(self) {
        self.selection
            .get_untracked()
            .into_iter()
            .for_each(|(across, rows)| self.change(|view| view.fitting(across, rows)));
    }

    fn hover(self, at: Option<Pixel>) {
        let hit = at.and_then(|at| self.hit(at, 9.0));
        self.hovered.maybe_update(|hovered| std::mem::replace(hovered, hit) != hit);
    }

    fn click(self, at: Pixel, reach: f64, with_shift: bool) {
        self.store.pick(self.hit(at, reach).map(|hit| self.store.dots.read_untracked().event_at(hit)), with_shift);
    }
}

#[component]
pub fn Timeline() -> impl IntoView {
    let store = Store::current();
    let camera = Camera {
        store,
        canvas: NodeRef::new(),
        view: RwSignal::new(store.dots.read_untracked().overview(Pixel { x: 800.0, y: 600.0 })),
        selection: Memo::new(move |_| store.dots.read().extent_of_event(store.selected.get()?)),
        matches: store
            .answer_to(move || Some(store.query.get()).filter(|query| !query.filter.is_empty()).map(GetMatches)),
        hovered: RwSignal::default(),
        found_row: RwSignal::default(),
        shows_density: RwSignal::default(),
    };
    follow_changes(camera);
    let remarks = move || {
        let undated = Some(store.overview.read().undated_photos)
            .filter(|&count| count > 0 && store.dots.read().layout == Layout::Time);
        let density = camera.shows_density.get().then(|| "Stronger where photos overlap".to_owned());
        density
            .into_iter()
            .chain(undated.map(|count| format!("{} without a date not drawn", counted(count, "photo"))))
            .collect::<Vec<_>>()
            .join(" · ")
    };
    view! {
        <Controls camera />
        <div class="surface" class:pointing=move || camera.hovered.get().is_some()>
            {movable_canvas(camera, LABEL)}
            <Tooltip camera />
        </div>
        <Minimap camera />
        <div class="surface-foot">
            <Legend entries=Signal::derive(move || store.dots.read().legend.clone()) />
            <p class="hint">{remarks}</p>
            {zoom_buttons(camera)}
        </div>
    }
}

fn follow_changes(camera: Camera) {
    let Camera { store, view, selection, .. } = camera;
    // New colours or another order of rows keep the view; other photos or another layout start it afresh.
    Effect::new(move |before: Option<Arc<Dots>>| {
        let dots = store.dots.get();
        camera.hover(None);
        if before.as_ref().is_none_or(|before| {
            (before.layout, before.events.len(), before.xs.len()) != (dots.layout, dots.events.len(), dots.xs.len())
        }) {
            camera.show_all();
        }
        dots
    });
    let follow_size =
        move || camera.plot_size().into_iter().for_each(|size| view.update(|view| *view = view.resized(size)));
    Effect::new(move || camera.canvas.get().iter().for_each(|canvas| browser::on_resize(canvas, follow_size)));
    Effect::new(move || {
        selection.get().into_iter().for_each(|(across, rows)| view.update(|view| *view = view.revealing(across, rows)))
    });
    Effect::watch(move || store.zoom_to_selection.track(), move |_, _, _| camera.show_selection(), false);
    let raster = StoredValue::new(Raster::default());
    let track = move || {
        view.track();
        store.dots.track();
        store.selected.track();
        store.theme.track();
        camera.matches.track();
        camera.found_row.track();
    };
    canvas::paint_on_change(track, move || _ = paint::paint(camera, &mut raster.write_value()));
}
