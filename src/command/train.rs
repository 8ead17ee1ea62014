//! `eventshed train`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{
    disk::{self, DiskFile, Inputs},
    eyes::{DiskEyes, EncoderFolder},
    failure_in,
    output::Output,
    score,
    terminal::Terminal,
};
use crate::{
    classify::{
        Kind,
        train::{CLASS_MATCHED, Examples, PairReport, Report, SourceReport, Training},
    },
    collection::NON_EVENT,
    export,
    import::{self, Library},
    pipeline::{self, Failure},
    progress::Progress,
    score::Scores,
    shelf::BuiltIn,
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// The kind of model
    #[arg(long, value_enum, default_value_t, value_name = "NAME")]
    model: Kind,
    /// For `composite`: the weight of the text kernel, from 0 to 1
    #[arg(long, value_name = "A", default_value_t = 0.5)]
    alpha: f32,
    #[command(flatten)]
    encoder: EncoderFolder,
    /// A table of id and fold. Without one, there are five folds by user
    #[arg(long, value_name = "FILE")]
    folds: Option<PathBuf>,
    /// Save the model, trained on all labelled photos
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each labelled photo's out-of-fold prediction
    #[arg(long, value_name = "FILE")]
    predictions: Option<PathBuf>,
    /// Print the cross-validated scores as JSON
    #[arg(long)]
    json: bool,
    /// Records that are all examples of non_event
    #[arg(long, value_name = "FILE")]
    non_events: Vec<PathBuf>,
    /// How much one file's labels count, where 1 is usual. At 0 they are scored but never trained on
    #[arg(long, value_name = "FILE=WEIGHT", value_parser = file_and_weight)]
    weight: Vec<(PathBuf, f32)>,
    /// Only write the examples' features, in LIBSVM's format, for other solvers
    #[arg(long, value_name = "FILE")]
    features_out: Option<PathBuf>,
}

fn file_and_weight(text: &str) -> Result<(PathBuf, f32), &'static str> {
    let parts = text.rsplit_once('=').and_then(|(file, weight)| {
        Some((file.into(), weight.parse().ok().filter(|weight| (0.0..=1000.0).contains(weight))?))
    });
    parts.ok_or("expected a file, then = and a number from 0 to 1000")
}

pub async fn run(mut arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    arguments.inputs.paths.extend(arguments.folds.clone());
    let library = load(&arguments, terminal).await?;
    let is_same = |path: &Path, name: &str| disk::is_same_file(path, Path::new(name));
    let gives_folds =
        |path: &Path| library.label_files.iter().any(|file| is_same(path, &file.name) && !file.labels.folds.is_blank());
    if let Some(path) = arguments.folds.as_deref().filter(|path| !gives_folds(path)) {
        return Err(failure_in(path, "it needs a header with the columns id and fold"));
    }
    if let Some((path, _)) =
        arguments.weight.iter().find(|(path, _)| !library.label_files.iter().any(|file| is_same(path, &file.name)))
    {
        return Err(failure_in(path, "--weight names it, but it is not one of the files of labels"));
    }
    let weight_of =
        |name: &str| arguments.weight.iter().find(|(path, _)| is_same(path, name)).map_or(1.0, |&(_, weight)| weight);
    let examples = Examples::of(&library, arguments.model, weight_of)
        .map_err(|error| failure_in(&arguments.inputs.paths[0], error))?;
    let eyes = DiskEyes::new(&arguments.encoder, terminal);
    let materials =
        pipeline::materials(&library, &examples, (arguments.model, arguments.alpha), &BuiltIn, &eyes, terminal).await?;
    let training = Training::new::<Failure>(&examples, &materials, terminal).await?;
    if let Some(path) = &arguments.features_out {
        let features =
            training.to_libsvm().ok_or_else(|| failure_in(path, "only a linear model over text has such features"))?;
        return Output::to(Some(path))?.write(features.as_bytes());
    }
    let report = training.cross_validate(&terminal.part(0.0, 0.9)).await?;
    if let Some(path) = &arguments.out {
        let model = training.final_model(&report, &terminal.part(0.9, 0.1)).await?;
        Output::to(Some(path))?.write(&model.to_bytes())?;
    }
    if let Some(path) = &arguments.predictions {
        Output::to(Some(path))?.write(&export::predictions(&library.photos, &report))?;
    }
    terminal.clear();
    Output::to(None)?.write(describe(&report, library.photos.len() - examples.list.len(), arguments.json).as_bytes())
}

async fn load(arguments: &Arguments, terminal: &Terminal) -> Result<Library, Failure> {
    let outputs: Vec<&Path> = [&arguments.out, &arguments.predictions, &arguments.features_out]
        .into_iter()
        .flatten()
        .map(PathBuf::as_path)
        .collect();
    disk::check_outputs(&arguments.non_events, &outputs)?;
    let mut library = arguments.inputs.load(&outputs, terminal).await?.library;
    for path in &arguments.non_events {
        let mut file = import::read_file::<Failure>(&DiskFile::open(path)?, &arguments.inputs.hints, terminal).await?;
        terminal.report_on(&file.report);
        file.labels = import::Labels::of_one_type(&file.photos.ids, NON_EVENT);
        library = library.with(vec![file])?;
    }
    Ok(library)
}

fn describe(report: &Report, photos_without_truth: usize, as_json: bool) -> String {
    let photos_scored = report.predictions.len();
    let scores =
        Scores { photos_scored, photos_without_truth, events: None, types: report.scores(), trained_on_truth: false };
    if as_json {
        let mut all = score::to_json(&scores);
        let source = |of: &SourceReport| {
            let mut source = json!(of);
            (source["photos"], source["events"]) =
                (score::types_to_json(&of.photos), of.events.as_ref().map(score::types_to_json).into());
            source
        };
        (all["folds"], all["sources"]) = (json!(report.folds), report.sources.iter().map(source).collect());
        if let Some(pairs) = &report.pairs {
            all["pairs"] = json!(pairs);
            all["pairs"]["scores"] = pairs.scores.as_ref().map(score::types_to_json).into();
        }
        return format!("{all:#}\n");
    }
    let by_source = report.sources.iter().filter(|of| report.sources.len() > 1 || of.events.is_some()).map(|of| {
        let events = of.events.as_ref().map(|events| format!(", {:.3} by event", events.macro_f1)).unwrap_or_default();
        format!("{}: macro F1 {:.3} by photo{events}\n", of.name, of.photos.macro_f1)
    });
    let by_origin = report.sources.iter().flat_map(|of| &of.origins).map(|of| {
        format!(
            "source {}: {} photos, {:.3} right, macro F1 {:.3}\n",
            of.name.escape_debug(),
            of.photos,
            of.accuracy,
            of.macro_f1
        )
    });
    let details: String = by_source.chain(by_origin).chain(report.pairs.as_ref().map(describe_pairs)).collect();
    format!("Cross-validated in {}\n{}\n{details}", report.folds, score::to_text(&scores))
}

fn describe_pairs(pairs: &PairReport) -> String {
    let curve: String = pairs.curve.iter().map(|(alpha, f1)| format!("  α = {alpha:<5} {f1:.3}\n")).collect();
    let caution = if pairs.are_class_matched { CLASS_MATCHED } else { "" };
    format!(
        "\nMacro F1 on {} pairs, from pixels alone to text alone; the model has α = {}\n{curve}{caution}\n",
        pairs.pairs, pairs.alpha
    )
}
