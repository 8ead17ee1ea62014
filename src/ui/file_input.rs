//! The whole page takes dropped files.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, Event, FileList, HtmlElement, HtmlInputElement};

use super::{
    dropped::{self, Dropped},
    store::Store,
};

fn click(id: &str) {
    document().get_element_by_id(id).iter().for_each(|input| input.unchecked_ref::<HtmlElement>().click());
}

pub fn choose_files() {
    click("files");
}

pub fn choose_folder() {
    click("folder");
}

#[component]
pub fn FileInput(take: impl Fn(Vec<Dropped>) + Clone + 'static) -> impl IntoView {
    window_event_listener(ev::dragenter, |event| event.prevent_default());
    window_event_listener(ev::dragover, |event| event.prevent_default());
    let take = StoredValue::new_local(take);
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        for files in event.data_transfer().iter().map(dropped::dragged) {
            spawn_local(async move { take.get_value()(files.await) });
        }
    });
    let on_chosen = move |event: Event, read: fn(Option<FileList>) -> Vec<Dropped>| {
        let input: HtmlInputElement = event_target(&event);
        take.get_value()(read(input.files()));
        // So that choosing the same file again, once mended, is a change too.
        input.set_value("");
    };
    view! {
        <input id="files" type="file" multiple hidden on:change=move |event| on_chosen(event, dropped::chosen_files) />
        {leptos::html::input().attr("webkitdirectory", "").id("folder").r#type("file").hidden(true).on(ev::change, move |event| on_chosen(event, dropped::chosen_folder))}
    }
}

/// Covers the page while files are dragged over it.
#[component]
pub fn DropVeil() -> impl IntoView {
    let (store, is_over) = (Store::current(), RwSignal::new(false));
    let carries_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragover, move |event| is_over.set(carries_files(&event)));
    window_event_listener(ev::drop, move |_| is_over.set(false));
    let invitation = move || {
        if store.is_loaded() && !store.is_sample.get() {
            "Drop to add to this collection"
        } else {
            "Drop to find the events"
        }
    };
    view! {
        <div class="drop-veil" hidden=move || !is_over.get() on:dragleave=move |_| is_over.set(false)>
            <p>{invitation}</p>
        </div>
    }
}
