//! The listed events in sum: over time, by size, and by series.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    collection::{DAY, Seconds, Seen, UNKNOWN_USER, YEAR, calendar, type_label},
    pipeline::Analysis,
    plot::{Bars, Ink, Stack, usual_times},
};

const MOST_SERIES: usize = 100;
const LEAST_SIZES: [usize; 9] = [1, 2, 3, 6, 11, 26, 51, 101, 501];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trends {
    /// Events by type, then active users where there are several, then sizes.
    pub charts: Vec<Bars>,
    /// Listed events that lie outside the charts' years, or have no date.
    pub off_the_chart: usize,
    pub years: Vec<i16>,
    /// Those with most photos.
    pub series: Vec<SeriesRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeriesRow {
    pub name: String,
    /// For each of the years: the edition, and its number of photos.
    pub editions: Vec<Option<(u32, usize)>>,
}

#[derive(Clone, Copy)]
enum Period {
    Day,
    Month,
    Year,
}

impl Period {
    fn number(self, time: Seconds) -> i64 {
        match self {
            Self::Day => time.div_euclid(DAY),
            Self::Month => 12 * i64::from(calendar(time).year()) + i64::from(calendar(time).month()) - 1,
            Self::Year => calendar(time).year().into(),
        }
    }

    fn label(self, number: i64) -> String {
        match self {
            Self::Day => calendar(number * DAY).strftime("%-d %b").to_string(),
            Self::Month => {
                format!("{} {}", calendar((31 * number.rem_euclid(12) + 1) * DAY).strftime("%b"), number.div_euclid(12))
            }
            Self::Year => number.to_string(),
        }
    }
}

impl Trends {
    pub fn of(analysis: &Analysis, listed: &[u32]) -> Self {
        let (mut charts, off_the_chart) = over_time(analysis, listed).unwrap_or((Vec::new(), listed.len()));
        charts.push(sizes(analysis, listed));
        let (years, series) = series(analysis, listed);
        Self { charts, off_the_chart, years, series }
    }
}

fn over_time(analysis: &Analysis, listed: &[u32]) -> Option<(Vec<Bars>, usize)> {
    let start = |&event: &u32| Some((event, analysis.events.list[event as usize].span?.start));
    let starts: Vec<(u32, Seconds)> = listed.iter().filter_map(start).collect();
    let usual = usual_times(starts.iter().map(|&(_, start)| start as f64))?;
    let (period, unit) = match usual.length() as Seconds {
        length if length > 5 * YEAR => (Period::Year, "year"),
        length if length > 70 * DAY => (Period::Month, "month"),
        _ => (Period::Day, "day"),
    };
    let numbers = period.number(usual.from as Seconds)..=period.number(usual.to as Seconds);
    let labels: Vec<String> = numbers.clone().map(|number| period.label(number)).collect();
    let bar_of = |time: Seconds| {
        Some(period.number(time))
            .filter(|number| numbers.contains(number))
            .map(|number| (number - numbers.start()) as usize)
    };

    let (mut by_type, mut charted) = (BTreeMap::new(), 0);
    for (event, bar) in starts.iter().filter_map(|&(event, start)| Some((event, bar_of(start)?))) {
        let (ink, name) = analysis.ink_and_type(event);
        by_type.entry((!ink.is_a_hue(), type_label(name), ink)).or_insert_with(|| vec![0; labels.len()])[bar] += 1;
        charted += 1;
    }
    let stacks = by_type.into_iter().map(|((_, name, ink), counts)| Stack { name, ink, counts }).collect();
    let mut charts = vec![Bars { title: format!("Events a {unit}, by type"), labels: labels.clone(), stacks }];
    if analysis.named_users() > 1 {
        let (photos, mut counts, mut seen) = (analysis.photos(), vec![0; labels.len()], Seen::default());
        for (row, _) in
            analysis.image.rows.iter().zip(&analysis.image.user_of_row).filter(|&(_, &user)| user != UNKNOWN_USER)
        {
            seen.clear();
            row.iter()
                .filter_map(|&photo| bar_of(photos.time(photo)?))
                .for_each(|bar| counts[bar] += u32::from(seen.insert(bar as u32)));
        }
        charts.push(plain(format!("Active users a {unit}, in the whole collection"), labels, counts));
    }
    Some((charts, listed.len() - charted))
}

fn plain(title: String, labels: Vec<String>, counts: Vec<u32>) -> Bars {
    Bars { title, labels, stacks: vec![Stack { name: String::new(), ink: Ink::BLUE, counts }] }
}

fn sizes(analysis: &Analysis, listed: &[u32]) -> Bars {
    let mut counts = vec![0; LEAST_SIZES.len()];
    for size in listed.iter().map(|&event| analysis.events.members.get(event).len()) {
        counts[LEAST_SIZES.partition_point(|&least| least <= size) - 1] += 1;
    }
    let label = |(bar, least): (usize, usize)| match LEAST_SIZES.get(bar + 1) {
        None => format!("{least}+"),
        Some(next) if next - least == 1 => least.to_string(),
        Some(next) => format!("{least}–{}", next - 1),
    };
    plain(
        "Events by their number of photos".to_owned(),
        LEAST_SIZES.into_iter().enumerate().map(label).collect(),
        counts,
    )
}

fn series(analysis: &Analysis, listed: &[u32]) -> (Vec<i16>, Vec<SeriesRow>) {
    let events = &analysis.events;
    let numbers: std::collections::BTreeSet<u32> =
        listed.iter().filter_map(|&event| events.list[event as usize].series).collect();
    let mut numbers = Vec::from_iter(numbers);
    let size = |&event: &u32| events.members.get(event).len();
    numbers.sort_by_cached_key(|&series| std::cmp::Reverse(events.series.get(series).iter().map(size).sum::<usize>()));
    numbers.truncate(MOST_SERIES);
    let year = |&event: &u32| events.list[event as usize].span.map(|span| calendar(span.start).year());
    let years: std::collections::BTreeSet<i16> =
        numbers.iter().flat_map(|&series| events.series.get(series)).filter_map(year).collect();
    let row = |series: u32| {
        let of_year = |&wanted: &i16| {
            events.series.get(series).iter().filter(|event| year(event) == Some(wanted)).max_by_key(|event| size(event))
        };
        let editions = years.iter().map(of_year).map(|edition| edition.map(|event| (*event, size(event)))).collect();
        SeriesRow { name: analysis.namer().series_name(series), editions }
    };
    (years.iter().copied().collect(), numbers.into_iter().map(row).collect())
}
