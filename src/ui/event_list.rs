//! The event list. Only the rows in view exist, on the page or anywhere near it.

use leptos::{html::Div, prelude::*};
use web_sys::{Element, KeyboardEvent};

use super::{
    browser,
    filters::Filters,
    store::Store,
    thumbnails::Thumbnail,
    widgets::{Glyph, Icon, Menu, TypeBadge},
};
use crate::{
    import::{counted, grouped_digits},
    view::{EventRow, Order},
    worker::questions::{FindRow, GetRows},
};

const ROW_HEIGHT: f64 = 58.0;
const SPARE_ROWS: usize = 8;
/// Browsers cannot make an element much taller. Past this, scrolling moves the rows faster than the scroll bar.
const TALLEST: f64 = 15e6;

/// Pixels of rows for one pixel of scrolling.
fn gearing(list: &Element, total: usize) -> f64 {
    let (rows, window) = (total as f64 * ROW_HEIGHT, f64::from(list.client_height()));
    if rows > TALLEST { (rows - window) / (TALLEST - window) } else { 1.0 }
}

#[component]
pub fn EventList() -> impl IntoView {
    let store = Store::current();
    let list = NodeRef::<Div>::new();
    let total = Memo::new(move |_| store.rows.read().total);
    let skipped_pixels = RwSignal::new(0.0);
    let follow_scroll = move || {
        let Some(list) = list.get_untracked() else { return };
        let scrolled = f64::from(list.scroll_top());
        let top = scrolled * gearing(&list, total.get_untracked());
        skipped_pixels.set(top - scrolled);
        let block = |pixels: f64| (pixels / ROW_HEIGHT) as usize / SPARE_ROWS * SPARE_ROWS;
        let wanted =
            block(top).saturating_sub(SPARE_ROWS)..block(top + f64::from(list.client_height())) + 2 * SPARE_ROWS;
        store.wanted_rows.maybe_update(|own| std::mem::replace(own, wanted.clone()) != wanted);
    };
    Effect::new(move || list.get().iter().for_each(|list| browser::on_resize(list, follow_scroll)));
    let query = Memo::new(move |_| store.query.get());
    Effect::watch(
        move || query.track(),
        move |_, _, _| list.get_untracked().iter().for_each(|list| list.set_scroll_top(0)),
        false,
    );
    store.follow(
        move || Some(GetRows(store.query.get(), store.wanted_rows.get())),
        move |rows| rows.into_iter().for_each(|rows| store.rows.set(rows)),
    );

    let is_picking = move || store.picking.read().is_some();
    let current = Memo::new(move |_| store.compared.get().filter(|_| is_picking()).or(store.selected.get()));
    let found = store.answer_to(move || Some(FindRow(store.query.get(), current.get()?)));
    // News about the types must not scroll the list back to the selection.
    let position = Memo::new(move |_| found.get());
    Effect::new(move || {
        let Some((position, list)) = position.get().flatten().zip(list.get_untracked()) else { return };
        let (gearing, height) = (gearing(&list, total.get_untracked()), f64::from(list.client_height()));
        let (row_top, top) = (position as f64 * ROW_HEIGHT, f64::from(list.scroll_top()) * gearing);
        let nearest = top.min(row_top).max(row_top + ROW_HEIGHT - height);
        let wanted =
            if (nearest - top).abs() > 2.0 * ROW_HEIGHT { row_top - (height - ROW_HEIGHT) / 2.0 } else { nearest };
        list.set_scroll_top((wanted / gearing) as i32);
    });
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowDown" => store.step_through_list(1),
            "ArrowUp" => store.step_through_list(-1),
            "PageDown" => store.step_through_list(10),
            "PageUp" => store.step_through_list(-10),
            "End" => store.step_through_list(i32::MAX),
            "Home" => store.step_through_list(i32::MIN),
            "Enter" if untrack(is_picking) => store.pick(store.compared.get_untracked(), false),
            "Enter" => store.zoom_to_selection.notify(),
            _ => return,
        }
        event.prevent_default();
    };
    let drawn_current =
        move || current.get().filter(|&event| store.rows.read().rows.iter().any(|row| row.event == event));
    let heading = move || {
        let noun =
            if store.rows.read().unlikely > 0 && !store.query.read().shows_all { "likely event" } else { "event" };
        counted(total.get(), noun)
    };
    let orders = Order::ALL.map(|order| (order, order.label())).to_vec();
    let offset =
        move || format!("translateY({}px)", store.rows.read().first as f64 * ROW_HEIGHT - skipped_pixels.get());
    view! {
        <section class="card events" aria-label="Events">
            <Filters />
            <div class="list-head">
                <h2 aria-live="polite">{heading}</h2>
                <Menu label="Order of events" options=orders chosen=Signal::derive(move || store.query.read().order.unwrap_or(store.rows.read().order))
                    choose=move |order| store.query.write().order = Some(order) />
            </div>
            <Show when=move || total.get() == 0><p class="hint nothing">"No event matches."</p></Show>
            <div
                id="event-list"
                class="list"
                role="listbox"
                aria-label="Events"
                tabindex="0"
                aria-activedescendant=move || drawn_current().map(|event| format!("event-{event}"))
                node_ref=list
                on:scroll=move |_| follow_scroll()
                on:keydown=on_key
            >
                <div class="runway" style:height=move || format!("{}px", (total.get() as f64 * ROW_HEIGHT).min(TALLEST))>
                    <div style:transform=offset>
                        <For each=move || store.rows.get().rows key=EventRow::clone let:row><Row row /></For>
                    </div>
                </div>
            </div>
            <Show when=move || { store.rows.read().unlikely > 0 }><LeftOut /></Show>
        </section>
    }
}

#[component]
fn LeftOut() -> impl IntoView {
    let store = Store::current();
    let shows_all = move || store.query.read().shows_all;
    let text = move || {
        format!(
            "{} small or everyday clusters are {}. ",
            grouped_digits(store.rows.read().unlikely),
            if shows_all() { "included" } else { "left out" }
        )
    };
    view! {
        <p class="hint list-foot">
            {text}<button class="link" on:click=move |_| store.query.write().shows_all ^= true>{move || if shows_all() { "Hide them" } else { "Show them" }}</button>
        </p>
    }
}

#[component]
fn Row(row: EventRow) -> impl IntoView {
    let store = Store::current();
    let (event, facts) = (row.event, row.facts());
    view! {
        <div
            class="event-row"
            class:compared=move || store.compared.get() == Some(event)
            id=format!("event-{event}")
            role="option"
            style:height=format!("{ROW_HEIGHT}px")
            aria-selected=move || (store.selected.get() == Some(event)).to_string()
            on:click=move |click| store.pick(Some(event), click.shift_key())
            on:dblclick=move |_| store.zoom_to_selection.notify()
        >
            {row.cover.map(|picture| view! { <Thumbnail picture /> })}
            <span class="name" dir="auto">{row.is_corrected.then(|| view! { <span title="Corrected"><Icon glyph=Glyph::Pencil /></span> })}{row.name}</span>
            <TypeBadge name=row.event_type ink=row.type_ink />
            <span class="facts">{facts}</span>
        </div>
    }
}
