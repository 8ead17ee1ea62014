//! Out-of-fold predictions, one row a labelled photo. `eventshed score` reads it as a submission.

use super::{Audience, CsvWriter};
use crate::{classify::train::Report, collection::Collection};

pub fn predictions(photos: &Collection, report: &Report) -> Vec<u8> {
    let mut writer =
        CsvWriter::with_header(Audience::Programs, ["id", "fold", "true_type", "photo_type", "photo_type_confidence"]);
    for of in &report.predictions {
        writer
            .text(photos.ids.get(of.photo))
            .text(&report.fold_names[of.fold])
            .text(&report.classes[of.truth])
            .text(report.found(of));
        writer.hundredths(of.found.map(|found| found.confidence)).end_row();
    }
    writer.take()
}
