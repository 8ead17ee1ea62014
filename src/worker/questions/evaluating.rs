//! Questions that need the truth.

use serde::{Deserialize, Serialize};

use super::Question;
use crate::{
    evaluate::{self, Contender, Curve, Tuning},
    export,
    pipeline::Failure,
    plot::Theme,
    score::{Scores, Setting},
    view::Overview,
    worker::desk::Call,
};

question! {
    GetScores(pub Setting) -> Option<Scores>, |asked, call| call.analysis()?.scores(asked.0)
}

question! {
    Compare(pub Setting) -> Vec<Contender>, |asked, call| evaluate::compare(call.analysis()?, asked.0, &call.progress).await?
}

question! {
    Tune(pub Setting) -> (Overview, Tuning), |asked, call| {
        let tuning = evaluate::tune(call.analysis()?, asked.0, &call.progress).await?;
        let mut tuned = call.analysis()?.with_settings(tuning.best, &call.progress).await?;
        tuned.tuned.push(tuning.best);
        (call.offer(tuned), tuning)
    }
}

question! {
    /// Each curve's label and SVG.
    DrawCurves(pub Vec<Curve>, pub Theme) -> Vec<(String, String)>,
    |asked, _call| asked.0.into_iter().map(|curve| (curve.label, export::score_curve(&curve.points, curve.best, asked.1))).collect()
}
