//! Back and Forward move through tabs, filters and selections.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;

use super::store::{Store, Tab};
use crate::{
    view::{Filter, Query},
    worker::questions::{GetKey, Locate},
};

/// The selection goes by a photo's key, so it outlasts new settings and corrections.
#[derive(Clone, PartialEq)]
struct Stop {
    tab: Tab,
    query: Query,
    anchor: Option<u64>,
}

impl Stop {
    /// A word is one step back, not one for each letter.
    fn is_typed_on_from(&self, earlier: &Self) -> bool {
        let typed = |stop: &Self| {
            let Filter { text, user, town, from, to, least_users, least_photos, .. } = &stop.query.filter;
            let numbers = [*from, *to, Some(i64::from(*least_users)), Some(i64::from(*least_photos))]
                .map(|number| number.filter(|&number| number != 0));
            ([text, user, town].map(|text| Some(text.clone()).filter(|text| !text.is_empty())), numbers)
        };
        let ((texts, numbers), (texts_before, numbers_before)) = (typed(self), typed(earlier));
        let has_same_fields = texts.iter().map(Option::is_some).eq(texts_before.iter().map(Option::is_some))
            && numbers.map(|own| own.is_some()) == numbers_before.map(|own| own.is_some());
        let goes_on = texts
            .iter()
            .flatten()
            .zip(texts_before.iter().flatten())
            .all(|(now, before)| now.starts_with(before.as_str()) || before.starts_with(now.as_str()));
        has_same_fields && goes_on && (&texts, numbers) != (&texts_before, numbers_before)
    }
}

/// The browser's history holds only numbers, so that nothing of the collection is stored with it.
pub fn follow_history(store: Store) {
    store.follow(
        move || Some(GetKey(store.selected.get()?, store.anchor.get_untracked())),
        move |key| store.anchor.maybe_update(|anchor| std::mem::replace(anchor, key) != key),
    );
    // Entries from before a reload or another collection have another visit's number.
    let (visit, stops, current) = (js_sys::Date::now(), StoredValue::new(Vec::<Stop>::new()), StoredValue::new(0));
    Effect::new(move || {
        let stop = Stop { tab: store.tab.get(), query: store.query.get(), anchor: store.anchor.get() };
        let (mut stops, Ok(history)) = (stops.write_value(), window().history()) else { return };
        let replaces = match stops.get(current.get_value()) {
            Some(shown) if *shown == stop => return,
            shown => shown.is_none_or(|shown| stop.is_typed_on_from(shown)),
        };
        current.update_value(|current| *current += usize::from(!replaces));
        stops.truncate(current.get_value());
        stops.push(stop);
        let state = js_sys::Array::of2(&visit.into(), &current.get_value().into());
        _ = if replaces { history.replace_state(&state, "") } else { history.push_state(&state, "") };
    });
    let listener = window_event_listener(ev::popstate, move |event| {
        let numbered = |state: JsValue| {
            let state = wasm_bindgen::JsCast::dyn_into::<js_sys::Array>(state).ok()?;
            state.get(1).as_f64().filter(|_| state.get(0).as_f64() == Some(visit)).map(|index| index as usize)
        };
        let Some((index, stop)) =
            numbered(event.state()).and_then(|index| Some((index, stops.read_value().get(index)?.clone())))
        else {
            return;
        };
        current.set_value(index);
        store.tab.set(stop.tab);
        store.query.set(stop.query);
        store.anchor.set(stop.anchor);
        spawn_local(async move {
            let event = store.ask_aside(Locate(stop.anchor)).await.flatten();
            if store.anchor.get_untracked() == stop.anchor {
                store.select(event);
            }
        });
    });
    on_cleanup(move || listener.remove());
}
