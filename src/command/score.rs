//! `eventshed score`

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::{disk::DiskFile, failure_in, output::Output, terminal::Terminal};
use crate::{
    classify::Kind,
    import::{self, Contents, DateOrder, FileKind, Hints, counted},
    pipeline::Failure,
    score::{Scores, Setting, TRAINED_ON_TRUTH, TypeScores},
    shelf::{BuiltIn, Shelf},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Each photo's id with its true event, type or both
    truth: PathBuf,
    /// The same as found, such as the output of `eventshed run`
    submission: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Score the photos of true events only, counting every other photo in their clusters as an error
    #[arg(long)]
    crowd: bool,
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    let mut truth = read_labels(&arguments.truth, terminal).await?;
    let mut submission = read_labels(&arguments.submission, terminal).await?;
    truth.labels.orient_together(&mut submission.labels);
    for file in [&truth, &submission] {
        if let Some(row) = file.labels.conflicts().next() {
            let (line, id) = (file.row_lines[row as usize], file.labels.ids.get(row));
            return Err(Failure::Other(format!(
                "{}, line {line}: photo {id:?} has another label on an earlier line",
                file.report.name
            )));
        }
    }
    let setting = if arguments.crowd { Setting::Crowd } else { Setting::LabelledOnly };
    let mut scores = Scores::of_files(&truth.labels, &submission.labels, setting)
        .map_err(|error| failure_in(&arguments.submission, error))?;
    // Out-of-fold predictions have a fold, and come from models that did not see their photo.
    if scores.types.is_some() && submission.labels.folds.is_blank() {
        // The other shipped models learned from parts of the default's data.
        scores.trained_on_truth = BuiltIn.model(Kind::Default, false).await?.trained_on.covers(&truth.labels);
    }
    terminal.clear();
    Output::to(None)?
        .write(if arguments.json { format!("{:#}\n", to_json(&scores)) } else { to_text(&scores) }.as_bytes())
}

async fn read_labels(path: &Path, terminal: &Terminal) -> Result<Contents, Failure> {
    let hints = Hints { date_order: Some(DateOrder::DayFirst), needs_no_dates: true, ..Hints::default() };
    let file = import::read_file::<Failure>(&DiskFile::open(path)?, &hints, terminal).await?;
    if file.labels.is_empty() {
        return Err(failure_in(path, "it has no column of events or types, such as event, cluster or event_type"));
    }
    if file.report.notes.all().iter().any(|note| note.kind.skips_the_row() || file.report.kind == FileKind::Labels) {
        terminal.report_on(&file.report);
    }
    Ok(file)
}

pub fn to_json(scores: &Scores) -> Value {
    let mut all = scores.types.as_ref().map_or_else(|| json!({}), types_to_json);
    let counts = json!({"photos_scored": scores.photos_scored, "photos_without_truth": scores.photos_without_truth, "trained_on_truth": scores.trained_on_truth});
    for (name, value) in
        [counts, json!(scores.events)].into_iter().flat_map(|group| group.as_object().cloned().unwrap_or_default())
    {
        all[name] = value;
    }
    all
}

/// With classes as keys.
pub fn types_to_json(types: &TypeScores) -> Value {
    let names = || types.per_class.iter().map(|class| class.class.clone());
    let row = |counts: ndarray::ArrayView1<u32>| {
        Value::from(names().chain([String::new()]).zip(counts.iter().map(|count| json!(count))).collect::<Map<_, _>>())
    };
    let mut all = json!(types);
    all["per_class"] = names().zip(types.per_class.iter().map(|class| json!(class))).collect::<Map<_, _>>().into();
    all["confusion"] = names().zip(types.confusion.rows().into_iter().map(row)).collect::<Map<_, _>>().into();
    all
}

pub fn to_text(scores: &Scores) -> String {
    let without = counted(scores.photos_without_truth, "photo");
    let mut lines = vec![format!("{} scored; {without} without truth", counted(scores.photos_scored, "photo"))];
    let measure = |(name, value): (&str, f64)| format!("  {name:<26}{value:>9.6}");
    if let Some(events) = &scores.events {
        lines.push("\nEvents".into());
        lines.extend(events.named().map(measure));
    }
    if let Some(types) = &scores.types {
        lines.push("\nTypes".into());
        lines.extend(types.named().map(measure));
        lines.push(format!("\n  {:<16}{:>8}{:>11}{:>8}{:>8}", "Type", "Photos", "Precision", "Recall", "F1"));
        lines.extend(types.per_class.iter().map(|of| {
            format!(
                "  {:<16}{:>8}{:>11.3}{:>8.3}{:>8.3}",
                of.class.escape_debug().to_string(),
                of.photos,
                of.precision,
                of.recall,
                of.f1
            )
        }));
    }
    lines.extend(scores.trained_on_truth.then(|| format!("\nThe shipped model {TRAINED_ON_TRUTH}")));
    lines.join("\n") + "\n"
}
