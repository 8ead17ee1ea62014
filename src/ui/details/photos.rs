//! The selected event's photos, in order of time, and splitting or moving them.

use std::collections::BTreeSet;

use leptos::prelude::*;

use crate::{
    collection::{DAY, calendar},
    import::{counted, grouped_digits},
    pipeline::Edit,
    ui::{
        editing::Picking,
        store::Store,
        thumbnails::{HostOffer, Thumbnail},
    },
    view::PhotoCard,
    worker::questions::GetCards,
};

/// More would hold up the page while they are laid out.
const PAGE: usize = 60;

#[derive(Clone, Copy)]
struct Ticks {
    keys: RwSignal<BTreeSet<u64>>,
    last: StoredValue<usize>,
    cards: Memo<Vec<PhotoCard>>,
}

impl Ticks {
    /// With Shift, all from the last one ticked.
    fn toggle(self, at: usize, with_shift: bool) {
        let (cards, mut keys) = (self.cards.read_untracked(), self.keys.write());
        let (from, is_on) = (if with_shift { self.last.get_value() } else { at }, !keys.contains(&cards[at].key));
        for card in cards.iter().take(from.max(at) + 1).skip(from.min(at)) {
            _ = if is_on { keys.insert(card.key) } else { keys.remove(&card.key) };
        }
        self.last.set_value(at);
    }

    fn checkbox(self, at: usize, photo: &PhotoCard) -> impl IntoView + use<> {
        let key = photo.key;
        view! {
            <input type="checkbox" aria-label=format!("Select {}", photo.caption()) prop:checked=move || self.keys.read().contains(&key)
                on:click=move |click| self.toggle(at, click.shift_key()) />
        }
    }
}

#[component]
pub fn Photos() -> impl IntoView {
    let (store, first) = (Store::current(), RwSignal::new(0));
    let total = Memo::new(move |_| store.details.read().as_ref().map_or(0, |details| details.row.photos));
    let answer = store.answer_to(move || Some(GetCards(store.selected.get()?, first.get()..first.get() + PAGE)));
    let ticks = Ticks {
        keys: RwSignal::default(),
        last: StoredValue::new(0),
        cards: Memo::new(move |_| answer.get().unwrap_or_default()),
    };
    let start_afresh = move |_: &_, _: Option<&_>, _| {
        first.set(0);
        ticks.keys.write().clear();
    };
    Effect::watch(move || (store.anchor.get(), total.get()), start_afresh, false);
    let pager = move || {
        (total.get() > PAGE).then(|| view! {
            <div class="pager">
                <button disabled=move || first.get() == 0 on:click=move |_| *first.write() -= PAGE>"Earlier"</button>
                <p class="hint">{move || format!("{}–{} of {}", grouped_digits(first.get() + 1), grouped_digits(total.get().min(first.get() + PAGE)), grouped_digits(total.get()))}</p>
                <button disabled=move || { first.get() + PAGE >= total.get() } on:click=move |_| *first.write() += PAGE>"Later"</button>
            </div>
        })
    };
    let days = move || {
        let cards: Vec<(usize, PhotoCard)> = ticks.cards.get().into_iter().enumerate().collect();
        let day = |card: &PhotoCard| card.taken.map(|time| time.wall.div_euclid(DAY));
        let days = cards.chunk_by(|a, b| day(&a.1) == day(&b.1)).map(<[_]>::to_vec);
        days.map(|cards| view! { <Day cards ticks is_first_page={first.get_untracked() == 0} /> }).collect_view()
    };
    view! {
        <HostOffer photos=ticks.cards />
        {pager}
        <div id="event-photos" class="days" tabindex="-1">{days}</div>
        <Show when=move || !ticks.keys.read().is_empty()><Moves ticks /></Show>
    }
}

#[component]
fn Day(cards: Vec<(usize, PhotoCard)>, ticks: Ticks, is_first_page: bool) -> impl IntoView {
    let store = Store::current();
    let (first_at, first) = &cards[0];
    let heading = first
        .taken
        .map_or_else(|| "No date".to_owned(), |time| calendar(time.wall).strftime("%A %-d %B %Y").to_string());
    let splitter = move |at: usize, key: u64| {
        (at > 0 || !is_first_page).then(|| view! {
            <button class="link split" title="Make this and all later photos a new event" on:click=move |_| store.edit(Edit::SplitFrom(key))>"Split here"</button>
        })
    };
    let day_splitter = splitter(*first_at, first.key);
    let tiles = cards.clone();
    let tiles = move || {
        let shown = tiles.iter().filter_map(|(at, photo)| {
            Some((*at, photo, photo.picture.clone().filter(|picture| store.may_show(picture))?))
        });
        shown.map(|(at, photo, picture)| view! { <li title=photo.caption()><label>{ticks.checkbox(at, photo)}<Thumbnail picture /></label></li> }).collect_view()
    };
    // A file without any text is told in full by its tile.
    let has_more = |photo: &PhotoCard| {
        photo.picture.as_ref().is_none_or(|picture| picture.address().is_some())
            || photo.doubt.is_some()
            || photo.has_text()
    };
    let lines = cards.into_iter().enumerate().filter(|(_, (_, photo))| has_more(photo)).map(|(place, (at, photo))| {
        let (checkbox, splitter) = (ticks.checkbox(at, &photo), (place > 0).then(|| splitter(at, photo.key)));
        view! { <li>{checkbox}<PhotoText photo with_date=false />{splitter}</li> }
    });
    view! {
        <div class="day-head"><h3>{heading}</h3>{day_splitter}</div>
        <ul class="photo-grid" aria-label="Pictures">{tiles}</ul>
        <ul class="photos" aria-label="Photos">{lines.collect_view()}</ul>
    }
}

#[component]
fn Moves(ticks: Ticks) -> impl IntoView {
    let store = Store::current();
    let keys = move || ticks.keys.get_untracked().into_iter().collect::<Vec<_>>();
    view! {
        <div class="actions moves">
            <b>{move || counted(ticks.keys.read().len(), "photo")}</b>
            <button on:click=move |_| store.edit(Edit::Move { photos: keys(), to: None })>"New event"</button>
            <button on:click=move |_| store.start_picking(Some(Picking::Move(keys())))>"Move to…"</button>
            <button class="quiet" on:click=move |_| ticks.keys.write().clear()>"Clear"</button>
        </div>
    }
}

#[component]
pub fn PhotoText(photo: PhotoCard, with_date: bool) -> impl IntoView {
    let flag = photo.doubt.map(|doubt| format!("Flagged: {}", doubt.reason()));
    let when = photo
        .taken
        .map(|time| if with_date { time.to_string() } else { calendar(time.wall).strftime("%H:%M").to_string() } + time.suffix());
    let given =
        |text: String, class: &'static str| (!text.is_empty()).then(|| view! { <p class=class dir="auto">{text}</p> });
    let caption = photo.caption();
    view! {
        <div class="photo" title=format!("Photo {}", photo.id)>
            <p><span class="when" class:flagged=flag.is_some() title=flag>{when}</span>" "<b dir="auto">{caption}</b>" "<span class="hint">{photo.user}</span></p>
            {given(photo.description, "description")}
            {given(photo.tags, "hint")}
        </div>
    }
}
