use leptos::prelude::*;

use super::{
    dialogs::Dialogs, file_input::FileInput, landing::Landing, notices::Notices, store::Store, workspace::Workspace,
};

#[component]
pub fn App() -> impl IntoView {
    let store = Store::new();
    provide_context(store);
    view! {
        <FileInput />
        <Show when=move || store.is_loaded() fallback=Landing>
            <Workspace />
        </Show>
        <Notices />
        <Dialogs />
    }
}
