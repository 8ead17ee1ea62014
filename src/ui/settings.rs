//! The method and its settings.

use leptos::prelude::*;

use super::{
    store::{Model, Store},
    widgets::Choice,
};
use crate::{
    classify::Kind,
    cluster::{CAP_NOTICE, Knob, Method},
    import::counted,
};

#[component]
pub fn SettingsBar() -> impl IntoView {
    let store = Store::current();
    let method = Memo::new(move |_| store.settings.get().method);
    let choose = move |method| store.change_settings(|settings| settings.method = method);
    let fields = move || {
        method
            .get()
            .knobs()
            .iter()
            .map(|knob| view! { <Control knob is_slider={method.get() == Method::Default} /> })
            .collect_view()
    };
    let unfinished = move || match store.overview.read().unseen_pictures {
        0 => "Find types".to_owned(),
        unseen => format!("Look at {}", counted(unseen, "more picture")),
    };
    view! {
        <fieldset class="settings" aria-label="Method and settings" disabled=move || store.is_at_long_work()>
            <span class="label">"Method"</span>
            <Choice
                label="Method"
                options=Method::ALL.map(|method| (method, method.label())).to_vec()
                chosen=Signal::derive(move || Some(method.get()))
                choose
            />
            {fields}
            <ModelMenu />
            <Show when=move || !store.is_busy() && !store.overview.read().has_all_types()>
                <button on:click=move |_| store.finish_types()>{unfinished}</button>
            </Show>
            <p class="hint" role="status">{move || store.overview.read().remark_on_types.clone()}</p>
            <p class="hint">{move || store.overview.read().reached_cap.then_some(CAP_NOTICE)}</p>
        </fieldset>
    }
}

#[component]
fn Control(knob: &'static Knob, is_slider: bool) -> impl IntoView {
    let store = Store::current();
    let value = Memo::new(move |_| (knob.get)(&store.settings.get()));
    let on_change = move |event| match event_target_value(&event).parse() {
        Ok(value) => store.change_settings(|settings| (knob.set)(settings, value)),
        Err(_) => event_target::<web_sys::HtmlInputElement>(&event).set_value_as_number(value.get_untracked()),
    };
    let (kind, before, after) =
        if is_slider { ("range", "Finer", "Coarser") } else { ("number", knob.label, knob.unit) };
    view! {
        <label title=knob.help>
            <span class="label">{before}</span>
            <input
                type=kind
                aria-label=knob.label
                min=*knob.range.start()
                max=is_slider.then_some(*knob.range.end())
                step=knob.step
                prop:value=value
                on:change=on_change
            />
            <span class="label">{after}</span>
        </label>
    }
}

#[component]
fn ModelMenu() -> impl IntoView {
    let store = Store::current();
    let has_saved = Memo::new(move |_| store.overview.read().has_saved_model);
    let models = move || {
        Kind::ALL
            .map(Model::Shipped)
            .into_iter()
            .chain(store.own_model.get().map(Model::Own))
            .chain(has_saved.get().then_some(Model::Saved))
    };
    let option = move |(index, model): (usize, Model)| {
        let label = match &model {
            Model::Shipped(shipped) => shipped.label().to_owned(),
            Model::Own(file) => file.name(),
            Model::Saved => "As saved".to_owned(),
        };
        view! { <option value=index selected={store.model.get() == model}>{label}</option> }
    };
    // Once a job has ended, the menu shows the model in use again, even if the change failed.
    let is_busy = Memo::new(move |_| store.is_busy());
    let chosen = move |index: Option<usize>| {
        index.and_then(|index| models().nth(index)).into_iter().for_each(|model| store.use_model(model))
    };
    let in_use = move || (is_busy.track(), models().position(|model| model == store.model.get())).1;
    view! {
        <label class="model-menu">
            <span class="label">"Types by"</span>
            <select prop:selectedIndex=in_use on:change=move |event| chosen(event_target_value(&event).parse().ok())>
                {move || models().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
}
