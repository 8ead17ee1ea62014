//! Training a model on the user's own labels.

use leptos::prelude::*;

use super::{
    browser,
    details::PhotoLine,
    scores::TypeMeasures,
    store::{Model, Store},
    widgets::{Choice, type_label},
};
use crate::{
    classify::Shipped,
    import::{counted, grouped_digits},
    score::TypeScores,
    worker::questions::{GetConfused, Trained},
};

#[component]
pub fn TrainingPanel() -> impl IntoView {
    let store = Store::current();
    let kind = RwSignal::new(Shipped::default());
    let options = Shipped::ALL.map(|kind| (kind, kind.label())).to_vec();
    view! {
        <div class="panel" role="tabpanel" tabindex="0">
            <section>
                <h2>"Train a model on your own labels"</h2>
                <p class="hint">
                    "Drop a table with each photo’s id and its event_type. The types can be ours or any of your own. Training runs on this device."
                </p>
                <div class="toolbar">
                    <Choice label="Kind of model" options chosen=Signal::derive(move || Some(kind.get())) choose=move |chosen| kind.set(chosen) />
                    <button class="primary" disabled=move || store.is_busy() on:click=move |_| store.train(kind.get().0)>"Train"</button>
                </div>
            </section>
            {move || store.trained.get().map(|(trained, _)| view! { <Outcome trained /> })}
        </div>
    }
}

#[component]
fn Outcome(trained: Trained) -> impl IntoView {
    let store = Store::current();
    let file = move |index: usize| {
        store.trained.get_untracked().and_then(|(_, files)| files.into_iter().nth(index)).into_iter()
    };
    let by_event = trained.sources.iter().filter_map(|of| {
        Some(format!(
            " With one answer for each event of {}, macro F1 is {:.3}.",
            of.name,
            of.events.as_ref()?.macro_f1
        ))
    });
    let method = format!("Cross-validated in {}.{}", trained.folds, by_event.collect::<String>());
    view! {
        <section aria-label="Trained model">
            <div class="toolbar">
                <button disabled=move || store.is_busy() on:click=move |_| file(0).for_each(|model| store.use_model(Model::Own(model)))>"Use this model"</button>
                <button on:click=move |_| file(0).for_each(browser::save)>"Save model"</button>
                <button on:click=move |_| file(1).for_each(browser::save)>"Save predictions"</button>
                <p class="hint">"Drop the saved model on the page to use it another day."</p>
            </div>
            <p class="hint">{method}</p>
            {trained.scores.map(|scores| view! { <TypeMeasures types=scores.clone() /><Confusion scores /> })}
        </section>
    }
}

#[component]
fn Confusion(scores: TypeScores) -> impl IntoView {
    let opened = RwSignal::new(None::<(GetConfused, usize)>);
    let photos = Store::current().answer_to(move || Some(opened.get()?.0));
    let found: Vec<String> = scores.per_class.iter().map(|class| class.class.clone()).chain([String::new()]).collect();
    let rows = scores.per_class.iter().zip(scores.confusion.rows()).filter(|(truth, _)| truth.photos > 0).map(
        |(truth, counts)| {
            let cells = found.iter().zip(counts).map(|(found, &count)| {
                let label = format!("{} taken for {}: {count}", type_label(&truth.class), type_label(found));
                let cell = Some((GetConfused { truth: truth.class.clone(), found: found.clone() }, count as usize));
                let (shade, own) =
                    (format!("{:.0}%", 45.0 * (f64::from(count) / f64::from(truth.photos)).sqrt()), cell.clone());
                view! {
                    <td>
                        <button
                            aria-label=label
                            aria-pressed=move || (opened.get() == own).to_string()
                            disabled={count == 0}
                            style=("--shade", shade)
                            on:click=move |_| opened.set(cell.clone())
                        >
                            {grouped_digits(count as usize)}
                        </button>
                    </td>
                }
            });
            view! { <tr><th scope="row">{type_label(&truth.class)}</th>{cells.collect_view()}</tr> }
        },
    );
    let listing = move || {
        let ((cell, count), photos) = (opened.get()?, photos.get()?);
        let shown = if photos.len() < count { format!("; the first {}", photos.len()) } else { String::new() };
        Some(view! {
            <h3>{format!("{} labelled {} and found to be {}{shown}", counted(count, "photo"), type_label(&cell.truth), type_label(&cell.found))}</h3>
            <ul class="photos" aria-label="Photos of the cell">{photos.into_iter().map(|photo| view! { <PhotoLine photo /> }).collect_view()}</ul>
        })
    };
    view! {
        <h2>"Confusion"</h2>
        <p class="hint">"Rows are the labels, columns what was found. Click a cell to see its photos."</p>
        <div class="scrolls-across">
            <table class="confusion">
                <tr><td></td>{found.iter().map(|name| view! { <th scope="col">{type_label(name)}</th> }).collect_view()}</tr>
                {rows.collect_view()}
            </table>
        </div>
        {listing}
    }
}
