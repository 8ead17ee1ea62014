//! The default method's split. It cuts much finer than the paper's, so that a burst is surely of one event.

use super::Doubt;
use crate::{
    cluster::UtImage,
    collection::{Collection, DAY, Lists, MINUTE, Seconds, UNKNOWN_USER, in_batches},
};

const LONGEST_PAUSE: Seconds = 45 * MINUTE;
const FURTHEST_UPLOAD_DAYS: i64 = 180;
/// About 3 km.
const LONGEST_HOP_DEGREES: f64 = 0.03;

pub fn cut(photos: &Collection, image: &UtImage, doubts: &[Option<Doubt>]) -> Lists {
    let mut order = image.rows.clone();
    let upload_day = |photo: u32| photos.uploaded[photo as usize].map(|time| time.wall.div_euclid(DAY));
    let content = |photo: u32| (photos.places[photo as usize], photos.albums.text(photo), photos.tags.text(photo));
    in_batches(0..order.len() as u32, |row| {
        let row = order.get_mut(row);
        // Where times say nothing, photos of several events lie mixed. Uploads, places and words sort them out.
        if row.iter().any(|&photo| doubts[photo as usize].is_some()) {
            row.sort_by_key(|&photo| doubts[photo as usize].map(|doubt| (doubt, upload_day(photo))));
        }
        for tied in
            row.chunk_by_mut(|&a, &b| photos.time(a) == photos.time(b) && doubts[a as usize] == doubts[b as usize])
        {
            tied.sort_by(|&a, &b| {
                content(a).cmp(&content(b)).then_with(|| photos.titles.text(a).cmp(photos.titles.text(b)))
            });
        }
    });
    let stay_together = |&earlier: &u32, &later: &u32| {
        let (one, other) = (earlier as usize, later as usize);
        let same = |field: &crate::collection::Texts| field.text_id(earlier) == field.text_id(later);
        let has_clock =
            doubts[one].is_none() && photos.taken[one].is_some_and(|time| !time.day_only && time.wall % DAY != 0);
        let is_soon = match photos.time(earlier).zip(photos.time(later)) {
            Some((earlier, later)) => (0..=LONGEST_PAUSE).contains(&(later - earlier)),
            None => photos.time(earlier) == photos.time(later) && photos.tags.text_id(earlier) != 0,
        };
        let is_near = photos.places[one].zip(photos.places[other]).is_none_or(|(one, other)| {
            (one.lat.value() - other.lat.value()).abs().max((one.lon.value() - other.lon.value()).abs())
                < LONGEST_HOP_DEGREES
        });
        let is_alike = same(&photos.tags) && (photos.tags.text_id(earlier) != 0 || same(&photos.titles));
        let is_one_season = upload_day(earlier)
            .zip(upload_day(later))
            .is_none_or(|(one, other)| (one - other).abs() <= FURTHEST_UPLOAD_DAYS);
        photos.users[one] != UNKNOWN_USER
            && is_one_season
            && doubts[one] == doubts[other]
            && is_soon
            && is_near
            && same(&photos.albums)
            && (has_clock || is_alike)
    };
    crate::cluster::in_order_of_start(photos, order.iter().flat_map(|row| row.chunk_by(stay_together)))
}
