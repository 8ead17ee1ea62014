//! Small parts that several views use.

use leptos::prelude::*;

use super::store::Store;
use crate::{
    collection::type_label,
    plot::{self, Ink},
};

#[derive(Clone, Copy)]
pub enum Glyph {
    Add,
    Remove,
    Fit,
    Close,
    Download,
    Drop,
    Lock,
    Search,
    Filter,
    Merge,
    Pin,
    Pencil,
    Undo,
    Redo,
    Keys,
    Folder,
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
        Glyph::Search => "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.3 10.3l3.2 3.2",
        Glyph::Filter => "M2.5 4h11M4.5 8h7M6.5 12h3",
        Glyph::Merge => "M2.5 3.5C7 3.5 5 8 9 8H13.5M2.5 12.5C7 12.5 5 8 9 8M11 5.5L13.5 8 11 10.5",
        Glyph::Pin => "M8 14s4.5-4.2 4.5-7.5a4.5 4.5 0 0 0-9 0C3.5 9.8 8 14 8 14zM8 6.4v.2",
        Glyph::Pencil => "M2.5 13.5l.7-3.2 8-8 2.5 2.5-8 8z",
        Glyph::Undo => "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
        Glyph::Redo => "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
        Glyph::Keys => "M1.5 4h13v8h-13zM4.5 6.8h.1M8 6.8h.1M11.4 6.8h.1M5.5 9.5h5",
        Glyph::Folder => "M2 3.5h4.2l1.5 2H14v7H2z",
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

/// One of a few, in a menu.
#[component]
pub fn Menu<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Vec<(T, &'static str)>,
    #[prop(into)] chosen: Signal<T>,
    choose: impl Fn(T) + 'static,
) -> impl IntoView {
    let items = options
        .iter()
        .map(|&(own, name)| view! { <option prop:selected=move || chosen.get() == own>{name}</option> })
        .collect_view();
    let on_change = move |event| {
        options.iter().filter(|(_, name)| *name == event_target_value(&event)).for_each(|&(own, _)| choose(own))
    };
    view! { <select class="menu" aria-label=label title=label on:change=on_change>{items}</select> }
}

fn css_colour(ink: Ink) -> impl Fn() -> String + Send + Sync {
    let theme = Store::current().theme;
    move || theme.get().colour(ink).to_string()
}

/// `name` is None until types are found.
#[component]
pub fn TypeBadge(name: Option<String>, ink: Ink) -> impl IntoView {
    let label = name.as_deref().map_or_else(|| "…".to_owned(), type_label);
    view! { <span class="badge type" class:plain=!ink.is_a_hue() style=("--tint", css_colour(ink))>{label}</span> }
}

#[component]
pub fn Swatch(ink: Ink) -> impl IntoView {
    view! { <span class="swatch" style:background=css_colour(ink)></span> }
}

/// Colours without a name share that of the next.
#[component]
pub fn Legend(entries: Signal<plot::Legend>) -> impl IntoView {
    let entry =
        |(ink, name): (Ink, String)| view! { <li class:unnamed=name.is_empty()><Swatch ink />{name.clone()}</li> };
    view! { <ul class="legend" aria-label="Legend">{move || entries.get().into_iter().map(entry).collect_view()}</ul> }
}

/// Fills its box. Heights go by the root of the counts, so that a few photos show beside thousands.
#[component]
pub fn Histogram(counts: Vec<u32>) -> impl IntoView {
    let highest = f64::from(counts.iter().copied().max().unwrap_or(0)).sqrt();
    let bar = |(x, &count): (usize, &u32)| {
        (count > 0).then(|| {
            let height = (100.0 * f64::from(count).sqrt() / highest).max(6.0) as u32;
            format!("M{x} 100h.8v-{height}h-.8z")
        })
    };
    let path: String = counts.iter().enumerate().filter_map(bar).collect();
    view! { <svg class="histogram" viewBox=format!("0 0 {} 100", counts.len()) preserveAspectRatio="none" aria-hidden="true"><path d=path /></svg> }
}

pub fn table_row(cells: Vec<String>) -> impl IntoView {
    view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
}

/// The first row is the header. Columns after the first are figures.
#[component]
pub fn FigureTable(rows: Vec<Vec<String>>) -> impl IntoView {
    let mut rows = rows.into_iter();
    let header = rows.next().unwrap_or_default().into_iter().map(|name| view! { <th scope="col">{name}</th> });
    view! {
        <div class="scrolls-across" tabindex="0">
            <table class="figures">
                <thead><tr>{header.collect_view()}</tr></thead>
                <tbody>{rows.map(table_row).collect_view()}</tbody>
            </table>
        </div>
    }
}
