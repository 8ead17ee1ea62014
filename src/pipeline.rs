//! The order of the stages, for the page and the command alike.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{
    classify::{PhotoMargins, TextModel},
    cluster::{self, Settings, SettingsError, UtImage},
    collection::Collection,
    event::{Events, Types},
    export::ResultTable,
    import::{self, DateOrder, ImportError, Library, Source},
    progress::{Cancelled, Progress, Stage},
    score::{Answer, Scores, Setting},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Failure {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error("{0}")]
    Other(String),
}

/// `library` with more files. A failure in any of them adds none.
pub async fn import(
    library: &Library,
    sources: &[impl Source],
    date_order: Option<DateOrder>,
    progress: &impl Progress,
) -> Result<Library, Failure> {
    let total = sources.iter().map(Source::size).sum::<u64>().max(1) as f32;
    let (mut files, mut start) = (Vec::new(), 0.0);
    for source in sources {
        let share = source.size() as f32 / total;
        files.push(import::read_file::<Failure>(source, date_order, &progress.part(start, share)).await?);
        start += share;
    }
    progress.report(Stage::Joining, 0.0).await?;
    Ok(library.with(files)?)
}

/// A library and what has been worked out from it. Each step gives a new analysis, so a step that fails or is
/// cancelled leaves the old one whole; what the step did not change is shared.
#[derive(Clone)]
pub struct Analysis {
    pub library: Library,
    pub settings: Settings,
    pub image: Rc<UtImage>,
    pub events: Rc<Events>,
    margins: Option<Rc<PhotoMargins>>,
    pub types: Option<Rc<Types>>,
}

impl Analysis {
    pub async fn new(library: Library, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        let image = Rc::new(UtImage::of(&library.photos));
        let events = find_events(&library.photos, &image, &settings, progress).await?;
        Ok(Self { library, settings, image, events, margins: None, types: None })
    }

    pub async fn with_library(&self, library: Library, progress: &impl Progress) -> Result<Self, Failure> {
        if Rc::ptr_eq(&library.photos, &self.library.photos) {
            return Ok(Self { library, ..self.clone() });
        }
        Self::new(library, self.settings, progress).await
    }

    pub async fn with_settings(&self, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        let events = find_events(self.photos(), &self.image, &settings, progress).await?;
        let types = self.margins.as_ref().map(|margins| Rc::new(Types::of(&events, margins)));
        Ok(Self { settings, events, types, ..self.clone() })
    }

    pub async fn with_types(&self, model: &TextModel, progress: &impl Progress) -> Result<Self, Failure> {
        let margins = model.margins(self.photos(), progress).await?;
        let types = Some(Rc::new(Types::of(&self.events, &margins)));
        Ok(Self { margins: Some(Rc::new(margins)), types, ..self.clone() })
    }

    pub fn photos(&self) -> &Collection {
        &self.library.photos
    }

    /// None without a truth file.
    pub fn scores(&self, setting: Setting) -> Option<Scores> {
        let truth = self.library.truth()?;
        let pair = |photo: u32| {
            let found = Answer {
                event: Some(self.events.of_photo[photo as usize]),
                photo_type: self.types.as_ref().map_or("", |types| types.of_photo(photo)),
            };
            (
                truth.row_of_photo[photo as usize].map(|row| Answer::in_row(&truth.labels, row)).unwrap_or_default(),
                found,
            )
        };
        Some(Scores::of(&self.photos().all().map(pair).collect::<Vec<_>>(), setting))
    }

    pub async fn write_result<Error: From<Failure>>(
        &self,
        mut write: impl FnMut(&[u8]) -> Result<(), Error>,
        progress: &impl Progress,
    ) -> Result<(), Error> {
        let types = self.types.as_ref().ok_or_else(|| Failure::Other("the photos have no types yet".into()))?;
        let table = ResultTable { photos: self.photos(), events: &self.events, types };
        let chunks = table.chunks();
        let count = chunks.len() as f32;
        for (index, chunk) in chunks.enumerate() {
            progress.report(Stage::Writing, index as f32 / count).await.map_err(Failure::from)?;
            write(&chunk)?;
        }
        Ok(())
    }
}

async fn find_events(
    photos: &Collection,
    image: &UtImage,
    settings: &Settings,
    progress: &impl Progress,
) -> Result<Rc<Events>, Failure> {
    settings.check()?;
    let clustering = cluster::cluster(photos, image, settings, progress).await?;
    progress.report(Stage::Describing, 0.0).await?;
    Ok(Rc::new(Events::of(photos, &clustering)))
}
