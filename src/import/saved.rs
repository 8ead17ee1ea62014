//! What a result file holds, as if it had been read from the files that it once came from.

use std::rc::Rc;

use hashbrown::HashMap;

use super::{Contents, FileKind, Labels, Picture, Role, paths};
use crate::collection::{Collection, Photo};

/// Labels that were joined before.
#[derive(Clone, Debug)]
pub struct JoinedLabels {
    pub(super) role: Option<Role>,
    pub(super) row_of_key: Rc<HashMap<u64, u32>>,
}

impl Contents {
    fn with_rows(mut self, rows: usize) -> Self {
        (self.report.rows, self.row_lines) = (rows, vec![0; rows]);
        self
    }

    pub fn of_saved_records(name: &str, photos: Collection) -> Self {
        let rows = photos.len();
        Self { photos, ..Self::gathering(name, FileKind::Records) }.with_rows(rows)
    }

    /// Each file stands under its photo's key, by which it is joined again.
    pub fn of_saved_pictures(photos: &Collection, files: impl Iterator<Item = (u32, Picture)>) -> Self {
        let mut all = Self::gathering("Paths in the result file", FileKind::Pictures);
        for (photo, picture) in files {
            all.photos.push(&Photo { id: paths::stem(&picture.path), ..Photo::default() });
            all.photos.keys[all.pictures.len()] = photos.keys[photo as usize];
            all.pictures.push(picture);
        }
        let rows = all.pictures.len();
        Self { restored_keys: photos.keys.clone(), ..all }.with_rows(rows)
    }

    pub fn of_saved_labels(
        name: &str,
        labels: Labels,
        role: Option<Role>,
        keys: &[u64],
        row_of_photo: &[Option<u32>],
    ) -> Self {
        let row_of_key = Rc::new(keys.iter().zip(row_of_photo).filter_map(|(&key, &row)| Some((key, row?))).collect());
        let (rows, joined) = (labels.len(), Some(JoinedLabels { role, row_of_key }));
        Self { labels, joined, ..Self::gathering(name, FileKind::Labels) }.with_rows(rows)
    }
}
