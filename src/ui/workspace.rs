//! The page once a collection is loaded.

use leptos::prelude::*;

use super::{
    details::Details,
    event_list::EventList,
    header::Header,
    keys::listen_for_keys,
    map::EventMap,
    navigation::follow_history,
    report::Report,
    scores::{Headline, ScoresPanel},
    settings::SettingsBar,
    store::{Store, Tab},
    timeline::Timeline,
    training::TrainingPanel,
    trends::TrendsPanel,
};
use crate::{
    import::grouped_digits,
    view::Colouring,
    worker::questions::{GetDetails, GetDots},
};

#[component]
pub fn Workspace() -> impl IntoView {
    let store = Store::current();
    follow_history(store);
    listen_for_keys(store);
    follow_drawing(store);
    store.follow(move || store.selected.get().map(GetDetails), move |details| store.details.set(details));
    Panes()
}

#[component]
pub fn Panes() -> impl IntoView {
    let store = Store::current();
    let tab = Memo::new(move |_| store.tab.get());
    let has_seen_map = Memo::new(move |before| before == Some(&true) || tab.get() == Tab::Map);
    let panel = move || match tab.get() {
        Tab::Timeline | Tab::Map => ().into_any(),
        Tab::Overview => TrendsPanel().into_any(),
        Tab::Scores => ScoresPanel().into_any(),
        Tab::Train => TrainingPanel().into_any(),
        Tab::Files => Report().into_any(),
    };
    view! {
        <div class="workspace" class:picking=move || store.picking.read().is_some()>
            <Header />
            <main>
                <SettingsBar />
                <EventList />
                <section class="card stage" aria-label="Views">
                    <Tabs />
                    // Hidden, not removed, so that they keep their zoom.
                    <div class="surface-tab" role="tabpanel" aria-label=Tab::Timeline.label() hidden=move || tab.get() != Tab::Timeline><Timeline /></div>
                    <div class="surface-tab" role="tabpanel" aria-label=Tab::Map.label() hidden=move || tab.get() != Tab::Map>
                        <Show when=move || has_seen_map.get()><EventMap /></Show>
                    </div>
                    {panel}
                </section>
                <Details />
            </main>
        </div>
    }
}

/// New events bring their dots with them. This asks only for another drawing, or for colours that may have changed.
fn follow_drawing(store: Store) {
    let asked = StoredValue::new(store.drawn.get_value());
    let question = move || {
        let (drawing, revision, (drawn, drawn_at)) =
            (store.drawing.get(), store.revision.get(), store.drawn.get_value());
        asked.set_value((drawing, revision));
        (drawing != drawn || (drawing.colouring != Colouring::Event && revision != drawn_at))
            .then_some(GetDots(drawing))
    };
    store.follow(question, move |dots| {
        if let Some(dots) = dots {
            store.drawn.set_value(asked.get_value());
            store.dots.set(dots.into());
        }
    });
}

#[component]
fn Tabs() -> impl IntoView {
    let store = Store::current();
    let touched_rows = move || {
        let overview = store.overview.read();
        let notes = || overview.reports.iter().flat_map(|report| report.notes.all());
        let skipped: usize = notes().filter(|note| note.kind.skips_the_row()).map(|note| note.count).sum();
        let (count, action) =
            if skipped > 0 { (skipped, "skipped") } else { (notes().map(|note| note.count).sum(), "repaired") };
        let (count, action) = match overview.zoneless_photos {
            [in_utc, _] if in_utc > 0 && skipped == 0 => (in_utc, "in UTC"),
            _ => (count, action),
        };
        (count > 0).then(|| view! { <span class="badge" class:warning={skipped > 0}>{format!("{} {action}", grouped_digits(count))}</span> })
    };
    let button = move |tab: Tab| {
        let aside = match tab {
            Tab::Scores => Headline().into_any(),
            Tab::Files => touched_rows.into_any(),
            _ => ().into_any(),
        };
        view! { <button role="tab" aria-selected=move || (store.tab.get() == tab).to_string() on:click=move |_| store.tab.set(tab)>{tab.label()}{aside}</button> }
    };
    view! { <div class="tabs" role="tablist" aria-label="Views">{Tab::ALL.map(button)}</div> }
}
