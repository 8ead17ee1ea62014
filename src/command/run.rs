//! `eventshed run`

use std::path::{Path, PathBuf};

use super::{
    disk::{self, Inputs},
    failure_in,
    output::Output,
    terminal::Terminal,
};
use crate::{
    classify::{Shipped, TextModel},
    cluster::{self, Grain, KNOBS, Method, Settings, Thresholds},
    collection::{Hours, Kilometres},
    import::counted,
    pipeline::{Analysis, Failure},
    score::Setting,
    shelf::{BuiltIn, Shelf},
};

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
    /// `default`; `text` or `text-ontology`, the paper's runs 1 and 2; or a file made by `eventshed train`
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
    disk::check_outputs(std::slice::from_ref(&arguments.model), arguments.out.as_deref().as_slice())?;
    let model = load_model(&arguments.model).await?;
    let library = arguments.inputs.load(arguments.out.as_deref().as_slice(), terminal).await?;
    let analysis = Analysis::new(library, settings, terminal).await?.with_types(&model, &BuiltIn, terminal).await?;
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

async fn load_model(name: &Path) -> Result<TextModel, Failure> {
    if let Some(shipped) = Shipped::ALL.into_iter().find(|shipped| name.as_os_str() == shipped.name()) {
        return Ok(BuiltIn.model(shipped).await?);
    }
    let unknown = |error| {
        failure_in(
            name,
            format!("it is not one of {}, nor a model file: {error}", Shipped::ALL.map(Shipped::name).join(", ")),
        )
    };
    TextModel::from_bytes(&std::fs::read(name).map_err(unknown)?).map_err(|error| failure_in(name, error))
}
