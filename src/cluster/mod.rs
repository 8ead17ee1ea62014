//! From photos to clusters.

mod common_sense;
mod merge;
#[cfg(test)]
mod naive;
mod nearness;
mod partition;
mod settings;
mod split;
mod ut_image;

pub use partition::Partition;
pub use settings::{Method, Settings, SettingsError, Thresholds};
pub use ut_image::UtImage;

use crate::{
    collection::{Collection, Lists},
    progress::{Cancelled, Progress, Stage},
};

#[derive(Clone, Debug, Default)]
pub struct Clustering {
    /// The photos of each cluster. The order of the input changes neither order here.
    pub members: Lists,
    /// Some cluster had more candidates than are examined, so the result may differ from the exact one.
    pub reached_cap: bool,
}

pub async fn cluster(
    photos: &Collection,
    image: &UtImage,
    settings: &Settings,
    progress: &impl Progress,
) -> Result<Clustering, Cancelled> {
    progress.report(Stage::Splitting, 0.0).await?;
    let thresholds = &settings.thresholds;
    let segments = split::split(photos, image, thresholds.time_gap);
    let merged = merge::merge(photos, &segments, thresholds, merge::Limits::default(), progress).await?;
    match settings.method {
        Method::Default | Method::SplitMerge => Ok(merged),
        Method::CommonSense => common_sense::merge(photos, merged, thresholds, progress).await,
    }
}

pub const CAP_NOTICE: &str =
    "Some clusters had too many possible partners to try them all, so a few merges may be missing.";
