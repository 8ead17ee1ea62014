//! Small parts that several views use.

use leptos::prelude::*;

use super::store::Store;
use crate::{collection::NON_EVENT, import::counted, view::EventRow};

#[derive(Clone, Copy)]
pub enum Glyph {
    Add,
    Remove,
    Fit,
    Close,
    Download,
    Drop,
    Lock,
}

#[component]
pub fn Icon(glyph: Glyph) -> impl IntoView {
    let path = match glyph {
        Glyph::Add => "M8 3v10M3 8h10",
        Glyph::Remove => "M3 8h10",
        Glyph::Fit => "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
        Glyph::Close => "M4 4l8 8M12 4l-8 8",
        Glyph::Download => "M8 2.5v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
        Glyph::Drop => "M8 10.5v-8M4.5 6L8 2.5 11.5 6M2.5 10v3.5h11V10",
        Glyph::Lock => "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
    };
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <path d=path />
        </svg>
    }
}

#[component]
pub fn IconButton(glyph: Glyph, label: &'static str, #[prop(into)] action: Callback<()>) -> impl IntoView {
    view! {
        <button class="square" title=label aria-label=label on:click=move |_| action.run(())>
            <Icon glyph />
        </button>
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! {
        <span class="logo">
            <img src="./icon.svg" alt="" />
            "eventshed"
        </span>
    }
}

/// One of a few, all in view.
#[component]
pub fn Choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(T, &'static str)>,
    #[prop(into)] chosen: Signal<Option<T>>,
    choose: impl Fn(T) + Copy + 'static,
) -> impl IntoView {
    let button = move |(option, name): (T, &'static str)| {
        let is_chosen = move || (chosen.get() == Some(option)).to_string();
        view! { <button aria-pressed=is_chosen on:click=move |_| choose(option)>{name}</button> }
    };
    view! { <div class="choice" role="group" aria-label=label>{options.into_iter().map(button).collect_view()}</div> }
}

pub fn type_label(name: &str) -> String {
    match name {
        "" => "Unknown".into(),
        NON_EVENT => "Not an event".into(),
        "theater_dance" => "Theatre, dance".into(),
        "other" => "Other event".into(),
        _ => name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect(),
    }
}

#[component]
pub fn TypeBadge(name: Option<String>) -> impl IntoView {
    let label = name.as_deref().map_or_else(|| "…".to_owned(), type_label);
    view! { <span class="badge" data-type=name>{label}</span> }
}

#[component]
pub fn Swatch(event: u32, photos: usize) -> impl IntoView {
    let theme = Store::current().theme;
    view! { <span class="swatch" style:background=move || theme.get().event(event, photos == 1).to_string()></span> }
}

/// `8–11 Dec 2010 · 578 photos · 90 users`
pub fn event_facts(row: &EventRow) -> String {
    let uploaded = if row.is_dated_by_upload { "Uploaded " } else { "" };
    let dates = row.span.map_or_else(|| "No date".to_owned(), |span| format!("{uploaded}{span}"));
    let users = (row.users > 0).then(|| counted(row.users, "user"));
    [Some(dates), row.town.clone(), Some(counted(row.photos, "photo")), users]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ")
}

/// The first row is the header. Columns after the first are figures.
#[component]
pub fn FigureTable(rows: Vec<Vec<String>>) -> impl IntoView {
    let mut rows = rows.into_iter();
    let header = rows.next().unwrap_or_default().into_iter().map(|name| view! { <th scope="col">{name}</th> });
    let row = |cells: Vec<String>| view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <div class="scrolls-across">
            <table class="figures">
                <thead><tr>{header.collect_view()}</tr></thead>
                <tbody>{rows.map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
