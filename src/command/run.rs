//! `eventshed run`

use std::path::{Path, PathBuf};

use super::{disk::Inputs, failure_in, output::Output, terminal::Terminal};
use crate::{
    classify::TextModel,
    cluster::{self, Grain, KNOBS, Method, Settings, Thresholds},
    collection::{Hours, Kilometres, Towns},
    import::counted,
    pipeline::{Analysis, Failure},
    score::Setting,
};

const DEFAULT_MODEL: &[u8] = include_bytes!("../../www/models/default.model");
const TOWNS: &[u8] = include_bytes!("../../www/models/towns.bin");
const PAPER: &str = "Thresholds of the paper's methods";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write the table here instead of to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How photos are grouped into events
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    #[arg(long, help = KNOBS[0].help, value_name = "N", default_value_t = 0.0)]
    grain: f64,
    /// `default`, or a file made by `eventshed train`
    #[arg(long, value_name = "NAME_OR_FILE", default_value = "default")]
    model: PathBuf,
    #[arg(long, help = KNOBS[1].help, value_name = "HOURS", help_heading = PAPER, default_value_t = Thresholds::default().time_gap.0)]
    time_gap: f64,
    #[arg(long, help = KNOBS[2].help, value_name = "KM", help_heading = PAPER, default_value_t = Thresholds::default().distance.0)]
    distance: f64,
    #[arg(long, help = KNOBS[3].help, value_name = "J", help_heading = PAPER, default_value_t = Thresholds::default().similarity)]
    similarity: f64,
    #[arg(long, help = KNOBS[4].help, value_name = "N", help_heading = PAPER, default_value_t = Thresholds::default().top_tags)]
    top_tags: usize,
    #[arg(long, help = KNOBS[5].help, value_name = "J", help_heading = PAPER, default_value_t = Thresholds::default().tag_similarity)]
    tag_similarity: f64,
}

impl Arguments {
    fn settings(&self) -> Settings {
        let Self { method, similarity, top_tags, tag_similarity, .. } = *self;
        let (time_gap, distance) = (Hours(self.time_gap), Kilometres(self.distance));
        Settings {
            method,
            grain: Grain(self.grain),
            thresholds: Thresholds { time_gap, distance, similarity, top_tags, tag_similarity },
        }
    }
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    let settings = arguments.settings();
    settings.check()?;
    let model = load_model(&arguments.model)?;
    let towns = Towns::from_bytes(TOWNS).map_err(|error| Failure::Other(error.to_string()))?;
    let library = arguments.inputs.load(arguments.out.as_deref().as_slice(), terminal).await?;
    let analysis = Analysis::new(library, settings, terminal).await?.with_types(&model, towns.into(), terminal).await?;
    if arguments.out.is_none() {
        terminal.clear();
    }
    let mut output = Output::to(arguments.out.as_deref())?;
    analysis.write_result(|chunk| output.write(chunk), terminal).await?;
    terminal.note(&format!(
        "{} in {}",
        counted(analysis.photos().len(), "photo"),
        counted(analysis.events.list.len(), "event")
    ));
    if analysis.events.reached_cap {
        terminal.note(cluster::CAP_NOTICE);
    }
    if let Some((truth, events)) =
        analysis.library.truth().zip(analysis.scores(Setting::LabelledOnly).and_then(|all| all.events))
    {
        terminal.note(&format!("against {}: F1 {:.4}, NMI {:.4}", truth.name, events.f1, events.nmi));
    }
    Ok(())
}

fn load_model(name: &Path) -> Result<TextModel, Failure> {
    let model = match name.to_str() {
        Some("default") => TextModel::from_bytes(DEFAULT_MODEL),
        _ => TextModel::from_bytes(
            &std::fs::read(name)
                .map_err(|error| failure_in(name, format!("no model of this name or file: {error}")))?,
        ),
    };
    model.map_err(|error| failure_in(name, error))
}
