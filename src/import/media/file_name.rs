//! The time in a name such as `IMG_20240501_201530`, `IMG-20240501-WA0001` or `Screenshot 2024-05-01 at 20.15.30`.

use jiff::civil;

use crate::collection::{Time, Zone};

pub fn time(stem: &str) -> Option<Time> {
    // A hash or a long id can hold any digits.
    if stem.bytes().all(|byte| byte.is_ascii_hexdigit()) && !(stem.len() == 14 && stem.starts_with("20")) {
        return None;
    }
    let runs: Vec<&str> = stem.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
    (0..runs.len()).find_map(|first| {
        let (date, clock) = match runs[first..] {
            [year, month, day, ref rest @ ..] if [year.len(), month.len(), day.len()] == [4, 2, 2] => {
                ([year, month, day].concat(), rest)
            }
            [date, ref rest @ ..] if date.len() == 8 => (date.to_owned(), rest),
            [both, ..] if both.len() == 14 => return at(&both[..8], Some(both[8..].to_owned()), stem),
            _ => return None,
        };
        let clock = match *clock {
            [whole, ..] if [6, 9].contains(&whole.len()) => Some(whole[..6].to_owned()),
            [hour, minute, second, ..] if minute.len() == 2 && second.len() == 2 => {
                Some(format!("{hour:0>2}{minute}{second}"))
            }
            _ => None,
        };
        at(&date, clock, stem)
    })
}

fn at(date: &str, clock: Option<String>, stem: &str) -> Option<Time> {
    let date = civil::Date::strptime("%Y%m%d", date).ok().filter(|date| (1990..2100).contains(&date.year()))?;
    let half_day = ["AM", "PM"].into_iter().find(|half| stem.split(char::is_whitespace).any(|word| word == *half));
    let clock = clock.and_then(|clock| match half_day {
        Some(half) => civil::Time::strptime("%I%M%S%p", clock + half).ok(),
        None => civil::Time::strptime("%H%M%S", clock).ok(),
    });
    // Google's camera names its files in UTC.
    let zone = if stem.starts_with("PXL_") { Zone::Utc } else { Zone::Local };
    crate::import::dates::assemble(date, clock, zone)
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_from_phones_give_their_time_and_ids_give_none() {
        for (name, expected) in [
            ("IMG_20240501_201530", "2024-05-01 20:15:30"),
            ("PXL_20240501_201530123.MP", "2024-05-01 20:15:30"),
            ("20240501201530", "2024-05-01 20:15:30"),
            ("IMG-20240501-WA0001", "2024-05-01 00:00:00"),
            ("Screenshot 2024-05-01 at 8.15.30 PM", "2024-05-01 20:15:30"),
            ("IMG_0001", ""),
            ("20100305", ""),
            ("a20100305f1c", ""),
            ("IMG_20241301_201530", ""),
        ] {
            assert_eq!(super::time(name).map(|time| time.to_string()).unwrap_or_default(), expected, "{name}");
        }
    }
}
