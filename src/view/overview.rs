//! An analysis at a glance.

use serde::{Deserialize, Serialize};

use crate::{
    cluster::Settings,
    collection::Zone,
    import::{FileReport, Role, counted, grouped_digits},
    pipeline::{Analysis, Exclusion},
};

const FILES_LISTED: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub photos: usize,
    pub undated_photos: usize,
    /// Those whose time is in UTC, and those that were until the user named a zone.
    pub zoneless_photos: [usize; 2],
    pub excluded_photos: usize,
    pub exclusions: Vec<Exclusion>,
    /// How many events are corrected.
    pub corrected: usize,
    /// How many edits can be undone, and how many redone.
    pub steps: [usize; 2],
    pub classes: Vec<String>,
    pub named_users: usize,
    pub events: usize,
    pub settings: Settings,
    pub is_tuned: bool,
    pub has_types: bool,
    pub has_pictures: bool,
    /// It came with a result file.
    pub has_saved_model: bool,
    /// That the model has yet to look at.
    pub unseen_pictures: usize,
    /// How many there are, and the first with their causes.
    pub undecodable_pictures: (usize, Vec<(String, String)>),
    pub remark_on_types: Option<String>,
    pub reached_cap: bool,
    pub reports: Vec<FileReport>,
    pub label_files: Vec<LabelFileCard>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabelFileCard {
    pub index: usize,
    pub name: String,
    pub role: Option<Role>,
}

impl Overview {
    pub fn of(analysis: &Analysis) -> Self {
        let photos = analysis.photos();
        let label_files =
            analysis.library.label_files.iter().enumerate().filter(|(_, file)| file.labels.can_be_scored());
        Self {
            photos: photos.len(),
            undated_photos: photos.all().filter(|&photo| photos.time(photo).is_none()).count(),
            excluded_photos: analysis.whole.photos.len() - photos.len(),
            exclusions: analysis.edits.exclusions.clone(),
            corrected: analysis.edits.corrections.len(),
            steps: [analysis.history.past.len(), analysis.history.future.len()],
            classes: analysis.classes().to_vec(),
            named_users: analysis.named_users(),
            events: analysis.events.list.len(),
            settings: analysis.settings,
            is_tuned: analysis.is_tuned(analysis.settings.method),
            has_types: analysis.types.is_some(),
            zoneless_photos: [|zone| zone == Zone::Utc, |zone| matches!(zone, Zone::ChosenMinutes(_))]
                .map(|is_wanted: fn(Zone) -> bool| analysis.photos().count_in(is_wanted)),
            has_pictures: analysis.library.pictures.has_any_at_hand(),
            has_saved_model: analysis.saved_model.is_some(),
            unseen_pictures: analysis.unseen_pictures().count(),
            undecodable_pictures: (
                analysis.undecodable_pictures().count(),
                analysis
                    .undecodable_pictures()
                    .take(FILES_LISTED)
                    .map(|(picture, cause)| (picture.path.clone(), cause.to_string()))
                    .collect(),
            ),
            remark_on_types: analysis.remark_on_types(),
            reached_cap: analysis.events.clustering.reached_cap,
            reports: analysis.library.reports.clone(),
            label_files: label_files
                .map(|(index, file)| LabelFileCard { index, name: file.name.clone(), role: file.role })
                .collect(),
        }
    }

    /// `64,986 photos by 3,180 users`
    pub fn summary(&self) -> String {
        let users = (self.named_users > 0).then(|| format!(" by {}", counted(self.named_users, "user")));
        let excluded =
            (self.excluded_photos > 0).then(|| format!(", and {} excluded", grouped_digits(self.excluded_photos)));
        format!("{}{}{}", counted(self.photos, "photo"), users.unwrap_or_default(), excluded.unwrap_or_default())
    }

    pub fn has_all_types(&self) -> bool {
        self.has_types && self.unseen_pictures == 0
    }

    pub fn truth(&self) -> Option<&LabelFileCard> {
        self.label_files.iter().find(|file| file.role == Some(Role::Truth))
    }
}
