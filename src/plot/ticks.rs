//! Marks on a time axis, at round dates and hours.

use jiff::{ToSpan, civil::DateTime};

use super::Extent;
use crate::collection::{DAY, HOUR, MINUTE, Seconds, YEAR, calendar, wall_seconds};

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub time: f64,
    pub label: String,
}

const MONTH: Seconds = YEAR / 12;
const STEPS: [(Seconds, &[i64]); 5] = [
    (MINUTE, &[1, 2, 5, 10, 15, 30]),
    (HOUR, &[1, 2, 3, 6, 12]),
    (DAY, &[1, 2, 7, 14]),
    (MONTH, &[1, 2, 3, 6]),
    (YEAR, &[1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000]),
];

/// At most about `most` ticks. The first says the whole date; the others say what changes.
pub fn time_ticks(times: Extent, most: f64) -> Vec<Tick> {
    let mut steps = STEPS.iter().flat_map(|&(unit, counts)| counts.iter().map(move |&count| (unit, count)));
    let (unit, count) =
        steps.find(|(unit, count)| (unit * count) as f64 * most >= times.length()).unwrap_or((YEAR, 5000));
    let (from, to) = (times.from as Seconds, times.to as Seconds);
    let moments: Vec<Seconds> = if unit < MONTH {
        (from.div_euclid(unit * count)..=to.div_euclid(unit * count)).map(|step| step * unit * count).collect()
    } else {
        let months = if unit == YEAR { 12 * count } else { count };
        let year = i64::from(calendar(from).year());
        let first_year = if unit == YEAR { year - year.rem_euclid(count) } else { year };
        let first = DateTime::new(first_year.max(-9998) as i16, 1, 1, 0, 0, 0, 0).unwrap_or_default();
        first.series(months.months()).map_while(wall_seconds).take_while(|&moment| moment <= to).collect()
    };
    let visible = moments.into_iter().filter(|&moment| moment >= from);
    let label = |(index, moment): (usize, Seconds)| {
        let reading = calendar(moment);
        let format = match unit {
            YEAR => "%Y",
            MONTH if index == 0 || reading.month() == 1 => "%b %Y",
            MONTH => "%b",
            _ if index == 0 && moment % DAY != 0 => "%-d %b %Y, %H:%M",
            _ if index == 0 => "%-d %b %Y",
            _ if moment % DAY == 0 => "%-d %b",
            _ => "%H:%M",
        };
        Tick { time: moment as f64, label: reading.strftime(format).to_string() }
    };
    visible.enumerate().map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(from: Seconds, to: Seconds) -> Vec<String> {
        time_ticks(Extent { from: from as f64, to: to as f64 }, 4.0).into_iter().map(|tick| tick.label).collect()
    }

    #[test]
    fn ticks_fall_on_round_times_at_every_scale() {
        assert_eq!(labels(-12 * YEAR, 21 * YEAR), ["1960", "1970", "1980", "1990"]);
        assert_eq!(labels(200 * DAY, 500 * DAY), ["Oct 1970", "Jan 1971", "Apr"]);
        assert_eq!(labels(17 * HOUR, 31 * HOUR), ["1 Jan 1970, 18:00", "2 Jan", "06:00"]);
    }
}
