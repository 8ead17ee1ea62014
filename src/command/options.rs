//! The settings of `eventshed run`. What is not given comes from a result file among the inputs, or is as usual.

use crate::cluster::{KNOBS, Method, Settings};

const PAPER: &str = "Thresholds of the paper's methods";

fn help(knob: usize) -> String {
    format!("{} [default: {}]", KNOBS[knob].help, (KNOBS[knob].get)(&Settings::default()))
}

#[derive(clap::Args)]
pub struct Options {
    /// How photos are grouped into events [default: default]
    #[arg(long, value_enum)]
    method: Option<Method>,
    #[arg(long, help = help(0), value_name = "N")]
    grain: Option<f64>,
    #[arg(long, help = help(1), value_name = "HOURS", help_heading = PAPER)]
    time_gap: Option<f64>,
    #[arg(long, help = help(2), value_name = "KM", help_heading = PAPER)]
    distance: Option<f64>,
    #[arg(long, help = help(3), value_name = "J", help_heading = PAPER)]
    similarity: Option<f64>,
    #[arg(long, help = help(4), value_name = "N", help_heading = PAPER)]
    top_tags: Option<u32>,
    #[arg(long, help = help(5), value_name = "J", help_heading = PAPER)]
    tag_similarity: Option<f64>,
}

impl Options {
    pub fn over(&self, saved: Option<Settings>) -> Settings {
        let mut settings = saved.unwrap_or_default();
        settings.method = self.method.unwrap_or(settings.method);
        let values = [
            self.grain,
            self.time_gap,
            self.distance,
            self.similarity,
            self.top_tags.map(f64::from),
            self.tag_similarity,
        ];
        KNOBS
            .iter()
            .zip(values)
            .for_each(|(knob, value)| value.into_iter().for_each(|value| (knob.set)(&mut settings, value)));
        settings
    }
}
