//! The whole page takes dropped files.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, File, FileList, HtmlElement, HtmlInputElement};

use super::store::Store;

const INPUT_ID: &str = "files";

pub fn choose_files() {
    document().get_element_by_id(INPUT_ID).iter().for_each(|input| input.unchecked_ref::<HtmlElement>().click());
}

fn listed(files: Option<FileList>) -> Vec<File> {
    files.map_or_else(Vec::new, |files| (0..files.length()).filter_map(|index| files.get(index)).collect())
}

#[component]
pub fn FileInput() -> impl IntoView {
    let store = Store::current();
    let is_over = RwSignal::new(false);
    let carries_files =
        |event: &DragEvent| event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0));
    window_event_listener(ev::dragenter, |event| event.prevent_default());
    window_event_listener(ev::dragover, move |event| {
        event.prevent_default();
        is_over.set(carries_files(&event));
    });
    window_event_listener(ev::drop, move |event| {
        event.prevent_default();
        is_over.set(false);
        store.add_files(listed(event.data_transfer().and_then(|data| data.files())));
    });
    let on_chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        store.add_files(listed(input.files()));
        // So that choosing the same file again, once mended, is a change too.
        input.set_value("");
    };
    let invitation = move || {
        if store.is_loaded() && !store.is_sample.get() {
            "Drop to add to this collection"
        } else {
            "Drop to find the events"
        }
    };
    view! {
        <input id=INPUT_ID type="file" multiple hidden on:change=on_chosen />
        <div class="drop-veil" hidden=move || !is_over.get() on:dragleave=move |_| is_over.set(false)>
            <p>{invitation}</p>
        </div>
    }
}
