//! Dates that cannot be trusted.

use serde::{Deserialize, Serialize};

use crate::{
    cluster::UtImage,
    collection::{Collection, DAY, HOUR, Seconds, YEAR, calendar},
};

/// Why a photo's date is flagged. The date itself is never changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doubt {
    Missing,
    ResetClock,
    AfterUpload,
    WrongYear,
    /// Days or more from the event that its words tie it to, as when a date is that of editing.
    OutsideEvent,
}

/// Upload times are in another zone, and often rounded.
pub const UPLOAD_SLACK: Seconds = 2 * DAY;

impl Doubt {
    /// For each photo, what its own record and its user's row show.
    pub fn of_photos(photos: &Collection, image: &UtImage) -> Vec<Option<Self>> {
        let mut doubts: Vec<_> = photos.all().map(|photo| Self::of_record(photos, photo)).collect();
        // A night that began on 31 December is a real New Year.
        for pair in image.rows.iter().flat_map(|row| row.windows(2)) {
            let goes_on = || {
                photos
                    .time(pair[0])
                    .zip(photos.time(pair[1]))
                    .is_some_and(|(earlier, later)| later - earlier <= 16 * HOUR)
            };
            if doubts[pair[1] as usize] == Some(Self::ResetClock) && doubts[pair[0] as usize].is_none() && goes_on() {
                doubts[pair[1] as usize] = None;
            }
        }
        doubts
    }

    fn of_record(photos: &Collection, photo: u32) -> Option<Self> {
        let Some(taken) = photos.taken[photo as usize].map(|time| time.wall) else { return Some(Self::Missing) };
        let delay = photos.uploaded[photo as usize].map(|uploaded| uploaded.wall - taken);
        if delay.is_some_and(|delay| delay < -UPLOAD_SLACK) {
            return Some(Self::AfterUpload);
        }
        // A cheap test first: the calendar is slow.
        let may_be_new_year = (taken + 2 * DAY).rem_euclid(YEAR) < 36 * DAY;
        let reading = may_be_new_year.then(|| calendar(taken)).filter(|reading| reading.month() == 1)?;
        // Cameras start from these years, and run on from there.
        let is_an_epoch = [1904, 1970, 1980, 2000].contains(&reading.year());
        let is_reset = match delay {
            Some(delay) => delay > YEAR && (reading.day() == 1 || is_an_epoch),
            None => reading.day() == 1 && is_an_epoch,
        };
        is_reset.then_some(Self::ResetClock)
    }

    /// For the `date_flag` column.
    pub fn code(self) -> &'static str {
        match self {
            Self::Missing => "missing",
            Self::ResetClock => "reset_clock",
            Self::AfterUpload => "after_upload",
            Self::WrongYear => "wrong_year",
            Self::OutsideEvent => "outside_event",
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Self::Missing => "no date of its own",
            Self::ResetClock => "a date from a camera clock that was reset",
            Self::AfterUpload => "a date later than its upload",
            Self::WrongYear => "a date in the wrong year",
            Self::OutsideEvent => "a date outside the event, perhaps that of editing",
        }
    }
}
