//! Why the selected event's parts were joined, and why its neighbours were not.

use leptos::prelude::*;

use super::{
    store::Store,
    widgets::{Swatch, event_facts},
};
use crate::{
    import::grouped_digits,
    view::EventRow,
    worker::questions::{GetJoins, GetNeighbours},
};

const JOINS_AT_ONCE: usize = 50;

#[component]
pub fn Joins() -> impl IntoView {
    let store = Store::current();
    let most = RwSignal::new(JOINS_AT_ONCE);
    let joins = store.answer_to(move || Some(GetJoins { event: store.selected.get()?, most: most.get() }));
    move || {
        let (count, joins) = joins.get()?;
        let hidden = count - joins.len();
        let join = |(what, why): (String, String)| view! { <li><p class="name">{what}</p><p>{why}</p></li> };
        Some(view! {
            {(count == 0).then(|| view! { <p class="hint">"Nothing had to be joined: this is one unbroken run of photos."</p> })}
            <ul class="reasons">{joins.into_iter().map(join).collect_view()}</ul>
            {(hidden > 0).then(|| view! { <button on:click=move |_| *most.write() *= 4>{format!("Show more of the other {}", grouped_digits(hidden))}</button> })}
        })
    }
}

#[component]
pub fn Neighbours() -> impl IntoView {
    let store = Store::current();
    let neighbours =
        store.answer_to(move || Some(GetNeighbours { event: store.selected.get()?, chosen: store.compared.get() }));
    let neighbour = move |(row, why): (EventRow, String)| {
        let facts = event_facts(&row);
        view! {
            <li class:chosen={store.compared.get() == Some(row.event)}>
                <p>
                    <Swatch event=row.event photos=row.photos />
                    <button class="link" on:click=move |_| store.select(Some(row.event))>{row.name}</button>
                    <span class="facts">{facts}</span>
                </p>
                <p>{why}</p>
            </li>
        }
    };
    view! {
        <ul class="reasons">{move || neighbours.get().into_iter().flatten().map(neighbour).collect_view()}</ul>
        <p class="hint">"These came nearest. To ask about any other event, Shift-click it in the list or the image."</p>
    }
}
