//! The bar above the workspace: what is loaded, and what can be done with all of it.

use leptos::prelude::*;

use super::{
    file_input::{choose_files, choose_folder},
    keeping::SaveState,
    store::{Dialog, Store},
    widgets::{Glyph, Icon, IconButton, Logo},
};
use crate::{pipeline::Edit, share::Format};

#[component]
pub fn Header() -> impl IntoView {
    let store = Store::current();
    let summary = move || store.overview.read().summary();
    let step = move |glyph, label, edit: fn() -> Edit, way: usize| {
        view! {
            <button class="square" title=label aria-label=label disabled=move || store.overview.read().steps[way] == 0 on:click=move |_| store.edit(edit())>
                <Icon glyph />
            </button>
        }
    };
    let start_over = move |_| {
        let is_agreed =
            || window().confirm_with_message("Your last corrections are not saved. Start over without them?");
        if !store.keeper.would_lose_corrections(store) || is_agreed() == Ok(true) {
            store.start_over();
        }
    };
    view! {
        <header>
            <h1><Logo /></h1>
            <p class="summary">{summary}<Show when=move || store.is_sample.get()><span class="badge made-up">"Made-up sample"</span></Show></p>
            <SaveState />
            <div class="buttons">
                {step(Glyph::Undo, "Undo", || Edit::Undo, 0)}
                {step(Glyph::Redo, "Redo", || Edit::Redo, 1)}
                <IconButton glyph=Glyph::Keys label="Keys" action=move |()| store.dialog.set(Some(Dialog::Keys)) />
                <button class="quiet" on:click=start_over>"Start over"</button>
                <div class="joined">
                    <button on:click=|_| choose_files()><Icon glyph=Glyph::Add />{move || if store.is_sample.get() { "Use your files" } else { "Add files" }}</button>
                    <IconButton glyph=Glyph::Folder label="Add a folder" action=|()| choose_folder() />
                </div>
                <button disabled=move || !store.overview.read().has_types on:click=move |_| store.dialog.set(Some(Dialog::Share))>"Share…"</button>
                <button on:click=move |_| store.dialog.set(Some(Dialog::Export))>"Export…"</button>
                <button class="primary" disabled=move || store.is_busy() on:click=move |_| store.export_as(Format::Photos)>
                    <Icon glyph=Glyph::Download />"Download CSV"
                </button>
            </div>
        </header>
    }
}
