//! Corrections and exclusions, and the way back and forth through them.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Analysis, Failure};
use crate::{
    collection::{Collection, words},
    event::{Corrections, Corrector},
    progress::Progress,
};

/// Its photos are kept out of all events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exclusion {
    User(String),
    /// In a title, a description or a tag.
    Word(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edits {
    pub corrections: Corrections,
    pub exclusions: Vec<Exclusion>,
}

#[derive(Clone, Default)]
pub struct History {
    pub past: Vec<Edits>,
    pub future: Vec<Edits>,
}

/// An event goes by the key of any of its photos, since each edit changes the events' numbers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Merge {
        kept: u64,
        other: u64,
    },
    /// To an event, or else to a new one.
    Move {
        photos: Vec<u64>,
        to: Option<u64>,
    },
    /// This photo and all later ones of its event become a new event.
    SplitFrom(u64),
    SplitOffUser {
        event: u64,
        user: String,
    },
    /// An empty name or type gives back the one that was found.
    Rename(u64, String),
    Retype(u64, String),
    /// Takes back all corrections of an event.
    Release(u64),
    Exclude(Exclusion),
    Include(Exclusion),
    Undo,
    Redo,
}

impl Exclusion {
    /// One that takes no photo is surely misspelled.
    pub fn check(&self, photos: &Collection) -> Result<(), Failure> {
        let (Self::User(name) | Self::Word(name)) = self;
        let noun = if matches!(self, Self::User(_)) { "user" } else { "word" };
        self.marked_photos(photos)
            .contains(&true)
            .then_some(())
            .ok_or_else(|| Failure::Other(format!("No photo has the {noun} “{name}”.")))
    }

    fn marked_photos(&self, photos: &Collection) -> Vec<bool> {
        match self {
            Self::User(name) => {
                let user = photos.user_called(name);
                photos.users.iter().map(|&own| Some(own) == user).collect()
            }
            Self::Word(word) => {
                let word = photos.vocabulary.words.find(&words::run_together(word)).filter(|&word| word != 0);
                photos.having_word(|own| Some(own) == word)
            }
        }
    }
}

impl Edits {
    pub(super) fn rekeyed(&self, new_keys: &hashbrown::HashMap<u64, u64>) -> Self {
        Self { corrections: self.corrections.rekeyed(new_keys), ..self.clone() }
    }

    /// These, with others that were made elsewhere.
    pub fn and(mut self, others: &Self) -> Self {
        let new: Vec<Exclusion> =
            others.exclusions.iter().filter(|exclusion| !self.exclusions.contains(exclusion)).cloned().collect();
        self.exclusions.extend(new);
        Self { corrections: self.corrections.and(&others.corrections), ..self }
    }

    /// The photos that no exclusion takes; None if there are no exclusions.
    pub(super) fn included(&self, photos: &Collection) -> Option<Vec<u32>> {
        let marks: Vec<Vec<bool>> = self.exclusions.iter().map(|exclusion| exclusion.marked_photos(photos)).collect();
        (!marks.is_empty())
            .then(|| photos.all().filter(|&photo| !marks.iter().any(|marks| marks[photo as usize])).collect())
    }
}

impl Analysis {
    pub fn photo_with_key(&self, key: u64) -> Option<u32> {
        self.photos().keys.iter().position(|&own| own == key).map(|photo| photo as u32)
    }

    pub fn event_with_key(&self, key: u64) -> Option<u32> {
        Some(self.events.of_photo[self.photo_with_key(key)? as usize])
    }

    pub fn key_of_event(&self, event: u32) -> u64 {
        self.photos().keys[self.events.members.get(event)[0] as usize]
    }

    /// An edit that changes nothing leaves no step to undo.
    pub async fn with_edit(&self, edit: Edit, progress: &impl Progress) -> Result<Self, Failure> {
        if let Edit::Exclude(exclusion) = &edit {
            exclusion.check(&self.whole.photos)?;
        }
        let mut history = History::clone(&self.history);
        let edits = match edit {
            Edit::Undo => history.past.pop().inspect(|_| history.future.push(self.edits.clone())),
            Edit::Redo => history.future.pop().inspect(|_| history.past.push(self.edits.clone())),
            edit => self.edited(edit).filter(|edits| *edits != self.edits).inspect(|_| {
                history.past.push(self.edits.clone());
                history.future.clear();
            }),
        };
        let Some(edits) = edits else { return Ok(self.clone()) };
        Ok(Self { history: Rc::new(history), ..self.with_edits(edits, progress).await? })
    }

    /// None if the edit names a photo that is not there.
    fn edited(&self, edit: Edit) -> Option<Edits> {
        let (photos, mut edits) = (self.photos(), self.edits.clone());
        let corrector = Corrector { photos, events: &self.events, corrections: &self.edits.corrections };
        let event = |key: u64| self.event_with_key(key);
        let given = |text: String| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        match edit {
            Edit::Merge { kept, other } => edits.corrections = corrector.merged(event(kept)?, event(other)?),
            Edit::Move { photos: keys, to } => {
                let keys: hashbrown::HashSet<u64> = keys.into_iter().collect();
                let moved: Vec<u32> =
                    photos.all().filter(|&photo| keys.contains(&photos.keys[photo as usize])).collect();
                let to = match to {
                    Some(key) => Some(event(key)?),
                    None => None,
                };
                edits.corrections = corrector.moved(&moved, to);
            }
            Edit::SplitFrom(key) => {
                let members = self.events.in_order_of_time(photos, event(key)?);
                let first = members.iter().position(|&photo| photos.keys[photo as usize] == key)?;
                edits.corrections = corrector.moved(&members[first..], None);
            }
            Edit::SplitOffUser { event: key, user } => {
                let members = self.events.members.get(event(key)?).iter().copied();
                let theirs: Vec<u32> =
                    members.filter(|&photo| photos.user_name(photos.users[photo as usize]) == user).collect();
                edits.corrections = corrector.moved(&theirs, None);
            }
            Edit::Rename(key, name) => edits.corrections = corrector.changed(event(key)?, |own| own.name = given(name)),
            Edit::Retype(key, name) => {
                edits.corrections = corrector.changed(event(key)?, |own| own.event_type = given(name))
            }
            Edit::Release(key) => edits.corrections = corrector.released(event(key)?),
            Edit::Exclude(exclusion) if !edits.exclusions.contains(&exclusion) => edits.exclusions.push(exclusion),
            Edit::Include(exclusion) => edits.exclusions.retain(|own| *own != exclusion),
            Edit::Exclude(_) | Edit::Undo | Edit::Redo => {}
        }
        Some(edits)
    }
}
