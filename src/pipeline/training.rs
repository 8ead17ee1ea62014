//! What training needs from the shelf and from the pictures.

use super::{Eyes, Failure, look_at};
use crate::{
    classify::{
        Kind,
        train::{Examples, Materials, TrainingError},
    },
    import::{Library, Picture},
    progress::Progress,
    shelf::Shelf,
};

/// A kernel SVM's time grows with the square of this.
const MOST_PICTURES: usize = 20_000;

/// `alpha` is the weight of text in a composite kernel.
pub async fn materials(
    library: &Library,
    examples: &Examples<'_>,
    (kind, alpha): (Kind, f32),
    shelf: &impl Shelf,
    eyes: &impl Eyes,
    progress: &impl Progress,
) -> Result<Materials, Failure> {
    if !(0.0..=1.0).contains(&alpha) {
        return Err(Failure::Other(format!("α must be from 0 to 1, not {alpha}")));
    }
    let mut materials = Materials { kind, alpha, featurizer: None, pictures: None };
    let has_text = examples.are_enough(|index| examples.list[index].has_text);
    let has_pictures = examples.are_enough(|index| examples.list[index].has_picture);
    if kind == Kind::Composite && !(has_text && has_pictures) {
        return Err(TrainingError::NoPairs.into());
    }
    if let Some(features) = kind.text_features().filter(|_| has_text || !has_pictures) {
        materials.featurizer = Some(shelf.featurizer(features).await?);
    }
    if kind.uses_pixels() && has_pictures {
        let picture_of_each = || {
            examples.list.iter().map(|of| library.pictures.decodable(of.photo).filter(|picture| picture.is_at_hand()))
        };
        let (pictures, lens): (Vec<&Picture>, _) = (picture_of_each().flatten().collect(), shelf.lens(kind).await?);
        if pictures.len() > MOST_PICTURES {
            return Err(TrainingError::TooManyPictures(MOST_PICTURES).into());
        }
        eyes.open(&lens)
            .await
            .map_err(|cause| Failure::Other(format!("This kind of model cannot be trained: {cause}")))?;
        let mut looks = Vec::new();
        look_at(&pictures, eyes, |_, look| looks.push(look.ok()), progress).await?;
        let mut looks = looks.into_iter();
        materials.pictures =
            Some((lens, picture_of_each().map(|picture| picture.and_then(|_| looks.next()?)).collect()));
    }
    Ok(materials)
}
