//! Progress, failures and questions, over whatever else is shown.

use leptos::prelude::*;

use super::{
    report::RoleChoice,
    store::Store,
    widgets::{Glyph, IconButton},
    work::asks_date_order,
};
use crate::{import::DateOrder, pipeline::Failure};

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
            <Show when=move || store.is_busy()><ProgressNotice /></Show>
        </div>
    }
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
    let order_buttons = asks_date_order(&failure).then(|| {
        let button = |order, name| view! { <button on:click=move |_| store.read_incoming(Some(order))>{name}</button> };
        [button(DateOrder::DayFirst, "Day first"), button(DateOrder::MonthFirst, "Month first")]
    });
    view! {
        <div class="notice failure" role="alert">
            <p>{failure.to_string()}<small>{kept}</small></p>
            {order_buttons}
            <IconButton glyph=Glyph::Close label="Dismiss" action=move |()| store.failure.set(None) />
        </div>
    }
}
