//! All methods against the truth, and tuning.

use leptos::prelude::*;

use super::{
    store::{Store, Tab},
    widgets::FigureTable,
};
use crate::{
    evaluate::{Blunder, Contender},
    import::counted,
    worker::questions::{Compare, DrawCurves},
};

const TUNED: &str = "tuned on this same data";

#[component]
pub fn Comparison() -> impl IntoView {
    let store = Store::current();
    let contenders = store.answer_to(move || Some(Compare(store.score_setting.get())));
    let body = move || match contenders.get() {
        None => view! { <p class="hint" role="status">"Running every method…"</p> }.into_any(),
        Some(contenders) => view! { <Table contenders /> }.into_any(),
    };
    view! { <section aria-label="Comparison"><h2>"Methods compared"</h2>{body}</section> }
}

#[component]
fn Table(contenders: Vec<Contender>) -> impl IntoView {
    let header = ["Run, in per cent", "F1", "NMI", "Div F1", "Precision", "Recall"].map(String::from).to_vec();
    let rows = contenders.iter().filter_map(|of| {
        let scores = of.scores.as_ref().ok()?;
        let marks: Vec<&str> =
            [of.is_shown.then_some("shown"), of.is_tuned.then_some(TUNED)].into_iter().flatten().collect();
        let name = if marks.is_empty() { of.name.clone() } else { format!("{} ({})", of.name, marks.join("; ")) };
        let figures = [scores.f1, scores.nmi, scores.divergence_f1, scores.precision, scores.recall];
        Some([name].into_iter().chain(figures.map(|figure| format!("{:.2}", 100.0 * figure))).collect())
    });
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    let faults = |of: Contender| match of.scores {
        Err(error) => view! { <p class="problem">{format!("{} cannot be scored: {error}", of.name)}</p> }.into_any(),
        Ok(_) => view! {
            <details open=of.is_shown>
                <summary>{format!("Worst errors: {}", of.name)}</summary>
                <div class="columns">
                    <Blunders heading="Over-merged" part="event" blunders=of.over_merged />
                    <Blunders heading="Over-split" part="piece" blunders=of.over_split />
                </div>
            </details>
        }
        .into_any(),
    };
    view! {
        <FigureTable rows />
        <div>{contenders.into_iter().map(faults).collect_view()}</div>
        <p class="hint">"Drop a submission, a photo id and an event on each line, to add it to the table."</p>
    }
}

#[component]
fn Blunders(heading: &'static str, part: &'static str, blunders: Vec<Blunder>) -> impl IntoView {
    let store = Store::current();
    let none = blunders.is_empty().then(|| view! { <li class="hint">"None"</li> });
    let line = move |Blunder { name, span, photos, parts, event }| {
        let show = move |_| {
            store.select(Some(event));
            store.tab.set(Tab::Timeline);
        };
        let dates = span.map(|span| format!(" · {span}")).unwrap_or_default();
        view! {
            <li>
                <button class="link" on:click=show>{name}</button>
                <p class="facts">{format!("{} in {}{dates}", counted(photos, "photo"), counted(parts, part))}</p>
            </li>
        }
    };
    view! { <div><h3>{heading}</h3><ul class="blunders">{blunders.into_iter().map(line).collect_view()}{none}</ul></div> }
}

#[component]
pub fn Tuner() -> impl IntoView {
    let store = Store::current();
    let tuning = move || {
        store
            .tuning
            .get()
            .filter(|tuning| tuning.best == store.overview.read().settings && store.overview.read().is_tuned)
    };
    let charts = store.answer_to(move || Some(DrawCurves(tuning()?.curves, store.theme.get())));
    let outcome = move || match tuning() {
        Some(tuning) => {
            format!("F1 went from {:.3} to {:.3}, {TUNED}: expect less on other photos.", tuning.f1_before, tuning.f1)
        }
        None => "Tries this method’s settings against the truth, and applies the best.".to_owned(),
    };
    // The SVG holds only numbers of our own, never a user's text.
    let chart = |(label, svg): (String, String)| {
        view! { <figure><figcaption>{format!("F1 by {}", label.to_lowercase())}</figcaption><div inner_html=svg></div></figure> }
    };
    view! {
        <section aria-label="Tuning">
            <div class="toolbar">
                <button disabled=move || store.is_busy() on:click=move |_| store.tune()>"Tune"</button>
                <p class="hint">{outcome}</p>
            </div>
            <div class="columns">{move || charts.get().into_iter().flatten().map(chart).collect_view()}</div>
        </section>
    }
}
