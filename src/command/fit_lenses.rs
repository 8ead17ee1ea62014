//! `eventshed fit lenses`: what is learned from pictures without their labels.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{
    disk, encoder,
    eyes::{self, EncoderFolder},
    failure_in,
    output::Output,
    terminal::Terminal,
};
use crate::{
    classify::visual::{Codebook, Encoder, Lens, Pixels, Projection},
    pipeline::Failure,
};

#[derive(clap::Args)]
pub struct Arguments {
    pictures: PathBuf,
    #[command(flatten)]
    encoder: EncoderFolder,
    #[arg(long)]
    codebook_out: PathBuf,
    #[arg(long)]
    projection_out: PathBuf,
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    let library = disk::load(std::slice::from_ref(&arguments.pictures), terminal).await?;
    let pictures: Vec<_> = library.photos.all().filter_map(|photo| library.pictures.decodable(photo)).collect();
    let pixels: Vec<Pixels> =
        pictures.par_iter().filter_map(|picture| Pixels::decode(&eyes::read(picture).ok()?).ok()).collect();
    let weights = encoder::weights(arguments.encoder.folder.as_deref(), terminal);
    let encoder = weights.and_then(|weights| Encoder::new(&weights)).map_err(Failure::Other)?;
    // A thread that waits for the encoder starts other jobs on top of its stack, so there must be few of them.
    let shares = pixels.par_chunks(pixels.len() / rayon::current_num_threads() + 1);
    let features: Vec<Vec<f32>> =
        shares.flat_map_iter(|share| share.iter().map(|pixels| encoder.features(pixels))).collect();
    let lenses = Codebook::learn(&pixels).zip(Projection::learn(&features));
    let (codebook, projection) = lenses.ok_or_else(|| failure_in(&arguments.pictures, "it has too few pictures"))?;
    Output::to(Some(&arguments.codebook_out))?.write(&Lens::Words(codebook).to_bytes())?;
    Output::to(Some(&arguments.projection_out))?.write(&Lens::Encoder(projection).to_bytes())
}
