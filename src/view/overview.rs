//! An analysis at a glance.

use serde::{Deserialize, Serialize};

use crate::{
    cluster::Settings,
    collection::OWNER,
    import::{FileReport, Role},
    pipeline::Analysis,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub photos: usize,
    pub undated_photos: usize,
    pub named_users: usize,
    pub events: usize,
    pub settings: Settings,
    pub is_tuned: bool,
    pub has_types: bool,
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
            named_users: analysis.image.user_of_row.iter().filter(|&&user| user > OWNER).count(),
            events: analysis.events.list.len(),
            settings: analysis.settings,
            is_tuned: analysis.is_tuned(analysis.settings.method),
            has_types: analysis.types.is_some(),
            reached_cap: analysis.events.reached_cap,
            reports: analysis.library.reports.clone(),
            label_files: label_files
                .map(|(index, file)| LabelFileCard { index, name: file.name.clone(), role: file.role })
                .collect(),
        }
    }

    pub fn truth(&self) -> Option<&LabelFileCard> {
        self.label_files.iter().find(|file| file.role == Some(Role::Truth))
    }
}
