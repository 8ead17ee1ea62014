//! One printable HTML page that needs nothing else.

use std::fmt::Write;

use html_escape::encode_text;

use super::Subject;
use crate::{
    collection::type_label,
    export,
    import::{counted, grouped_digits},
    pipeline::Exclusion,
    plot::Theme,
    progress::{Cancelled, Progress, Stage},
    view::{EventRow, Trends},
};

const HEAD: &str = concat!(
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n",
    "<title>Events</title>\n<style>\n",
    include_str!("../../www/styles/report.css"),
    "</style>\n<h1>Events</h1>\n",
);

fn table_row(cell: &str, texts: impl IntoIterator<Item = String>) -> String {
    format!(
        "<tr>{}</tr>\n",
        texts.into_iter().map(|text| format!("<{cell}>{}</{cell}>", encode_text(&text))).collect::<String>()
    )
}

/// `image` is SVG.
pub async fn page(subject: &Subject<'_>, image: &str, progress: &impl Progress) -> Result<String, Cancelled> {
    let (analysis, listing) = (&subject.catalog.analysis, subject.catalog.listing(subject.query));
    let (trends, mut page) = (Trends::of(analysis, &listing.events), HEAD.to_owned());
    let excluded = |exclusion: &Exclusion| match exclusion {
        Exclusion::User(name) => format!("photos by {name}"),
        Exclusion::Word(word) => format!("photos with “{word}”"),
    };
    let left_out = (listing.unlikely > 0 && !subject.query.shows_all)
        .then(|| format!("{} small or everyday clusters", grouped_digits(listing.unlikely)));
    let facts = [
        (
            "Listed",
            format!("{} of {}", grouped_digits(listing.events.len()), counted(analysis.events.list.len(), "event")),
        ),
        ("Photos", grouped_digits(analysis.photos().len())),
        ("Users", Some(analysis.named_users()).filter(|&count| count > 0).map(grouped_digits).unwrap_or_default()),
        ("Filter", subject.query.filter.described()),
        (
            "Left out",
            left_out.into_iter().chain(analysis.edits.exclusions.iter().map(excluded)).collect::<Vec<_>>().join("; "),
        ),
        ("Settings", analysis.settings.described()),
        (
            "Model",
            analysis.model().map_or("none", |(kind, _)| kind.map_or("the user’s own", |kind| kind.name())).to_owned(),
        ),
        (
            "Corrected",
            Some(analysis.edits.corrections.len())
                .filter(|&count| count > 0)
                .map(|count| counted(count, "event"))
                .unwrap_or_default(),
        ),
    ];
    let facts: String = facts
        .iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| format!("<dt>{name}</dt><dd>{}</dd>", encode_text(text)))
        .collect();
    _ = writeln!(page, "<dl>{facts}</dl>\n<figure>{image}</figure>");
    trends.charts.iter().for_each(|bars| {
        _ = writeln!(page, "<figure>{}</figure>", export::bar_chart(bars, (1000, 270), true, Theme::Light))
    });
    if !trends.series.is_empty() {
        let header = table_row("th", ["Series".to_owned()].into_iter().chain(trends.years.iter().map(i16::to_string)));
        let sizes = |editions: Vec<Option<(u32, usize)>>| {
            editions.into_iter().map(|edition| edition.map(|(_, photos)| grouped_digits(photos)).unwrap_or_default())
        };
        let rows: String = trends
            .series
            .into_iter()
            .map(|series| table_row("td", [series.name].into_iter().chain(sizes(series.editions))))
            .collect();
        _ = writeln!(
            page,
            "<h2>Series: photos by year</h2>\n<table class=\"series\"><thead>{header}</thead>\n{rows}</table>"
        );
    }
    let header = table_row("th", ["Event", "Type", "Dates", "Town", "Photos", "Users"].map(String::from));
    _ = writeln!(page, "<h2>{}</h2>\n<table class=\"events\"><thead>{header}</thead>", listing.order.label());
    for (count, &event) in listing.events.iter().enumerate() {
        progress.step(Stage::Writing, count, listing.events.len()).await?;
        let row = EventRow::of(analysis, event);
        let (dates, kind) = (row.dates(), type_label(row.event_type.as_deref().unwrap_or_default()));
        page += &table_row(
            "td",
            [
                row.name,
                kind,
                dates,
                row.town.unwrap_or_default(),
                grouped_digits(row.photos),
                grouped_digits(row.users),
            ],
        );
    }
    Ok(
        page + "</table>\n<footer>Made with eventshed. Town names are from GeoNames, under CC BY 4.0.</footer>\n</html>\n"
    )
}
