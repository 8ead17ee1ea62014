//! The benchmark's measures.

mod events;
mod faults;
mod types;

use serde::{Deserialize, Serialize};

pub use events::{EventScores, Membership};
pub use faults::{Fault, over_merged, over_split};
pub use types::{ClassScore, TypeScores};

use crate::{
    collection::NON_EVENT,
    import::{LabelFile, Labels, counted},
};

pub const TRAINED_ON_TRUTH: &str =
    "was trained on these labels, so its scores for types are higher here than they would be on new photos.";

/// What is scored, photo by photo.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answer<'a> {
    pub event: Option<u32>,
    /// Empty if unknown.
    pub photo_type: &'a str,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub photos_scored: usize,
    pub photos_without_truth: usize,
    pub events: Option<EventScores>,
    pub types: Option<TypeScores>,
    /// The model was trained on these labels, so its scores for types are optimistic.
    pub trained_on_truth: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum ScoreError {
    #[error("it lacks {} that the truth has; the first is “{first}”", counted(*.count, "photo"))]
    MissingPhotos { count: usize, first: String },
    #[error("it gives neither events nor types that the truth could be compared with")]
    NothingToCompare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    /// Photos without truth are left out.
    LabelledOnly,
    /// Only the photos of true events are scored, and every other photo in their clusters counts as an error.
    Crowd,
}

impl<'a> Answer<'a> {
    pub fn in_row(labels: &'a Labels, row: u32) -> Self {
        let event = labels.events.of_row[row as usize];
        Self { event: (event != 0).then_some(event), photo_type: labels.types().get(row) }
    }
}

impl LabelFile {
    /// For each photo of the collection; blank where the file lacks it.
    pub fn answers(&self) -> impl Iterator<Item = Answer<'_>> + Clone {
        self.row_of_photo.iter().map(|row| row.map(|row| Answer::in_row(&self.labels, row)).unwrap_or_default())
    }
}

/// Takes each photo's truth and cluster. Gives the photos that `setting` takes into account, each with its position.
pub fn memberships<'a>(
    photos: impl Iterator<Item = (Answer<'a>, Option<u32>)> + Clone,
    setting: Setting,
) -> Vec<(u32, Membership)> {
    let mut unused_clusters = photos.clone().filter_map(|(_, cluster)| cluster).max().unwrap_or(0) + 1..;
    let all = photos.map(|(truth, cluster)| Membership {
        event: truth.event.filter(|_| setting == Setting::LabelledOnly || truth.photo_type != NON_EVENT),
        cluster: cluster.or_else(|| unused_clusters.next()).unwrap_or_default(),
    });
    (0..).zip(all).filter(|(_, photo)| photo.event.is_some() || setting == Setting::Crowd).collect()
}

impl Scores {
    /// `photos` pairs the truth, blank where there is none, with what was found.
    pub fn of(photos: &[(Answer, Answer)], setting: Setting) -> Self {
        let has_truth = |truth: &Answer| truth.event.is_some() || !truth.photo_type.is_empty();
        let photos_scored = photos.iter().filter(|(truth, _)| has_truth(truth)).count();
        let types: Vec<(&str, &str)> =
            photos.iter().map(|(truth, found)| (truth.photo_type, found.photo_type)).collect();
        let memberships = memberships(photos.iter().map(|(truth, found)| (*truth, found.event)), setting).into_iter();
        let found_events = photos.iter().any(|(_, found)| found.event.is_some());
        Self {
            trained_on_truth: false,
            photos_scored,
            photos_without_truth: photos.len() - photos_scored,
            events: found_events
                .then(|| EventScores::of(&memberships.map(|(_, photo)| photo).collect::<Vec<_>>()))
                .flatten(),
            types: types.iter().any(|(_, found)| !found.is_empty()).then(|| TypeScores::of(&types)).flatten(),
        }
    }

    pub fn of_files(truth: &Labels, submission: &Labels, setting: Setting) -> Result<Self, ScoreError> {
        let true_ids = || truth.first_rows().into_iter().flatten().map(|row| truth.ids.get(row));
        let mut missing = true_ids().filter(|id| submission.ids.names.find(id).is_none());
        if let Some(first) = missing.next() {
            return Err(ScoreError::MissingPhotos { count: 1 + missing.count(), first: first.to_owned() });
        }
        let submitted: Vec<u32> = submission.first_rows().into_iter().flatten().collect();
        let true_rows = truth.rows_of(submitted.iter().map(|&row| [submission.ids.get(row)]));
        let pair = |(true_row, row): (Option<u32>, u32)| {
            (true_row.map(|row| Answer::in_row(truth, row)).unwrap_or_default(), Answer::in_row(submission, row))
        };
        let scores = Self::of(&true_rows.into_iter().zip(submitted).map(pair).collect::<Vec<_>>(), setting);
        if scores.events.is_none() && scores.types.is_none() { Err(ScoreError::NothingToCompare) } else { Ok(scores) }
    }
}

fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}
