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
    view! { <div class="panel report" role="tabpanel" aria-label="Import report" tabindex="0">{files}{undecodable}</div> }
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
