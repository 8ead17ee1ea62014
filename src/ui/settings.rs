//! The method and its thresholds.

use leptos::prelude::*;

use super::{store::Store, widgets::Choice};
use crate::cluster::{CAP_NOTICE, Method, Thresholds};

struct Field {
    label: &'static str,
    unit: &'static str,
    help: &'static str,
    step: f64,
    get: fn(&Thresholds) -> f64,
    set: fn(&mut Thresholds, f64),
}

static FIELDS: [Field; 5] = [
    Field {
        label: "Time gap",
        unit: "h",
        help: "A longer gap splits a user’s photos, and keeps clusters apart",
        step: 1.0,
        get: |of| of.time_gap.0,
        set: |of, value| of.time_gap.0 = value,
    },
    Field {
        label: "Distance",
        unit: "km",
        help: "Clusters merge only if their places come nearer than this",
        step: 0.1,
        get: |of| of.distance.0,
        set: |of, value| of.distance.0 = value,
    },
    Field {
        label: "Similarity",
        unit: "",
        help: "Clusters merge only if they share more than this part of their words",
        step: 0.01,
        get: |of| of.similarity,
        set: |of, value| of.similarity = value,
    },
    Field {
        label: "Top tags",
        unit: "",
        help: "How many of each cluster’s most telling tags are compared",
        step: 1.0,
        get: |of| of.top_tags as f64,
        set: |of, value| of.top_tags = value as usize,
    },
    Field {
        label: "Tag similarity",
        unit: "",
        help: "Clusters merge, wherever and whenever they are, if they share more than this part of those tags",
        step: 0.05,
        get: |of| of.tag_similarity,
        set: |of, value| of.tag_similarity = value,
    },
];

#[component]
pub fn SettingsBar() -> impl IntoView {
    let store = Store::current();
    let method = Memo::new(move |_| store.settings.get().method);
    let choose = move |method| store.change_settings(|settings| settings.method = method);
    let fields = move || {
        let count = if method.get() == Method::CommonSense { 5 } else { 3 };
        FIELDS[..count].iter().map(|field| view! { <Threshold field /> }).collect_view()
    };
    view! {
        <fieldset class="settings" aria-label="Method and thresholds" disabled=move || store.is_reading()>
            <span class="label">"Method"</span>
            <Choice
                label="Method"
                options=Method::ALL.map(|method| (method, method.label())).to_vec()
                chosen=Signal::derive(move || Some(method.get()))
                choose
            />
            {fields}
            <p class="hint">{move || store.overview.read().reached_cap.then_some(CAP_NOTICE)}</p>
        </fieldset>
    }
}

#[component]
fn Threshold(field: &'static Field) -> impl IntoView {
    let store = Store::current();
    let value = Memo::new(move |_| (field.get)(&store.settings.get().thresholds));
    let on_change = move |event| match event_target_value(&event).parse() {
        Ok(value) => store.change_settings(|settings| (field.set)(&mut settings.thresholds, value)),
        Err(_) => event_target::<web_sys::HtmlInputElement>(&event).set_value_as_number(value.get_untracked()),
    };
    view! {
        <label title=field.help>
            <span class="label">{field.label}</span>
            <input type="number" min="0" step=field.step prop:value=value on:change=on_change />
            <span class="label">{field.unit}</span>
        </label>
    }
}
