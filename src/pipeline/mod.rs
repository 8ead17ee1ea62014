//! The order of the stages, for the page and the command alike.

mod edits;
mod looking;
mod training;

use std::{rc::Rc, sync::Arc};

use serde::{Deserialize, Serialize};

pub use edits::{Edit, Edits, Exclusion, History};
pub use looking::{Eyes, Viewing, look_at};
pub use training::materials;

use crate::{
    classify::{Kind, Margins, Model, TextMargins, train::TrainingError},
    cluster::{self, Clustering, Method, Settings, SettingsError, UtImage, clues::Clues},
    collection::{Collection, OWNER, Towns},
    event::{Events, Explainer, Namer, Typer, Types},
    export,
    import::{self, DateOrder, ImportError, Library, Source},
    plot::Ink,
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
    #[error("cannot train: {0}")]
    Training(#[from] TrainingError),
    #[error("{0}")]
    Other(String),
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// What types are found with.
pub enum ModelChoice {
    Shipped(Kind),
    Own(Arc<Model>),
}

/// `library` with more files. A failure in any of them adds none.
pub async fn import(
    library: &Library,
    sources: &[impl Source],
    date_order: Option<DateOrder>,
    progress: &impl Progress,
) -> Result<Library, Failure> {
    let files = import::read_all::<Failure, _>(sources, date_order, progress).await?;
    progress.report(Stage::Joining, 0.0).await?;
    Ok(library.with(files)?)
}

/// A library and what has been worked out from it. Each step gives a new analysis, so a step that fails or is
/// cancelled leaves the old one whole; what the step did not change is shared.
#[derive(Clone)]
pub struct Analysis {
    pub whole: Library,
    /// What is left of the whole after exclusions.
    pub library: Library,
    /// Which photos of the whole those are, if there are exclusions.
    included: Option<Rc<[u32]>>,
    pub edits: Edits,
    pub history: Rc<History>,
    pub settings: Settings,
    /// Settings that were chosen on the present truth.
    pub tuned: Vec<Settings>,
    pub image: Rc<UtImage>,
    pub clues: Rc<Clues>,
    pub events: Rc<Events>,
    /// Empty until types are found, since both wait for a download.
    towns: Rc<Towns>,

    pub types: Option<Rc<Types>>,
    /// None unless the model looks at pixels.
    pub viewing: Option<Rc<Viewing>>,
}

impl Analysis {
    pub async fn new(library: Library, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        Self::edited_anew(library, settings, Edits::default(), progress).await
    }

    pub async fn edited_anew(
        whole: Library,
        settings: Settings,
        edits: Edits,
        progress: &impl Progress,
    ) -> Result<Self, Failure> {
        let included: Option<Rc<[u32]>> = edits.included(&whole.photos).map(Rc::from);
        let library = included.as_ref().map_or_else(|| whole.clone(), |included| whole.keeping(included));
        if library.photos.is_empty() {
            return Err(Failure::Other("That would exclude every photo.".into()));
        }
        let image = Rc::new(UtImage::of(&library.photos));
        let clues = Rc::new(Clues::of(&library.photos, &image, progress).await?);
        let (history, tuned, events, towns, types, viewing) = Default::default();
        Self { whole, library, included, edits, history, settings, tuned, image, clues, events, towns, types, viewing }
            .with_settings(settings, progress)
            .await
    }

    /// Other photos make for other clues, so all is worked out again but what pictures showed.
    async fn with_photos(&self, whole: Library, edits: Edits, progress: &impl Progress) -> Result<Self, Failure> {
        let anew = Self::edited_anew(whole, self.settings, edits, progress).await?;
        Ok(Self { history: self.history.clone(), viewing: self.viewing.clone(), ..anew })
    }

    /// `whole` comes from [`Self::whole`].
    pub async fn with_library(&self, whole: Library, progress: &impl Progress) -> Result<Self, Failure> {
        if !Rc::ptr_eq(&whole.photos, &self.whole.photos) {
            return self.with_photos(whole, self.edits.clone(), progress).await;
        }
        let truth = |library: &Library| library.truth().map(|truth| Rc::as_ptr(&truth.labels));
        let tuned = if truth(&whole) == truth(&self.whole) { self.tuned.clone() } else { Vec::new() };
        let library = self.included.as_ref().map_or_else(|| whole.clone(), |included| whole.keeping(included));
        Ok(Self { whole, library, tuned, ..self.clone() })
    }

    pub async fn with_settings(&self, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        settings.check()?;
        let clustering = cluster::cluster(self.photos(), &self.image, &self.clues, &settings, progress).await?;
        progress.report(Stage::Describing, 0.0).await?;
        Ok(Self { settings, ..self.regrouped(Arc::new(clustering.profiled(&self.clues)), self.edits.clone()) })
    }

    async fn with_edits(&self, edits: Edits, progress: &impl Progress) -> Result<Self, Failure> {
        if edits.exclusions == self.edits.exclusions {
            return Ok(self.regrouped(self.events.clustering.clone(), edits));
        }
        self.with_photos(self.whole.clone(), edits, progress).await
    }

    fn regrouped(&self, clustering: Arc<Clustering>, edits: Edits) -> Self {
        let events = Rc::new(Events::of(self.photos(), &self.clues, clustering, &edits.corrections));
        let types = self.types.as_ref().map(|types| Rc::new(types.regrouped(self.photos(), &events)));
        Self { edits, events, types, ..self.clone() }
    }

    /// From the text, and from the pictures that this model has looked at before; see [`Self::with_pixels`].
    pub async fn with_types(
        &self,
        choice: &ModelChoice,
        shelf: &impl Shelf,
        progress: &impl Progress,
    ) -> Result<Self, Failure> {
        let towns = if self.types.is_some() { self.towns.clone() } else { Rc::new(shelf.towns().await?) };
        let model = match choice {
            ModelChoice::Shipped(kind) => Arc::new(shelf.model(*kind, !self.library.pictures.is_empty()).await?),
            ModelChoice::Own(model) => model.clone(),
        };
        let text = match &model.text {
            Some(text) => Some(Arc::new(
                TextMargins::of(self.photos(), text, &shelf.featurizer(text.features).await?, progress).await?,
            )),
            None => None,
        };
        let viewing = Viewing::of(&model, matches!(choice, ModelChoice::Shipped(_)), self.viewing.as_deref());
        Ok(Self { towns, ..self.with_margins(model, text, viewing) })
    }

    fn with_margins(&self, model: Arc<Model>, text: Option<Arc<TextMargins>>, viewing: Option<Viewing>) -> Self {
        let pixels = viewing.as_ref().map(|viewing| viewing.margins_by_photo(self)).unwrap_or_default();
        let types = Types::of(self.photos(), &self.events, Margins { model, text, pixels });
        Self { types: Some(Rc::new(types)), viewing: viewing.map(Rc::new), ..self.clone() }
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

    pub fn named_users(&self) -> usize {
        self.image.user_of_row.iter().filter(|&&user| user > OWNER).count()
    }

    /// The model's; none until types are found.
    pub fn classes(&self) -> &[String] {
        self.types.as_ref().map_or(&[], |types| &types.margins.model.classes)
    }

    /// The type is empty until it is found.
    pub fn ink_and_type(&self, event: u32) -> (Ink, &str) {
        let name = self.typer().map_or("", |types| types.of_event(event).0);
        (Ink::of_type(name, self.classes()), name)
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
        let trained_on_truth =
            self.types.as_ref().is_some_and(|types| types.margins.model.trained_on.covers(&truth.labels));
        Some(Scores {
            trained_on_truth,
            ..Scores::of(&truth.answers().zip(self.photos().all().map(found)).collect::<Vec<_>>(), setting)
        })
    }

    /// What the user should know about how types were found.
    pub fn remark_on_types(&self) -> Option<String> {
        let lacks_pictures = self.types.as_ref()?.margins.text.is_none() && self.library.pictures.is_empty();
        let stand_in = self.viewing.as_ref().and_then(|viewing| viewing.stand_in_cause.as_ref());
        stand_in
            .map(|cause| format!("Using the paper’s visual model, which is less accurate, since {cause}."))
            .or_else(|| lacks_pictures.then(|| "This model looks only at pictures, and none are loaded.".to_owned()))
    }

    pub fn albums(&self, events: impl Iterator<Item = u32>) -> Vec<export::Album<'_>> {
        export::albums(self.namer(), &self.library.pictures, events)
    }

    pub async fn write_result(
        &self,
        write: impl FnMut(&[u8]) -> Result<(), Failure>,
        progress: &impl Progress,
    ) -> Result<(), Failure> {
        let types = self.typer().ok_or_else(|| Failure::Other("the photos have no types yet".into()))?;
        export::write_result(self.namer(), types, &self.whole, self.included.as_deref(), write, progress).await
    }
}
