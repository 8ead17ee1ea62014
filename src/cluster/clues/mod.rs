//! What a collection says about itself, whatever the settings: which words and places are telling, which dates are
//! doubtful, and the bursts of photos that the default method starts from.

mod bursts;
mod clock;
mod common_words;
mod profile;
mod spread;
mod term_weights;
mod terms;

pub use clock::Doubt;
pub use common_words::CommonWords;
pub use profile::{Profile, Spot};
pub use term_weights::{TermWeights, Weighted};
pub use terms::{Terms, stem};

use std::sync::Arc;

use rayon::prelude::*;

use self::{profile::MOST_CITIES, spread::Spread};
use super::UtImage;
use crate::{
    collection::{Collection, Lists, Seen, UNKNOWN_USER},
    progress::{Cancelled, Progress, Stage},
};

const BATCH: usize = 32_768;

pub struct Clues {
    pub terms: Terms,
    /// In order of time.
    pub bursts: Lists,
    /// Shared with every clustering in which a burst stays alone.
    pub profiles: Vec<Arc<Profile>>,
    burst_of_photo: Vec<u32>,
    /// For each term, the effective number of weeks in which it is used.
    pub weeks_of_term: Vec<f32>,

    /// For each term, the effective number of months of the year in which it is used: 1 for a yearly festival.
    pub months_of_term: Vec<f32>,
    pub is_one_persons: bool,
}

impl Clues {
    pub async fn of(photos: &Collection, image: &UtImage, progress: &impl Progress) -> Result<Self, Cancelled> {
        progress.report(Stage::Splitting, 0.0).await?;
        let doubts = Doubt::of_photos(photos, image);
        let (mut terms, bursts) = rayon::join(|| Terms::of(photos), || bursts::cut(photos, image, &doubts));
        let general = CommonWords::shipped().of_sorted(&terms.hashes);
        let is_city: Vec<bool> = general.iter().map(|term| term.is_city).collect();
        let profile = |tally: &mut _, burst: u32| {
            let members = bursts.get(burst);
            let own = Profile::of_burst(photos, &terms, members, tally);
            let cities = own.terms.terms().filter(|&term| is_city[term as usize]).take(MOST_CITIES).collect();
            Arc::new(Profile { doubt: doubts[members[0] as usize], cities, ..own })
        };
        let mut profiles = Vec::with_capacity(bursts.len());
        for first in (0..bursts.len() as u32).step_by(BATCH) {
            progress.part(0.4, 0.4).report(Stage::Splitting, first as f32 / bursts.len() as f32).await?;
            let batch =
                (first..(first + BATCH as u32).min(bursts.len() as u32)).into_par_iter().with_min_len(BATCH / 4);
            profiles.par_extend(batch.map_init(Default::default, profile));
        }
        terms.fields = Default::default();
        let visits = spread::visits(&profiles);
        let (spread, are_public) = rayon::join(
            || Spread::of_terms(&profiles, &visits, &general),
            || spread::public_terms(&profiles, terms.count()),
        );
        spread.weigh_terms(&mut profiles, &are_public, photos);
        progress.report(Stage::Splitting, 0.9).await?;
        spread::weigh_places(&mut profiles, &visits);
        let burst_of_photo = bursts.list_of_each(photos.len());
        let is_one_persons = matches!(image.user_of_row[..], [only] if only != UNKNOWN_USER);
        Ok(Self {
            is_one_persons,
            terms,
            bursts,
            profiles,
            burst_of_photo,
            weeks_of_term: spread.weeks,
            months_of_term: spread.months,
        })
    }

    /// The bursts that `photos` have a part in, as one. `doubts` is by photo.
    pub fn profile(&self, photos: &[u32], doubts: &[Option<Doubt>], seen: &mut Seen) -> Arc<Profile> {
        seen.clear();
        let part = |&photo: &u32| {
            let mut part = self.profiles[self.burst_of_photo[photo as usize] as usize].clone();
            if part.doubt != doubts[photo as usize] {
                Arc::make_mut(&mut part).doubt = doubts[photo as usize];
            }
            part
        };
        let mut parts = photos.iter().filter(|&&photo| seen.insert(self.burst_of_photo[photo as usize])).map(part);
        let mut whole = parts.next().expect("a cluster has a photo");
        parts.for_each(|part| Arc::make_mut(&mut whole).absorb(&part));
        if whole.photos as usize != photos.len() {
            Arc::make_mut(&mut whole).photos = photos.len() as u32;
        }
        whole
    }
}
