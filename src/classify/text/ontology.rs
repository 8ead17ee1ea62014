//! The paper's feature 8. Its ontology is not public, so this is WordNet's hierarchy of nouns and a gazetteer: the
//! classes are the concepts with the most kinds under them, and a word has the deepest class above its first sense.

use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::collection::{PackedError, Packing, Towns, words::run_together};

const ONTOLOGY: Packing = Packing { name: "ontology", version: 1 };
/// As many as the paper's has.
const CLASSES: usize = 355;
const SMALLEST_TOWN: u32 = 15_000;

#[derive(Serialize, Deserialize)]
pub struct Ontology {
    classes: Vec<String>,
    /// In order, folded and run together.
    words: Vec<String>,
    class_of_word: Vec<u16>,
}

impl Ontology {
    /// Takes WordNet's `data.noun` and `index.noun`.
    pub fn pack(data: &str, index: &str, towns: &Towns) -> Vec<u8> {
        fn records(file: &str) -> impl Iterator<Item = Vec<&str>> {
            file.lines()
                .filter(|line| !line.starts_with(' '))
                .map(|line| line.split(" | ").next().unwrap_or(line).split_whitespace().collect())
        }
        // Each concept's first word, and the first concept that it is a kind or an instance of.
        let concepts: HashMap<&str, (&str, Option<&str>)> = records(data)
            .map(|fields| {
                (
                    fields[0],
                    (
                        fields[4],
                        fields.windows(2).find(|pointer| matches!(pointer[0], "@" | "@i")).map(|pointer| pointer[1]),
                    ),
                )
            })
            .collect();
        let upwards = |concept| std::iter::successors(Some(concept), |concept| concepts.get(concept)?.1);
        let mut kinds = BTreeMap::<&str, u32>::new();
        concepts.keys().flat_map(|&concept| upwards(concept)).for_each(|above| *kinds.entry(above).or_default() += 1);
        let mut classes: Vec<&str> = kinds.keys().copied().collect();
        classes.sort_by_key(|class| std::cmp::Reverse(kinds[class]));
        classes.truncate(CLASSES - 1);
        let number: HashMap<&str, u16> = classes.iter().copied().zip(0..).collect();
        let mut class_of: BTreeMap<String, u16> =
            towns.names_above(SMALLEST_TOWN).map(|town| (run_together(town), classes.len() as u16)).collect();
        for fields in records(index) {
            let first_sense =
                fields[2].parse().ok().and_then(|senses: usize| fields.get(fields.len().checked_sub(senses)?));
            class_of.extend(
                first_sense
                    .and_then(|&sense| upwards(sense).find_map(|above| number.get(above)))
                    .map(|&class| (run_together(fields[0]), class)),
            );
        }
        let classes =
            classes.iter().map(|class| format!("{} {class}", concepts[class].0)).chain(["town".to_owned()]).collect();
        let (words, class_of_word) = class_of.into_iter().unzip();
        ONTOLOGY.pack(&Self { classes, words, class_of_word })
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        ONTOLOGY.unpack(bytes, |own: &Self| {
            own.words.len() == own.class_of_word.len()
                && own.class_of_word.iter().all(|&class| usize::from(class) < own.classes.len())
        })
    }

    /// Of a folded word or its singular.
    pub fn class(&self, word: &str) -> Option<&str> {
        let forms =
            ["", "s", "es"].into_iter().filter_map(|ending| word.strip_suffix(ending)).filter(|form| !form.is_empty());
        let found =
            forms.into_iter().find_map(|form| self.words.binary_search_by(|known| known.as_str().cmp(form)).ok())?;
        Some(&self.classes[usize::from(self.class_of_word[found])])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kindred_words_share_a_class() {
        let ontology = Ontology::from_bytes(include_bytes!("../../../www/models/ontology.bin")).unwrap();
        let class = |word| ontology.class(word).unwrap();
        assert_eq!(
            (class("guitars"), class("villeurbanne"), ontology.classes.len()),
            (class("trombone"), "town", CLASSES)
        );
        assert_ne!(class("guitar"), class("rugby"));
    }
}
