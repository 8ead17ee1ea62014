//! Questions about the user's own models.

use serde::{Deserialize, Serialize};
use web_sys::File;

use super::Question;
use crate::{
    classify::{
        Kind, MODEL_FILE, Model,
        train::{Examples, PairReport, SourceReport, Training},
    },
    export,
    pipeline::{self, Failure},
    progress::{Cancelled, Progress},
    score::TypeScores,
    view::PhotoCard,
    worker::{
        desk::Call,
        fetch::Site,
        message::file,
        pool::{read_start, read_whole},
    },
};

const PHOTOS_SHOWN: usize = 200;

pub(super) async fn read_model(file: &File) -> Result<Model, Failure> {
    Model::from_bytes(&read_whole(file).await?).map_err(|error| Failure::Other(format!("{}: {error}", file.name())))
}

/// Answered with whether each file sent with it is a model. One that is damaged is a failure.
#[derive(Serialize, Deserialize)]
pub struct CheckModel;

impl Question for CheckModel {
    type Answer = Vec<bool>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        let (mark, mut are_models) = (MODEL_FILE.mark(), Vec::new());
        for file in &call.files {
            let is_model = file.name().ends_with(".model") || read_start(file, mark.len() as u64).await? == mark;
            if is_model {
                read_model(file).await?;
            }
            are_models.push(is_model);
        }
        Ok(are_models)
    }
}

/// The model and the out-of-fold predictions come back as files.
#[derive(Serialize, Deserialize)]
pub struct Train {
    pub kind: Kind,
    pub alpha: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trained {
    pub folds: String,
    pub scores: Option<TypeScores>,
    pub sources: Vec<SourceReport>,
    pub pairs: Option<PairReport>,
}

impl Question for Train {
    type Answer = Trained;

    async fn answer(self, call: &Call) -> Result<Trained, Failure> {
        let (library, progress) = (&call.analysis()?.library, &call.progress);
        let examples = Examples::of(library, self.kind, |_| 1.0)?;
        let materials =
            pipeline::materials(library, &examples, (self.kind, self.alpha), &Site, call.gallery(), progress).await;
        call.gallery().close();
        let materials = materials?;
        let training = Training::new::<Failure>(&examples, &materials, progress).await?;
        let report = training.cross_validate(&progress.part(0.0, 0.9)).await?;
        let model = training.final_model(&report, &progress.part(0.9, 0.1)).await?;
        let predictions = export::predictions(&library.photos, &report);
        call.files_out.replace(vec![
            file(&model.to_bytes(), "eventshed.model")?,
            file(&predictions, "eventshed-predictions.csv")?,
        ]);
        let trained = Trained {
            folds: report.folds.clone(),
            scores: report.scores(),
            sources: report.sources.clone(),
            pairs: report.pairs.clone(),
        };
        call.report().replace(Some(report));
        Ok(trained)
    }
}

/// The first photos of one cell of the last confusion matrix. `found` is empty for unknown.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct GetConfused {
    pub truth: String,
    pub found: String,
}

impl Question for GetConfused {
    type Answer = Vec<PhotoCard>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        let (analysis, report) = (call.analysis()?, call.report().borrow());
        let report = report.as_ref().ok_or(Cancelled)?;
        let in_cell = report
            .predictions
            .iter()
            .filter(|of| report.classes[of.truth] == self.truth && report.found(of) == self.found);
        let still_loaded = in_cell.filter(|of| analysis.photos().all().contains(&of.photo));
        Ok(still_loaded.take(PHOTOS_SHOWN).map(|of| PhotoCard::of(analysis, of.photo)).collect())
    }
}
