//! Parts of speech by Brill's rule-based tagger (1992), with his English lexicon and rules: each word gets its likeliest
//! tag, or one guessed from its spelling, and rules then correct tags by their neighbours.

use hashbrown::HashMap;

use crate::collection::{PackedError, Packing};

const TAGGER: Packing = Packing { name: "tagger", version: 1 };
/// Brill's name for what lies beyond the sentence.
const EDGE: &str = "STAART";

pub struct Tagger {
    lexicon: HashMap<String, String>,
    /// Each rule as its fields.
    spelling_rules: Vec<Vec<String>>,
    context_rules: Vec<Vec<String>>,
}

impl Tagger {
    /// Takes the three files in Brill's own formats.
    pub fn pack(lexicon: &str, spelling_rules: &str, context_rules: &str) -> Vec<u8> {
        TAGGER.pack(&[lexicon, spelling_rules, context_rules])
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        let [lexicon, spelling_rules, context_rules]: [String; 3] = TAGGER.unpack(bytes, |_| true)?;
        fn lines(file: &str) -> impl Iterator<Item = &str> {
            file.lines().filter(|line| !line.starts_with(";;;"))
        }
        let rules = |file: &str| {
            lines(file)
                .map(|line| line.split_whitespace().map(str::to_owned).collect::<Vec<_>>())
                .filter(|rule| rule.len() > 3)
                .collect()
        };
        let entries = lines(&lexicon).filter_map(|line| line.split_once(' '));
        let lexicon = entries.map(|(word, tag)| (word.to_owned(), tag.trim().to_owned())).collect();
        Ok(Self { lexicon, spelling_rules: rules(&spelling_rules), context_rules: rules(&context_rules) })
    }

    /// Penn Treebank tags.
    pub fn tag(&self, words: &[&str]) -> Vec<&str> {
        let known = |at: usize| {
            self.lexicon.get(words[at]).or_else(|| self.lexicon.get(&words[at].to_lowercase()).filter(|_| at == 0))
        };
        let mut tags: Vec<&str> =
            (0..words.len()).map(|at| known(at).map_or_else(|| self.guess(words, at), String::as_str)).collect();
        for rule in &self.context_rules {
            for at in 0..words.len() {
                if (tags[at] == rule[0] || rule[0] == "*") && context_holds(rule, words, &tags, at) {
                    tags[at] = &rule[1];
                }
            }
        }
        tags
    }

    /// A rule is `[from] affix test [length] to score`; a test that begins with `f` applies to the tag `from` only.
    fn guess(&self, words: &[&str], at: usize) -> &str {
        let word = words[at];
        let is_known = |other: Option<&str>| other.is_some_and(|other| self.lexicon.contains_key(other));
        self.spelling_rules.iter().fold(if word.starts_with(char::is_uppercase) { "NNP" } else { "NN" }, |tag, rule| {
            let (affix, test) = match rule[2].strip_prefix('f') {
                Some(test) if rule[0] == tag => (rule[1].as_str(), test),
                Some(_) => return tag,
                None => (rule[0].as_str(), rule[1].as_str()),
            };
            let holds = match test {
                "char" => word.contains(affix),
                "haspref" => word.starts_with(affix),
                "hassuf" => word.ends_with(affix),
                "addpref" => is_known(Some(&[affix, word].concat())),
                "addsuf" => is_known(Some(&[word, affix].concat())),
                "deletepref" => is_known(word.strip_prefix(affix)),
                "deletesuf" => is_known(word.strip_suffix(affix)),
                "goodleft" => words.get(at + 1) == Some(&affix),
                "goodright" => words[..at].last() == Some(&affix),
                _ => false,
            };
            if holds { &rule[rule.len() - 2] } else { tag }
        })
    }
}

/// A rule is `from to test first [second]`.
fn context_holds(rule: &[String], words: &[&str], tags: &[&str], at: usize) -> bool {
    let (first, second) = (rule[3].as_str(), rule.get(4).map_or("", String::as_str));
    let is = |items: &[&str], offset: isize, wanted: &str| {
        at.checked_add_signed(offset).and_then(|at| items.get(at)).unwrap_or(&EDGE) == &wanted
    };
    let any = |items: &[&str], offsets: &[isize]| offsets.iter().any(|&offset| is(items, offset, first));
    match rule[2].as_str() {
        "CURWD" => any(words, &[0]),
        "PREVWD" => any(words, &[-1]),
        "NEXTWD" => any(words, &[1]),
        "PREV1OR2WD" => any(words, &[-1, -2]),
        "PREVTAG" => any(tags, &[-1]),
        "NEXTTAG" => any(tags, &[1]),
        "PREV2TAG" => any(tags, &[-2]),
        "NEXT2TAG" => any(tags, &[2]),
        "PREV1OR2TAG" => any(tags, &[-1, -2]),
        "NEXT1OR2TAG" => any(tags, &[1, 2]),
        "PREV1OR2OR3TAG" => any(tags, &[-1, -2, -3]),
        "SURROUNDTAG" => is(tags, -1, first) && is(tags, 1, second),
        "PREVBIGRAM" => is(tags, -2, first) && is(tags, -1, second),
        "NEXTBIGRAM" => is(tags, 1, first) && is(tags, 2, second),
        "LBIGRAM" => is(words, -1, first) && is(words, 0, second),
        "RBIGRAM" => is(words, 0, first) && is(words, 1, second),
        "WDPREVTAG" => is(tags, -1, first) && is(words, 0, second),
        "WDNEXTTAG" => is(words, 0, first) && is(tags, 1, second),
        "WDAND2AFT" => is(words, 0, first) && is(words, 2, second),
        "WDAND2TAGAFT" => is(words, 0, first) && is(tags, 2, second),
        "WDAND2TAGBFR" => is(tags, -2, first) && is(words, 0, second),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_words_tag_depends_on_its_neighbours_and_unknown_words_on_their_spelling() {
        let tagger = Tagger::from_bytes(include_bytes!("../../../www/models/tagger.bin")).unwrap();
        assert_eq!(
            tagger.tag(&["They", "want", "to", "race", "in", "the", "race"]),
            ["PRP", "VBP", "TO", "VB", "IN", "DT", "NN"]
        );
        assert_eq!(tagger.tag(&["Zorblax", "is", "glorping", "frumiously"]), ["NNP", "VBZ", "VBG", "RB"]);
    }
}
