//! The selected event.

use leptos::prelude::*;

use super::{
    store::Store,
    widgets::{Glyph, IconButton, Swatch, TypeBadge, event_facts},
};
use crate::{
    import::grouped_digits,
    view::{EventDetails, PhotoCard},
    worker::questions::GetDetails,
};

#[component]
pub fn Details() -> impl IntoView {
    let store = Store::current();
    let details = store.answer_to(move || store.selected.get().map(GetDetails));
    move || details.get().map(|details| view! { <EventPanel details /> })
}

#[component]
fn EventPanel(details: EventDetails) -> impl IntoView {
    let store = Store::current();
    let EventDetails { row, users, photos } = details;
    let more = |shown: usize, all: usize| {
        (all > shown).then(|| view! { <li class="hint">{format!("and {} more", grouped_digits(all - shown))}</li> })
    };
    let (more_users, more_photos) =
        (more(users.len(), row.users).filter(|_| !users.is_empty()), more(photos.len(), row.photos));
    let user = |(name, count): (String, usize)| view! { <li class="chip">{name}<span class="hint">{grouped_digits(count)}</span></li> };
    let facts = format!("Event {} · {}", row.event + 1, event_facts(&row));
    view! {
        <section class="details" aria-label="Selected event">
            <div class="details-head">
                <Swatch event=row.event photos=row.photos />
                <h2 dir="auto">{row.name}</h2>
                <TypeBadge name=row.event_type />
                <span class="facts">{facts}</span>
                <button on:click=move |_| store.zoom_to_selection.notify()>"Zoom to event"</button>
                <IconButton glyph=Glyph::Close label="Close details" action=move |()| store.selected.set(None) />
            </div>
            <div class="details-body" tabindex="0">
                <ul class="chips" aria-label="Users">{users.into_iter().map(user).collect_view()}{more_users}</ul>
                <ul class="photos" aria-label="Photos">
                    {photos.into_iter().map(|photo| view! { <PhotoLine photo /> }).collect_view()}{more_photos}
                </ul>
            </div>
        </section>
    }
}

#[component]
fn PhotoLine(photo: PhotoCard) -> impl IntoView {
    view! {
        <li title=format!("Photo {}", photo.id)>
            <span class="when">{photo.taken.map(|time| time.to_string())}</span>
            <span>{photo.user}</span>
            <span dir="auto">{photo.title}" "<span class="hint">{photo.tags}</span></span>
        </li>
    }
}
