//! Every file that can be taken out, for the page and the command alike.

use serde::{Deserialize, Serialize};

use super::report;
use crate::{
    export::{self, Audience, EventFacts},
    pipeline::{Failure, Section},
    plot::{Scene, Theme, Viewport},
    progress::Progress,
    view::{Catalog, Drawing, Query, Trends},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum Format {
    /// CSV, one row a photo
    #[default]
    Photos,
    /// The same, marked as UTF-8 and with long ids guarded, for a spreadsheet
    Spreadsheet,
    /// CSV for a spreadsheet, one row an event
    Events,
    /// Events with their photos
    Json,
    /// Events as points
    Geojson,
    /// One HTML page with the likely events, series, charts and settings
    Report,
    /// A submission to the SED benchmark: `id event` on each line
    Sed,
    /// The corrected events, as truth or training labels
    Corrections,
    /// Everything, to be opened again
    Result,
    /// The user-time image
    ImageSvg,
    ImagePng,
    /// Events over time, active users and sizes
    ChartsSvg,
    ChartsPng,
}

/// What an export is of.
pub struct Subject<'a> {
    pub catalog: &'a Catalog,
    /// Chooses the events, in formats that list events.
    pub query: &'a Query,
    pub drawing: Drawing,
    /// The part of the UT-image; None for where the photos are.
    pub view: Option<Viewport>,
}

impl Format {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Photos => "eventshed-result.csv",
            Self::Spreadsheet => "eventshed-photos.csv",
            Self::Events => "eventshed-events.csv",
            Self::Json => "eventshed-events.json",
            Self::Geojson => "eventshed-events.geojson",
            Self::Report => "eventshed-report.html",
            Self::Sed => "eventshed-submission.txt",
            Self::Corrections => "eventshed-truth.csv",
            Self::Result => "collection.eventshed",
            Self::ImageSvg => "eventshed-image.svg",
            Self::ImagePng => "eventshed-image.png",
            Self::ChartsSvg => "eventshed-charts.svg",
            Self::ChartsPng => "eventshed-charts.png",
        }
    }

    /// For these, [`Self::write`] gives the SVG, which each platform turns into pixels with its own fonts.
    pub fn is_png(self) -> bool {
        matches!(self, Self::ImagePng | Self::ChartsPng)
    }

    /// Whether it sums up rather than lists, so that the command leaves out unlikely clusters as the page does.
    pub fn is_for_reading(self) -> bool {
        matches!(self, Self::Report | Self::ChartsSvg | Self::ChartsPng)
    }

    pub async fn write(
        self,
        subject: &Subject<'_>,
        mut write: impl FnMut(&[u8]) -> Result<(), Failure>,
        progress: &impl Progress,
    ) -> Result<(), Failure> {
        let analysis = &subject.catalog.analysis;
        let (namer, listed) = (analysis.namer(), || subject.catalog.listing(subject.query));
        let facts = || {
            analysis
                .typer()
                .map(|types| EventFacts { namer, types, pictures: &analysis.library.pictures })
                .ok_or_else(Failure::no_types)
        };
        match self {
            Self::Photos => analysis.write_result(Audience::Programs, write, progress).await,
            Self::Spreadsheet => analysis.write_result(Audience::Spreadsheets, write, progress).await,
            Self::Events => export::write_event_table(facts()?, &listed().events, write, progress).await,
            Self::Json => export::write_json(facts()?, &listed().events, &analysis.settings, write, progress).await,
            Self::Geojson => export::write_geojson(facts()?, &listed().events, write, progress).await,
            Self::Sed => {
                write(&export::submission(&analysis.whole.photos, analysis.event_of_each()).map_err(Failure::Other)?)
            }
            Self::Corrections => write(&export::corrected_labels(namer, &analysis.library.pictures)),
            Self::Report => write(report::page(subject, &subject.image(progress).await?, progress).await?.as_bytes()),
            Self::ImageSvg | Self::ImagePng => write(subject.image(progress).await?.as_bytes()),
            Self::ChartsSvg | Self::ChartsPng => {
                write(export::bar_figure(&Trends::of(analysis, &listed().events).charts).as_bytes())
            }
            Self::Result => {
                for section in Section::ALL {
                    section.write(analysis, &mut write, progress).await?;
                }
                Ok(())
            }
        }
    }
}

impl Subject<'_> {
    async fn image(&self, progress: &impl Progress) -> Result<String, Failure> {
        let analysis = &self.catalog.analysis;
        let dots = self.drawing.dots(analysis, progress).await?;
        let matches =
            if self.query.filter.is_empty() { Vec::new() } else { self.catalog.listing(self.query).matches(analysis) };
        let size = export::image_plot_size(dots.xs.len());
        let view = self.view.map_or_else(|| dots.overview(size), |view| view.resized(size));
        Ok(export::image_figure(&Scene {
            dots: &dots,
            view,
            theme: Theme::Light,
            selected: None,
            band: None,
            matches: &matches,
            found_row: None,
        }))
    }
}
