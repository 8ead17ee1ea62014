//! Times as records state them, and lengths of time.

use std::fmt;

use jiff::{Timestamp, civil::DateTime, tz::Offset};
use serde::{Deserialize, Serialize};

/// Seconds since 1970 on the photographer's wall clock.
pub type Seconds = i64;

pub const MINUTE: Seconds = 60;
pub const HOUR: Seconds = 60 * MINUTE;
pub const DAY: Seconds = 24 * HOUR;
pub const YEAR: Seconds = 365 * DAY + 6 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Hours(pub f64);

impl Hours {
    pub fn seconds(self) -> Seconds {
        // Bounded, so that adding the result to any time cannot overflow.
        (self.0 * HOUR as f64).round().min(1e15) as Seconds
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Zone {
    Local,
    Utc,
    OffsetMinutes(i16),
    /// It was in UTC, and the user named the zone.
    ChosenMinutes(i16),
}

impl fmt::Display for Zone {
    /// `UTC+05:30`; nothing for a clock of no known zone.
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Local => Ok(()),
            Self::Utc => out.write_str("UTC"),
            Self::OffsetMinutes(minutes) | Self::ChosenMinutes(minutes) => {
                write!(
                    out,
                    "UTC{}{:02}:{:02}",
                    if minutes < 0 { '-' } else { '+' },
                    minutes.unsigned_abs() / 60,
                    minutes.unsigned_abs() % 60
                )
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Time {
    /// The reading of the clock in its zone.
    pub wall: Seconds,
    pub zone: Zone,
    /// The record gave a date without a time of day.
    pub day_only: bool,
}

impl Time {
    pub fn local(wall: Seconds) -> Self {
        Self { wall, zone: Zone::Local, day_only: false }
    }

    /// What follows it on the screen: a mark, if it is not the photographer's own time.
    pub fn suffix(self) -> &'static str {
        if self.zone == Zone::Utc { " UTC" } else { "" }
    }
}

pub fn calendar(wall: Seconds) -> DateTime {
    let wall = wall.clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
    Offset::UTC.to_datetime(Timestamp::from_second(wall).unwrap_or_default())
}

/// None in the last day of the year 9999, which is past the calendar's range.
pub fn wall_seconds(reading: DateTime) -> Option<Seconds> {
    let whole = reading.date().at(reading.hour(), reading.minute(), reading.second(), 0);
    Offset::UTC.to_timestamp(whole).ok().map(|moment| moment.as_second())
}

impl fmt::Display for Time {
    /// `2010-02-28 15:11:00`
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const PRINTER: jiff::fmt::temporal::DateTimePrinter =
            jiff::fmt::temporal::DateTimePrinter::new().separator(b' ');
        PRINTER.print_datetime(&calendar(self.wall), jiff::fmt::StdFmtWrite(out)).map_err(|_| fmt::Error)
    }
}

/// From the first moment to the last, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: Seconds,
    pub end: Seconds,
}

impl Span {
    pub fn at(moment: Seconds) -> Self {
        Self { start: moment, end: moment }
    }

    pub fn around(moments: impl Iterator<Item = Seconds>) -> Option<Self> {
        moments.map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// Zero where the two overlap.
    pub fn gap(self, other: Self) -> Seconds {
        (self.start.max(other.start) - self.end.min(other.end)).max(0)
    }

    pub fn length(self) -> Seconds {
        self.end - self.start
    }
}

impl fmt::Display for Span {
    /// `8 Dec 2010`, `8–11 Dec 2010`, `30 Nov – 2 Dec 2010`
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (first, last) = (calendar(self.start).date(), calendar(self.end).date());
        if first.year() != last.year() {
            write!(out, "{} – ", first.strftime("%-d %b %Y"))?;
        } else if first.month() != last.month() {
            write!(out, "{} – ", first.strftime("%-d %b"))?;
        } else if first.day() != last.day() {
            write!(out, "{}–", first.day())?;
        }
        write!(out, "{}", last.strftime("%-d %b %Y"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_repeats_only_the_parts_of_a_date_that_differ() {
        let span = |first_day: i64, last_day: i64| Span { start: first_day * DAY, end: last_day * DAY }.to_string();
        assert_eq!(span(0, 0), "1 Jan 1970");
        assert_eq!(span(0, 3), "1–4 Jan 1970");
        assert_eq!(span(0, 31), "1 Jan – 1 Feb 1970");
        assert_eq!(span(-1, 0), "31 Dec 1969 – 1 Jan 1970");
    }
}
