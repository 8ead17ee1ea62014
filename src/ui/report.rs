//! The import report.

use leptos::prelude::*;

use super::{store::Store, widgets::Choice};
use crate::{
    import::{FileReport, Note, Role, counted, grouped_digits},
    view::LabelFileCard,
};

#[component]
pub fn Report() -> impl IntoView {
    let store = Store::current();
    let files =
        move || store.overview.get().reports.into_iter().map(|report| view! { <FileSection report /> }).collect_view();
    let undecodable = move || {
        let (count, first) = store.overview.read().undecodable_pictures.clone();
        let line = |(path, cause): (String, String)| view! { <li><code>{path}</code>": "{cause}</li> };
        (count > 0).then(|| {
            view! {
                <section>
                    <h2>{format!("{} kept without pixels", counted(count, "picture"))}</h2>
                    <ul class="undecodable">{first.into_iter().map(line).collect_view()}</ul>
                </section>
            }
        })
    };
    view! { <div class="panel report" role="tabpanel" aria-label="Import report" tabindex="0"><ZoneChoice />{files}{undecodable}</div> }
}

#[component]
fn ZoneChoice() -> impl IntoView {
    let (store, name) = (Store::current(), RwSignal::new(String::new()));
    let counts = Memo::new(move |_| store.overview.read().zoneless_photos);
    let state = move || match counts.get() {
        [0, chosen] => format!("The zone that you named gives the local time of {}.", counted(chosen, "photo")),
        [in_utc, _] => {
            format!("{} with no place left in UTC. Name their zone to see local times.", counted(in_utc, "photo"))
        }
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        store.set_zone(name.get_untracked());
    };
    let zones = || {
        js_sys::Intl::supported_values_of(js_sys::Intl::SupportedValuesKey::TimeZone)
            .iter()
            .map(|zone| view! { <option value=zone.as_string()></option> })
            .collect_view()
    };
    view! {
        <Show when=move || counts.get() != [0; 2]>
            <section>
                <h2>"Time zone"</h2>
                <p>{state}</p>
                <form class="toolbar" on:submit=submit>
                    <input aria-label="Time zone" list="zones" placeholder="Europe/Paris" required bind:value=name />
                    <datalist id="zones">{zones()}</datalist>
                    <button disabled=move || store.is_at_long_work()>"Apply"</button>
                </form>
            </section>
        </Show>
    }
}

#[component]
fn FileSection(report: FileReport) -> impl IntoView {
    let is_clean = report.notes.all().is_empty();
    let summary = format!("{}{}", report.summary(), if is_clean { "; nothing was skipped or repaired" } else { "" });
    view! {
        <section>
            <h2>{report.name.clone()}</h2>
            <p>{summary}</p>
            {report.remarks().into_iter().map(|remark| view! { <p class="hint">{remark}</p> }).collect_view()}
            {report.notes.all().iter().map(|note| view! { <NoteLines note=note.clone() /> }).collect_view()}
        </section>
    }
}

#[component]
fn NoteLines(note: Note) -> impl IntoView {
    let more = (note.count > note.examples.len())
        .then(|| format!("and {} more", grouped_digits(note.count - note.examples.len())));
    let lines = note.examples.iter().map(|example| view! { <li><span class="hint">{(example.line > 0).then(|| format!("line {}", example.line))}</span><code>{example.value.clone()}</code></li> });
    view! {
        <details>
            <summary>{note.summary()}</summary>
            <ul>{lines.collect_view()}<li class="hint">{more}</li></ul>
        </details>
    }
}

#[component]
pub fn RoleChoice(file: LabelFileCard) -> impl IntoView {
    let store = Store::current();
    view! {
        <fieldset disabled=move || store.is_at_long_work()>
            <Choice
                label="Use as"
                options=vec![(Role::Truth, "Truth"), (Role::Submission, "Submission")]
                chosen=Signal::stored(file.role)
                choose=move |role| store.set_role(file.index, role)
            />
        </fieldset>
    }
}
