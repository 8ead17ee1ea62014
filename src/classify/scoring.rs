//! A model applied to a collection.

use std::{borrow::Cow, sync::Arc};

use super::{
    Finding, Model, TextMargins,
    decision::{self, Basis},
};
use crate::collection::Collection;

#[derive(Clone)]
pub struct Margins {
    pub model: Arc<Model>,
    pub text: Option<Arc<TextMargins>>,
    /// By photo, as far as pictures have been looked at.
    pub pixels: Vec<Option<Arc<[f32]>>>,
}

impl Margins {
    fn mixed(&self, photo: u32) -> Option<(Basis, Cow<'_, [f32]>)> {
        let pixels = self.pixels.get(photo as usize).and_then(Option::as_deref);
        decision::mix(self.text.as_ref().and_then(|text| text.of_photo(photo)), pixels, self.model.decider.text_share)
    }

    /// None for a photo with neither usable text nor pixels.
    pub fn of_photo(&self, photo: u32, scratch: &mut Vec<f32>) -> Option<Finding> {
        let (basis, margins) = self.mixed(photo)?;
        margins.as_ref().clone_into(scratch);
        Some(self.model.decider.decide(basis, scratch, 1))
    }

    /// None if that holds for all photos of the group.
    pub fn of_group(&self, photos: &Collection, members: &[u32]) -> Option<Finding> {
        let known = members.iter().filter_map(|&photo| Some((photos.users[photo as usize], self.mixed(photo)?)));
        let (basis, mut margins) = decision::pooled(known)?;
        Some(self.model.decider.decide(basis, &mut margins, members.len()))
    }
}
