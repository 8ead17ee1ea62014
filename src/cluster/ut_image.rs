//! The user-time image: row i holds user i's photos in order of time taken.

use crate::collection::{Collection, Lists, Seconds, in_batches};

#[derive(Clone, Debug, Default)]
pub struct UtImage {
    /// The most active user first. Photos without any time end their row.
    pub rows: Lists,
    pub user_of_row: Vec<u32>,
}

impl UtImage {
    pub fn of(photos: &Collection) -> Self {
        let sort_key = |photo: u32| (photos.time(photo).unwrap_or(Seconds::MAX), photos.keys[photo as usize], photo);
        let entries = photos.all().map(|photo| (photos.users[photo as usize], sort_key(photo)));
        let mut by_user = Lists::grouped(photos.user_names.count(), entries);
        let mut user_of_row: Vec<u32> =
            (0..by_user.len() as u32).filter(|&user| !by_user.get(user).is_empty()).collect();
        user_of_row
            .sort_unstable_by_key(|&user| (std::cmp::Reverse(by_user.get(user).len()), photos.user_names.get(user)));
        user_of_row.iter().for_each(|&user| by_user.get_mut(user).sort_unstable());
        let rows = user_of_row.iter().map(|&user| by_user.get(user).iter().map(|&(.., photo)| photo)).collect();
        Self { rows, user_of_row }
    }
}

/// Stretches of rows, by the time of their first photo; those without a time last.
pub fn in_order_of_start<'a>(photos: &Collection, segments: impl Iterator<Item = &'a [u32]>) -> Lists {
    // Ties keep the order of the UT-image.
    let mut timed = Vec::new();
    in_batches(segments, |segment| timed.push((photos.time(segment[0]).unwrap_or(i64::MAX), segment)));
    timed.sort_by_key(|&(start, _)| start);
    timed.into_iter().map(|(_, segment)| segment.iter().copied()).collect()
}
