//! Reading the pixels of a collection's pictures.

use std::sync::Arc;

use futures::{StreamExt, stream};
use hashbrown::HashMap;

use super::{Analysis, Failure};
use crate::{
    classify::{
        Kind, Model,
        visual::{Lens, Look, Undecodable},
    },
    import::Picture,
    progress::{Progress, Stage},
    shelf::Shelf,
};

/// Threads or workers that decode pictures.
pub trait Eyes {
    /// Gets ready to look through `lens`, or says why it cannot.
    fn open(&self, lens: &Lens) -> impl Future<Output = Result<(), String>>;

    fn look(&self, picture: &Picture) -> impl Future<Output = Result<Look, Undecodable>>;

    /// How many calls of `look` are worth having under way.
    fn at_once(&self) -> usize;
}

/// Hands on each picture's look in order, so that only a few pictures are ever in memory.
pub async fn look_at(
    pictures: &[&Picture],
    eyes: &impl Eyes,
    mut take: impl FnMut(&Picture, Result<Look, Undecodable>),
    progress: &impl Progress,
) -> Result<(), Failure> {
    let looks = stream::iter(pictures).map(|&picture| async move { (picture, eyes.look(picture).await) });
    let mut looks = looks.buffered(eyes.at_once()).enumerate();
    while let Some((count, (picture, look))) = looks.next().await {
        take(picture, look);
        progress.report(Stage::Looking, (count + 1) as f32 / pictures.len() as f32).await?;
    }
    Ok(())
}

/// What one model has made of pictures. It outlives changes to the library.
#[derive(Clone)]
pub struct Viewing {
    model: Arc<Model>,
    /// The paper's visual model may stand in for the shipped default's encoder.
    allows_stand_in: bool,
    /// Why it does.
    pub stand_in_cause: Option<String>,
    /// By each picture's content.
    margins: HashMap<u64, Result<Arc<[f32]>, Undecodable>>,
}

impl Viewing {
    /// None if `model` does not look at pixels. What `before` has seen with the same half for pixels is kept.
    pub(super) fn of(model: &Arc<Model>, allows_stand_in: bool, before: Option<&Self>) -> Option<Self> {
        model.pixels.as_ref()?;
        let margins = before.filter(|before| before.model.pixels == model.pixels).map(|before| before.margins.clone());
        Some(Self { model: model.clone(), allows_stand_in, stand_in_cause: None, margins: margins.unwrap_or_default() })
    }

    /// In order of the pictures' content.
    pub(super) fn margins(&self) -> Vec<(u64, Vec<f32>)> {
        let mut all: Vec<_> = self
            .margins
            .iter()
            .filter_map(|(&content, margins)| Some((content, margins.as_ref().ok()?.to_vec())))
            .collect();
        all.sort_by_key(|&(content, _)| content);
        all
    }

    pub(super) fn restored(model: &Arc<Model>, margins: Vec<(u64, Vec<f32>)>) -> Option<Self> {
        let margins = margins.into_iter().map(|(content, margins)| (content, Ok(margins.into()))).collect();
        Some(Self { margins, ..Self::of(model, false, None)? })
    }

    pub(super) fn margins_by_photo(&self, analysis: &Analysis) -> Vec<Option<Arc<[f32]>>> {
        let margins = |photo: u32| self.margins.get(&analysis.library.pictures.decodable(photo)?.content)?.clone().ok();
        analysis.photos().all().map(margins).collect()
    }

    async fn open(&mut self, shelf: &impl Shelf, eyes: &impl Eyes) -> Result<(), Failure> {
        let cannot = |cause: String| Failure::Other(format!("The pictures cannot be classified: {cause}"));
        let Some(pixels) = &self.model.pixels else { return Ok(()) };
        let Err(cause) = eyes.open(&pixels.lens).await else { return Ok(()) };
        if !(self.allows_stand_in && pixels.lens.needs_encoder()) {
            return Err(cannot(cause));
        }
        let model =
            self.model.with_pixels_of(&*shelf.model(Kind::Visual, true).await?).ok_or_else(|| cannot(cause.clone()))?;
        (self.model, self.stand_in_cause, self.margins) = (Arc::new(model), Some(cause), HashMap::new());
        if let Some(pixels) = &self.model.pixels {
            eyes.open(&pixels.lens).await.map_err(cannot)?;
        }
        Ok(())
    }
}

impl Analysis {
    /// Each picture that the model would look at, with the outcome if it has.
    fn viewed(&self) -> impl Iterator<Item = (&Picture, Option<Result<(), &Undecodable>>)> {
        let pictures = &self.library.pictures;
        self.viewing.iter().filter(|_| self.types.is_some() && !pictures.is_empty()).flat_map(move |viewing| {
            let outcome =
                |picture: &Picture| viewing.margins.get(&picture.content).map(|outcome| outcome.as_ref().map(drop));
            self.photos()
                .all()
                .filter_map(|photo| pictures.decodable(photo))
                .map(move |picture| (picture, outcome(picture)))
        })
    }

    pub fn unseen_pictures(&self) -> impl Iterator<Item = &Picture> {
        self.viewed().filter(|(picture, outcome)| outcome.is_none() && picture.is_at_hand()).map(|(picture, _)| picture)
    }

    pub fn undecodable_pictures(&self) -> impl Iterator<Item = (&Picture, &Undecodable)> {
        self.viewed().filter_map(|(picture, outcome)| Some((picture, outcome?.err()?)))
    }

    /// With types sharpened by up to `most` more pictures.
    pub async fn with_pixels(
        &self,
        most: usize,
        shelf: &impl Shelf,
        eyes: &impl Eyes,
        progress: &impl Progress,
    ) -> Result<Self, Failure> {
        let unseen: Vec<&Picture> = self.unseen_pictures().collect();
        let Some((types, viewing)) = self.types.as_ref().zip(self.viewing.as_deref()).filter(|_| !unseen.is_empty())
        else {
            return Ok(self.clone());
        };
        let (all, batch, mut viewing) =
            (self.viewed().count() as f32, &unseen[..unseen.len().min(most)], viewing.clone());
        let progress = progress.part(1.0 - unseen.len() as f32 / all, batch.len() as f32 / all);
        progress.report(Stage::Looking, 0.0).await?;
        viewing.open(shelf, eyes).await?;
        if let Some(pixels) = &viewing.model.pixels {
            let keep = |picture: &Picture, look: Result<Look, _>| {
                _ = viewing.margins.insert(picture.content, look.map(|look| pixels.margins(&look).into()))
            };
            look_at(batch, eyes, keep, &progress).await?;
        }
        Ok(self.with_margins(viewing.model.clone(), types.margins.text.clone(), Some(viewing)))
    }
}
