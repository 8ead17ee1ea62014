//! From photos to clusters.

pub mod clues;
pub mod default;
pub mod paper;
mod partition;
mod settings;
mod ut_image;

pub use partition::Partition;
pub use settings::{Grain, KNOBS, Knob, Method, Settings, SettingsError, Thresholds};
pub use ut_image::{UtImage, in_order_of_start};

use rayon::prelude::*;

use self::{
    clues::{Clues, Doubt, Profile},
    default::{Evidence, Ground, Judge, Weights},
};
use crate::{
    collection::{Collection, Lists, Seconds},
    progress::{Cancelled, Progress},
};

pub const CAP_NOTICE: &str =
    "Some clusters had too many possible partners to try them all, so a few merges may be missing.";

#[derive(Clone, Debug, Default)]
pub struct Clustering {
    /// The photos of each cluster. The order of the input changes neither order here.
    pub members: Lists,
    /// By cluster. Empty until `profiled`.
    pub profiles: Vec<std::sync::Arc<Profile>>,
    /// By photo.
    pub doubts: Vec<Option<Doubt>>,
    /// In the order in which they were made.
    pub joins: Vec<Join>,
    /// Some cluster had more candidates than are examined, so the result may differ from the exact one.
    pub reached_cap: bool,
}

impl Clustering {
    /// From its members and doubts alone, so that a clustering that was saved gives the same events again.
    pub fn profiled(self, clues: &Clues) -> Self {
        let profile = |seen: &mut _, cluster: u32| clues.profile(self.members.get(cluster), &self.doubts, seen);
        let profiles = (0..self.members.len() as u32)
            .into_par_iter()
            .with_min_len(4096)
            .map_init(Default::default, profile)
            .collect();
        Self { profiles, ..self }
    }
}

/// One merge: a part that holds `photo` and has `photos` in all joined a part of `others` photos.
#[derive(Clone, Debug)]
pub struct Join {
    pub photo: u32,
    pub photos: u32,
    pub others: u32,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    Odds {
        ground: Ground,
        log_odds: f32,
        evidence: Evidence,
    },
    /// Algorithm 1's three conditions held.
    Thresholds {
        gap: Seconds,
        jaccard: f64,
        has_places: bool,
    },
    /// Algorithm 2.
    TopTags {
        jaccard: f64,
    },
}

pub async fn cluster(
    photos: &Collection,
    image: &UtImage,
    clues: &Clues,
    settings: &Settings,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    if settings.method == Method::Default {
        let judge = Judge { clues, weights: Weights::shipped() };
        return default::cluster(photos, &judge, settings.grain.threshold(), &mut (), progress).await;
    }
    let clustering = paper::cluster(photos, image, settings, progress).await?;
    Ok(Clustering { doubts: Doubt::of_photos(photos, image), ..clustering })
}
