//! Small things that only a browser can do.

use futures::channel::oneshot;
use gloo::{events::EventListener, file::ObjectUrl, render::request_animation_frame, timers::callback::Timeout};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::{JsCast, JsValue, closure::Closure};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, File, HtmlAnchorElement, ResizeObserver};

use crate::{export::PNG_SCALE, pipeline::Failure, plot::Theme};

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

/// Without its query or fragment.
pub fn page_address() -> String {
    let location = window().location();
    location.origin().unwrap_or_default() + &location.pathname().unwrap_or_default()
}

/// Where the browser allows it: not on plain HTTP, and not where storage is blocked.
pub fn keep_for_offline_use() {
    let register = || {
        let container = js_sys::Reflect::get(&window().navigator(), &"serviceWorker".into())
            .ok()
            .filter(|found| found.is_object())?;
        let address = web_sys::Url::new_with_base("service-worker.js", &page_address()).ok()?.href();
        Some(JsFuture::from(container.unchecked_into::<web_sys::ServiceWorkerContainer>().register(&address)))
    };
    register().into_iter().for_each(|registered| spawn_local(async { _ = registered.await }));
}

/// Draws a file of SVG with this device's fonts.
pub async fn as_png(svg: File) -> Result<File, Failure> {
    let draw = async {
        let options = web_sys::BlobPropertyBag::new();
        options.set_type("image/svg+xml");
        let url =
            ObjectUrl::from(web_sys::Blob::new_with_blob_sequence_and_options(&js_sys::Array::of1(&svg), &options)?);
        let (image, canvas) = (
            web_sys::HtmlImageElement::new()?,
            document().create_element("canvas")?.unchecked_into::<web_sys::HtmlCanvasElement>(),
        );
        image.set_src(&url);
        JsFuture::from(image.decode()).await?;
        canvas.set_width(PNG_SCALE * image.natural_width());
        canvas.set_height(PNG_SCALE * image.natural_height());
        let context: web_sys::CanvasRenderingContext2d =
            canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
        context.draw_image_with_html_image_element_and_dw_and_dh(
            &image,
            0.0,
            0.0,
            canvas.width().into(),
            canvas.height().into(),
        )?;
        let png = JsFuture::from(js_sys::Promise::new(&mut |done, failed| {
            _ = canvas.to_blob(&done).map_err(|error| failed.call1(&JsValue::NULL, &error))
        }))
        .await?;
        File::new_with_blob_sequence(&js_sys::Array::of1(&png), &svg.name())
    };
    draw.await
        .map_err(|_: JsValue| Failure::Other("The browser could not draw the figure. Export it as SVG instead.".into()))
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
