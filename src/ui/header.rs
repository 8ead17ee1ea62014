//! The bar above the workspace: what is loaded, and what can be done with all of it.

use leptos::prelude::*;

use super::{
    file_input::{choose_files, choose_folder},
    store::{Dialog, Store},
    widgets::{Glyph, Icon, IconButton, Logo},
};
use crate::{
    import::{counted, grouped_digits},
    pipeline::Edit,
    worker::questions::Export,
};

#[component]
pub fn Header() -> impl IntoView {
    let store = Store::current();
    let summary = move || {
        let overview = store.overview.read();
        let users = (overview.named_users > 0).then(|| format!(" by {}", counted(overview.named_users, "user")));
        let excluded = (overview.excluded_photos > 0)
            .then(|| format!(", and {} excluded", grouped_digits(overview.excluded_photos)));
        format!("{}{}{}", counted(overview.photos, "photo"), users.unwrap_or_default(), excluded.unwrap_or_default())
    };
    let step = move |glyph, label, edit: fn() -> Edit, way: usize| {
        view! {
            <button class="square" title=label aria-label=label disabled=move || store.overview.read().steps[way] == 0 on:click=move |_| store.edit(edit())>
                <Icon glyph />
            </button>
        }
    };
    view! {
        <header>
            <h1><Logo /></h1>
            <p class="summary">{summary}<Show when=move || store.is_sample.get()><span class="badge made-up">"Made-up sample"</span></Show></p>
            <div class="buttons">
                {step(Glyph::Undo, "Undo", || Edit::Undo, 0)}
                {step(Glyph::Redo, "Redo", || Edit::Redo, 1)}
                <IconButton glyph=Glyph::Keys label="Keys" action=move |()| store.dialog.set(Some(Dialog::Keys)) />
                <button class="quiet" on:click=move |_| store.start_over()>"Start over"</button>
                <div class="joined">
                    <button on:click=|_| choose_files()><Icon glyph=Glyph::Add />{move || if store.is_sample.get() { "Use your files" } else { "Add files" }}</button>
                    <IconButton glyph=Glyph::Folder label="Add a folder" action=|()| choose_folder() />
                </div>
                <button on:click=move |_| store.dialog.set(Some(Dialog::Export))>"Export…"</button>
                <button class="primary" disabled=move || store.is_busy() on:click=move |_| store.export(Export::Photos)>
                    <Icon glyph=Glyph::Download />"Download CSV"
                </button>
            </div>
        </header>
    }
}
