//! The page once a collection is loaded.

use leptos::prelude::*;

use super::{
    details::Details,
    event_list::EventList,
    file_input::choose_files,
    report::Report,
    scores::ScoresPanel,
    settings::SettingsBar,
    store::{Store, Tab},
    timeline::Timeline,
    training::TrainingPanel,
    widgets::{Glyph, Icon, Logo},
};
use crate::import::{counted, grouped_digits};

#[component]
pub fn Workspace() -> impl IntoView {
    let store = Store::current();
    let panel = move || match store.tab.get() {
        Tab::Timeline => ().into_any(),
        Tab::Scores => ScoresPanel().into_any(),
        Tab::Train => TrainingPanel().into_any(),
        Tab::Files => Report().into_any(),
    };
    view! {
        <div class="workspace">
            <Header />
            <SettingsBar />
            <main>
                <section class="card stage" aria-label="Views">
                    <Tabs />
                    // Hidden, not removed, so that it keeps its zoom.
                    <div class="timeline-tab" hidden=move || store.tab.get() != Tab::Timeline>
                        <Timeline />
                        <Details />
                    </div>
                    {panel}
                </section>
                <EventList />
            </main>
        </div>
    }
}

#[component]
fn Header() -> impl IntoView {
    let store = Store::current();
    let summary = move || {
        let overview = store.overview.read();
        let users = if overview.named_users > 0 {
            format!(" by {}", counted(overview.named_users, "user"))
        } else {
            String::new()
        };
        format!("{}{users}", counted(overview.photos, "photo"))
    };
    view! {
        <header>
            <h1><Logo /></h1>
            <p class="summary">
                {summary}
                <Show when=move || store.is_sample.get()><span class="badge made-up">"Made-up sample"</span></Show>
            </p>
            <div class="buttons">
                <button class="quiet" on:click=move |_| store.start_over()>"Start over"</button>
                <button on:click=|_| choose_files()>
                    <Icon glyph=Glyph::Add />{move || if store.is_sample.get() { "Use your files" } else { "Add files" }}
                </button>
                <Show when=move || store.overview.read().has_pictures>
                    <button disabled=move || store.is_at_long_work() on:click=move |_| store.download_albums(None)>
                        <Icon glyph=Glyph::Download />"Download albums"
                    </button>
                </Show>
                <button class="primary" disabled=move || store.is_busy() on:click=move |_| store.download_result()>
                    <Icon glyph=Glyph::Download />"Download CSV"
                </button>
            </div>
        </header>
    }
}

#[component]
fn Tabs() -> impl IntoView {
    let store = Store::current();
    let tab = move |tab: Tab, name: &'static str, aside: AnyView| {
        let is_open = move || (store.tab.get() == tab).to_string();
        view! { <button role="tab" aria-selected=is_open on:click=move |_| store.tab.set(tab)>{name}{aside}</button> }
    };
    let touched_rows = move || {
        let overview = store.overview.read();
        let notes = || overview.reports.iter().flat_map(|report| report.notes.all());
        let skipped: usize = notes().filter(|note| note.kind.skips_the_row()).map(|note| note.count).sum();
        let (count, action) =
            if skipped > 0 { (skipped, "skipped") } else { (notes().map(|note| note.count).sum(), "repaired") };
        (count > 0).then(|| view! { <span class="badge" class:warning={skipped > 0}>{format!("{} {action}", grouped_digits(count))}</span> })
    };
    view! {
        <div class="tabs" role="tablist">
            {tab(Tab::Timeline, "User-time image", ().into_any())}
            {tab(Tab::Scores, "Scores", super::scores::Headline().into_any())}
            {tab(Tab::Train, "Train", ().into_any())}
            {tab(Tab::Files, "Import report", touched_rows.into_any())}
        </div>
    }
}
