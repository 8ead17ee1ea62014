//! The type of each photo and each event.

use std::rc::Rc;

use rayon::prelude::*;

use super::Events;
use crate::{
    classify::{Basis, Finding, Margins},
    collection::Collection,
};

pub struct Types {
    pub margins: Rc<Margins>,
    of_photo: Rc<[Option<Finding>]>,
    of_event: Vec<Option<Finding>>,
}

/// A view of [`Types`] that threads can share.
#[derive(Clone, Copy)]
pub struct Typer<'a> {
    photos: &'a Collection,
    events: &'a Events,
    margins: &'a Margins,
    of_photo: &'a [Option<Finding>],
    of_event: &'a [Option<Finding>],
}

impl Types {
    pub fn of(photos: &Collection, events: &Events, margins: Margins) -> Self {
        let of_photo: Vec<_> = photos
            .all()
            .into_par_iter()
            .with_min_len(4096)
            .map_init(Vec::new, |scratch, photo| margins.of_photo(photo, scratch))
            .collect();
        Self { margins: Rc::new(margins), of_photo: of_photo.into(), of_event: Vec::new() }.regrouped(photos, events)
    }

    pub fn regrouped(&self, photos: &Collection, events: &Events) -> Self {
        let of_event = events.members.iter().map(|members| self.margins.of_group(photos, members)).collect();
        Self { margins: self.margins.clone(), of_photo: self.of_photo.clone(), of_event }
    }

    pub fn typer<'a>(&'a self, photos: &'a Collection, events: &'a Events) -> Typer<'a> {
        Typer { photos, events, margins: &self.margins, of_photo: &self.of_photo, of_event: &self.of_event }
    }
}

impl<'a> Typer<'a> {
    fn named(&self, finding: Option<Finding>) -> (&'a str, Option<f32>) {
        finding
            .map_or(("", None), |found| (&self.margins.model.classes[usize::from(found.class)], Some(found.confidence)))
    }

    /// The type and its confidence; empty if unknown. A photo with neither usable text nor pixels has its event's.
    pub fn of_photo(&self, photo: u32) -> (&'a str, Option<f32>) {
        self.own_finding(photo)
            .map_or_else(|| self.of_event(self.events.of_photo[photo as usize]), |found| self.named(Some(found)))
    }

    /// The type that the user gives an event holds for all its photos.
    fn own_finding(&self, photo: u32) -> Option<Finding> {
        self.of_photo[photo as usize].filter(|_| self.given(self.events.of_photo[photo as usize]).is_none())
    }

    fn given(&self, event: u32) -> Option<&'a str> {
        self.events.list[event as usize].corrected.as_ref()?.event_type.as_deref()
    }

    fn finding(&self, event: u32) -> Option<Finding> {
        self.of_event[event as usize].filter(|_| self.given(event).is_none())
    }

    /// The type and its confidence; empty if none of its photos has usable text or pixels. The user's has no confidence.
    pub fn of_event(&self, event: u32) -> (&'a str, Option<f32>) {
        self.given(event).map_or_else(|| self.named(self.of_event[event as usize]), |given| (given, None))
    }

    /// None where the photo has only its event's type.
    pub fn basis_of_photo(&self, photo: u32) -> Option<Basis> {
        Some(self.own_finding(photo)?.basis)
    }

    pub fn basis_of_event(&self, event: u32) -> Option<Basis> {
        Some(self.finding(event)?.basis)
    }

    pub fn deciding_words(&self, event: u32) -> Vec<&'a str> {
        let Some((found, text)) = self.finding(event).zip(self.margins.text.as_deref()) else {
            return Vec::new();
        };
        text.deciding_words(self.photos, self.events.members.get(event), found.class.into())
    }
}
