//! Everything that a worker can be asked, each with the type of its answer.

/// Defines a question whose answer is one expression.
macro_rules! question {
    ($(#[$doc:meta])* $name:ident($($visibility:vis $field:ty),*) -> $answer:ty, |$asked:ident, $call:ident| $body:expr) => {
        $(#[$doc])*
        #[derive(Serialize, Deserialize)]
        pub struct $name($($visibility $field),*);

        impl Question for $name {
            type Answer = $answer;

            async fn answer(self, $call: &Call) -> Result<$answer, Failure> {
                let $asked = self;
                let answer: $answer = $body;
                Ok(answer)
            }
        }
    };
}

mod evaluating;
mod exploring;
mod exporting;
mod loading;
mod sharing;
mod training;

use serde::{Deserialize, Serialize, de::DeserializeOwned};

pub use self::{evaluating::*, exploring::*, exporting::*, loading::*, sharing::*, training::*};
use super::{
    desk::Call,
    eyes::{LookAt, OpenLens},
    message::encode,
};
use crate::pipeline::Failure;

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
        ParsePiece, StartParsers, Load, Change, Settle, GetDots, GetRows, GetRow, FindRow, StepRows, GetMatches, PrepareSearch,
        GetMarkers, GetBasemap, GetTrends, GetDetails, GetCards, GetPhoto, GetKey, Locate, GetJoins, GetNeighbours,
        GetScores, Compare, Tune, DrawCurves, Export, ReadLink, MakeLink, GetSections, CheckModel, Train, GetConfused,
    ],
    answer_as_looker: [OpenLens, LookAt],
}
