//! What can be taken out of the page.

use leptos::prelude::*;

use super::store::Store;
use crate::{import::counted, share::Format, worker::questions::Export};

impl Store {
    /// Of what is on screen.
    pub fn export_as(self, format: Format) {
        let (query, drawing, view) =
            (self.query.get_untracked(), self.drawing.get_untracked(), self.image_view.get_value());
        self.export(Export::File { format, query, drawing, view });
    }
}

#[component]
pub fn ExportList() -> impl IntoView {
    let store = Store::current();
    let (overview, listed) = (store.overview.get_untracked(), store.rows.read_untracked().total);
    let line = move |meaning: &'static str, formats: &[(&'static str, Format)]| {
        let button = |&(name, format): &(&'static str, Format)| view! { <button on:click=move |_| store.export_as(format)>{name}</button> };
        view! { <li><div class="buttons">{formats.iter().map(button).collect_view()}</div><p class="hint">{meaning}</p></li> }
    };
    let albums = overview.has_pictures.then(|| view! {
        <li>
            <div class="buttons"><button on:click=move |_| store.export(Export::Albums(store.query.get_untracked()))>"Albums"</button></div>
            <p class="hint">"Their photos, as a zip of dated, named folders"</p>
        </li>
    });
    view! {
        <h3>"Everything"</h3>
        <ul class="exports">
            {line("Records, events, types, corrections and settings. Drop it here to open it again.", &[("Result file", Format::Result)])}
            {line("One row a photo, for a spreadsheet. Download CSV gives the same for programs.", &[("Photo table", Format::Spreadsheet)])}
            {line("An id and an event on each line", &[("SED submission", Format::Sed)])}
            {(overview.corrected > 0).then(|| line("The corrected events, as truth or training labels", &[("Corrections", Format::Corrections)]))}
        </ul>
        <h3>{format!("The {}", counted(listed, "listed event"))}</h3>
        <ul class="exports">
            {albums}
            {line("One printable page with the events, series, charts and settings", &[("Report", Format::Report)])}
            {line("One row an event, for a spreadsheet", &[("Event table", Format::Events)])}
            {line("With their photos, or as points for a map", &[("JSON", Format::Json), ("GeoJSON", Format::Geojson)])}
        </ul>
        <h3>"Figures"</h3>
        <ul class="exports">
            {line("The user-time image, as you see it", &[("Image as SVG", Format::ImageSvg), ("Image as PNG", Format::ImagePng)])}
            {line("The charts of the overview", &[("Charts as SVG", Format::ChartsSvg), ("Charts as PNG", Format::ChartsPng)])}
        </ul>
    }
}
