//! What the page opens on.

use leptos::prelude::*;

use super::{
    file_input::{choose_files, choose_folder},
    keeping::StoredWork,
    store::{Model, Store},
    widgets::{Glyph, Icon, Logo},
};

#[component]
pub fn Landing() -> impl IntoView {
    let store = Store::current();
    store.rehearse();
    let own_model = move || store.own_model.get().filter(|_| matches!(store.model.get(), Model::Own(_)));
    let remark = move || {
        own_model().map(|file| view! { <p role="status">"Types will be found with "<b>{file.name()}</b>". Now drop the photos."</p> })
    };
    view! { <Welcome try_sample=move || store.try_sample() remark><StoredWork /></Welcome> }
}

/// The door shows this too, so it knows nothing of the store.
#[component]
pub fn Welcome(
    try_sample: impl Fn() + 'static,
    remark: impl IntoView + 'static,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <main class="landing">
            <Logo />
            <h1>"Find the events in a heap of photos"</h1>
            <p class="lead">
                "eventshed groups photos into real-world events by who took them, when, where and what they wrote, and says what kind each event is."
            </p>
            {children.map(|children| children())}
            <section class="drop-zone" aria-label="Drop zone">
                <img src="./illustration.svg" alt="" />
                <h2>"Drop photos, a folder or metadata here"</h2>
                <p>"Photos and videos; exports of Google Photos, Flickr or Instagram; or CSV, XML, JSON or Excel files with any of user, time, place, title and tags"</p>
                <div class="buttons">
                    <button class="primary" on:click=|_| choose_files()><Icon glyph=Glyph::Drop />"Choose files"</button>
                    <button on:click=|_| choose_folder()>"Choose a folder"</button>
                    <button on:click=move |_| try_sample()>"Try a sample"</button>
                </div>
            </section>
            {remark}
            <p class="promise"><Icon glyph=Glyph::Lock />"Everything runs on this device. Nothing is uploaded."<a href="../NOTICES.txt">"Licences"</a></p>
        </main>
    }
}
