//! Questions about the events as they stand.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Question;
use crate::{
    export,
    pipeline::Failure,
    plot::{Basemap, Dots, Hit, MapView, Marker, Theme},
    shelf::Shelf,
    view::{self, Drawing, EventDetails, EventRow, PhotoCard, Query, Rows, Trends},
    worker::{desk::Call, fetch::Site},
};

question! {
    GetDots(pub Drawing) -> Dots, |asked, call| asked.0.dots(call.analysis()?, &call.progress).await?
}

question! {
    GetRows(pub Query, pub Range<usize>) -> Rows, |asked, call| call.listing(&asked.0)?.rows(call.analysis()?, asked.1)
}

question! {
    FindRow(pub Query, pub u32) -> Option<usize>, |asked, call| call.listing(&asked.0)?.position(asked.1)
}

question! {
    /// The event so many rows from another.
    StepRows(pub Query, pub Option<u32>, pub i32) -> Option<u32>,
    |asked, call| call.listing(&asked.0)?.stepped(asked.1, asked.2 as isize)
}

question! {
    GetMatches(pub Query) -> Vec<bool>, |asked, call| call.listing(&asked.0)?.matches(call.analysis()?)
}

question! {
    PrepareSearch() -> (), |_asked, call| call.catalog()?.prepare()
}

question! {
    GetMarkers(pub Query) -> Vec<Marker>, |asked, call| call.listing(&asked.0)?.markers(call.analysis()?)
}

question! {
    GetBasemap(pub MapView) -> Basemap, |asked, _call| {
        let (outlines, towns) = futures::future::try_join(Site.outlines(), Site.towns()).await?;
        Basemap::of(&asked.0, &outlines, &towns)
    }
}

question! {
    /// With each chart as SVG of this width.
    GetTrends(pub Query, pub u32, pub Theme) -> (Trends, Vec<String>), |asked, call| {
        let trends = Trends::of(call.analysis()?, &call.listing(&asked.0)?.events);
        let height = |chart: usize| if chart == 0 { 220 } else { 150 };
        let charts = trends.charts.iter().enumerate().map(|(chart, bars)| export::bar_chart(bars, (asked.1.max(240), height(chart)), false, asked.2));
        let charts = charts.collect();
        (trends, charts)
    }
}

question! {
    GetDetails(pub u32) -> EventDetails, |asked, call| EventDetails::of(call.analysis_with(asked.0)?, asked.0)
}

question! {
    GetCards(pub u32, pub Range<usize>) -> Vec<PhotoCard>, |asked, call| view::photo_cards(call.analysis_with(asked.0)?, asked.0, asked.1)
}

question! {
    GetPhoto(pub Hit) -> Option<(PhotoCard, EventRow)>, |asked, call| PhotoCard::at(call.analysis()?, asked.0)
}

question! {
    /// The key of one of an event's photos: the given one, if it is among them.
    GetKey(pub u32, pub Option<u64>) -> u64, |asked, call| {
        let analysis = call.analysis_with(asked.0)?;
        asked.1.filter(|&key| analysis.event_with_key(key) == Some(asked.0)).unwrap_or_else(|| analysis.key_of_event(asked.0))
    }
}

question! {
    /// The event that holds the photo with this key.
    Locate(pub Option<u64>) -> Option<u32>, |asked, call| {
        let analysis = call.analysis()?;
        asked.0.and_then(|key| analysis.event_with_key(key))
    }
}

question! {
    /// How many joins an event has, and at most so many of the largest: what joined, and why.
    GetJoins(pub u32, pub usize) -> (usize, Vec<(String, String)>), |asked, call| {
        let (explainer, all) = (call.analysis_with(asked.0)?.explainer(), call.analysis()?.joins(&call.progress).await?);
        let joins = explainer.joins(all, asked.0);
        (joins.len(), joins.take(asked.1).collect())
    }
}

question! {
    /// An event's nearest others, after the chosen one.
    GetNeighbours(pub u32, pub Option<u32>) -> Vec<(EventRow, String)>,
    |asked, call| view::neighbours(call.analysis_with(asked.0.max(asked.1.unwrap_or(0)))?, asked.0, asked.1)
}

question! {
    GetRow(pub u32) -> EventRow, |asked, call| EventRow::of(call.analysis_with(asked.0)?, asked.0)
}
