//! The events of a result link. The dialog that makes a link previews it with the same view.

use leptos::prelude::*;

use crate::{
    share::{Lane, Shown},
    ui::{
        file_input::choose_files,
        map::{Contents, Map},
        store::Store,
        widgets::{Logo, Swatch, TypeBadge},
    },
    view::EventRow,
};

/// More rows are drawn when the user asks.
const ROWS_AT_ONCE: usize = 200;

#[component]
pub fn SharedPage(shown: Shown) -> impl IntoView {
    let store = Store::current();
    let close = move |_| {
        store.opened.set(None);
        _ = window().history().and_then(|history| {
            history.push_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&crate::ui::browser::page_address()))
        });
    };
    view! {
        <div class="workspace shared-page">
            <header>
                <h1><Logo /></h1>
                <p class="summary">"Shared events. If you have the files, drop them here for the full view."</p>
                <div class="buttons">
                    <button class="quiet" on:click=close>"Close"</button>
                    <button class="primary" on:click=|_| choose_files()>"Choose files"</button>
                </div>
            </header>
            <main><SharedEvents shown /></main>
        </div>
    }
}

#[component]
pub fn SharedEvents(shown: Shown) -> impl IntoView {
    let (selected, pointed, drawn) = (RwSignal::new(shown.selected), RwSignal::new(None), RwSignal::new(ROWS_AT_ONCE));
    let (rows, disclosed) = (StoredValue::new(shown.rows.clone()), StoredValue::new(shown.disclosed.clone()));
    let contents = Contents {
        markers: Signal::stored(shown.markers.clone()),
        selected: selected.into(),
        places: Signal::stored(Vec::new()),
        pointed,
        pointed_row: Signal::derive(move || rows.read_value().get(pointed.get()? as usize).cloned()),
        pick: Callback::new(move |(event, _)| selected.set(event)),
        filter: None,
    };
    Effect::new(move || {
        selected.get().into_iter().for_each(|event| {
            drawn.maybe_update(|drawn| std::mem::replace(drawn, (*drawn).max(event as usize + 1)) != *drawn)
        })
    });
    let row = move |row: EventRow| view! { <Row disclosed=disclosed.read_value()[row.event as usize].clone() row selected /> };
    let caveat = shown.lacks_edits.then_some(
        "These events are as the sender corrected them. The corrections themselves are not in this short link.",
    );
    view! {
        <div class="shared">
            <section class="card events" aria-label="Shared events">
                <div class="shared-head">
                    <h2>{shown.heading.clone()}</h2>
                    <p class="hint">{shown.summary.clone()}</p>
                    <p class="hint">{caveat}</p>
                </div>
                <ul class="list">
                    <For each=move || { rows.read_value().iter().take(drawn.get()).cloned().collect::<Vec<_>>() } key=|row| row.event children=row />
                    <Show when=move || { drawn.get() < rows.read_value().len() }>
                        <li class="nothing"><button on:click=move |_| *drawn.write() += 5 * ROWS_AT_ONCE>"Show more"</button></li>
                    </Show>
                </ul>
            </section>
            <Timeline shown selected />
            <section class="card shared-map" aria-label="Map"><Map contents>""</Map></section>
        </div>
    }
}

#[component]
fn Row(row: EventRow, disclosed: Vec<String>, selected: RwSignal<Option<u32>>) -> impl IntoView {
    let (event, facts, element) = (row.event, row.facts(), NodeRef::<leptos::html::Li>::new());
    let is_selected = Memo::new(move |_| selected.get() == Some(event));
    Effect::new(move || {
        let options = web_sys::ScrollIntoViewOptions::new();
        options.set_block(web_sys::ScrollLogicalPosition::Nearest);
        element
            .get()
            .filter(|_| is_selected.get())
            .iter()
            .for_each(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
    });
    view! {
        <li node_ref=element>
            <button class="event-row" aria-pressed=move || is_selected.get().to_string() on:click=move |_| selected.set((!is_selected.get()).then_some(event))>
                <span class="name" dir="auto">{row.name}</span>
                <TypeBadge name=row.event_type ink=row.type_ink />
                <span class="facts">{facts}</span>
                {disclosed.into_iter().map(|line| view! { <span class="facts disclosed">{line}</span> }).collect_view()}
            </button>
        </li>
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

#[component]
fn Timeline(shown: Shown, selected: RwSignal<Option<u32>>) -> impl IntoView {
    let Shown { rows, lanes, ticks, image: (across, [columns, bands], shades), .. } = shown;
    let theme = Store::current().theme;
    let lane = |Lane { label, ink, events }| {
        let dot = |(event, share): (u32, f64)| {
            let row = &rows[event as usize];
            let (radius, title) =
                ((2.5 + 0.7 * (row.photos as f64).log2()).min(9.0), format!("{}\n{}", row.name, row.facts()));
            view! { <circle cx=percent(share) cy="50%" r=radius class:selected=move || selected.get() == Some(event) on:click=move |_| selected.set(Some(event))><title>{title}</title></circle> }
        };
        view! {
            <p class="label"><Swatch ink />{label}</p>
            <svg class="lane" aria-hidden="true" style:fill=move || theme.get().colour(ink).to_string()>{events.into_iter().map(dot).collect_view()}</svg>
        }
    };
    let shade = |(path, opacity): (String, f64)| view! { <path d=path opacity=opacity /> };
    let tick = |(share, label): (f64, String)| view! { <span style:left=percent(share)>{label}</span> };
    view! {
        <section class="card shared-timeline" aria-label="Timeline">
            {lanes.into_iter().map(lane).collect_view()}
            <p class="label">"All photos, by user"</p>
            <svg class="small-image" role="img" aria-label="Small user-time image" viewBox=format!("0 0 {columns} {}", bands.max(1)) preserveAspectRatio="none"
                style:margin-left=percent(across.from) style:width=percent(across.length()) style:height=format!("{}px", (6 * bands).max(14))>
                {shades.into_iter().zip([0.25, 0.55, 0.95]).map(shade).collect_view()}
            </svg>
            <p class="axis hint">{ticks.into_iter().map(tick).collect_view()}</p>
        </section>
    }
}
