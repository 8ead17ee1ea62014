//! By which a model knows its own training data.

use serde::{Deserialize, Serialize};

use crate::{collection::hash, import::Labels};

/// A sample of the labels that a model was trained on, as hashes of id and type: the lowest few thousand.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fingerprint(Vec<u32>);

impl Fingerprint {
    const SAMPLE: usize = 4096;

    fn mark(id: &str, class: &str) -> u32 {
        hash(id.as_bytes(), hash(class.as_bytes(), 0)) as u32
    }

    pub(super) fn of<'a>(labels: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut marks: Vec<u32> = labels.map(|(id, class)| Self::mark(id, class)).collect();
        marks.sort_unstable();
        marks.truncate(Self::SAMPLE);
        Self(marks)
    }

    /// Whether a tenth or more of these labels were among them.
    pub fn covers(&self, truth: &Labels) -> bool {
        let highest = self.0.get(Self::SAMPLE - 1).copied().unwrap_or(u32::MAX);
        let marks = (0..truth.len() as u32)
            .map(|row| Self::mark(truth.ids.get(row), truth.types().get(row)))
            .filter(|&mark| mark <= highest);
        let known = marks.clone().filter(|mark| self.0.binary_search(mark).is_ok()).count();
        known > 0 && 10 * known >= marks.count()
    }
}
