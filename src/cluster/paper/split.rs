//! Algorithm 1, step 2: each row of the UT-image is cut wherever the gap is greater than the time threshold.

use crate::{
    cluster::{UtImage, in_order_of_start},
    collection::{Collection, Hours, Lists, UNKNOWN_USER},
};

/// The segments in order of their start, those without a time last. A photo with no time or no known user has no
/// neighbour in its row, so it stands alone.
pub fn split(photos: &Collection, image: &UtImage, time_gap: Hours) -> Lists {
    let longest_gap = time_gap.seconds();
    let stay_together = |&earlier: &u32, &later: &u32| {
        let gap = photos.time(later).zip(photos.time(earlier)).map(|(later, earlier)| later - earlier);
        photos.users[earlier as usize] != UNKNOWN_USER && gap.is_some_and(|gap| gap <= longest_gap)
    };
    in_order_of_start(photos, image.rows.iter().flat_map(|row| row.chunk_by(stay_together)))
}
