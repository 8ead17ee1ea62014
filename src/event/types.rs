//! The type of each photo and each event.

use super::Events;
use crate::classify::PhotoMargins;

#[derive(Clone, Debug)]
pub struct Types {
    classes: Vec<String>,
    of_photo: Vec<u16>,
    of_event: Vec<u16>,
}

impl Types {
    /// An event takes the type with the largest margin over all its photos.
    pub fn of(events: &Events, margins: &PhotoMargins) -> Self {
        Self {
            classes: margins.classes.clone(),
            of_photo: (0..events.of_photo.len() as u32).map(|photo| margins.class_of_photo(photo) as u16).collect(),
            of_event: events.members.iter().map(|members| margins.class_of_group(members) as u16).collect(),
        }
    }

    pub fn of_photo(&self, photo: u32) -> &str {
        &self.classes[usize::from(self.of_photo[photo as usize])]
    }

    pub fn of_event(&self, event: u32) -> &str {
        &self.classes[usize::from(self.of_event[event as usize])]
    }
}
