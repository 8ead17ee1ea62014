//! The selected event.

use leptos::prelude::*;

use super::{
    reasons::{Joins, Neighbours},
    store::Store,
    thumbnails::PhotoGrid,
    widgets::{Choice, Glyph, IconButton, Swatch, TypeBadge, event_facts, type_label},
};
use crate::{
    classify::Basis,
    import::{counted, grouped_digits},
    view::{EventDetails, PhotoCard},
    worker::questions::GetDetails,
};

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Photos,
    Joins,
    Neighbours,
}

#[component]
pub fn Details() -> impl IntoView {
    let store = Store::current();
    let details = store.answer_to(move || store.selected.get().map(GetDetails));
    let page = RwSignal::new(Page::Photos);
    Effect::new(move || store.compared.get().iter().for_each(|_| page.set(Page::Neighbours)));
    move || details.get().map(|details| view! { <EventPanel details page /> })
}

#[component]
fn EventPanel(details: EventDetails, page: RwSignal<Page>) -> impl IntoView {
    let store = Store::current();
    let row = details.row.clone();
    let facts = format!("{} · notability {:.0} · event {}", event_facts(&row), details.notability, row.event + 1);
    let options = vec![(Page::Photos, "Photos"), (Page::Joins, "Why joined"), (Page::Neighbours, "Why not joined")];
    let body = move || match page.get() {
        Page::Photos => view! { <Contents details=details.clone() /> }.into_any(),
        Page::Joins => Joins().into_any(),
        Page::Neighbours => Neighbours().into_any(),
    };
    view! {
        <section class="details" aria-label="Selected event">
            <div class="details-head">
                <div class="title">
                    <Swatch event=row.event photos=row.photos />
                    <h2 dir="auto">{row.name}</h2>
                    <TypeBadge name=row.event_type />
                    <p class="facts">{facts}</p>
                </div>
                <Choice label="Details" options chosen=Signal::derive(move || Some(page.get())) choose=move |chosen| page.set(chosen) />
                {row.cover.is_some().then(|| view! {
                    <IconButton glyph=Glyph::Download label="Download album" action=move |()| store.download_albums(Some(row.event)) />
                })}
                <IconButton glyph=Glyph::Fit label="Zoom to event" action=move |()| store.zoom_to_selection.notify() />
                <IconButton glyph=Glyph::Close label="Close details" action=move |()| store.select(None) />
            </div>
            <div class="details-body" tabindex="0">{body}</div>
        </section>
    }
}

#[component]
fn Contents(details: EventDetails) -> impl IntoView {
    let store = Store::current();
    let EventDetails { row, users, photos, keywords, series, doubted, confidence, basis, deciding_words, .. } = details;
    let more = |shown: usize, all: usize| {
        (shown > 0 && all > shown).then(|| format!("and {} more", grouped_digits(all - shown)))
    };
    let more_photos = more(photos.len(), row.photos);
    let chip = |text: String| view! { <span class="chip">{text}</span> }.into_any();
    let edition = move |(event, year): (u32, i16)| {
        view! { <button class="chip" aria-current={(event == row.event).to_string()} on:click=move |_| store.select(Some(event))>{year}</button> }.into_any()
    };
    let flagged = (doubted > 0).then(|| {
        format!("{} with a flagged date, kept as recorded and left out of the span", counted(doubted, "photo"))
    });
    let user_chips = users.iter().map(|(name, count)| chip(format!("{name} · {}", grouped_digits(*count))));
    let type_verdict = row.event_type.as_deref().map(|name| match confidence {
        Some(confidence) => format!(
            "{}, {:.0}% sure{}",
            type_label(name),
            (100.0 * confidence).min(99.0),
            match (basis, deciding_words.is_empty()) {
                (Some(Basis::Pixels | Basis::Both), true) => ", from its pictures",
                (Some(Basis::Pixels | Basis::Both), false) => ", from its pictures and",
                (_, true) => "",
                (_, false) => ", from",
            }
        ),
        None => "Unknown: its photos have no words or pixels that the model can use".to_owned(),
    });
    let lines: [(&str, Vec<AnyView>); 5] = [
        ("Type", type_verdict.into_iter().map(IntoAny::into_any).chain(deciding_words.into_iter().map(chip)).collect()),
        ("Keywords", keywords.into_iter().map(chip).collect()),
        (
            "Series",
            series
                .into_iter()
                .flat_map(|(name, editions)| [name.into_any()].into_iter().chain(editions.into_iter().map(edition)))
                .collect(),
        ),
        ("Users", user_chips.chain(more(users.len(), row.users).map(IntoAny::into_any)).collect()),
        ("Dates", flagged.into_iter().map(IntoAny::into_any).collect()),
    ];
    let lines = lines
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| view! { <dt>{name}</dt><dd class="chips">{items}</dd> });
    view! {
        <dl class="lines">{lines.collect_view()}</dl>
        <PhotoGrid photos=photos.clone() />
        <ul class="photos" aria-label="Photos">{photos.into_iter().map(|photo| view! { <PhotoLine photo /> }).collect_view()}</ul>
        <p class="hint">{more_photos}</p>
    }
}

#[component]
pub fn PhotoLine(photo: PhotoCard) -> impl IntoView {
    let flag = photo.doubt.map(|doubt| format!("Flagged: {}", doubt.reason()));
    view! {
        <li title=format!("Photo {}", photo.id)>
            <span class="when" class:flagged=flag.is_some() title=flag>{photo.taken.map_or_else(|| "no date".to_owned(), |time| time.to_string())}</span>
            <span>{photo.user}</span>
            <span dir="auto">{photo.title}" "<span class="hint">{photo.tags}</span></span>
        </li>
    }
}
