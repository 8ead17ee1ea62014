//! The paper's table 1, for our methods, two trivial baselines and any submissions.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    cluster::{Method, Settings},
    collection::{DAY, Span, UNKNOWN_USER},
    import::{LabelFile, Role},
    pipeline::{Analysis, Failure},
    progress::Progress,
    score::{self, EventScores, Fault, ScoreError, Setting},
};

const BLUNDERS: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contender {
    pub name: String,
    pub is_shown: bool,
    /// Its settings were chosen on this truth, so its score is optimistic.
    pub is_tuned: bool,
    pub scores: Result<EventScores, ScoreError>,
    pub over_merged: Vec<Blunder>,
    pub over_split: Vec<Blunder>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blunder {
    /// The true events concerned, the largest first.
    pub name: String,
    pub span: Option<Span>,
    pub photos: usize,
    pub parts: usize,
    /// The event on show that holds most of those photos.
    pub event: u32,
}

/// Empty without a truth that has events.
pub async fn compare(
    analysis: &Analysis,
    setting: Setting,
    progress: &impl Progress,
) -> Result<Vec<Contender>, Failure> {
    let Some(truth) = analysis.library.truth().filter(|truth| !truth.labels.events.is_blank()) else {
        return Ok(Vec::new());
    };
    let (photos, mut contenders) = (analysis.photos(), Vec::new());
    let contender = |name: &str, clusters: &[Option<u32>]| Contender::of(name, analysis, truth, clusters, setting);
    for method in Method::ALL {
        let is_shown = method == analysis.settings.method;
        let clusters = if is_shown {
            analysis.events.of_photo.clone()
        } else {
            analysis.clusters(&Settings { method, ..analysis.settings }, progress).await?
        };
        let clusters: Vec<_> = clusters.into_iter().map(Some).collect();
        contenders.push(Contender {
            is_shown,
            is_tuned: analysis.is_tuned(method),
            ..contender(method.label(), &clusters)
        });
    }
    for (name, by_day) in [("Baseline: by user", false), ("Baseline: by user and day", true)] {
        let mut groups = HashMap::new();
        let group = |photo: u32| {
            let (user, next) = (photos.users[photo as usize], groups.len() as u32);
            let key = (
                user,
                photos.time(photo).filter(|_| by_day).map(|time| time.div_euclid(DAY)),
                (user == UNKNOWN_USER).then_some(photo),
            );
            Some(*groups.entry(key).or_insert(next))
        };
        contenders.push(contender(name, &photos.all().map(group).collect::<Vec<_>>()));
    }
    for file in analysis.library.label_files.iter().filter(|file| file.role == Some(Role::Submission)) {
        let mut missing = photos.all().filter(|&photo| {
            truth.row_of_photo[photo as usize].is_some() && file.row_of_photo[photo as usize].is_none()
        });
        let error = match missing.next() {
            Some(first) => {
                Some(ScoreError::MissingPhotos { count: 1 + missing.count(), first: photos.ids.get(first).to_owned() })
            }
            None => file.labels.events.is_blank().then_some(ScoreError::NothingToCompare),
        };
        let clusters: Vec<_> = file.answers().map(|answer| answer.event).collect();
        contenders.push(
            error.map_or_else(|| contender(&file.name, &clusters), |error| Contender::unscored(&file.name, error)),
        );
    }
    Ok(contenders)
}

impl Contender {
    fn unscored(name: &str, error: ScoreError) -> Self {
        Self {
            name: name.to_owned(),
            is_shown: false,
            is_tuned: false,
            scores: Err(error),
            over_merged: Vec::new(),
            over_split: Vec::new(),
        }
    }

    fn of(name: &str, analysis: &Analysis, truth: &LabelFile, clusters: &[Option<u32>], setting: Setting) -> Self {
        let (scored, memberships): (Vec<u32>, Vec<_>) =
            score::memberships(truth.answers().zip(clusters.iter().copied()), setting).into_iter().unzip();
        let blunder = |fault: &Fault, holds: &dyn Fn(&score::Membership) -> bool| {
            let concerned = || scored.iter().zip(&memberships).filter(|(_, photo)| holds(photo));
            let events = commonest(concerned().filter_map(|(_, photo)| photo.event));
            let names: Vec<&str> = events.iter().take(3).map(|&event| truth.labels.events.names.get(event)).collect();
            let event = commonest(concerned().map(|(&photo, _)| analysis.events.of_photo[photo as usize]))[0];
            Blunder {
                name: names.join(" + "),
                span: analysis.events.list[event as usize].span,
                photos: fault.photos,
                parts: fault.parts,
                event,
            }
        };
        let (merged, split) = (score::over_merged(&memberships), score::over_split(&memberships));
        Self {
            scores: EventScores::of(&memberships).ok_or(ScoreError::NothingToCompare),
            over_merged: merged
                .iter()
                .take(BLUNDERS)
                .map(|fault| blunder(fault, &|photo| photo.cluster == fault.label))
                .collect(),
            over_split: split
                .iter()
                .take(BLUNDERS)
                .map(|fault| blunder(fault, &|photo| photo.event == Some(fault.label)))
                .collect(),
            ..Self::unscored(name, ScoreError::NothingToCompare)
        }
    }
}

fn commonest(labels: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut tally = crate::collection::Tally::default();
    labels.for_each(|label| tally.add(label, 1));
    let mut counts = tally.drain();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts.into_iter().map(|(label, _)| label).collect()
}
