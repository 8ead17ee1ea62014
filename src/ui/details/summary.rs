//! What is known of the selected event: when, its type, its words, its series and its users.

use leptos::prelude::*;

use crate::{
    classify::Basis,
    collection::{calendar, type_label},
    import::{counted, grouped_digits},
    pipeline::{Edit, Exclusion},
    ui::{
        store::Store,
        widgets::{Histogram, Swatch},
    },
    view::{EventDetails, Filter},
};

const USERS_AT_FIRST: usize = 8;

#[component]
pub fn Summary() -> impl IntoView {
    let store = Store::current();
    let details = Memo::new(move |_| store.details.get());
    move || details.get().map(|details| view! { <Lines details /> })
}

fn verdict(details: &EventDetails) -> Option<String> {
    let from = match (details.basis, details.deciding_words.is_empty()) {
        (Some(Basis::Pixels | Basis::Both), true) => ", from its pictures",
        (Some(Basis::Pixels | Basis::Both), false) => ", from its pictures and",
        (_, true) => "",
        (_, false) => ", from",
    };
    Some(match (details.confidence, details.row.event_type.as_deref()?) {
        (Some(confidence), _) => format!("{:.0}% sure{from}", (100.0 * confidence).min(99.0)),
        (None, "") => "Its photos have no words or pixels that the model can use".to_owned(),
        (None, _) => "Your choice".to_owned(),
    })
}

#[component]
fn Lines(details: EventDetails) -> impl IntoView {
    let (store, opened, shows_all_users) = (Store::current(), RwSignal::new(None::<Exclusion>), RwSignal::new(false));
    let verdict = verdict(&details);
    let EventDetails { row, users, keywords, series, doubted, deciding_words, timeline, notability, .. } = details;
    let chip = move |subject: Exclusion, count: Option<usize>| {
        let (Exclusion::User(name) | Exclusion::Word(name)) = subject.clone();
        let subject = StoredValue::new(Some(subject));
        let is_open = move || *opened.read() == *subject.read_value();
        view! {
            <button class="chip" aria-expanded=move || is_open().to_string() on:click=move |_| opened.set(subject.get_value().filter(|_| !is_open()))>
                {name}{count.map(|count| view! { " "<span class="count">{grouped_digits(count)}</span> })}
            </button>
        }
        .into_any()
    };
    let actions = move |for_users: bool| {
        let subject = move || opened.get().filter(|subject| matches!(subject, Exclusion::User(_)) == for_users);
        (move || subject().map(|subject| view! { <Actions subject event=row.key can_split={row.users > 1} /> }))
            .into_any()
    };
    let edition = move |(event, year): (u32, i16)| {
        view! { <button class="chip" aria-current={(event == row.event).to_string()} on:click=move |_| store.select(Some(event))>{year}</button> }.into_any()
    };
    let (has_users, hidden_users) = (!users.is_empty(), row.users.saturating_sub(USERS_AT_FIRST));
    let user_chips = move || {
        let shown = users.iter().take(if shows_all_users.get() { usize::MAX } else { USERS_AT_FIRST });
        let more = (hidden_users > 0 && !shows_all_users.get())
            .then(|| view! { <button class="link" on:click=move |_| shows_all_users.set(true)>{format!("and {} more", grouped_digits(hidden_users))}</button> });
        (shown.map(|(name, count)| chip(Exclusion::User(name.clone()), Some(*count))).collect_view(), more)
    };
    let type_line = [view! { <TypeMenu event=row.key chosen=row.event_type.clone() /> }.into_any()]
        .into_iter()
        .chain(verdict.map(IntoAny::into_any));
    let words = keywords.into_iter().map(|word| chip(Exclusion::Word(word), None)).collect::<Vec<_>>();
    let flagged = (doubted > 0).then(|| {
        format!("{} with a flagged date, kept as recorded and left out of the span", counted(doubted, "photo"))
    });
    let lines: [(&str, Vec<AnyView>); 6] = [
        ("Type", type_line.chain(deciding_words.into_iter().map(|word| view! { <q>{word}</q> }.into_any())).collect()),
        ("Keywords", if words.is_empty() { words } else { words.into_iter().chain([actions(false)]).collect() }),
        (
            "Series",
            series
                .into_iter()
                .flat_map(|(name, editions)| [name.into_any()].into_iter().chain(editions.into_iter().map(edition)))
                .collect(),
        ),
        ("Users", if has_users { vec![user_chips.into_any(), actions(true)] } else { Vec::new() }),
        ("Dates", flagged.into_iter().map(IntoAny::into_any).collect()),
        ("Number", vec![format!("{}, of notability {notability:.0}", row.event + 1).into_any()]),
    ];
    let lines = lines
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(name, items)| view! { <dt>{name}</dt><dd class="chips">{items}</dd> });
    let timeline = timeline.map(|(ends, counts)| {
        let ends = ends.map(|end| view! { <span>{calendar(end.wall).strftime("%a %-d %b, %H:%M").to_string()}</span> });
        view! { <div class="small-timeline" role="img" aria-label="Photos over time"><Histogram counts /><p class="hint">{ends}</p></div> }
    });
    view! { {timeline}<dl class="lines">{lines.collect_view()}</dl> }
}

#[component]
fn TypeMenu(event: u64, chosen: Option<String>) -> impl IntoView {
    let store = Store::current();
    let (mut classes, chosen) = (store.overview.read_untracked().classes.clone(), chosen.unwrap_or_default());
    classes.extend((!classes.contains(&chosen)).then(|| chosen.clone()));
    let option =
        |class: String| view! { <option selected={class == chosen} value=class.clone()>{type_label(&class)}</option> };
    let ink = store.details.read_untracked().as_ref().map(|details| details.row.type_ink).unwrap_or_default();
    let on_change = move |change| {
        store.edit(Edit::Retype(event, event_target_value(&change)));
        store.refocus.set_value(Some("event-type"));
    };
    // Choosing a type draws this menu anew, and the keyboard must not lose its place.
    store.refocus.write_value().take().into_iter().for_each(crate::ui::browser::focus);
    view! { <Swatch ink /><select id="event-type" aria-label="Type of event" on:change=on_change>{classes.into_iter().map(option).collect_view()}</select> }
}

/// What can be done with one of the event's users or words.
#[component]
fn Actions(subject: Exclusion, event: u64, can_split: bool) -> impl IntoView {
    let store = Store::current();
    let (filter, split) = match subject.clone() {
        Exclusion::User(user) => (
            Filter { user: user.clone(), ..Filter::default() },
            can_split.then_some(Edit::SplitOffUser { event, user }),
        ),
        Exclusion::Word(text) => (Filter { text, ..Filter::default() }, None),
    };
    view! {
        <div class="actions">
            <button on:click=move |_| store.query.write().filter = filter.clone()>"List events"</button>
            {split.map(|split| view! { <button title="Make this user’s photos a new event" on:click=move |_| store.edit(split.clone())>"Split off"</button> })}
            <button title="Leave these photos out of the whole collection" on:click=move |_| store.edit(Edit::Exclude(subject.clone()))>"Exclude"</button>
        </div>
    }
}
