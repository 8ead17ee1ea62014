//! A map of events, and of one event's photos.

mod paint;
mod tiles;

use leptos::{html::Canvas, prelude::*};

use self::tiles::{TILE_HOST, Tiles};
use super::{
    browser, canvas,
    gestures::{Surface, movable_canvas, zoom_buttons},
    store::Store,
    widgets::Legend,
};
use crate::{
    collection::type_label,
    import::counted,
    plot::{Area, Basemap, Crowd, MapView, Marker, Pixel, World},
    view::EventRow,
    worker::questions::{GetBasemap, GetMarkers, GetRow},
};

const LABEL: &str = "Map of the listed events. Arrow keys pan; plus and minus zoom.";

/// The listed events of the loaded collection.
#[component]
pub fn EventMap() -> impl IntoView {
    let (store, markers, pointed) = (Store::current(), RwSignal::new(Vec::new()), RwSignal::new(None));
    store.follow(
        move || Some(GetMarkers(store.query.get())),
        move |found| found.into_iter().for_each(|found| markers.set(found)),
    );
    let contents = Contents {
        markers: markers.into(),
        selected: store.selected.into(),
        places: Memo::new(move |_| {
            store.details.read().as_ref().map(|details| details.places.clone()).unwrap_or_default()
        })
        .into(),
        pointed,
        pointed_row: store.answer_to(move || pointed.get().map(GetRow)).into(),
        pick: Callback::new(move |(event, with_shift)| store.pick(event, with_shift)),
        filter: Some(Callback::new(move |area| store.query.write().filter.area = Some(area))),
    };
    let legend = move || store.rows.read().types.iter().map(|(name, ink, _)| (*ink, type_label(name))).collect();
    let placeless = move || {
        let count = store.rows.read().total.saturating_sub(markers.read().len());
        (count > 0).then(|| format!("{} without a place", counted(count, "event")))
    };
    view! { <Map contents><Legend entries=Signal::derive(legend) /><p class="hint">{placeless}</p></Map> }
}

#[derive(Clone, Copy)]
pub struct Contents {
    pub markers: Signal<Vec<Marker>>,
    pub selected: Signal<Option<u32>>,
    /// Of the selected event's photos.
    pub places: Signal<Vec<World>>,
    /// The event under the pointer, and what to say of it.
    pub pointed: RwSignal<Option<u32>>,
    pub pointed_row: Signal<Option<EventRow>>,
    pub pick: Callback<(Option<u32>, bool)>,
    pub filter: Option<Callback<Area>>,
}

#[derive(Clone, Copy)]
struct Camera {
    store: Store,
    contents: Contents,
    canvas: NodeRef<Canvas>,
    view: RwSignal<MapView>,
    /// As last painted.
    crowds: StoredValue<Vec<Crowd>>,
    hovered: RwSignal<Option<Crowd>>,
    basemap: RwSignal<Basemap>,
    tiles: Tiles,
}

impl Camera {
    fn change(self, change: impl FnOnce(MapView) -> MapView) {
        self.hover(None);
        self.view.set(change(self.view.get_untracked()));
    }

    fn crowd_at(self, at: Pixel, reach: f64) -> Option<Crowd> {
        let gap = |crowd: &Crowd| crowd.at.distance(at) - crowd.radius();
        self.crowds
            .read_value()
            .iter()
            .filter(|crowd| gap(crowd) < reach / 2.0)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .copied()
    }

    /// Its photos' places or, where those are not known, its marker.
    fn selection(self) -> Vec<World> {
        let (places, selected) = (self.contents.places.get(), self.contents.selected.get());
        let marker = || {
            self.contents
                .markers
                .read_untracked()
                .iter()
                .filter(|marker| Some(marker.event) == selected)
                .map(|marker| marker.at)
                .collect()
        };
        if places.is_empty() { marker() } else { places }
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
        self.change(|view| view.zoomed(about.unwrap_or(view.size.middle()), (across * down).sqrt()));
    }

    fn show_all(self) {
        let points: Vec<World> = self.contents.markers.read_untracked().iter().map(|marker| marker.at).collect();
        self.change(|view| MapView::around(&points, view.size));
    }

    fn show_selection(self) {
        Some(untrack(|| self.selection()))
            .filter(|places| !places.is_empty())
            .iter()
            .for_each(|places| self.change(|view| MapView::around(places, view.size)));
    }

    fn hover(self, at: Option<Pixel>) {
        let crowd = at.and_then(|at| self.crowd_at(at, 6.0));
        let event = crowd.map(|crowd| crowd.first.event);
        if event != self.contents.pointed.get_untracked() {
            self.contents.pointed.set(event);
            self.hovered.set(crowd);
        }
    }

    fn click(self, at: Pixel, reach: f64, with_shift: bool) {
        match self.crowd_at(at, reach) {
            // Events at one very spot never come apart, so then the first is taken.
            Some(crowd) if crowd.is_spread => self.change(|view| view.zoomed(crowd.at, 4.0)),
            crowd => self.contents.pick.run((crowd.map(|crowd| crowd.first.event), with_shift)),
        }
    }
}

/// `children` stand below it.
#[component]
pub fn Map(contents: Contents, children: Children) -> impl IntoView {
    let camera = Camera {
        store: Store::current(),
        contents,
        canvas: NodeRef::new(),
        view: RwSignal::new(MapView::around(&[], Pixel { x: 800.0, y: 600.0 })),
        crowds: StoredValue::default(),
        hovered: RwSignal::default(),
        basemap: RwSignal::default(),
        tiles: Tiles::new(),
    };
    follow_changes(camera);
    let (shows_streets, view) = (camera.store.shows_streets, camera.view);
    let filter_button = contents.filter.map(
        |filter| view! { <button on:click=move |_| filter.run(view.get().area(0.0))>"List only this area"</button> },
    );
    let tooltip = move || {
        let (crowd, row, size) = (camera.hovered.get()?, contents.pointed_row.get()?, view.get().size);
        let (facts, others) = (
            row.facts(),
            (crowd.count > 1).then(|| format!("and {} nearby", counted(crowd.count as usize - 1, "more event"))),
        );
        Some(view! {
            <div class="pin bare" style:left=format!("{}px", crowd.at.x) style:top=format!("{}px", crowd.at.y)>
                <div class="tooltip" role="tooltip" class:leftwards={crowd.at.x > size.x / 2.0} class:upwards={crowd.at.y > size.y / 2.0}>
                    <p class="name">{row.name}</p><p class="hint">{facts}</p><p class="hint">{others}</p>
                </div>
            </div>
        })
    };
    view! {
        <div class="surface-head">
            {filter_button}
            <label class="switch">
                <input type="checkbox" prop:checked=shows_streets on:change=move |event| shows_streets.set(event_target_checked(&event)) />
                "Streets"<span class="hint">{format!("Loads tiles from {TILE_HOST}, which sees where you look")}</span>
            </label>
        </div>
        <div class="surface map" class:pointing=move || camera.hovered.get().is_some()>
            {movable_canvas(camera, LABEL)}
            {tooltip}
            <p class="credit">
                <Show when=move || shows_streets.get() fallback=|| "Natural Earth · GeoNames">
                    <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noreferrer">"© OpenStreetMap contributors"</a>
                </Show>
            </p>
        </div>
        <div class="surface-foot">{children()}{zoom_buttons(camera)}</div>
    }
}

fn follow_changes(camera: Camera) {
    let Camera { store, contents, view, .. } = camera;
    let follow_size = move || {
        camera
            .canvas
            .get_untracked()
            .and_then(|canvas| canvas::size(&canvas))
            .into_iter()
            .for_each(|size| view.update(|view| *view = view.resized(size)))
    };
    Effect::new(move || camera.canvas.get().iter().for_each(|canvas| browser::on_resize(canvas, follow_size)));
    // It opens on the selected photos or else on everything, and moves later only when nothing would be left in view.
    Effect::new(move |has_opened: Option<bool>| {
        let (markers, area) = (contents.markers.read(), view.get_untracked().area(0.0));
        if !markers.is_empty() && (has_opened != Some(true) || !markers.iter().any(|marker| area.holds(marker.at))) {
            follow_size();
            camera.show_all();
            if has_opened != Some(true) && !contents.places.read_untracked().is_empty() {
                camera.show_selection();
            }
        }
        has_opened == Some(true) || !markers.is_empty()
    });
    Effect::new(move || {
        let (places, area) = (camera.selection(), view.get_untracked().area(0.0));
        if let Some(&first) = places.first().filter(|_| !places.iter().any(|&place| area.holds(place))) {
            camera.change(|view| view.centred(first));
        }
    });
    Effect::watch(move || store.zoom_to_selection.track(), move |_, _, _| camera.show_selection(), false);
    let mapped = Memo::new(move |last: Option<&MapView>| {
        last.copied().filter(|last| last.is_near(&view.get())).unwrap_or_else(|| view.get())
    });
    store.follow_unbound(
        move || Some(GetBasemap(mapped.get())),
        move |found| found.into_iter().for_each(|found| camera.basemap.set(found)),
    );
    let track = move || {
        view.track();
        contents.markers.track();
        contents.selected.track();
        contents.places.track();
        store.theme.track();
        store.shows_streets.track();
        camera.basemap.track();
        camera.tiles.arrival.track();
    };
    canvas::paint_on_change(track, move || _ = paint::paint(camera));
}
