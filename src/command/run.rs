//! `eventshed run`

use std::path::{Path, PathBuf};

use super::{
    albums::{self, Placing},
    disk::{self, Inputs},
    eyes::{DiskEyes, EncoderFolder},
    failure_in,
    output::Output,
    terminal::Terminal,
};
use crate::{
    classify::{Kind, Model},
    cluster::{self, Grain, KNOBS, Method, Settings, Thresholds},
    collection::{Hours, Kilometres},
    import::counted,
    pipeline::{Analysis, Edits, Exclusion, Failure, ModelChoice},
    score::Setting,
    shelf::BuiltIn,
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
    /// `default`; the paper's `text`, `text-ontology`, `visual`, `visual-two-step` or `composite`; or a file made by
    /// `eventshed train`
    #[arg(long, value_name = "NAME_OR_FILE", default_value = "default")]
    model: PathBuf,
    #[command(flatten)]
    encoder: EncoderFolder,
    /// Keep this user's photos out of all events; they still get a row
    #[arg(long, value_name = "NAME")]
    exclude_user: Vec<String>,
    /// The same for photos that have this word
    #[arg(long, value_name = "WORD")]
    exclude_word: Vec<String>,
    /// Put the photos' files into a dated, named folder for each event under this one. Nothing is overwritten
    #[arg(long, value_name = "DIR")]
    albums: Option<PathBuf>,
    /// How the files get there
    #[arg(long, value_enum, value_name = "WAY", default_value_t, requires = "albums")]
    albums_by: Placing,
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
    let model = choose_model(&arguments.model)?;
    let outputs: Vec<&Path> = arguments.out.iter().chain(&arguments.albums).map(PathBuf::as_path).collect();
    let library = arguments.inputs.load(&outputs, terminal).await?;
    if let Some(folder) = arguments.albums.as_deref().filter(|_| library.pictures.is_empty()) {
        return Err(failure_in(folder, "albums need the photos' files, and none are among the inputs"));
    }
    let users = arguments.exclude_user.iter().cloned().map(Exclusion::User);
    let edits = Edits {
        exclusions: users.chain(arguments.exclude_word.iter().cloned().map(Exclusion::Word)).collect(),
        ..Edits::default()
    };
    edits.exclusions.iter().try_for_each(|exclusion| exclusion.check(&library.photos))?;
    let analysis =
        Analysis::edited_anew(library, settings, edits, terminal).await?.with_types(&model, &BuiltIn, terminal).await?;
    let analysis =
        analysis.with_pixels(usize::MAX, &BuiltIn, &DiskEyes::new(&arguments.encoder, terminal), terminal).await?;
    analysis.remark_on_types().iter().for_each(|remark| terminal.note(remark));
    for (picture, cause) in analysis.undecodable_pictures() {
        terminal.note(&format!("{}: kept without its pixels: {cause}", picture.path.escape_debug()));
    }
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
    if let Some(folder) = &arguments.albums {
        let albums = analysis.albums(0..analysis.events.list.len() as u32);
        let placed = albums::write(&albums, folder, arguments.albums_by, terminal).await?;
        terminal.note(&format!(
            "{}: {} in {}",
            folder.display(),
            counted(placed, "new file"),
            counted(albums.len(), "album")
        ));
    }
    if analysis.events.clustering.reached_cap {
        terminal.note(cluster::CAP_NOTICE);
    }
    if let Some((truth, events)) =
        analysis.library.truth().zip(analysis.scores(Setting::LabelledOnly).and_then(|all| all.events))
    {
        terminal.note(&format!("against {}: F1 {:.4}, NMI {:.4}", truth.name, events.f1, events.nmi));
    }
    Ok(())
}

fn choose_model(name: &Path) -> Result<ModelChoice, Failure> {
    if let Some(kind) = Kind::ALL.into_iter().find(|kind| name.as_os_str() == kind.name()) {
        return Ok(ModelChoice::Shipped(kind));
    }
    let unknown = |error| {
        failure_in(
            name,
            format!("it is not one of {}, nor a model file: {error}", Kind::ALL.map(Kind::name).join(", ")),
        )
    };
    let model = Model::from_bytes(&std::fs::read(name).map_err(unknown)?).map_err(|error| failure_in(name, error))?;
    Ok(ModelChoice::Own(model.into()))
}
