//! Scores against a truth file.

use leptos::prelude::*;

use super::{
    report::RoleChoice,
    store::Store,
    widgets::{FigureTable, type_label},
};
use crate::{
    import::{counted, grouped_digits},
    score::{Scores, Setting, TypeScores},
    worker::questions::GetScores,
};

fn scores() -> Signal<Option<Scores>> {
    let store = Store::current();
    let answer = store.answer_to(move || store.overview.read().truth().map(|_| GetScores(Setting::LabelledOnly)));
    Signal::derive(move || answer.get().flatten())
}

#[component]
pub fn Headline() -> impl IntoView {
    let scores = scores();
    let f1 = move || {
        scores.get().and_then(|all| all.events.map(|events| events.f1).or(all.types.map(|types| types.macro_f1)))
    };
    move || f1().map(|f1| view! { <span class="badge">{format!("F1 {f1:.3}")}</span> })
}

#[component]
pub fn ScoresPanel() -> impl IntoView {
    let store = Store::current();
    let scores = scores();
    let files = move || {
        let file = |file: crate::view::LabelFileCard| view! { <li><b>{file.name.clone()}</b><RoleChoice file /></li> };
        store.overview.get().label_files.into_iter().map(file).collect_view()
    };
    view! {
        <div class="panel" role="tabpanel" tabindex="0">
            <Show when=move || store.overview.read().truth().is_none()>
                <section>
                    <h2>"Drop a truth file to see how well the events match"</h2>
                    <p class="hint">"It is a table with each photo’s id and its true event, its type, or both:"</p>
                    <pre>"id,event,event_type\n1001,jazz-night,concert\n1002,jazz-night,concert\n1003,city-marathon,sports"</pre>
                </section>
            </Show>
            {move || scores.get().map(|scores| view! { <Measures scores /> })}
            <ul class="label-files">{files}</ul>
        </div>
    }
}

#[component]
fn Measures(scores: Scores) -> impl IntoView {
    let left_out = grouped_digits(scores.photos_without_truth);
    view! {
        <p class="hint">{format!("{} scored; {left_out} without truth left out", counted(scores.photos_scored, "photo"))}</p>
        {scores.events.map(|events| view! { <section><h2>"Events"</h2><Tiles measures=events.named().to_vec() /></section> })}
        {scores.types.map(|types| view! { <TypeMeasures types /> })}
    }
}

#[component]
fn TypeMeasures(types: TypeScores) -> impl IntoView {
    let header = ["Type", "Photos", "Precision", "Recall", "F1"].map(String::from).to_vec();
    let rows = types.per_class.iter().map(|class| {
        let figures = [class.precision, class.recall, class.f1].map(|figure| format!("{figure:.3}"));
        [type_label(&class.class), grouped_digits(class.photos as usize)].into_iter().chain(figures).collect()
    });
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    view! { <section><h2>"Types"</h2><Tiles measures=types.named().to_vec() /><FigureTable rows /></section> }
}

#[component]
fn Tiles(measures: Vec<(&'static str, f64)>) -> impl IntoView {
    let tile =
        |(name, value): (&'static str, f64)| view! { <div><dt>{name}</dt><dd>{format!("{value:.3}")}</dd></div> };
    view! { <dl class="tiles">{measures.into_iter().map(tile).collect_view()}</dl> }
}
