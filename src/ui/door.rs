//! The first thing that a visitor downloads: the drop zone, as a small program of its own. It takes files at once,
//! loads the page proper, and hands them on. Its file inputs stay, since the user may be choosing files just then.

use std::{cell::RefCell, rc::Rc};

use gloo::events::EventListener;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{CustomEvent, CustomEventInit, File};

use super::{dropped::Dropped, file_input::FileInput, landing::Welcome};
use crate::worker::{Origin, message};

const ARRIVAL: &str = "eventshed-arrival";
const READY: &str = "eventshed-ready";

#[derive(Serialize, Deserialize)]
enum Arrival {
    Files(Vec<Origin>),
    Sample,
}

fn announce(arrival: &Arrival, files: &[File]) {
    let options = CustomEventInit::new();
    options.set_detail(&message::seal(&message::encode(arrival), &[], files).0);
    CustomEvent::new_with_event_init_dict(ARRIVAL, &options)
        .iter()
        .for_each(|event| _ = window().dispatch_event(event));
}

pub fn open_door() {
    // None once the page proper listens.
    let waiting = Rc::new(RefCell::new(Some(Vec::new())));
    let (is_awaited, has_failed) = (ArcRwSignal::new(false), ArcRwSignal::new(false));
    let take = {
        let (waiting, is_awaited) = (waiting.clone(), is_awaited.clone());
        move |arrival: Arrival, files: Vec<File>| {
            if let Some(waiting) = waiting.borrow_mut().as_mut() {
                is_awaited.set(true);
                return waiting.push((arrival, files));
            }
            announce(&arrival, &files);
        }
    };
    let take_files = {
        let take = take.clone();
        move |dropped: Vec<Dropped>| {
            let (files, origins) = dropped.into_iter().map(|dropped| (dropped.file, dropped.origin)).unzip();
            take(Arrival::Files(origins), files);
        }
    };
    leptos::mount::mount_to_body(move || view! { <FileInput take=take_files /> });
    let failure = has_failed.clone();
    let remark = move || match (has_failed.get(), is_awaited.get()) {
        (true, _) => {
            view! { <p role="alert">"The rest of the page could not be loaded. Reload it to try again."</p> }.into_any()
        }
        (false, true) => view! { <p role="status">"One moment: the rest of the page is loading."</p> }.into_any(),
        (false, false) => ().into_any(),
    };
    let welcome = leptos::mount::mount_to(gloo::utils::body(), move || {
        view! { <Welcome try_sample=move || take(Arrival::Sample, Vec::new()) remark /> }
    });
    let failing = load_page_proper(move || failure.set(true));
    let ready = move |_: &_| {
        drop((welcome, failing));
        waiting.take().into_iter().flatten().for_each(|(arrival, files)| announce(&arrival, &files));
    };
    EventListener::once(&window(), READY, ready).forget();
}

/// `failed` is called for as long as the result lives.
fn load_page_proper(failed: impl Fn() + 'static) -> EventListener {
    // An element's error does not bubble, but the window sees it on the way down.
    let on_the_way_down = gloo::events::EventListenerOptions::run_in_capture_phase();
    let failing = EventListener::new_with_options(&window(), "error", on_the_way_down, move |_| failed());
    if let Ok(script) = document().create_element("script") {
        _ = script.set_attribute("type", "module").and(script.set_attribute("src", "./app_loader.js"));
        _ = gloo::utils::head().append_child(&script);
    }
    failing
}

pub fn on_arrival(take_files: impl Fn(Vec<Dropped>) + 'static, try_sample: impl Fn() + 'static) {
    let arrived = move |event: &web_sys::Event| match message::open(event.unchecked_ref::<CustomEvent>().detail()) {
        Some(message::Received { message: Arrival::Files(origins), files, .. }) => {
            take_files(files.into_iter().zip(origins).map(|(file, origin)| Dropped { file, origin }).collect())
        }
        Some(_) => try_sample(),
        None => {}
    };
    EventListener::new(&window(), ARRIVAL, arrived).forget();
}

pub fn say_ready() {
    window().performance().iter().for_each(|performance| _ = performance.mark("page-ready"));
    CustomEvent::new(READY).iter().for_each(|event| _ = window().dispatch_event(event));
}
