//! The result file: a collection with its events, model, corrections and settings, in three sections.

use std::{rc::Rc, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Analysis, Edits, Failure, Viewing};
use crate::{
    classify::{Kind, Model},
    cluster::{Clustering, Settings, clues::Doubt},
    collection::{Collection, Lists, PackedError, Packing, Time},
    import::{Contents, Labels, Picture, Role},
    progress::Progress,
};

pub const RESULT_FILE: Packing = Packing { name: "result", version: 1 };

/// A file is its head and then these. Each changes less often than the next, so saving again can reuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Records,
    Model,
    Work,
}

#[derive(Deserialize)]
struct Records {
    photos: Rc<Collection>,
    /// Each file's photo, path, size and content, and whether it could be decoded.
    pictures: Vec<(u32, String, [u64; 2], bool)>,
    label_files: Vec<SavedLabels>,
}

#[derive(Serialize, Deserialize)]
struct SavedLabels {
    name: String,
    labels: Rc<Labels>,
    role: Option<Role>,
    row_of_photo: Vec<Option<u32>>,
}

/// The kind of a shipped model, and the model's own file. Its format fixes its answers, so the file holds the types.
type SavedModel = Option<(Option<Kind>, Vec<u8>)>;

#[derive(Serialize, Deserialize)]
struct Work {
    settings: Settings,
    edits: Edits,
    /// Before corrections, among the photos that are not excluded.
    clusters: Lists,
    doubts: Vec<Option<Doubt>>,
    reached_cap: bool,
    /// What the model made of each picture, by that picture's content.
    pixel_margins: Vec<(u64, Vec<f32>)>,
}

/// What a result file holds beside its records.
pub struct Saved {
    pub settings: Settings,
    pub edits: Edits,
    /// The keys of its photos, in order: the clustering holds only for just those.
    pub(super) keys: Vec<u64>,
    /// Another zone changes these, but no key.
    pub(super) taken: Vec<Option<Time>>,
    pub(super) uploaded: Vec<Option<Time>>,
    pub(super) clustering: Clustering,
    pub(super) model: Option<(Option<Kind>, Arc<Model>)>,
    pub(super) viewing: Option<Viewing>,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Records, Self::Model, Self::Work];

    /// Whether it would be written alike for both.
    pub fn is_shared(self, one: &Analysis, other: &Analysis) -> bool {
        let roles = |analysis: &Analysis| analysis.whole.label_files.iter().map(|file| file.role).collect::<Vec<_>>();
        let model = |analysis: &Analysis| analysis.model().map(|(_, model)| Arc::as_ptr(model));
        match self {
            Self::Records => Rc::ptr_eq(&one.whole.photos, &other.whole.photos) && roles(one) == roles(other),
            Self::Model => model(one) == model(other),
            Self::Work => false,
        }
    }

    /// The first section brings the file's head with it.
    pub async fn write(
        self,
        analysis: &Analysis,
        mut write: impl FnMut(&[u8]) -> Result<(), Failure>,
        progress: &impl Progress,
    ) -> Result<(), Failure> {
        let (whole, clustering) = (&analysis.whole, &analysis.events.clustering);
        match self {
            Self::Records => {
                let files = |photo: u32| {
                    whole
                        .pictures
                        .all_of(photo)
                        .iter()
                        .map(move |file| (photo, file.path.clone(), [file.size, file.content], file.is_decodable))
                };
                let labels = whole.label_files.iter().map(|file| SavedLabels {
                    name: file.name.clone(),
                    labels: file.labels.clone(),
                    role: file.role,
                    row_of_photo: file.row_of_photo.clone(),
                });
                let Records { photos, pictures, label_files } = Records {
                    photos: whole.photos.clone(),
                    pictures: whole.photos.all().flat_map(files).collect(),
                    label_files: labels.collect(),
                };
                write(&RESULT_FILE.head())?;
                let fields = [&photos.fields()[..], &[&pictures, &label_files]].concat();
                RESULT_FILE.pack_section(&fields, write, progress).await
            }
            Self::Model => {
                let model: SavedModel = analysis.model().map(|(kind, model)| (kind, model.to_bytes()));
                RESULT_FILE.pack_section(&[&model], write, progress).await
            }
            Self::Work => {
                let work = Work {
                    settings: analysis.settings,
                    edits: analysis.edits.clone(),
                    clusters: clustering.members.clone(),
                    doubts: clustering.doubts.clone(),
                    reached_cap: clustering.reached_cap,
                    pixel_margins: analysis.viewing.as_ref().map(|viewing| viewing.margins()).unwrap_or_default(),
                };
                RESULT_FILE.pack_section(&[&work], write, progress).await
            }
        }
    }
}

/// The records, pictures and labels as if each had been read from a file, and the rest.
pub(super) async fn read(
    name: &str,
    bytes: &[u8],
    progress: &impl Progress,
) -> Result<(Vec<Contents>, Saved), Failure> {
    let in_file = |error: PackedError| Failure::Other(format!("{name}: {error}"));
    RESULT_FILE.version_of(bytes).map_err(in_file)?;
    let mut rest = &bytes[RESULT_FILE.head().len()..];
    let records: Records = RESULT_FILE.unpack_section(&mut rest, progress).await?.map_err(in_file)?;
    let done = progress.during(crate::progress::Stage::Reading, 1.0);
    let model: SavedModel = RESULT_FILE.unpack_section(&mut rest, &done).await?.map_err(in_file)?;
    let work: Work = RESULT_FILE.unpack_section(&mut rest, &done).await?.map_err(in_file)?;
    let model =
        model.map(|(kind, bytes)| Ok((kind, Arc::new(Model::from_bytes(&bytes)?)))).transpose().map_err(in_file)?;
    let classes = model.as_ref().map_or(0, |(_, model)| model.classes.len());
    if !(rest.is_empty() && records.is_sound() && work.is_sound(classes)) {
        return Err(in_file(RESULT_FILE.damaged()));
    }
    let Records { photos, pictures, label_files } = records;
    let saved = Saved {
        settings: work.settings,
        edits: work.edits,
        keys: photos.keys.clone(),
        taken: photos.taken.clone(),
        uploaded: photos.uploaded.clone(),
        clustering: Clustering {
            members: work.clusters,
            doubts: work.doubts,
            reached_cap: work.reached_cap,
            ..Clustering::default()
        },
        viewing: model.as_ref().and_then(|(_, model)| Viewing::restored(model, work.pixel_margins)),
        model,
    };
    let pictures = pictures
        .into_iter()
        .map(|(photo, path, marks, is_decodable)| (photo, Picture::remembered(path, marks, is_decodable)));
    let mut files = vec![Contents::of_saved_pictures(&photos, pictures)];
    let labels = |file: SavedLabels| {
        Contents::of_saved_labels(
            &file.name,
            Rc::unwrap_or_clone(file.labels),
            file.role,
            &photos.keys,
            &file.row_of_photo,
        )
    };
    files.extend(label_files.into_iter().map(labels));
    files.retain(|file| file.report.rows > 0);
    files.insert(0, Contents::of_saved_records(name, Rc::unwrap_or_clone(photos)));
    Ok((files, saved))
}

impl Records {
    fn is_sound(&self) -> bool {
        let has_sound_rows = |file: &SavedLabels| {
            file.labels.is_sound()
                && file.row_of_photo.len() == self.photos.len()
                && file.row_of_photo.iter().flatten().all(|&row| (row as usize) < file.labels.len())
        };
        !self.photos.is_empty()
            && self.photos.is_sound()
            && self.pictures.iter().all(|(photo, ..)| self.photos.all().contains(photo))
            && self.label_files.iter().all(has_sound_rows)
    }
}

impl Work {
    fn is_sound(&self, classes: usize) -> bool {
        let mut is_placed = vec![false; self.doubts.len()];
        let mut place = |&photo: &u32| {
            is_placed.get_mut(photo as usize).is_some_and(|is_placed| !std::mem::replace(is_placed, true))
        };
        self.settings.check().is_ok()
            && self.clusters.is_sound()
            && self.clusters.items().len() == self.doubts.len()
            && self.clusters.iter().all(|members| !members.is_empty() && members.iter().all(&mut place))
            && self.pixel_margins.iter().all(|(_, margins)| margins.len() == classes)
    }
}
