//! The event list. Only the rows in view exist, on the page or anywhere near it.

use leptos::{html::Div, prelude::*};
use web_sys::{Element, KeyboardEvent};

use super::{
    browser,
    store::{Store, Tab},
    thumbnails::Thumbnail,
    widgets::{Swatch, TypeBadge, event_facts},
};
use crate::{
    import::counted,
    view::{EventRow, Order},
    worker::questions::{FindRow, GetRows},
};

const ROW_HEIGHT: f64 = 58.0;
const SPARE_ROWS: usize = 16;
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
    Effect::new(move || {
        store.dots.track();
        store.order.track();
        list.get_untracked().iter().for_each(|list| list.set_scroll_top(0));
    });
    store.follow(
        move || Some(GetRows(store.order.get(), store.wanted_rows.get())),
        move |rows| rows.into_iter().for_each(|rows| store.rows.set(rows)),
    );

    let position = store.answer_to(move || Some(FindRow(store.order.get(), store.selected.get()?)));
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
        let rows = store.rows.read_untracked();
        let current = rows.rows.iter().position(|row| Some(row.event) == store.selected.get_untracked());
        let next = match event.key().as_str() {
            "ArrowDown" => current.map_or(0, |current| current + 1),
            "ArrowUp" => current.map_or(0, |current| current.saturating_sub(1)),
            "Enter" => return store.zoom_to_selection.notify(),
            "Escape" => return store.select(None),
            _ => return,
        };
        event.prevent_default();
        rows.rows.get(next).iter().for_each(|row| store.select(Some(row.event)));
    };
    let offset =
        move || format!("translateY({}px)", store.rows.read().first as f64 * ROW_HEIGHT - skipped_pixels.get());
    view! {
        <section class="card events" aria-label="Events">
            <div class="card-head">
                <h2>{move || counted(total.get(), "event")}</h2>
                <OrderMenu />
            </div>
            <div
                class="list"
                role="listbox"
                aria-label="Events"
                tabindex="0"
                aria-activedescendant=move || store.selected.get().map(|event| format!("event-{event}"))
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
        </section>
    }
}

#[component]
fn OrderMenu() -> impl IntoView {
    let order = Store::current().order;
    let option = move |own: Order| view! { <option prop:selected=move || order.get() == own>{own.label()}</option> };
    let on_change = move |event| {
        order.set(Order::ALL.into_iter().find(|own| own.label() == event_target_value(&event)).unwrap_or_default())
    };
    view! { <select aria-label="Order of events" on:change=on_change>{Order::ALL.map(option)}</select> }
}

#[component]
fn Row(row: EventRow) -> impl IntoView {
    let store = Store::current();
    let (event, facts) = (row.event, event_facts(&row));
    let select = move |click: web_sys::MouseEvent| {
        store.pick(Some(event), click.shift_key());
        store.tab.set(Tab::Timeline);
    };
    view! {
        <div
            class="event-row"
            id=format!("event-{event}")
            role="option"
            style:height=format!("{ROW_HEIGHT}px")
            aria-selected=move || (store.selected.get() == Some(event)).to_string()
            on:click=select
            on:dblclick=move |_| store.zoom_to_selection.notify()
        >
            {row.cover.map(|picture| view! { <Thumbnail picture /> })}
            <Swatch event photos=row.photos />
            <span class="name" dir="auto">{row.name}</span>
            <TypeBadge name=row.event_type />
            <span class="facts">{facts}</span>
        </div>
    }
}
