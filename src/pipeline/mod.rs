//! The order of the stages, for the page and the command alike.

mod edits;
mod loading;
mod looking;
mod result_file;
mod training;

use std::{cell::OnceCell, rc::Rc, sync::Arc};

use serde::{Deserialize, Serialize};

pub use edits::{Edit, Edits, Exclusion, History};
pub use loading::{Imported, import, in_zone};
pub use looking::{Eyes, Viewing, look_at};
pub use result_file::Section;
pub use training::materials;

use crate::{
    classify::{Kind, Margins, Model, TextMargins, train::TrainingError},
    cluster::{self, Clustering, Join, Method, Settings, SettingsError, UtImage, clues::Clues},
    collection::{Collection, OWNER, Towns},
    event::{Events, Explainer, Namer, Typer, Types},
    export::{self, Audience},
    import::{ImportError, Library},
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

impl Failure {
    pub fn no_types() -> Self {
        Self::Other("the photos have no types yet".into())
    }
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
    /// That of a result file, if one was opened; else the default.
    Saved,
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
    towns: Arc<Towns>,

    pub types: Option<Rc<Types>>,
    /// None unless the model looks at pixels.
    pub viewing: Option<Rc<Viewing>>,
    /// That of the model that found the types, if it is a shipped one.
    model_kind: Option<Kind>,
    pub saved_model: Option<(Option<Kind>, Arc<Model>)>,
    /// A result file holds no reasons, so they are worked out again when they are first asked for.
    late_joins: Option<Rc<OnceCell<Vec<Join>>>>,
}

impl Analysis {
    pub async fn new(library: Library, settings: Settings, progress: &impl Progress) -> Result<Self, Failure> {
        Self::edited_anew(library, settings, Edits::default(), None, progress).await
    }

    /// `saved` is a clustering that was made of the same photos with these settings and exclusions.
    async fn edited_anew(
        whole: Library,
        settings: Settings,
        edits: Edits,
        saved: Option<Clustering>,
        progress: &impl Progress,
    ) -> Result<Self, Failure> {
        let included: Option<Rc<[u32]>> = edits.included(&whole.photos).map(Rc::from);
        let library = included.as_ref().map_or_else(|| whole.clone(), |included| whole.keeping(included));
        if library.photos.is_empty() {
            return Err(Failure::Other("That would exclude every photo.".into()));
        }
        let image = Rc::new(UtImage::of(&library.photos));
        let clues = Rc::new(Clues::of(&library.photos, &image, progress).await?);
        let (history, tuned, events, towns, types, viewing, model_kind, saved_model, late_joins) = Default::default();
        let start = Self {
            whole,
            library,
            included,
            edits,
            history,
            settings,
            tuned,
            image,
            clues,
            events,
            towns,
            types,
            viewing,
            model_kind,
            saved_model,
            late_joins,
        };
        let Some(saved) = saved.filter(|saved| saved.doubts.len() == start.photos().len()) else {
            return start.with_settings(settings, progress).await;
        };
        progress.report(Stage::Describing, 0.0).await?;
        Ok(Self {
            late_joins: Some(Rc::default()),
            ..start.regrouped(Arc::new(saved.profiled(&start.clues)), start.edits.clone())
        })
    }

    /// Other photos make for other clues, so all is worked out again but what pictures showed.
    async fn with_photos(&self, whole: Library, edits: Edits, progress: &impl Progress) -> Result<Self, Failure> {
        let new_keys = whole.new_keys(&self.whole);
        let rekeyed = |edits: &Edits| edits.rekeyed(&new_keys);
        let [past, future] =
            [&self.history.past, &self.history.future].map(|steps| steps.iter().map(rekeyed).collect());
        let anew = Self::edited_anew(whole, self.settings, rekeyed(&edits), None, progress).await?;
        Ok(Self {
            history: if new_keys.is_empty() { self.history.clone() } else { Rc::new(History { past, future }) },
            saved_model: self.saved_model.clone(),
            viewing: self.viewing.clone(),
            ..anew
        })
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
        Ok(Self {
            settings,
            late_joins: None,
            ..self.regrouped(Arc::new(clustering.profiled(&self.clues)), self.edits.clone())
        })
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
        let towns = shelf.towns().await?;
        let has_pictures = !self.library.pictures.is_empty();
        // A default model that was saved without photos, or without the encoder, lacks its own half for pixels.
        let is_whole = |model: &Model| model.pixels.as_ref().is_some_and(|pixels| pixels.lens.needs_encoder());
        let can_look = self.library.pictures.has_any_at_hand();
        let saved = self
            .saved_model
            .clone()
            .filter(|(kind, model)| !(can_look && *kind == Some(Kind::Default) && !is_whole(model)));
        let (model_kind, model) = match (choice, saved) {
            (ModelChoice::Own(model), _) => (None, model.clone()),
            (ModelChoice::Saved, Some(saved)) => saved,
            (ModelChoice::Saved, None) => (Some(Kind::Default), shelf.model(Kind::Default, has_pictures).await?),
            (ModelChoice::Shipped(kind), _) => (Some(*kind), shelf.model(*kind, has_pictures).await?),
        };
        let text = match &model.text {
            Some(text) => Some(Arc::new(
                TextMargins::of(self.photos(), text, &shelf.featurizer(text.features).await?, progress).await?,
            )),
            None => None,
        };
        let viewing = Viewing::of(&model, model_kind.is_some(), self.viewing.as_deref());
        Ok(Self { towns, model_kind, ..self.with_margins(model, text, viewing) })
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

    /// The one that found the types, or that will, with its kind if it is a shipped one.
    pub fn model(&self) -> Option<(Option<Kind>, &Arc<Model>)> {
        let in_use = self.types.as_ref().map(|types| (self.model_kind, &types.margins.model));
        in_use.or_else(|| self.saved_model.as_ref().map(|(kind, model)| (*kind, model)))
    }

    pub async fn joins(&self, progress: &impl Progress) -> Result<&[Join], Cancelled> {
        let Some(late) = &self.late_joins else { return Ok(&self.events.clustering.joins) };
        if late.get().is_none() {
            _ = late
                .set(cluster::cluster(self.photos(), &self.image, &self.clues, &self.settings, progress).await?.joins);
        }
        Ok(late.get().map_or(&[], Vec::as_slice))
    }

    /// For each photo of the whole; None for one that is excluded.
    pub fn event_of_each(&self) -> impl Iterator<Item = Option<u32>> + Clone {
        let place = |photo: u32| {
            self.included.as_ref().map_or(Some(photo as usize), |included| included.binary_search(&photo).ok())
        };
        self.whole.photos.all().map(move |photo| Some(self.events.of_photo[place(photo)?]))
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
        audience: Audience,
        write: impl FnMut(&[u8]) -> Result<(), Failure>,
        progress: &impl Progress,
    ) -> Result<(), Failure> {
        let types = self.typer().ok_or_else(Failure::no_types)?;
        export::write_result(self.namer(), types, audience, &self.whole, self.included.as_deref(), write, progress)
            .await
    }
}
