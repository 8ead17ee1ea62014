//! What a cluster is to a person.

mod name;

use crate::{
    classify::PhotoMargins,
    cluster::Clustering,
    collection::{Collection, Lists, Seconds, Seen, Span, UNKNOWN_USER},
};

pub use name::name;

#[derive(Clone, Debug)]
pub struct Event {
    pub span: Option<Span>,
    pub users: u32,
}

/// Events in order of their start. An event's number, for people, is its index plus one.
#[derive(Clone, Debug, Default)]
pub struct Events {
    pub list: Vec<Event>,
    pub members: Lists,
    pub of_photo: Vec<u32>,
    pub reached_cap: bool,
}

impl Events {
    pub fn of(photos: &Collection, clustering: &Clustering) -> Self {
        let mut seen = Seen::default();
        let describe = |members: &[u32]| {
            seen.clear();
            let users = members.iter().map(|&photo| photos.users[photo as usize]);
            Event {
                span: Span::around(members.iter().filter_map(|&photo| photos.time(photo))),
                users: users.filter(|&user| user != UNKNOWN_USER && seen.insert(user)).count() as u32,
            }
        };
        let mut described: Vec<(Event, u32)> = clustering.members.iter().map(describe).zip(0..).collect();
        described.sort_by_key(|(event, _)| event.span.map_or(Seconds::MAX, |span| span.start));
        let members: Lists =
            described.iter().map(|&(_, cluster)| clustering.members.get(cluster).iter().copied()).collect();
        let mut of_photo = vec![0; photos.len()];
        for (event, members) in (0..).zip(members.iter()) {
            members.iter().for_each(|&photo| of_photo[photo as usize] = event);
        }
        Self {
            list: described.into_iter().map(|(event, _)| event).collect(),
            members,
            of_photo,
            reached_cap: clustering.reached_cap,
        }
    }
}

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
