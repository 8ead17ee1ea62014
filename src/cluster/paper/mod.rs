//! The paper's two algorithms.

mod common_sense;
mod merge;
#[cfg(test)]
mod naive;
mod nearness;
mod split;

pub use merge::{Conditions, conditions};
pub use split::split;

use super::{Clustering, Method, Settings, UtImage};
use crate::{
    collection::Collection,
    progress::{Cancelled, Progress, Stage},
};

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
        Method::CommonSense => common_sense::merge(photos, merged, thresholds, progress).await,
        _ => Ok(merged),
    }
}
