//! Why the selected event's parts were joined, and why its neighbours were not.

use leptos::prelude::*;

use crate::{
    import::grouped_digits,
    pipeline::Edit,
    ui::{store::Store, widgets::Swatch},
    view::EventRow,
    worker::questions::{GetJoins, GetNeighbours},
};

const JOINS_AT_ONCE: usize = 50;

#[component]
pub fn Joins() -> impl IntoView {
    let (store, most) = (Store::current(), RwSignal::new(JOINS_AT_ONCE));
    let joins = store.answer_to(move || Some(GetJoins(store.selected.get()?, most.get())));
    move || {
        let ((count, joins), is_corrected) = (joins.get()?, store.details.read().as_ref()?.row.is_corrected);
        let hidden = count - joins.len();
        let join = |(what, why): (String, String)| view! { <li><p class="name">{what}</p><p>{why}</p></li> };
        let lead = match (is_corrected, count) {
            (true, _) => Some(
                "You corrected this event, so it keeps its photos whatever the settings. Any joins below are those that the method made.",
            ),
            (false, 0) => Some("Nothing had to be joined: this is one unbroken run of photos."),
            (false, _) => None,
        };
        Some(view! {
            {lead.map(|lead| view! { <p class="hint">{lead}</p> })}
            <ul class="reasons">{joins.into_iter().map(join).collect_view()}</ul>
            {(hidden > 0).then(|| view! {
                <button on:click=move |_| *most.write() *= 4>{format!("Show more of the other {}", grouped_digits(hidden))}</button>
            })}
        })
    }
}

#[component]
pub fn Neighbours() -> impl IntoView {
    let store = Store::current();
    let neighbours = store.answer_to(move || Some(GetNeighbours(store.selected.get()?, store.compared.get())));
    let neighbour = move |(row, why): (EventRow, String)| {
        let (facts, label) = (row.facts(), format!("Merge with {}", row.name));
        let merge = move |_| {
            store.anchor.get_untracked().into_iter().for_each(|kept| store.edit(Edit::Merge { kept, other: row.key }))
        };
        view! {
            <li class:chosen={store.compared.get() == Some(row.event)}>
                <p class="neighbour">
                    <Swatch ink=row.type_ink />
                    <button class="link" on:click=move |_| store.select(Some(row.event))>{row.name}</button>
                    <button class="chip" aria-label=label on:click=merge>"Merge"</button>
                </p>
                <p class="facts">{facts}</p>
                <p>{why}</p>
            </li>
        }
    };
    view! {
        <ul class="reasons">{move || neighbours.get().into_iter().flatten().map(neighbour).collect_view()}</ul>
        <p class="hint">"These came nearest. To ask about any other event, Shift-click it in the list or the image."</p>
    }
}
