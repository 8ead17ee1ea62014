//! How the UT-image is drawn, and finding a user in it.

use leptos::prelude::*;

use super::Camera;
use crate::{
    plot::Layout,
    ui::widgets::{Choice, Menu},
    view::{Colouring, RowOrder, Step},
};

#[component]
pub(super) fn Controls(camera: Camera) -> impl IntoView {
    let (store, drawing) = (camera.store, camera.store.drawing);
    let steps =
        vec![(Step::Photos, "Photos"), (Step::Split, "Split"), (Step::Merged, "Merged"), (Step::Final, "Final")];
    let layouts = vec![(Layout::Time, "Time axis"), (Layout::Rank, "Paper’s layout")];
    let orders = vec![
        (RowOrder::Activity, "Rows by activity"),
        (RowOrder::Name, "Rows by name"),
        (RowOrder::SharedEvents, "Rows by shared events"),
    ];
    let has_truth = Memo::new(move |_| store.overview.read().truth().is_some());
    let colourings = move || {
        let all = [
            (Colouring::Event, "Colour by event"),
            (Colouring::Type, "Colour by type"),
            (Colouring::Truth, "Colour against truth"),
        ];
        let options = all[..2 + usize::from(has_truth.get())].to_vec();
        view! { <Menu label="Colours" options chosen=Signal::derive(move || drawing.get().colouring) choose=move |chosen| drawing.write().colouring = chosen /> }
    };
    let has_rows = Memo::new(move |_| store.dots.read().xs.len() > 1);
    view! {
        <div class="surface-head">
            <Choice label="Stage" options=steps chosen=Signal::derive(move || Some(drawing.get().step)) choose=move |chosen| drawing.write().step = chosen />
            <Menu label="Layout" options=layouts chosen=Signal::derive(move || drawing.get().layout) choose=move |chosen| drawing.write().layout = chosen />
            {colourings}
            <Show when=move || has_rows.get()>
                <Menu label="Order of rows" options=orders.clone() chosen=Signal::derive(move || drawing.get().row_order) choose=move |chosen| drawing.write().row_order = chosen />
                <UserFinder camera />
            </Show>
        </div>
    }
}

#[component]
fn UserFinder(camera: Camera) -> impl IntoView {
    let wanted = RwSignal::new(String::new());
    let row = Memo::new(move |_| camera.store.dots.read().row_named(&wanted.read()));
    Effect::new(move || {
        camera.found_row.set(row.get());
        row.get().into_iter().for_each(|row| camera.change(|view| view.showing_row(row)));
    });
    let is_unknown = move || row.get().is_none() && !wanted.read().trim().is_empty();
    view! {
        <input id="user-finder" type="search" placeholder="Find a user" aria-label="Find a user" aria-invalid=move || is_unknown().to_string()
            on:input=move |event| wanted.set(event_target_value(&event)) />
    }
}
