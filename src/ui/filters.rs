//! Searching and filtering the event list.

use leptos::prelude::*;

use super::{
    store::Store,
    widgets::{Glyph, Icon, Swatch},
};
use crate::{
    collection::{Seconds, calendar, type_label, wall_seconds},
    import::grouped_digits,
    pipeline::{Edit, Exclusion},
    view::Filter,
};

#[component]
pub fn Filters() -> impl IntoView {
    let (store, is_open) = (Store::current(), RwSignal::new(false));
    let query = store.query;
    let further = Memo::new(move |_| query.read().filter.further_fields());
    let enter_list = move |event: web_sys::KeyboardEvent| {
        if ["ArrowDown", "Enter"].contains(&event.key().as_str()) {
            event.prevent_default();
            super::browser::focus("event-list");
            store.step_through_list(i32::MIN);
        }
    };
    view! {
        <div class="filters" role="search">
            <div class="search">
                <Icon glyph=Glyph::Search />
                <input id="search" type="search" placeholder="Search words, towns, users" aria-label="Search events" autocomplete="off"
                    prop:value=move || query.read().filter.text.clone()
                    on:input=move |event| query.write().filter.text = event_target_value(&event) on:keydown=enter_list />
                <button class="quiet" aria-label="Filters" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is_open| *is_open ^= true)>
                    <Icon glyph=Glyph::Filter />"Filters"{move || (further.get() > 0).then(|| view! { <span class="badge warning">{further.get()}</span> })}
                </button>
            </div>
            <Show when=move || is_open.get()><Fields /></Show>
            <div class="chips"><TypeChips /><ActiveChips /></div>
        </div>
    }
}

#[component]
fn TypeChips() -> impl IntoView {
    let store = Store::current();
    let names = Memo::new(move |_| {
        let mut names: Vec<_> = store.rows.read().types.iter().map(|(name, ink, _)| (name.clone(), *ink)).collect();
        // A chosen type stays, even with no event left, so that it can be unchosen.
        for chosen in &store.query.read().filter.types {
            names.extend(names.iter().all(|(name, _)| name != chosen).then(|| (chosen.clone(), Default::default())));
        }
        names
    });
    let chip = move |(name, ink): (String, _)| {
        let (label, name) = (type_label(&name), StoredValue::new(name));
        let is_chosen = move || store.query.read().filter.types.contains(&name.read_value());
        let count = move || {
            store.rows.read().types.iter().find(|(own, ..)| *own == *name.read_value()).map_or(0, |(.., count)| *count)
        };
        let toggle = move |_| {
            let types = &mut store.query.write().filter.types;
            match types.iter().position(|own| *own == *name.read_value()) {
                Some(chosen) => drop(types.remove(chosen)),
                None => types.push(name.get_value()),
            }
        };
        view! {
            <button class="chip" aria-pressed=move || is_chosen().to_string() on:click=toggle>
                <Swatch ink />{label}" "<span class="count">{move || grouped_digits(count())}</span>
            </button>
        }
    };
    view! { <For each=move || names.get() key=Clone::clone children=chip /> }
}

/// What narrows the list without being in view otherwise.
#[component]
fn ActiveChips() -> impl IntoView {
    let store = Store::current();
    let excluded = move |exclusion: Exclusion| {
        let (Exclusion::User(name) | Exclusion::Word(name)) = exclusion.clone();
        view! {
            <button class="chip excluded" title="Include again" aria-label=format!("Include {name} again") on:click=move |_| store.edit(Edit::Include(exclusion.clone()))>
                "Without "{name.clone()}<Icon glyph=Glyph::Close />
            </button>
        }
    };
    let exclusions = Memo::new(move |_| store.overview.read().exclusions.clone());
    view! {
        {move || exclusions.get().into_iter().map(excluded).collect_view()}
        <Show when=move || !store.query.read().filter.is_empty()>
            <button class="link" on:click=move |_| store.query.write().filter = Filter::default()>"Clear filters"</button>
        </Show>
    }
}

fn day(text: &str) -> Option<Seconds> {
    wall_seconds(text.parse::<jiff::civil::Date>().ok()?.into())
}

#[component]
fn Fields() -> impl IntoView {
    let (store, query) = (Store::current(), Store::current().query);
    let field = move |label: &'static str,
                      kind: &'static str,
                      get: fn(&Filter) -> String,
                      set: fn(&mut Filter, String)| {
        let shown = Memo::new(move |_| get(&query.read().filter));
        let input = NodeRef::<leptos::html::Input>::new();
        // Writing to a field while it is typed in would disturb a half-typed date.
        Effect::new(move || {
            let shown = shown.get();
            input
                .get()
                .iter()
                .filter(|input| !input.matches(":focus").unwrap_or(false))
                .for_each(|input| input.set_value(&shown));
        });
        view! {
            <label>
                <span class="label">{label}</span>
                <input node_ref=input type=kind min=(kind == "number").then_some(0) on:input=move |event| set(&mut query.write().filter, event_target_value(&event)) />
            </label>
        }
    };
    fn date(day: Option<Seconds>) -> String {
        day.map(|day| calendar(day).date().to_string()).unwrap_or_default()
    }
    fn number(least: u32) -> String {
        if least == 0 { String::new() } else { least.to_string() }
    }
    let excluded = RwSignal::new(String::new());
    let exclude = move |kind: fn(String) -> Exclusion| {
        store.edit(Edit::Exclude(kind(excluded.get_untracked().trim().to_owned())));
        excluded.set(String::new());
    };
    let is_blank = move || excluded.read().trim().is_empty();
    view! {
        <div class="fields">
            {field("From", "date", |filter| date(filter.from), |filter, text| filter.from = day(&text))}
            {field("To", "date", |filter| date(filter.to), |filter, text| filter.to = day(&text))}
            {field("User", "text", |filter| filter.user.clone(), |filter, text| filter.user = text)}
            {field("Town", "text", |filter| filter.town.clone(), |filter, text| filter.town = text)}
            {field("Users, at least", "number", |filter| number(filter.least_users), |filter, text| filter.least_users = text.parse().unwrap_or(0))}
            {field("Photos, at least", "number", |filter| number(filter.least_photos), |filter, text| filter.least_photos = text.parse().unwrap_or(0))}
            <label class="switch">
                <input type="checkbox" prop:checked=move || query.read().filter.only_corrected
                    on:change=move |event| query.write().filter.only_corrected = event_target_checked(&event) />
                "Only corrected"
            </label>
            <Show when=move || query.read().filter.area.is_some()>
                <button class="chip" on:click=move |_| query.write().filter.area = None>"Area on the map"<Icon glyph=Glyph::Close /></button>
            </Show>
            <div class="exclude">
                <input aria-label="User or word to exclude" placeholder="Leave out photos of…" prop:value=excluded on:input=move |event| excluded.set(event_target_value(&event)) />
                <button aria-label="Exclude this user" disabled=is_blank on:click=move |_| exclude(Exclusion::User)>"User"</button>
                <button aria-label="Exclude this word" disabled=is_blank on:click=move |_| exclude(Exclusion::Word)>"Word"</button>
            </div>
        </div>
    }
}
