//! The one dialog that may be open.

use leptos::{html, prelude::*};

use super::{
    exports::ExportList,
    keys::KeyList,
    mapping::ColumnMapping,
    sharing::ShareDialog,
    store::{Dialog, Store},
    widgets::{Glyph, IconButton},
};

#[component]
pub fn Dialogs() -> impl IntoView {
    let (store, element) = (Store::current(), NodeRef::<html::Dialog>::new());
    let open = Memo::new(move |_| store.dialog.get());
    Effect::new(move || match (element.get(), open.get()) {
        (Some(element), Some(_)) if !element.open() => _ = element.show_modal(),
        (Some(element), None) => element.close(),
        _ => {}
    });
    let content = move || {
        let (title, body) = match open.get()? {
            Dialog::Columns => ("Columns", ColumnMapping().into_any()),
            Dialog::Keys => ("Keys", KeyList().into_any()),
            Dialog::Share => ("Share", ShareDialog().into_any()),
            Dialog::Export => ("Export", ExportList().into_any()),
        };
        Some(view! {
            <div class="dialog-head">
                <h2 id="dialog-title">{title}</h2>
                <IconButton glyph=Glyph::Close label="Close" action=move |()| store.dialog.set(None) />
            </div>
            <div class="dialog-body" tabindex="0">{body}</div>
        })
    };
    // Its own parts fill it, so only a click beside it has the dialog as its target.
    let on_click = move |event: web_sys::MouseEvent| {
        if event.target() == event.current_target() {
            store.dialog.set(None);
        }
    };
    view! { <dialog node_ref=element aria-labelledby="dialog-title" on:close=move |_| store.dialog.set(None) on:click=on_click>{content}</dialog> }
}
