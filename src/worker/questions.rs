//! Everything that a worker can be asked, each with the type of its answer.

use std::ops::Range;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    desk::Call,
    eyes::{LookAt, OpenLens},
    fetch::Site,
    message::{encode, file, joined_file},
    pool::{DroppedFile, Origin, Pool},
    training::read_model,
};
use crate::{
    classify::Kind,
    cluster::Settings,
    evaluate::{self, Contender, Curve, Tuning},
    export::{self, ArchivePart},
    import::{self, Cause, DateOrder, Job, Library, Piece, Role},
    pipeline::{self, Analysis, Failure, ModelChoice},
    plot::{Dots, Hit, Theme},
    score::{Scores, Setting},
    view::{self, EventDetails, EventRow, Order, Overview, PhotoCard, Rows},
};

pub use super::training::{CheckModel, GetConfused, Train, Trained};

pub trait Question: Into<Request> {
    type Answer: Serialize + DeserializeOwned;

    fn answer(self, call: &Call) -> impl Future<Output = Result<Self::Answer, Failure>>;
}

/// Each program has its own way to answer, so that it links only the code of its own questions.
macro_rules! requests {
    ($($answer:ident: [$($question:ident),* $(,)?]),* $(,)?) => {
        #[derive(Serialize, Deserialize)]
        pub enum Request { $($($question($question)),*),* }

        $($(impl From<$question> for Request {
            fn from(question: $question) -> Self { Self::$question(question) }
        })*)*

        impl Request {
            $(pub(super) async fn $answer(self, call: &Call) -> Result<Vec<u8>, Failure> {
                match self {
                    $(Self::$question(question) => Ok(encode(&question.answer(call).await?)),)*
                    _ => Err(Failure::Other("a worker was asked what only another can answer".into())),
                }
            })*
        }
    };
}

requests! {
    answer: [
        ParsePiece, Load, Change, Settle, GetDots, GetRows, FindRow, GetDetails, GetPhoto, GetScores, GetResult,
        GetAlbums, GetJoins, GetNeighbours, Compare, Tune, DrawCurves, CheckModel, Train, GetConfused,
    ],
    answer_as_looker: [OpenLens, LookAt],
}

#[derive(Serialize, Deserialize)]
pub struct ParsePiece(pub Job);

impl Question for ParsePiece {
    type Answer = Result<Piece, Cause>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(import::read_piece(&DroppedFile::new(&call.files[0], &Pool::default()), self.0).await)
    }
}

/// Reads the files sent with it.
#[derive(Serialize, Deserialize)]
pub struct Load {
    /// Otherwise they replace what is loaded.
    pub adds: bool,
    /// By file. Handles count up from `first_handle`.
    pub origins: Vec<Origin>,
    pub first_handle: u32,
    pub date_order: Option<DateOrder>,
    pub settings: Settings,
}

impl Question for Load {
    type Answer = Overview;

    async fn answer(self, call: &Call) -> Result<Overview, Failure> {
        let (before, empty) = (self.adds.then(|| call.analysis()).transpose()?, Library::default());
        let library = {
            let pool = Pool::default();
            let handled = || (self.first_handle..).zip(&call.files);
            call.gallery().files.borrow_mut().extend(handled().map(|(handle, file)| (handle, file.clone())));
            let files = handled()
                .zip(self.origins)
                .map(|((handle, file), origin)| DroppedFile::from(file, origin, handle, &pool));
            let files: Vec<_> = files.collect();
            pipeline::import(before.map_or(&empty, |before| &before.library), &files, self.date_order, &call.progress)
                .await?
        };
        Ok(call.offer(match before {
            Some(before) => before.with_library(library, &call.progress).await?,
            None => Analysis::new(library, self.settings, &call.progress).await?,
        }))
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Change {
    Settings(Settings),
    /// With a shipped model, or else the file sent with it.
    FindTypes(Option<Kind>),
    /// At this many more pictures.
    Look(usize),
    Role {
        file: usize,
        role: Role,
    },
}

impl Question for Change {
    type Answer = Overview;

    async fn answer(self, call: &Call) -> Result<Overview, Failure> {
        let (before, progress) = (call.analysis()?, &call.progress);
        Ok(call.offer(match self {
            Self::Settings(settings) => before.with_settings(settings, progress).await?,
            Self::FindTypes(shipped) => {
                let model = match shipped {
                    Some(kind) => ModelChoice::Shipped(kind),
                    None => ModelChoice::Own(read_model(&call.files[0]).await?.into()),
                };
                before.with_types(&model, &Site, progress).await?
            }
            Self::Look(most) => {
                let after = before.with_pixels(most, &Site, call.gallery(), progress).await?;
                if after.unseen_pictures().next().is_none() {
                    call.gallery().close();
                }
                after
            }
            Self::Role { file, role } => {
                let mut library = before.library.clone();
                library.set_role(file, role);
                before.with_library(library, progress).await?
            }
        }))
    }
}

/// Says that the page has moved to the revision that this is about.
#[derive(Serialize, Deserialize)]
pub struct Settle;

impl Question for Settle {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        call.settle();
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetDots;

impl Question for GetDots {
    type Answer = Dots;

    async fn answer(self, call: &Call) -> Result<Dots, Failure> {
        let analysis = call.analysis()?;
        Ok(Dots::of(analysis.photos(), &analysis.image, &analysis.events))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetRows(pub Order, pub Range<usize>);

impl Question for GetRows {
    type Answer = Rows;

    async fn answer(self, call: &Call) -> Result<Rows, Failure> {
        Ok(call.listing(self.0)?.rows(call.analysis()?, self.1))
    }
}

#[derive(Serialize, Deserialize)]
pub struct FindRow(pub Order, pub u32);

impl Question for FindRow {
    type Answer = Option<usize>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(call.listing(self.0)?.position(self.1))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetDetails(pub u32);

impl Question for GetDetails {
    type Answer = EventDetails;

    async fn answer(self, call: &Call) -> Result<EventDetails, Failure> {
        Ok(EventDetails::of(call.analysis()?, self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetPhoto(pub Hit);

impl Question for GetPhoto {
    type Answer = (PhotoCard, EventRow);

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(PhotoCard::at(call.analysis()?, self.0))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetScores(pub Setting);

impl Question for GetScores {
    type Answer = Option<Scores>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(call.analysis()?.scores(self.0))
    }
}

/// The result table comes back as a file.
#[derive(Serialize, Deserialize)]
pub struct GetResult;

impl Question for GetResult {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        let mut parts = Vec::new();
        let keep = |chunk: &[u8]| {
            parts.push(file(chunk, "")?);
            Ok(())
        };
        call.analysis()?.write_result(keep, &call.progress).await?;
        call.files_out.borrow_mut().push(joined_file(&parts, "eventshed-result.csv")?);
        Ok(())
    }
}

/// A zip comes back as a file: of one event's album, or of all.
#[derive(Serialize, Deserialize)]
pub struct GetAlbums(pub Option<u32>);

impl Question for GetAlbums {
    type Answer = ();

    async fn answer(self, call: &Call) -> Result<(), Failure> {
        let (analysis, pool) = (call.analysis()?, Pool::default());
        let albums = analysis.albums(self.0.map_or(0..analysis.events.list.len() as u32, |event| event..event + 1));
        let open = |picture: &_| DroppedFile::new(&call.gallery().file(picture), &pool);
        let part = |part| match part {
            ArchivePart::Bytes(bytes) => file(&bytes, ""),
            ArchivePart::File(picture) => Ok(call.gallery().file(picture)),
        };
        let parts: Vec<_> = export::archive::<_, Failure>(&albums, open, &call.progress)
            .await?
            .into_iter()
            .map(part)
            .collect::<Result<_, _>>()?;
        let name = if let [only] = &albums[..] { &only.folder } else { "eventshed-albums" };
        call.files_out.borrow_mut().push(joined_file(&parts, &format!("{name}.zip"))?);
        Ok(())
    }
}

/// Answered with how many joins there are, and the largest: what joined, and why.
#[derive(Serialize, Deserialize)]
pub struct GetJoins {
    pub event: u32,
    pub most: usize,
}

impl Question for GetJoins {
    type Answer = (usize, Vec<(String, String)>);

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        let explainer = call.analysis()?.explainer();
        let joins = explainer.joins(self.event);
        Ok((joins.len(), joins.take(self.most).collect()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct GetNeighbours {
    pub event: u32,
    pub chosen: Option<u32>,
}

impl Question for GetNeighbours {
    type Answer = Vec<(EventRow, String)>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        Ok(view::neighbours(call.analysis()?, self.event, self.chosen))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Compare(pub Setting);

impl Question for Compare {
    type Answer = Vec<Contender>;

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        evaluate::compare(call.analysis()?, self.0, &call.progress).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct Tune(pub Setting);

impl Question for Tune {
    type Answer = (Overview, Tuning);

    async fn answer(self, call: &Call) -> Result<Self::Answer, Failure> {
        let tuning = evaluate::tune(call.analysis()?, self.0, &call.progress).await?;
        let mut tuned = call.analysis()?.with_settings(tuning.best, &call.progress).await?;
        tuned.tuned.push(tuning.best);
        Ok((call.offer(tuned), tuning))
    }
}

/// Answered with each curve's label and SVG.
#[derive(Serialize, Deserialize)]
pub struct DrawCurves(pub Vec<Curve>, pub Theme);

impl Question for DrawCurves {
    type Answer = Vec<(String, String)>;

    async fn answer(self, _: &Call) -> Result<Self::Answer, Failure> {
        Ok(self
            .0
            .into_iter()
            .map(|curve| (curve.label, export::score_curve(&curve.points, curve.best, self.1)))
            .collect())
    }
}
