//! Progress and notes, on standard error.

use indicatif::{ProgressBar, ProgressStyle};

use crate::{
    import::{Example, FileReport},
    progress::{Cancelled, Progress, Stage},
};

const STEPS: u64 = 1000;
const LINES_LISTED: usize = 5;

/// A terminal would obey such codes in users' text and file names instead of showing them.
pub fn without_control_codes(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|letter: char| letter.is_control() && !matches!(letter, '\n' | '\t'), "\u{fffd}")
}

/// The bar draws only on a terminal.
pub struct Terminal(ProgressBar);

impl Terminal {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:30} {wide_bar} {percent:>3}%").expect("the template is valid");
        Self(ProgressBar::new(STEPS).with_style(style))
    }

    pub fn note(&self, text: &str) {
        self.0.suspend(|| eprintln!("{}", without_control_codes(text)));
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }

    pub fn report_on(&self, file: &FileReport) {
        self.note(&format!("{}: {}", file.name, file.summary()));
        file.remarks().iter().for_each(|remark| self.note(&format!("  {remark}")));
        for note in file.notes.all() {
            let examples = &note.examples[..note.examples.len().min(LINES_LISTED)];
            let more = if note.count > examples.len() { ", …" } else { "" };
            let place = |example: &Example| {
                if note.is_about_files() { example.value.clone() } else { example.line.to_string() }
            };
            let lines = if note.is_about_files() {
                ""
            } else if note.count > 1 {
                "lines "
            } else {
                "line "
            };
            self.note(&format!(
                "  {} ({lines}{}{more})",
                note.summary(),
                examples.iter().map(place).collect::<Vec<_>>().join(", ")
            ));
        }
    }
}

impl Progress for Terminal {
    async fn report(&self, stage: Stage, fraction: f32) -> Result<(), Cancelled> {
        self.0.set_message(stage.label());
        self.0.set_position((fraction.min(1.0) * STEPS as f32) as u64);
        Ok(())
    }
}
