//! Corrections and exclusions as a link carries them. Whoever applies them has the same photos, so a photo goes by its
//! place in one fixed order, where an event is a few runs, and neither a key nor a user's name need be sent.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    collection::{Collection, hash, words},
    event::{Corrected, Corrections},
    pipeline::{Edits, Exclusion},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TravellingEdits {
    corrected: Vec<TravellingEvent>,
    /// Each by the place of one of their photos.
    excluded_users: Vec<u32>,
    /// Each by its hash.
    excluded_words: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct TravellingEvent {
    /// How many places to pass over, and how many to take.
    runs: Vec<(u32, u32)>,
    name: Option<String>,
    event_type: Option<String>,
}

fn fixed_order(photos: &Collection) -> Vec<u32> {
    let mut order: Vec<u32> = photos.all().collect();
    order.sort_by_cached_key(|&photo| {
        (photos.user_names.hash_of(photos.users[photo as usize]), photos.time(photo), photos.keys[photo as usize])
    });
    order
}

impl TravellingEdits {
    /// `guard` takes out of the name given to some photos what must not travel.
    pub fn of(edits: &Edits, photos: &Collection, guard: impl Fn(&str, &[u32]) -> String) -> Self {
        let (order, mut travelling) = (fixed_order(photos), Self::default());
        let place_of_key: HashMap<u64, u32> = order.iter().map(|&photo| photos.keys[photo as usize]).zip(0..).collect();
        for event in edits.corrections.iter() {
            let mut places: Vec<u32> = event.keys.iter().filter_map(|key| place_of_key.get(key).copied()).collect();
            places.sort_unstable();
            let run = |end: &mut u32, run: &[u32]| {
                Some((run[0] - std::mem::replace(end, run[0] + run.len() as u32), run.len() as u32))
            };
            let runs = places.chunk_by(|a, b| a + 1 == *b).scan(0, run).collect();
            let members: Vec<u32> = places.iter().map(|&place| order[place as usize]).collect();
            let name = event.name.as_deref().map(|name| guard(name, &members)).filter(|name| !name.is_empty());
            travelling.corrected.push(TravellingEvent { runs, name, event_type: event.event_type.clone() });
        }
        for exclusion in &edits.exclusions {
            match exclusion {
                Exclusion::User(name) => {
                    let place = order.iter().position(|&photo| photos.user_name(photos.users[photo as usize]) == name);
                    travelling.excluded_users.extend(place.map(|place| place as u32));
                }
                Exclusion::Word(word) => travelling.excluded_words.push(hash(words::run_together(word).as_bytes(), 0)),
            }
        }
        travelling
    }

    pub fn applied_to(&self, photos: &Collection) -> Edits {
        let order = fixed_order(photos);
        let corrected = |event: &TravellingEvent| {
            let (mut rest, mut keys) = (order.as_slice(), Vec::new());
            for &(passed, taken) in &event.runs {
                let run = rest.split_off(..passed as usize).and_then(|_| rest.split_off(..taken as usize));
                keys.extend(run.unwrap_or_default().iter().map(|&photo| photos.keys[photo as usize]));
            }
            Corrected { keys, name: event.name.clone(), event_type: event.event_type.clone() }
        };
        let user = |&place: &u32| {
            Some(Exclusion::User(photos.user_name(photos.users[*order.get(place as usize)? as usize]).to_owned()))
        };
        let word = |&wanted: &u64| {
            photos
                .vocabulary
                .words
                .strings()
                .iter()
                .find(|word| hash(word.as_bytes(), 0) == wanted)
                .map(|word| Exclusion::Word(word.to_owned()))
        };
        let exclusions =
            self.excluded_users.iter().filter_map(user).chain(self.excluded_words.iter().filter_map(word)).collect();
        Edits { corrections: Corrections::from_iter(self.corrected.iter().map(corrected)), exclusions }
    }

    /// Bounds what a small link can ask for.
    pub fn fit(&self, photos: u32) -> bool {
        let taken = self.corrected.iter().flat_map(|event| &event.runs).map(|&(_, taken)| u64::from(taken));
        taken.sum::<u64>() <= photos.into() && self.excluded_users.len() + self.excluded_words.len() <= 1000
    }
}
