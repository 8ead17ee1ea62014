//! Making a link.

use leptos::{prelude::*, task::spawn_local};

use super::shared::SharedEvents;
use crate::{
    import::counted,
    share::{Chosen, Dataset, Disclosure, Sharing, Standpoint},
    ui::{
        browser,
        store::{Model, Store},
        widgets::Choice,
    },
    worker::questions::MakeLink,
};

#[component]
pub fn ShareDialog() -> impl IntoView {
    let store = Store::current();
    let standpoint = untrack(|| Standpoint {
        tab: store.tab.get() as u8,
        drawing: store.drawing.get(),
        query: store.query.get(),
        anchor: store.anchor.get(),
    });
    let selected = standpoint.anchor.map(|_| (Chosen::Selected, "This event"));
    let choices: Vec<_> =
        selected.into_iter().chain([(Chosen::Listed, "The list"), (Chosen::Notable, "Most notable")]).collect();
    let sharing = RwSignal::new(Sharing {
        chosen: Chosen::Listed,
        is_long: false,
        disclosure: Disclosure::default(),
        standpoint,
        address: browser::page_address(),
    });
    // A link that was made with other ticks is never on offer.
    let made = RwSignal::new(None);
    let question = move || {
        made.set(None);
        Some(MakeLink(sharing.get()))
    };
    store.follow(question, move |answer| made.set(answer));
    let tick = move |label: &'static str, field: fn(&mut Disclosure) -> &mut bool| {
        view! { <label class="switch"><input type="checkbox" on:change=move |event| *field(&mut sharing.write().disclosure) = event_target_checked(&event) />{label}</label> }
    };
    let outcome = move || match made.get() {
        None => view! { <p class="hint making" role="status">"Making the link…"</p> }.into_any(),
        Some(Err(cause)) => view! { <p class="problem making" role="alert">{cause}</p> }.into_any(),
        Some(Ok((link, shown))) => {
            let lacking =
                if shown.lacks_edits { " It lacks the corrections themselves; the long form has them." } else { "" };
            let facts = format!(
                "It holds {} in {}. Whoever has it can read them; no server is involved.{lacking}",
                shown.heading,
                counted(link.len(), "character")
            );
            view! {
                <CopyField label="Link" text=link />
                <p class="hint">{facts}</p>
                <section class="preview" aria-label="Preview"><h3>"What the recipient will see"</h3><SharedEvents shown /></section>
            }
            .into_any()
        }
    };
    view! {
        <div class="toolbar">
            <Choice label="Events" options=choices chosen=Signal::derive(move || Some(sharing.read().chosen)) choose=move |chosen| sharing.write().chosen = chosen />
            <Choice label="Length" options=vec![(false, "Short"), (true, "Long")] chosen=Signal::derive(move || Some(sharing.read().is_long)) choose=move |is_long| sharing.write().is_long = is_long />
            <span class="label">"Include"</span>
            {tick("User names", |ticks| &mut ticks.user_names)}
            {tick("Photo ids", |ticks| &mut ticks.photo_ids)}
            {tick("Exact coordinates", |ticks| &mut ticks.exact_places)}
        </div>
        {outcome}
        <HostedFiles />
    }
}

#[component]
fn CopyField(label: &'static str, text: String) -> impl IntoView {
    let (is_copied, field) = (RwSignal::new(false), NodeRef::<leptos::html::Input>::new());
    let copy = move |_| {
        let Some(field) = field.get_untracked() else { return };
        field.select();
        // A page on plain HTTP has no clipboard; the link is then selected, to be copied by hand.
        let written = window().is_secure_context().then(|| window().navigator().clipboard().write_text(&field.value()));
        written.into_iter().for_each(|written| {
            spawn_local(
                async move { _ = is_copied.try_set(wasm_bindgen_futures::JsFuture::from(written).await.is_ok()) },
            )
        });
    };
    view! {
        <div class="copy">
            <input node_ref=field readonly aria-label=label prop:value=text />
            <button class="primary" on:click=copy>{move || if is_copied.get() { "Copied" } else { "Copy" }}</button>
        </div>
    }
}

#[component]
fn HostedFiles() -> impl IntoView {
    let store = Store::current();
    let link = move || {
        let files: Vec<String> = store.hosted_files.read().split_whitespace().map(str::to_owned).collect();
        let model = if let Model::Shipped(kind) = store.model.get() { kind } else { Default::default() };
        let dataset = Some(Dataset { files, settings: store.overview.read().settings, model })
            .filter(|dataset| !dataset.files.is_empty())?;
        Some(
            view! { <CopyField label="Dataset link" text=format!("{}#{}", browser::page_address(), dataset.fragment()) /> },
        )
    };
    view! {
        <details class="hosted">
            <summary>"Link to hosted files instead"</summary>
            <p class="hint">"If the files are on the web, a link can name them. The page then fetches them and works them out with these settings."</p>
            <textarea aria-label="Addresses of the files" placeholder="One address a line" prop:value=store.hosted_files.get_untracked()
                on:input=move |event| store.hosted_files.set(event_target_value(&event))></textarea>
            {link}
        </details>
    }
}
