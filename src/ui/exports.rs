//! What can be taken out of the page.

use leptos::prelude::*;

use super::store::Store;
use crate::worker::questions::Export;

#[component]
pub fn ExportList() -> impl IntoView {
    let store = Store::current();
    let (overview, query) = (store.overview.get_untracked(), store.query.get_untracked());
    let offers = [
        overview.has_pictures.then_some((
            "Albums",
            "The listed events’ photos, as a zip of dated, named folders",
            Export::Albums(query),
        )),
        (overview.corrected > 0).then_some((
            "Corrections",
            "The corrected events, as truth or training labels",
            Export::Labels,
        )),
    ];
    let line = move |(name, meaning, export): (&'static str, &'static str, Export)| {
        view! { <li><button on:click=move |_| store.export(export.clone())>{name}</button><p class="hint">{meaning}</p></li> }
    };
    view! { <ul class="exports">{offers.into_iter().flatten().map(line).collect_view()}</ul> }
}
