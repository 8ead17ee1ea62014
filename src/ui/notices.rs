//! Progress, failures and questions, over whatever else is shown.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::{
    editing::Picking,
    report::RoleChoice,
    sharing::DatasetQuestion,
    store::{Dialog, Store},
    widgets::{Glyph, IconButton},
};
use crate::{
    import::{Cause, DateOrder, ImportError, counted},
    pipeline::Failure,
};

const EDIT_NOTICE_MILLISECONDS: u32 = 3000;

#[component]
pub fn Notices() -> impl IntoView {
    let store = Store::current();
    let undecided = move || store.overview.read().label_files.iter().find(|file| file.role.is_none()).cloned();
    let ask_role = |file: crate::view::LabelFileCard| {
        view! {
            <div class="notice" role="group" aria-label="Question">
                <p>"Is "<b>{file.name.clone()}</b>" the truth, or a submission to be scored?"</p>
                <RoleChoice file />
            </div>
        }
    };
    view! {
        <div class="notices">
            {move || store.failure.get().map(|failure| view! { <FailureNotice failure /> })}
            {move || undecided().map(ask_role)}
            {move || store.asked_dataset.get().map(|dataset| view! { <DatasetQuestion dataset /> })}
            {move || store.remark.get().map(|remark| view! {
                <div class="notice" role="status">
                    <p>{remark}</p>
                    <IconButton glyph=Glyph::Close label="Dismiss" action=move |()| store.remark.set(None) />
                </div>
            })}
            {move || store.picking.get().map(|picking| view! { <PickingNotice picking /> })}
            {move || store.said.get().map(|said| view! { <EditNotice said /> })}
            <Show when=move || store.is_busy()><ProgressNotice /></Show>
        </div>
    }
}

#[component]
fn PickingNotice(picking: Picking) -> impl IntoView {
    let store = Store::current();
    let purpose = match picking {
        Picking::Merge { name, .. } => format!("to merge with “{name}”"),
        Picking::Move(photos) => format!("to move {} to", counted(photos.len(), "photo")),
    };
    view! {
        <div class="notice" role="status">
            <p>{format!("Pick the event {purpose}")}<small>"Click it in any view, or go to it in the list and press Enter."</small></p>
            <button on:click=move |_| store.picking.set(None)>"Cancel"</button>
        </div>
    }
}

#[component]
fn EditNotice(said: String) -> impl IntoView {
    let store = Store::current();
    StoredValue::new_local(Timeout::new(EDIT_NOTICE_MILLISECONDS, move || store.said.set(None)));
    view! { <div class="notice brief" role="status"><p>{said}</p></div> }
}

#[component]
fn ProgressNotice() -> impl IntoView {
    let store = Store::current();
    let stage = Memo::new(move |_| store.activity.get().map(|(stage, _)| stage.label()));
    view! {
        <div class="notice progress">
            <p role="status">{stage}</p>
            <progress aria-label="Progress" value=move || store.activity.get().map(|(_, fraction)| fraction.min(1.0))></progress>
            <button on:click=move |_| store.cancel()>"Cancel"</button>
        </div>
    }
}

#[component]
fn FailureNotice(failure: Failure) -> impl IntoView {
    let store = Store::current();
    let kept = (matches!(failure, Failure::Import(_)) && untrack(|| store.is_loaded()))
        .then_some("What was loaded before is unchanged.");
    let order = |order, name| view! { <button on:click=move |_| store.read_again(|hints| hints.date_order = Some(order))>{name}</button> };
    let answers = match &failure {
        Failure::Import(ImportError { cause: Cause::AmbiguousDates(_), .. }) => {
            [order(DateOrder::DayFirst, "Day first"), order(DateOrder::MonthFirst, "Month first")].into_any()
        }
        Failure::Import(ImportError { preview: Some(_), .. }) => {
            view! { <button on:click=move |_| store.dialog.set(Some(Dialog::Columns))>"Choose columns…"</button> }
                .into_any()
        }
        Failure::Import(ImportError { rows_before: rows @ 1.., .. }) => {
            let label = format!("Take the {} before it", counted(*rows, "record"));
            view! { <button on:click=move |_| store.read_again(|hints| hints.accepts_partial = true)>{label}</button> }
                .into_any()
        }
        _ => ().into_any(),
    };
    view! {
        <div class="notice failure" role="alert">
            <p>{failure.to_string()}<small>{kept}</small></p>
            {answers}
            <IconButton glyph=Glyph::Close label="Dismiss" action=move |()| store.failure.set(None) />
        </div>
    }
}
