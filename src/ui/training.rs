//! Training a model on the user's own labels.

use leptos::prelude::*;

use super::{
    browser,
    details::PhotoText,
    scores::TypeMeasures,
    store::{Model, Store},
    thumbnails::Thumbnail,
    widgets::{Choice, FigureTable},
};
use crate::{
    classify::{
        Kind,
        train::{CLASS_MATCHED, PairReport},
    },
    collection::type_label,
    evaluate::Curve,
    import::{counted, grouped_digits},
    score::TypeScores,
    worker::questions::{DrawCurves, GetConfused, Train, Trained},
};

#[component]
pub fn TrainingPanel() -> impl IntoView {
    let store = Store::current();
    let kind = RwSignal::new(Kind::default());
    let alpha = RwSignal::new(0.5);
    let options = Kind::ALL.map(|kind| (kind, kind.label())).to_vec();
    view! {
        <div class="panel" role="tabpanel" aria-label="Train" tabindex="0">
            <section>
                <h2>"Train a model on your own labels"</h2>
                <p class="hint">
                    "Drop a table with each photo’s id and its event_type. The types can be ours or any of your own. Visual models need the photos too. Training runs on this device."
                </p>
                <div class="toolbar">
                    <Choice label="Kind of model" options chosen=Signal::derive(move || Some(kind.get())) choose=move |chosen| kind.set(chosen) />
                    <Show when=move || kind.get() == Kind::Composite>
                        <label title="The weight of the text kernel; the visual kernel has the rest">
                            <span class="label">"α "</span>
                            <input type="number" min="0" max="1" step="0.05" prop:value=alpha
                                on:change=move |event| alpha.set(event_target_value(&event).parse().unwrap_or(0.5)) />
                        </label>
                    </Show>
                    <button class="primary" disabled=move || store.is_busy() on:click=move |_| store.train(Train { kind: kind.get(), alpha: alpha.get() })>"Train"</button>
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
    let origins: Vec<Vec<String>> = trained
        .sources
        .iter()
        .flat_map(|of| &of.origins)
        .map(|of| {
            vec![
                of.name.clone(),
                grouped_digits(of.photos),
                format!("{:.3}", of.accuracy),
                format!("{:.3}", of.macro_f1),
            ]
        })
        .collect();
    let header = ["Source", "Photos", "Share right", "Macro F1"].map(String::from).to_vec();
    let origins = (!origins.is_empty()).then(|| view! { <FigureTable rows=[vec![header], origins].concat() /> });
    view! {
        <section aria-label="Trained model">
            <div class="toolbar">
                <button disabled=move || store.is_busy() on:click=move |_| file(0).for_each(|model| store.use_model(Model::Own(model)))>"Use this model"</button>
                <button on:click=move |_| file(0).for_each(browser::save)>"Save model"</button>
                <button on:click=move |_| file(1).for_each(browser::save)>"Save predictions"</button>
                <p class="hint">"Drop the saved model on the page to use it another day."</p>
            </div>
            <p class="hint">{method}</p>
            {trained.pairs.map(|pairs| view! { <Mix pairs /> })}
            {trained.scores.map(|scores| view! { <TypeMeasures types=scores.clone() />{origins}<Confusion scores /> })}
        </section>
    }
}

#[component]
fn Mix(pairs: PairReport) -> impl IntoView {
    let store = Store::current();
    let gap = |&(alpha, _): &(f64, f64)| (1e3 * (alpha - f64::from(pairs.alpha)).abs()) as u32;
    let best = (0..pairs.curve.len()).min_by_key(|&at| gap(&pairs.curve[at])).unwrap_or_default();
    let label = format!(
        "Macro F1 on {} by α, from pixels alone to text alone. The model has α = {}.",
        counted(pairs.pairs, "pair"),
        pairs.alpha
    );
    let curve = Curve { label, points: pairs.curve, best };
    let charts = store.answer_to(move || Some(DrawCurves(vec![curve.clone()], store.theme.get())));
    // The SVG holds only numbers of our own, never a user's text.
    let chart = |(label, svg): (String, String)| view! { <figure><figcaption>{label}</figcaption><div inner_html=svg></div></figure> };
    view! {
        {pairs.are_class_matched.then(|| view! { <p class="problem">{CLASS_MATCHED}</p> })}
        {move || charts.get().into_iter().flatten().map(chart).collect_view()}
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
            <ul class="photos" aria-label="Photos of the cell">{photos.into_iter().map(|photo| view! { <li>{photo.picture.clone().map(|picture| view! { <Thumbnail picture /> })}<PhotoText photo with_date=true /></li> }).collect_view()}</ul>
        })
    };
    view! {
        <h2>"Confusion"</h2>
        <p class="hint">"Rows are the labels, columns what was found. Click a cell to see its photos."</p>
        <div class="scrolls-across" tabindex="0">
            <table class="confusion">
                <tr><td></td>{found.iter().map(|name| view! { <th scope="col">{type_label(name)}</th> }).collect_view()}</tr>
                {rows.collect_view()}
            </table>
        </div>
        {listing}
    }
}
