//! `eventshed train`

use std::path::PathBuf;

use super::{disk::Inputs, failure_in, output::Output, score, terminal::Terminal};
use crate::{
    classify::Examples,
    pipeline::Failure,
    score::{Answer, Scores, Setting},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    inputs: Inputs,
    /// Save the model, trained on all labelled photos
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the cross-validated scores as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    let library = arguments.inputs.load(arguments.out.as_deref().as_slice(), terminal).await?;
    let examples = Examples::of(&library).map_err(|error| failure_in(&arguments.inputs.paths[0], error))?;
    let found = examples.cross_validate(terminal).await?;
    if let Some(path) = &arguments.out {
        let model = examples.train(None, terminal).await?;
        Output::to(Some(path))?.write(&model.to_bytes())?;
    }
    let answer = |class: usize| Answer { event: None, photo_type: &examples.classes[class] };
    let pairs: Vec<_> =
        examples.labelled.iter().zip(found).map(|(truth, found)| (answer(truth.1 as usize), answer(found))).collect();
    score::print(&Scores::of(&pairs, Setting::LabelledOnly), arguments.json, terminal)
}
