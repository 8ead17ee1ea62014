//! The native command.

mod albums;
mod disk;
mod encoder;
mod eyes;
mod fit;
mod fit_lenses;
mod fit_outlines;
mod options;
mod output;
mod png;
mod run;
mod score;
mod spool;
mod terminal;
mod train;

use std::process::ExitCode;

use clap::Parser;

use crate::{
    import::{Cause, ImportError},
    pipeline::Failure,
};

/// Turns photos and their metadata into events.
#[derive(Parser)]
#[command(name = "eventshed", version)]
enum Command {
    /// Group photos into events, find their types, and write one row a photo
    Run(run::Arguments),
    /// Score a submission against the truth
    Score(score::Arguments),
    /// Train a model on labelled photos, and cross-validate it
    Train(train::Arguments),
    /// Rebuild the shipped tables; `make models` runs this
    #[command(subcommand, hide = true)]
    Fit(fit::Arguments),
}

pub fn main() -> ExitCode {
    let terminal = terminal::Terminal::new();
    let outcome = futures::executor::block_on(async {
        match Command::parse() {
            Command::Run(arguments) => run::run(arguments, &terminal).await,
            Command::Score(arguments) => score::run(arguments, &terminal).await,
            Command::Fit(arguments) => fit::run(arguments, &terminal).await,
            Command::Train(arguments) => train::run(arguments, &terminal).await,
        }
    });
    terminal.clear();
    let Err(failure) = outcome else { return ExitCode::SUCCESS };
    let remedy = match &failure {
        Failure::Import(ImportError { cause: Cause::AmbiguousDates(_), .. }) => {
            "; say with --date-order day-first or month-first".into()
        }
        Failure::Import(ImportError { cause: Cause::UnsureColumns(_), .. }) => {
            "; say with --column, as in --column taken=NAME --column user=NAME".into()
        }
        Failure::Import(ImportError { cause: Cause::NoReadableDate(_), .. }) => {
            "; give their form with --date-format, or another column with --column taken=NAME".into()
        }
        Failure::Import(ImportError { rows_before: rows @ 1.., .. }) => {
            format!("; --accept-partial takes the {} before that", crate::import::counted(*rows, "record"))
        }
        // The reader has all that it wants, as with `| head`.
        Failure::Cancelled(_) => return ExitCode::SUCCESS,
        _ => String::new(),
    };
    terminal.note(&format!("eventshed: {failure}{remedy}"));
    ExitCode::FAILURE
}

fn failure_in(path: &std::path::Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Other(format!("{}: {cause}", path.display()))
}
