//! Scores against a truth file.

use leptos::prelude::*;

use super::{
    comparison::{Comparison, Tuner},
    report::RoleChoice,
    store::Store,
    widgets::{Choice, FigureTable},
};
use crate::{
    collection::type_label,
    import::{counted, grouped_digits},
    score::{Scores, Setting, TRAINED_ON_TRUTH, TypeScores},
    worker::questions::GetScores,
};

fn scores() -> Signal<Option<Scores>> {
    let store = Store::current();
    let answer = store.answer_to(move || store.overview.read().truth().map(|_| GetScores(store.score_setting.get())));
    Signal::derive(move || answer.get().flatten())
}

#[component]
pub fn Headline() -> impl IntoView {
    let scores = scores();
    let f1 = move || {
        scores.get().and_then(|all| all.events.map(|events| events.f1).or(all.types.map(|types| types.macro_f1)))
    };
    let overview = Store::current().overview;
    let tuned = move || match scores.get() {
        Some(Scores { events: None, trained_on_truth: true, .. }) => ", on training data",
        _ if overview.read().is_tuned => ", tuned",
        _ => "",
    };
    move || f1().map(|f1| view! { <span class="badge">{format!("F1 {f1:.3}{}", tuned())}</span> })
}

#[component]
pub fn ScoresPanel() -> impl IntoView {
    let store = Store::current();
    let scores = scores();
    let has_events = Memo::new(move |_| scores.read().as_ref().is_some_and(|scores| scores.events.is_some()));
    let files = move || {
        let file = |file: crate::view::LabelFileCard| view! { <li><b>{file.name.clone()}</b><RoleChoice file /></li> };
        store.overview.get().label_files.into_iter().map(file).collect_view()
    };
    view! {
        <div class="panel" role="tabpanel" aria-label="Scores" tabindex="0">
            <Show when=move || store.overview.read().truth().is_none()>
                <section>
                    <h2>"Drop a truth file to see how well the events match"</h2>
                    <p class="hint">"It is a table with each photo’s id and its true event, its type, or both:"</p>
                    <pre>"id,event,event_type\n1001,jazz-night,concert\n1002,jazz-night,concert\n1003,city-marathon,sports"</pre>
                </section>
            </Show>
            <ul class="label-files">{files}</ul>
            {move || scores.get().map(|scores| view! { <EventMeasures scores /> })}
            <Show when=move || has_events.get()><Tuner /><Comparison /></Show>
            {move || {
                let Scores { types, trained_on_truth, .. } = scores.get()?;
                let caution = trained_on_truth.then(|| view! { <p class="problem">"This model "{TRAINED_ON_TRUTH}</p> });
                types.map(|types| view! { <section><h2>"Types"</h2>{caution}<TypeMeasures types /></section> })
            }}
        </div>
    }
}

#[component]
fn EventMeasures(scores: Scores) -> impl IntoView {
    let setting = Store::current().score_setting;
    let counts = format!(
        "{} with truth, {} without",
        counted(scores.photos_scored, "photo"),
        grouped_digits(scores.photos_without_truth)
    );
    let options = vec![(Setting::LabelledOnly, "Labelled photos only"), (Setting::Crowd, "In the crowd")];
    let meaning = move || match setting.get() {
        Setting::LabelledOnly => "Photos without truth are left out.",
        Setting::Crowd => "Only true events are scored, and any other photo in their clusters is an error.",
    };
    view! {
        <section>
            <div class="toolbar">
                <Choice label="Scoring" options chosen=Signal::derive(move || Some(setting.get())) choose=move |chosen| setting.set(chosen) />
                <p class="hint">{counts}". "{meaning}</p>
            </div>
            {scores.events.map(|events| view! { <Tiles measures=events.named().to_vec() /> })}
        </section>
    }
}

#[component]
pub fn TypeMeasures(types: TypeScores) -> impl IntoView {
    let header = ["Type", "Photos", "Precision", "Recall", "F1"].map(String::from).to_vec();
    let rows = types.per_class.iter().map(|class| {
        let figures = [class.precision, class.recall, class.f1].map(|figure| format!("{figure:.3}"));
        [type_label(&class.class), grouped_digits(class.photos as usize)].into_iter().chain(figures).collect()
    });
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    view! { <Tiles measures=types.named().to_vec() /><FigureTable rows /> }
}

#[component]
fn Tiles(measures: Vec<(&'static str, f64)>) -> impl IntoView {
    let tile =
        |(name, value): (&'static str, f64)| view! { <div><dt>{name}</dt><dd>{format!("{value:.3}")}</dd></div> };
    view! { <dl class="tiles">{measures.into_iter().map(tile).collect_view()}</dl> }
}
