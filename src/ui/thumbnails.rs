//! Photos as small pictures: from the dropped files, or from their addresses once the user allows that host.

use gloo::file::ObjectUrl;
use leptos::prelude::*;

use super::{browser::host, store::Store};
use crate::{
    import::paths,
    view::{PhotoCard, Whereabouts},
};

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
        store.may_show(&picture).then(|| view! { <span class="thumbnail">{content}</span> })
    }
}

/// Offers to load those of `photos` that are on the web.
#[component]
pub fn HostOffer(#[prop(into)] photos: Signal<Vec<PhotoCard>>) -> impl IntoView {
    let store = Store::current();
    move || {
        let named = photos.get().into_iter().filter_map(|photo| host(photo.picture?.address()?));
        let hosts: std::collections::BTreeSet<String> =
            named.filter(|host| !store.allowed_hosts.read().contains(host)).collect();
        let warning = format!(
            "This contacts {}, which will see your address and which pictures you look at.",
            Vec::from_iter(hosts.clone()).join(", ")
        );
        (!hosts.is_empty()).then(|| view! {
            <div class="actions">
                <button on:click=move |_| store.allowed_hosts.write().extend(hosts.clone())>"Load pictures from the web"</button>
                <p class="hint">{warning}</p>
            </div>
        })
    }
}
