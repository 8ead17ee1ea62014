//! Photos as small pictures: from the dropped files, or from their addresses once the user allows that host.

use gloo::file::ObjectUrl;
use leptos::prelude::*;

use super::store::Store;
use crate::{
    import::paths,
    view::{PhotoCard, Whereabouts},
};

/// As the browser reads the address, so that the user is told the host that it will really contact.
fn host(address: &str) -> Option<String> {
    let url = web_sys::Url::new(address).ok()?;
    ["http:", "https:"].contains(&url.protocol().as_str()).then(|| url.host())
}

fn is_shown(store: Store, picture: &Whereabouts) -> bool {
    match picture {
        Whereabouts::Dropped { .. } => true,
        Whereabouts::Web(address) => host(address).is_some_and(|host| store.allowed_hosts.read().contains(&host)),
    }
}

#[component]
pub fn Thumbnail(picture: Whereabouts) -> impl IntoView {
    let (store, has_failed) = (Store::current(), RwSignal::new(false));
    let (source, name) = match &picture {
        Whereabouts::Web(address) => (Some(address.clone()), "?".to_owned()),
        Whereabouts::Dropped { handle, path } => {
            let ending = paths::file_name(path)[paths::stem(path).len()..].trim_start_matches('.').to_uppercase();
            // A browser would read all of a video to find that it is no picture.
            let file = store
                .files
                .read_value()
                .get(*handle as usize)
                .filter(|file| !file.type_().starts_with("video"))
                .cloned();
            let url = file.map(|file| ObjectUrl::from(web_sys::Blob::from(file)));
            let source = url.as_deref().map(str::to_owned);
            StoredValue::new_local(url);
            (source, ending)
        }
    };
    move || {
        let content = match source.clone().filter(|_| !has_failed.get()) {
            Some(source) => view! {
                <img referrerpolicy="no-referrer" loading="lazy" decoding="async" alt="" src=source on:error=move |_| has_failed.set(true) />
            }
            .into_any(),
            None => name.clone().into_any(),
        };
        is_shown(store, &picture).then(|| view! { <span class="thumbnail">{content}</span> })
    }
}

#[component]
pub fn PhotoGrid(photos: Vec<PhotoCard>) -> impl IntoView {
    let store = Store::current();
    let pictures: Vec<(String, Whereabouts)> =
        photos.into_iter().filter_map(|photo| Some((photo.caption(), photo.picture?))).collect();
    let mut hosts: Vec<String> = pictures.iter().filter_map(|(_, picture)| host(picture.address()?)).collect();
    hosts.sort();
    hosts.dedup();
    let offer = move || {
        let hosts: Vec<String> =
            hosts.iter().filter(|host| !store.allowed_hosts.read().contains(*host)).cloned().collect();
        let warning =
            format!("This contacts {}, which will see your address and which pictures you look at.", hosts.join(", "));
        (!hosts.is_empty()).then(|| view! {
            <div class="toolbar">
                <button on:click=move |_| store.allowed_hosts.write().extend(hosts.clone())>"Load pictures from the web"</button>
                <p class="hint">{warning}</p>
            </div>
        })
    };
    let tiles = move || {
        let shown = pictures.iter().filter(|(_, picture)| is_shown(store, picture)).cloned();
        shown.map(|(caption, picture)| view! { <li title=caption><Thumbnail picture /></li> }).collect_view()
    };
    view! { {offer}<ul class="photo-grid" aria-label="Pictures">{tiles}</ul> }
}
