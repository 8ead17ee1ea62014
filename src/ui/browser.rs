//! Small things that only a browser can do.

use futures::channel::oneshot;
use gloo::{events::EventListener, file::ObjectUrl, render::request_animation_frame, timers::callback::Timeout};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{Element, File, HtmlAnchorElement, ResizeObserver};

use crate::{pipeline::Failure, plot::Theme};

async fn next_task() {
    let (done, waited) = oneshot::channel();
    let _timer = Timeout::new(0, move || _ = done.send(()));
    _ = waited.await;
}

pub async fn next_frame() {
    let (done, waited) = oneshot::channel();
    let _frame = request_animation_frame(move |_| _ = done.send(()));
    _ = waited.await;
}

/// Sets a performance mark once what was just changed is on screen.
pub fn mark_when_painted(name: &'static str) {
    spawn_local(async move {
        // Effects run first and ask for their frame; a task after that frame follows the paint.
        next_task().await;
        next_frame().await;
        next_task().await;
        window().performance().iter().for_each(|performance| _ = performance.mark(name));
    });
}

/// The browser stops to ask the disk for a file's size the first time that it is needed, as when the file is posted.
/// Asking here, a few at a time, keeps the page alive.
pub async fn learn_sizes(files: &[File]) {
    for (count, batch) in files.chunks(128).enumerate() {
        if count > 0 {
            crate::worker::let_messages_in().await;
        }
        batch.iter().for_each(|file| _ = file.size());
    }
}

/// Once what was just changed is in the page.
pub fn focus(id: &'static str) {
    let element = move || document().get_element_by_id(id).map(JsCast::unchecked_into::<web_sys::HtmlElement>);
    // At once where it can be, since the next key may already be on its way.
    if element()
        .is_none_or(|element| element.focus().is_err() || document().active_element().as_ref() != Some(&element))
    {
        spawn_local(async move {
            next_task().await;
            element().iter().for_each(|element| _ = element.focus());
        });
    }
}

pub fn save(file: File) {
    let name = file.name();
    let url = ObjectUrl::from(web_sys::Blob::from(file));
    let Ok(link) = document().create_element("a").map(JsCast::unchecked_into::<HtmlAnchorElement>) else { return };
    link.set_href(&url);
    link.set_download(&name);
    link.click();
    // The address has to outlive the start of the download.
    Timeout::new(60_000, move || drop(url)).forget();
}

pub async fn fetch_file(url: &str, name: &str) -> Result<File, Failure> {
    let bytes = crate::worker::fetch(url)
        .await
        .map_err(|cause| Failure::Other(format!("{name} could not be fetched: {cause}")))?;
    crate::worker::file(&bytes, name)
}

pub fn theme() -> ReadSignal<Theme> {
    let (theme, set_theme) = signal(Theme::Light);
    if let Ok(Some(query)) = window().match_media("(prefers-color-scheme: dark)") {
        let asked = query.clone();
        let follow = move || set_theme.set(if asked.matches() { Theme::Dark } else { Theme::Light });
        follow();
        EventListener::new(&query, "change", move |_| follow()).forget();
    }
    theme
}

/// Calls `changed` now, and whenever the element's size changes while the calling component lives.
pub fn on_resize(element: &Element, changed: impl Fn() + 'static) {
    changed();
    let callback = Closure::<dyn Fn()>::new(changed);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        StoredValue::new_local(Observation { observer, _callback: callback });
    }
}

struct Observation {
    observer: ResizeObserver,
    _callback: Closure<dyn Fn()>,
}

impl Drop for Observation {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// As the browser reads the address, so that the user is told the host that it will really contact.
pub fn host(address: &str) -> Option<String> {
    let url = web_sys::Url::new(address).ok()?;
    ["http:", "https:"].contains(&url.protocol().as_str()).then(|| url.host())
}
