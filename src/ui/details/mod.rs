//! The selected event.

mod photos;
mod reasons;
mod summary;

use leptos::prelude::*;

pub use self::photos::PhotoText;
use self::{
    photos::Photos,
    reasons::{Joins, Neighbours},
    summary::Summary,
};
use super::{
    store::{Store, Tab},
    widgets::{Choice, Glyph, Icon, IconButton},
};
use crate::{pipeline::Edit, view::EventRow, worker::questions::Export};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Photos,
    Joins,
    Neighbours,
}

/// Its parts follow the event one by one, so that a field being typed in outlasts news about the types.
#[component]
pub fn Details() -> impl IntoView {
    let (store, page) = (Store::current(), RwSignal::new(Page::Photos));
    let row = Memo::new(move |_| store.details.read().as_ref().map(|details| details.row.clone()));
    Effect::new(move || {
        store
            .compared
            .get()
            .iter()
            .filter(|_| store.picking.read_untracked().is_none())
            .for_each(|_| page.set(Page::Neighbours))
    });
    let options = vec![(Page::Photos, "Photos"), (Page::Joins, "Why joined"), (Page::Neighbours, "Why not joined")];
    let body = move || match page.get() {
        Page::Photos => Photos().into_any(),
        Page::Joins => Joins().into_any(),
        Page::Neighbours => Neighbours().into_any(),
    };
    let scroller = NodeRef::<leptos::html::Div>::new();
    Effect::watch(
        move || store.anchor.track(),
        move |_, _, _| scroller.get_untracked().iter().for_each(|body| body.set_scroll_top(0)),
        false,
    );
    view! {
        <Show when=move || row.read().is_some()>
            <section class="card details" aria-label="Selected event">
                <Head row />
                <div class="details-body" tabindex="0" node_ref=scroller>
                    <Summary />
                    <Choice label="Details" options=options.clone() chosen=Signal::derive(move || Some(page.get())) choose=move |chosen| page.set(chosen) />
                    {body}
                </div>
            </section>
        </Show>
    }
}

#[component]
fn Head(row: Memo<Option<EventRow>>) -> impl IntoView {
    let store = Store::current();
    let has = move |holds: fn(&EventRow) -> bool| row.read().as_ref().is_some_and(holds);
    let named = Memo::new(move |_| row.get().map(|row| (row.key, row.name)));
    let with_key =
        move |edit: fn(u64) -> Edit| row.get_untracked().into_iter().for_each(|row| store.edit(edit(row.key)));
    let show_on_map = move |_| {
        store.tab.set(Tab::Map);
        store.zoom_to_selection.notify();
    };
    view! {
        <div class="details-head">
            {move || named.get().map(|(key, name)| view! { <Name key name /> })}
            <IconButton glyph=Glyph::Close label="Close details" action=move |()| store.select(None) />
            <p class="facts">{move || row.get().map(|row| row.facts())}</p>
            <div class="actions">
                <button on:click=move |_| store.start_merging()><Icon glyph=Glyph::Merge />"Merge with…"</button>
                <button aria-label="Show on the map" disabled=move || store.details.read().as_ref().is_none_or(|details| details.places.is_empty()) on:click=show_on_map>
                    <Icon glyph=Glyph::Pin />"Map"
                </button>
                <IconButton glyph=Glyph::Fit label="Zoom to event" action=move |()| store.zoom_to_selection.notify() />
                <Show when=move || has(|row| row.cover.is_some())>
                    <IconButton glyph=Glyph::Download label="Download album"
                        action=move |()| store.selected.get_untracked().into_iter().for_each(|event| store.export(Export::Album(event))) />
                </Show>
                <Show when=move || has(|row| row.is_corrected)>
                    <IconButton glyph=Glyph::Undo label="Take back this event’s corrections" action=move |()| with_key(Edit::Release) />
                </Show>
            </div>
        </div>
    }
}

/// A heading until it has the focus, and then a field.
#[component]
fn Name(key: u64, name: String) -> impl IntoView {
    let (store, found) = (Store::current(), StoredValue::new(name.clone()));
    let on_key = move |event: web_sys::KeyboardEvent| {
        let input: web_sys::HtmlInputElement = event_target(&event);
        match event.key().as_str() {
            "Escape" => input.set_value(&found.read_value()),
            "Enter" if !event.is_composing() => {}
            _ => return,
        }
        event.prevent_default();
        super::browser::focus("event-list");
    };
    view! {
        <div class="event-name">
            <h2 dir="auto">{name.clone()}</h2>
            <Icon glyph=Glyph::Pencil />
            <input id="event-name" aria-label="Rename event" title="Rename" dir="auto" autocomplete="off" prop:value=name on:keydown=on_key
                on:focus=|event| { event_target::<web_sys::HtmlInputElement>(&event).select() }
                on:change=move |event| store.edit(Edit::Rename(key, event_target_value(&event))) />
        </div>
    }
}
