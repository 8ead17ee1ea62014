//! An event's name, keywords and town.

use std::collections::BTreeMap;

use super::{Events, phrases};
use crate::{
    cluster::clues::{Clues, stem},
    collection::{Collection, Span, TAG_BREAK, Texts, Towns, is_gear, words},
};

const PLAIN_FOLDERS: [&str; 12] = [
    "photos",
    "pictures",
    "images",
    "camera",
    "raw",
    "jpg",
    "jpeg",
    "export",
    "exports",
    "edited",
    "originals",
    "downloads",
];
const LONGEST_CAPTION: usize = 80;
const MOST_KEYWORDS: usize = 6;
/// Of one field's distinct texts, the best supported.
const TEXTS_TRIED: usize = 60;
/// Of an event's terms, the heaviest that a tag may name it by.
const TAGS_TRIED: usize = 4;

#[derive(Clone, Copy)]
pub struct Namer<'a> {
    pub photos: &'a Collection,
    pub clues: &'a Clues,
    pub events: &'a Events,
    pub towns: &'a Towns,
}

/// One name, in all its spellings.
#[derive(Default)]
struct Candidate {
    support: f32,
    spellings: Vec<(String, f32)>,
}

impl<'a> Namer<'a> {
    pub fn town(&self, event: u32) -> Option<&'a str> {
        self.towns.nearest(self.events.list[event as usize].place()?)
    }

    /// The user's; else from its titles and tags; else its album; else its town and dates.
    pub fn name(&self, event: u32) -> String {
        self.name_in(event, self.town(event))
    }

    pub fn name_in(&self, event: u32, town: Option<&str>) -> String {
        let given = self.events.list[event as usize].corrected.as_ref().and_then(|corrected| corrected.name.clone());
        given
            .or_else(|| self.name_from_text(event, town))
            .or_else(|| self.album(event))
            .unwrap_or_else(|| plain_name(town, self.events.list[event as usize].span))
    }

    /// That of its most notable edition, without the year.
    pub fn series_name(&self, series: u32) -> String {
        let notability = |edition: &&u32| self.events.list[**edition as usize].notability as u32;
        let name = self
            .events
            .series
            .get(series)
            .iter()
            .max_by_key(notability)
            .map(|&edition| self.name(edition))
            .unwrap_or_default();
        let is_digit = |letter: char| letter.is_ascii_digit();
        let yearless = name.trim_end_matches(is_digit);
        if name.len() - yearless.len() == 4 { yearless.trim_end().to_owned() } else { name }
    }

    pub fn keywords(&self, event: u32) -> Vec<&'a str> {
        let terms = &self.events.list[event as usize].profile.terms;
        let mut keywords: Vec<&str> = Vec::new();
        for of in terms.ranked().into_iter().take_while(|of| of.weight > 0.1 * terms.heaviest) {
            let word = self.clues.terms.spelling(self.photos, of.term());
            let holds = |whole: &str, part: &str| whole.starts_with(part) || whole.ends_with(part);
            if keywords.iter().all(|known| !holds(stem(known), stem(word)) && !holds(stem(word), stem(known)))
                && !is_gear(word)
            {
                keywords.push(word);
            }
            if keywords.len() == MOST_KEYWORDS {
                break;
            }
        }
        keywords
    }

    /// The distinct texts of a field with their support, in which each user counts as the root of their photos, up to 3.
    fn supported(&self, event: u32, field: &'a Texts) -> Vec<(u32, f32)> {
        let members = self.events.members.get(event).iter().filter(|&&photo| field.text_id(photo) != 0);
        let mut uses: Vec<(u32, u32)> =
            members.map(|&photo| (self.photos.users[photo as usize], field.text_id(photo))).collect();
        uses.sort_unstable();
        // In whole thousandths, since the order of this sum depends on the input's.
        let mut supports = BTreeMap::<u32, u32>::new();
        for own in uses.chunk_by(|a, b| a.0 == b.0) {
            for same in own.chunk_by(|a, b| a == b) {
                *supports.entry(same[0].1).or_default() +=
                    (1000.0 * same.len() as f32 / own.len() as f32 * (own.len().min(9) as f32).sqrt()) as u32;
            }
        }
        let mut supports: Vec<(u32, u32)> = supports.into_iter().collect();
        supports.sort_unstable_by_key(|&(text, support)| (std::cmp::Reverse(support), field.distinct().get(text)));
        // Numbered titles are many, each with little support: a sample stands for them all.
        let stride = supports.len().div_ceil(TEXTS_TRIED).max(1);
        supports
            .chunks(stride)
            .map(|alike| (alike[0].0, alike.iter().map(|&(_, support)| support).sum::<u32>() as f32 / 1000.0))
            .collect()
    }

    fn name_from_text(&self, event: u32, town: Option<&str>) -> Option<String> {
        let Self { photos, clues, .. } = *self;
        let terms = &self.events.list[event as usize].profile.terms;
        let mut candidates = BTreeMap::<String, Candidate>::new();
        let mut add = |phrase: String, support: f32| {
            let candidate = candidates.entry(stem(&words::run_together(&phrase)).to_owned()).or_default();
            candidate.support += support;
            match candidate.spellings.iter_mut().find(|(known, _)| *known == phrase) {
                Some((_, own)) => *own += support,
                None => candidate.spellings.push((phrase, support)),
            }
        };
        let titles = self.supported(event, &photos.titles);
        let titled = self.events.members.get(event).iter().filter(|&&photo| photos.titles.text_id(photo) != 0).count();
        let are_repeated = 3 * titles.len() <= titled && titles.len() < TEXTS_TRIED / 2;
        for (title, support) in titles {
            let title = photos.titles.distinct().get(title);
            match &phrases::of_title(title)[..] {
                [name]
                    if are_repeated
                        && title.starts_with(name)
                        && title.len() - name.len() <= 4
                        && phrases::is_name_with_number(title) =>
                {
                    add(title.to_owned(), support)
                }
                parts => parts.iter().for_each(|phrase| add(phrase.clone(), support)),
            }
        }
        for (description, support) in self.supported(event, &photos.descriptions) {
            let caption =
                Some(photos.descriptions.distinct().get(description)).filter(|text| text.len() <= LONGEST_CAPTION);
            caption.into_iter().flat_map(phrases::of_title).for_each(|phrase| add(phrase, 0.5 * support));
        }
        let is_usable = |term: &u32| !is_gear(clues.terms.spelling(photos, *term));
        let heavy: Vec<u32> =
            terms.ranked().into_iter().map(|of| of.term()).filter(is_usable).take(TAGS_TRIED).collect();
        let mut heavy_tags = BTreeMap::<&str, f32>::new();
        for (tags, support) in self.supported(event, &photos.tags) {
            let tags = photos.tags.distinct().get(tags).split([TAG_BREAK]).zip(photos.tags.tag_words(tags));
            let tags = tags.filter(|&(_, &word)| clues.terms.of_word(word).is_some_and(|term| heavy.contains(&term)));
            tags.for_each(|(tag, _)| *heavy_tags.entry(tag).or_default() += support);
        }
        for (tag, support) in heavy_tags.into_iter().filter(|(tag, _)| !tag.contains([':', '='])) {
            phrases::of_title(tag).into_iter().for_each(|phrase| add(phrase, 0.6 * support));
        }
        let profile = &self.events.list[event as usize].profile;
        let no_names = profile.users.iter().map(|&(user, _)| photos.user_name(user)).chain(town).chain([""]);
        no_names.for_each(|name| _ = candidates.remove(stem(&words::run_together(name))));
        let has_rivals = candidates.len() > 1;
        let scored = candidates.into_iter().filter_map(|(key, candidate)| {
            let spelling = candidate
                .spellings
                .into_iter()
                .max_by(|a, b| (polish(&a.0) * a.1.sqrt()).total_cmp(&(polish(&b.0) * b.1.sqrt())))?
                .0;
            if !has_rivals {
                return Some((candidate.support, spelling));
            }
            let (mut telling, mut word_count) = (0.0, 0.0);
            words::each_word(&spelling, &mut String::new(), |word| {
                telling += clues.terms.find(word).map_or(0.0, |term| terms.weight(term));
                word_count += 1.0;
            });
            let telling = f32::max(telling, clues.terms.find(&key).map_or(0.0, |term| terms.weight(term)));
            let brevity = if word_count < 2.0 { 0.45 } else { 1.0 / f32::max(word_count / 4.0, 1.0) };
            Some((candidate.support * (telling + 0.002).sqrt() * brevity, spelling))
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spelling)| phrases::capitalised(&spelling))
    }

    fn album(&self, event: u32) -> Option<String> {
        let albums = self
            .supported(event, &self.photos.albums)
            .into_iter()
            .map(|(album, _)| self.photos.albums.distinct().get(album));
        let is_telling = |folder: &&str| {
            !phrases::of_title(folder).is_empty() && !PLAIN_FOLDERS.contains(&words::run_together(folder).as_str())
        };
        albums.flat_map(|path| path.rsplit(['/', '\\']).take(2)).find(is_telling).map(str::to_owned)
    }
}

/// For an event of which nothing is written.
pub fn plain_name(town: Option<&str>, span: Option<Span>) -> String {
    match (town, span) {
        (Some(town), Some(span)) => format!("{town}, {span}"),
        (Some(town), None) => town.to_owned(),
        (None, Some(span)) => span.to_string(),
        (None, None) => "Undated photos".to_owned(),
    }
}

/// How much a spelling looks like a name: spaces, mixed case and accents are what tags lose.
fn polish(spelling: &str) -> f32 {
    let is_mixed_case = spelling.contains(char::is_uppercase) && spelling.contains(char::is_lowercase);
    [(spelling.contains(' '), 6.0), (is_mixed_case, 2.0), (!spelling.is_ascii(), 1.5)]
        .into_iter()
        .filter(|&(has, _)| has)
        .map(|(_, gain)| gain)
        .product()
}
