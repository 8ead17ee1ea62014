//! The order of the stages, for the page and the command alike.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::{
    classify::{Margins, TextModel},
    cluster::{self, Method, Settings, SettingsError, UtImage, clues::Clues},
    collection::{Collection, Towns},
    event::{Events, Explainer, Namer, Typer, Types},
    export,
    import::{self, DateOrder, ImportError, Library, Source},
    progress::{Cancelled, Progress, Stage},
    score::{Answer, Scores, Setting},
    shelf::{Shelf, ShelfError},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum Failure {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Import(#[from] ImportError),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Shelf(#[from] ShelfError),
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
    /// Settings that were chosen on the present truth.
    pub tuned: Vec<Settings>,
    pub image: Rc<UtImage>,
    pub clues: Rc<Clues>,
    pub events: Rc<Events>,
    /// Empty until types are found, since both wait for a download.
    towns: Rc<Towns>,

    pub types: Option<Rc<Types>>,
}

impl Analysis {
    pub async fn new(library: Library, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        let image = Rc::new(UtImage::of(&library.photos));
        let clues = Rc::new(Clues::of(&library.photos, &image, progress).await?);
        let (events, towns) = Default::default();
        Self { library, settings, tuned: Vec::new(), image, clues, events, towns, types: None }
            .with_settings(settings, progress)
            .await
    }

    pub async fn with_library(&self, library: Library, progress: &impl Progress) -> Result<Self, Failure> {
        if !Rc::ptr_eq(&library.photos, &self.library.photos) {
            return Self::new(library, self.settings, progress).await;
        }
        let truth = |library: &Library| library.truth().map(|truth| Rc::as_ptr(&truth.labels));
        let tuned = if truth(&library) == truth(&self.library) { self.tuned.clone() } else { Vec::new() };
        Ok(Self { library, tuned, ..self.clone() })
    }

    pub async fn with_settings(&self, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        settings.check()?;
        let clustering = cluster::cluster(self.photos(), &self.image, &self.clues, &settings, progress).await?;
        progress.report(Stage::Describing, 0.0).await?;
        let events = Rc::new(Events::of(self.photos(), &self.clues, clustering));
        let types = self.types.as_ref().map(|types| Rc::new(types.regrouped(self.photos(), &events)));
        Ok(Self { settings, events, types, ..self.clone() })
    }

    pub async fn with_types(
        &self,
        model: &TextModel,
        shelf: &impl Shelf,
        progress: &impl Progress,
    ) -> Result<Self, Failure> {
        let towns = if self.types.is_some() { self.towns.clone() } else { Rc::new(shelf.towns().await?) };
        let margins = Margins::of(self.photos(), model, &shelf.featurizer(model.features).await?, progress).await?;
        Ok(Self { types: Some(Rc::new(Types::of(self.photos(), &self.events, margins))), towns, ..self.clone() })
    }

    /// Each photo's cluster under other settings.
    pub async fn clusters(&self, settings: &Settings, progress: &impl Progress) -> Result<Vec<u32>, Failure> {
        let clustering = cluster::cluster(self.photos(), &self.image, &self.clues, settings, progress).await?;
        Ok(clustering.members.list_of_each(self.photos().len()))
    }

    pub fn photos(&self) -> &Collection {
        &self.library.photos
    }

    pub fn namer(&self) -> Namer<'_> {
        Namer { photos: self.photos(), clues: &self.clues, events: &self.events, towns: &self.towns }
    }

    pub fn typer(&self) -> Option<Typer<'_>> {
        Some(self.types.as_ref()?.typer(self.photos(), &self.events))
    }

    pub fn explainer(&self) -> Explainer<'_> {
        Explainer { namer: self.namer(), settings: self.settings }
    }

    /// Whether `method` runs on numbers that tuning chose.
    pub fn is_tuned(&self, method: Method) -> bool {
        let is_alike =
            |tuned: &Settings| tuned.method.knobs().iter().all(|knob| (knob.get)(tuned) == (knob.get)(&self.settings));
        self.tuned
            .iter()
            .any(|tuned| (tuned.method == Method::Default) == (method == Method::Default) && is_alike(tuned))
    }

    /// None without a truth file.
    pub fn scores(&self, setting: Setting) -> Option<Scores> {
        let found = |photo: u32| Answer {
            event: Some(self.events.of_photo[photo as usize]),
            photo_type: self.typer().map_or("", |types| types.of_photo(photo).0),
        };
        let truth = self.library.truth()?;
        let trained_on_truth = self.types.as_ref().is_some_and(|types| types.margins.trained_on.covers(&truth.labels));
        Some(Scores {
            trained_on_truth,
            ..Scores::of(&truth.answers().zip(self.photos().all().map(found)).collect::<Vec<_>>(), setting)
        })
    }

    pub async fn write_result(
        &self,
        write: impl FnMut(&[u8]) -> Result<(), Failure>,
        progress: &impl Progress,
    ) -> Result<(), Failure> {
        let types = self.typer().ok_or_else(|| Failure::Other("the photos have no types yet".into()))?;
        export::write_result(self.namer(), types, write, progress).await
    }
}
