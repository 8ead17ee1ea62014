//! Keys that work anywhere, and the list of all keys.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

use super::{
    browser,
    store::{Dialog, Store, Tab},
};
use crate::pipeline::Edit;

const KEYS: [(&str, &[(&str, &str)]); 4] = [
    (
        "Anywhere",
        &[
            ("/", "Search"),
            ("j k", "Next or previous event"),
            ("1 – 6", "Switch view"),
            ("u", "Find a user"),
            ("Esc", "Cancel, or close the details"),
            ("?", "This list"),
        ],
    ),
    (
        "The selected event",
        &[
            ("f", "Zoom to it"),
            ("m", "Merge it with another"),
            ("r", "Rename it"),
            ("p", "Go to its photos"),
            ("Ctrl Z", "Undo"),
            ("Ctrl Y", "Redo"),
        ],
    ),
    (
        "In the list",
        &[
            ("↑ ↓", "Move by a row"),
            ("PgUp PgDn", "By ten rows"),
            ("Home End", "To either end"),
            ("Enter", "Zoom to it, or pick it"),
        ],
    ),
    (
        "In the image or the map",
        &[
            ("← ↑ ↓ →", "Pan"),
            ("+ -", "Zoom"),
            ("0", "Show all"),
            ("Shift wheel", "Zoom only time"),
            ("Alt wheel", "Zoom only rows"),
        ],
    ),
];

pub fn listen_for_keys(store: Store) {
    let listener = window_event_listener(ev::keydown, move |event| {
        if !event.default_prevented() && store.dialog.get_untracked().is_none() && untrack(|| act_on(store, &event)) {
            event.prevent_default();
        }
    });
    on_cleanup(move || listener.remove());
}

/// False if the key is not one of ours.
fn act_on(store: Store, event: &KeyboardEvent) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_typing = target
        .is_some_and(|target| target.matches("input:not([type=checkbox], [type=range]), select").unwrap_or(false));
    let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
    match key.to_lowercase().as_str() {
        "escape" if store.picking.read().is_some() => store.picking.set(None),
        _ if is_typing || event.alt_key() => return false,
        "z" if is_command && !event.shift_key() => store.edit(Edit::Undo),
        "z" | "y" if is_command => store.edit(Edit::Redo),
        _ if is_command => return false,
        "escape" => store.select(None),
        "?" => store.dialog.set(Some(Dialog::Keys)),
        "/" => browser::focus("search"),
        "j" => store.step_through_list(1),
        "k" => store.step_through_list(-1),
        "u" => {
            store.tab.set(Tab::Timeline);
            browser::focus("user-finder");
        }
        "f" => store.zoom_to_selection.notify(),
        "m" => store.start_merging(),
        "r" => browser::focus("event-name"),
        "p" => browser::focus("event-photos"),
        digit => match digit.parse::<usize>().ok().and_then(|number| Tab::ALL.get(number.checked_sub(1)?)) {
            Some(&tab) => store.tab.set(tab),
            None => return false,
        },
    }
    true
}

#[component]
pub fn KeyList() -> impl IntoView {
    let line = |&(keys, action): &(&'static str, &'static str)| {
        let key = |key: &'static str| {
            if ["–", "wheel"].contains(&key) { key.into_any() } else { view! { <kbd>{key}</kbd> }.into_any() }
        };
        view! { <dt>{keys.split(' ').map(key).collect_view()}</dt><dd>{action}</dd> }
    };
    let group = |(name, lines): (&'static str, &[_])| view! { <section><h3>{name}</h3><dl class="keys">{lines.iter().map(line).collect_view()}</dl></section> };
    view! { <div class="columns">{KEYS.map(group)}</div> }
}
