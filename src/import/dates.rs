//! Dates as people and programs spell them.

use jiff::{
    civil,
    fmt::{
        strtime::BrokenDownTime,
        temporal::{Pieces, PiecesOffset},
    },
    tz::Offset,
};
use serde::{Deserialize, Serialize};

use super::text::narrowed;
use crate::collection::{DAY, Time, Zone, wall_seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "command", derive(clap::ValueEnum))]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// Empty, or a placeholder such as `0000-00-00`.
    Absent,
    Unreadable,
    Certain(Time),
    /// Such as `01/02/2024`: its value in each order that gives a real date.
    ByOrder {
        day_first: Option<Time>,
        month_first: Option<Time>,
    },
}

const YEAR_FIRST: &[&str] = &["%Y-%m-%d", "%Y:%m:%d", "%Y/%m/%d", "%Y.%m.%d", "%Y-%b-%d", "%Y年%m月%d日"];
const NAMED_MONTH: &[&str] = &["%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y", "%d/%b/%Y"];
const CLOCKS: &[&str] = &["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "%I %p", "%H.%M.%S", "%Hh%M"];

pub fn is_placeholder(cell: &str) -> bool {
    ["", "null", "none", "na", "n/a", "nan", "nat", "unknown", "-", "\\n", "#n/a"]
        .iter()
        .any(|word| cell.eq_ignore_ascii_case(word))
}

pub fn read(cell: &str) -> Reading {
    if cell.starts_with("0000") || cell == "0" || is_placeholder(cell) {
        return Reading::Absent;
    }
    match epoch(cell).or_else(|| iso(cell)) {
        Some(time) => Reading::Certain(time),
        None => spreadsheet_days(cell)
            .map(Reading::Certain)
            .or_else(|| spelled(&narrowed(cell)))
            .unwrap_or(Reading::Unreadable),
    }
}

fn epoch(cell: &str) -> Option<Time> {
    let digits = cell.bytes().take_while(u8::is_ascii_digit).count();
    let per_second = match (digits, cell.as_bytes().get(digits)) {
        (9 | 10, None | Some(b'.')) => 1.0,
        // Twelve digits that begin like a year are a date and time run together.
        (12, None) if cell.starts_with("19") || cell.starts_with("20") => return None,
        (12 | 13, None | Some(b'.')) => 1000.0,
        _ => return None,
    };
    Some(Time { wall: (cell.parse::<f64>().ok()? / per_second) as i64, zone: Zone::Utc, day_only: false })
}

/// A date cell that lost its format: days since 30 December 1899. Only those from 1982 to 2064 are taken for one.
fn spreadsheet_days(cell: &str) -> Option<Time> {
    const START_OF_1970: f64 = 25_569.0;
    let days: f64 = cell.replace(',', ".").parse().ok().filter(|days| (30_000.0..60_000.0).contains(days))?;
    let wall = ((days - START_OF_1970) * DAY as f64).round() as i64;
    Some(Time { wall, zone: Zone::Local, day_only: !cell.contains(['.', ',']) })
}

fn iso(cell: &str) -> Option<Time> {
    let pieces = Pieces::parse(cell).ok()?;
    let zone = match pieces.offset() {
        Some(PiecesOffset::Zulu) => Zone::Utc,
        _ => pieces.to_numeric_offset().map_or(Zone::Local, zone_of),
    };
    assemble(pieces.date(), pieces.time(), zone)
}

fn zone_of(offset: Offset) -> Zone {
    Zone::OffsetMinutes((offset.seconds() / 60) as i16)
}

pub fn assemble(date: civil::Date, clock: Option<civil::Time>, zone: Zone) -> Option<Time> {
    Some(Time { wall: wall_seconds(date.to_datetime(clock.unwrap_or_default()))?, zone, day_only: clock.is_none() })
}

fn spelled(cell: &str) -> Option<Reading> {
    let words: Vec<&str> = cell.split([' ', ',', '\u{a0}', '\u{202f}']).filter_map(meaningful).collect();
    let text = words.join(" ");
    let leading_digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let after_digits = &text.as_bytes()[leading_digits..];
    let in_format = |format: &str| with_date_format(format, &text);
    match (leading_digits, after_digits) {
        (4, _) => YEAR_FIRST.iter().copied().find_map(in_format).map(Reading::Certain),
        (12, []) => spelled(&format!("{text}00")),
        (14, []) => {
            with_date_format("%Y%m%d", &format!("{} {}:{}:{}", &text[..8], &text[8..10], &text[10..12], &text[12..]))
                .map(Reading::Certain)
        }
        (1 | 2, [b'.', b'0'..=b'9', ..]) => in_format("%d.%m.%Y").map(Reading::Certain),
        (1 | 2, [mark @ (b'/' | b'-'), b'0'..=b'9', ..]) => {
            let formats = if *mark == b'/' { ["%d/%m/%Y", "%m/%d/%Y"] } else { ["%d-%m-%Y", "%m-%d-%Y"] };
            match formats.map(in_format) {
                [day_first, month_first] if day_first == month_first => day_first.map(Reading::Certain),
                [day_first, month_first] => Some(Reading::ByOrder { day_first, month_first }),
            }
        }
        _ => NAMED_MONTH.iter().copied().find_map(in_format).map(Reading::Certain),
    }
}

/// Drops weekdays and `at`, and shortens `3rd`, `Feb.` and `Sept`.
fn meaningful(word: &str) -> Option<&str> {
    let word = word.trim_end_matches('.');
    let starts_with = |start: &&str| word.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    if word.is_empty() || word == "at" || ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].iter().any(starts_with) {
        return None;
    }
    let is_number = |digits: &&str| digits.parse::<u8>().is_ok();
    let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending).filter(is_number));
    Some(if word.eq_ignore_ascii_case("sept") { "Sep" } else { ordinal.unwrap_or(word) })
}

fn with_date_format(format: &str, text: &str) -> Option<Time> {
    let (mut fields, mut length) = BrokenDownTime::parse_prefix(format, text).ok()?;
    if fields.year()? < 1000 {
        (fields, length) = BrokenDownTime::parse_prefix(format.replace("%Y", "%y"), text).ok()?;
    }
    let date = fields.to_date().ok()?;
    let rest = text.get(length..)?;
    if rest.is_empty() {
        return assemble(date, None, Zone::Local);
    }
    let rest = rest.strip_prefix([' ', 'T'])?;
    CLOCKS.iter().find_map(|format| {
        let (clock, length) = BrokenDownTime::parse_prefix(format, rest).ok()?;
        assemble(date, Some(clock.to_time().ok()?), zone(rest[length..].trim())?)
    })
}

fn zone(text: &str) -> Option<Zone> {
    let offset = ["UTC", "GMT", "Z"].iter().find_map(|name| text.strip_prefix(name)).unwrap_or(text);
    match offset {
        "" => Some(if text.is_empty() { Zone::Local } else { Zone::Utc }),
        _ => ["%:z", "%z"].iter().find_map(|format| BrokenDownTime::parse(format, offset).ok()?.offset()).map(zone_of),
    }
}

/// By a format of the user's, as for `strptime`. A time of day may follow a format that has none.
pub fn in_format(format: &str, text: &str) -> Option<Time> {
    let fields = BrokenDownTime::parse(format, text).ok().filter(|fields| fields.hour().is_some());
    let Some(fields) = fields else { return with_date_format(format, text) };
    assemble(fields.to_date().ok()?, Some(fields.to_time().ok()?), fields.offset().map_or(Zone::Local, zone_of))
}

/// None unless the text is a date in any order of day and month.
pub fn certain(text: &str) -> Option<Time> {
    if let Reading::Certain(time) = read(text) { Some(time) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn certain(cell: &str) -> Time {
        match read(cell) {
            Reading::Certain(time) => time,
            other => panic!("{cell}: {other:?}"),
        }
    }

    #[test]
    fn every_spelling_of_one_moment_reads_alike() {
        let spellings = "2010-02-28 15:11:00.0|2010-02-28T15:11|2010:02:28 15:11:00|2010/2/28 15:11|1267369860|\
            1267369860000|28.02.2010 15:11|28.2.10 15:11|28 February 2010, 15:11|Feb 28, 2010 3:11 PM|\
            Sunday, February 28th, 2010 at 3:11:00\u{202f}pm|28-Feb-10 15:11|Sun, 28 Feb 2010 15:11:00 +0100|\
            2010-02-28 15:11:00 UTC|20100228T151100|20100228151100|201002281511|2010-02-28 3:11 PM|\
            40237.632638889|２０１０/２/２８\u{3000}１５：１１|2010年2月28日 15:11";
        for spelling in spellings.split('|') {
            assert_eq!(certain(spelling).to_string(), "2010-02-28 15:11:00", "{spelling}");
        }
    }

    #[test]
    fn a_time_remembers_its_zone_and_precision() {
        assert_eq!(certain("2010-02-28 15:11").zone, Zone::Local);
        assert_eq!(certain("2010-02-28T15:11Z").zone, Zone::Utc);
        assert_eq!(certain("2010:02:28 15:11:00-03:30").zone, Zone::OffsetMinutes(-210));
        assert!(certain("2010-02-28").day_only && !certain("2010-02-28 00:00").day_only);
    }

    #[test]
    fn slashes_leave_the_order_open() {
        let (day_first, month_first) = (Some(certain("2024-02-01")), Some(certain("2024-01-02")));
        assert_eq!(read("01/02/2024"), Reading::ByOrder { day_first, month_first });
        assert_eq!(read("2/2/24"), Reading::Certain(certain("2024-02-02")));
    }

    #[test]
    fn nonsense_is_not_a_date() {
        assert_eq!(read("0000-00-00 00:00:00"), Reading::Absent);
        for cell in ["2010-02-30", "soon", "2010-02-28 25:00", "13/13/2010", "42", "é1"] {
            assert_eq!(read(cell), Reading::Unreadable, "{cell}");
        }
    }
}
