//! `eventshed run`

use std::{
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use super::{
    albums::{self, Placing},
    disk::{self, Inputs},
    eyes::{DiskEyes, EncoderFolder},
    failure_in,
    options::Options,
    output::Output,
    png,
    terminal::Terminal,
};
use crate::{
    classify::{Kind, Model},
    cluster,
    import::counted,
    pipeline::{Analysis, Edits, Exclusion, Failure, ModelChoice},
    score::Setting,
    share::{Format, Subject},
    shelf::BuiltIn,
    view::{Catalog, Query},
};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Write here instead of to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What to write. A file named .eventshed is a result file unless this says otherwise [default: photos]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Also write another format, such as report=events.html
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    export: Vec<(Format, PathBuf)>,
    /// `default`; the paper's `text`, `text-ontology`, `visual`, `visual-two-step` or `composite`; or a file made by
    /// `eventshed train`
    #[arg(long, value_name = "NAME_OR_FILE")]
    model: Option<PathBuf>,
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
    #[command(flatten)]
    options: Options,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) = text.split_once('=').ok_or("expected a format, then = and a file")?;
    Ok((Format::from_str(format, true).map_err(|_| "the formats are those of --format")?, file.into()))
}

impl Arguments {
    /// None is standard output.
    fn exports(&self) -> Vec<(Format, Option<&Path>)> {
        let is_a_result =
            self.out.as_ref().is_some_and(|out| out.extension().is_some_and(|ending| ending == "eventshed"));
        let format = self.format.unwrap_or(if is_a_result { Format::Result } else { Format::Photos });
        [(format, self.out.as_deref())]
            .into_iter()
            .chain(self.export.iter().map(|(format, file)| (*format, Some(file.as_path()))))
            .collect()
    }

    async fn analyse(&self, terminal: &Terminal) -> Result<Analysis, Failure> {
        self.options.over(None).check()?;
        let outputs: Vec<&Path> =
            self.exports().into_iter().filter_map(|(_, file)| file).chain(self.albums.as_deref()).collect();
        disk::check_outputs(self.model.as_slice(), &outputs)?;
        let model = self.model.as_deref().map_or(Ok(ModelChoice::Saved), choose_model)?;
        let imported = self.inputs.load(&outputs, terminal).await?;
        if let Some(folder) = self.albums.as_deref().filter(|_| !imported.library.pictures.has_any_at_hand()) {
            return Err(failure_in(folder, "albums need the photos' files, and none are among the inputs"));
        }
        let users = self.exclude_user.iter().cloned().map(Exclusion::User);
        let edits = Edits {
            exclusions: users.chain(self.exclude_word.iter().cloned().map(Exclusion::Word)).collect(),
            ..Edits::default()
        };
        edits.exclusions.iter().try_for_each(|exclusion| exclusion.check(&imported.library.photos))?;
        let settings = self.options.over(imported.settings());
        let analysis =
            imported.analysed(settings, edits, terminal).await?.with_types(&model, &BuiltIn, terminal).await?;
        analysis.with_pixels(usize::MAX, &BuiltIn, &DiskEyes::new(&self.encoder, terminal), terminal).await
    }
}

async fn export(format: Format, file: Option<&Path>, catalog: &Catalog, terminal: &Terminal) -> Result<(), Failure> {
    let query = if format.is_for_reading() { Query::default() } else { Query::everything() };
    let subject = Subject { catalog, query: &query, drawing: Default::default(), view: None };
    if file.is_none() {
        terminal.clear();
    }
    // The file is opened for the first bytes, so that a format that refuses leaves an earlier one as it was.
    let mut output = None;
    let write = |bytes: &[u8]| {
        let png = format.is_png().then(|| png::from_svg(bytes)).transpose()?;
        match &mut output {
            Some(output) => output,
            None => output.insert(Output::to(file)?),
        }
        .write(png.as_deref().unwrap_or(bytes))
    };
    format.write(&subject, write, terminal).await
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    // The process ends next, and freeing a large analysis bit by bit would only delay that.
    let catalog = ManuallyDrop::new(Catalog::new(arguments.analyse(terminal).await?, Default::default()));
    let analysis = &catalog.analysis;
    analysis.remark_on_types().iter().for_each(|remark| terminal.note(remark));
    for (picture, cause) in analysis.undecodable_pictures() {
        terminal.note(&format!("{}: kept without its pixels: {cause}", picture.path));
    }
    for (format, file) in arguments.exports() {
        export(format, file, &catalog, terminal).await?;
    }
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
