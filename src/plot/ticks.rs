//! Marks on an axis, at round dates, hours and numbers.

use jiff::{ToSpan, civil::DateTime};

use super::{Extent, Layout};
use crate::{
    collection::{DAY, HOUR, MINUTE, Seconds, YEAR, calendar, wall_seconds},
    import::grouped_digits,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Tick {
    pub x: f64,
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

/// 1, 2, 5, 10, 20 and so on.
pub fn round_numbers() -> impl Iterator<Item = u32> {
    (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u32.pow(power)))
}

/// At most about `most`.
pub fn ticks(layout: Layout, across: Extent, most: f64) -> Vec<Tick> {
    if layout == Layout::Time {
        return time_ticks(across, most);
    }
    let step = round_numbers().find(|&step| f64::from(step) * most >= across.length()).unwrap_or(u32::MAX) as usize;
    let ranks = (across.from.ceil().max(1.0) as usize).next_multiple_of(step)..=across.to as usize;
    let tick = |(index, rank): (usize, usize)| Tick {
        x: rank as f64,
        label: format!("{}{}", if index == 0 { "photo " } else { "" }, grouped_digits(rank)),
    };
    ranks.step_by(step).enumerate().map(tick).collect()
}

/// The first says the whole date; the others say what changes.
fn time_ticks(times: Extent, most: f64) -> Vec<Tick> {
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
        Tick { x: moment as f64, label: reading.strftime(format).to_string() }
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
