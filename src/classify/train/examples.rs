//! The labelled photos of a library, with their folds and weights.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::{
    classify::{Kind, model::MOST_CLASSES},
    collection::{Collection, DAY, EVENT_TYPES, OWNER, Photo, UNKNOWN_USER, hash, is_file_name},
    import::{LabelColumn, LabelFile, Labels, Library, Role},
};

const FOLDS: usize = 5;
const MOST_FOLDS: usize = 10;
const FEWEST_PER_CLASS: usize = 5;

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum TrainingError {
    #[error("no photo has a type to learn from; give a table with the columns id and event_type")]
    NoLabels,
    #[error("every labelled photo has the type “{0}”; training needs at least two types")]
    OneClass(String),
    #[error("too few examples: at least two types need {FEWEST_PER_CLASS} photos with {0} each, but there are {1}")]
    TooFew(String, String),
    #[error("too few of the labelled pictures can be decoded: at least two types need {FEWEST_PER_CLASS} each")]
    TooFewReadable,
    #[error(
        "a composite model needs at least two types that have {FEWEST_PER_CLASS} texts and {FEWEST_PER_CLASS} pictures each"
    )]
    NoPairs,
    #[error("the labelled pictures are past the limit of {0}")]
    TooManyPictures(usize),
    #[error("there are {0} types, and the limit is {MOST_CLASSES}; is that column really the type?")]
    TooManyClasses(usize),
    #[error("the fold column has {0} different values; it needs from 2 to {MOST_FOLDS}")]
    FoldCount(usize),
    #[error("too few examples to test on: folds are {0}, and at least two types need photos in two of them")]
    NotSpread(String),
}

pub struct Example<'a> {
    pub photo: u32,
    pub has_text: bool,
    /// One that can be decoded, going by its kind.
    pub has_picture: bool,
    /// Its cell in the `source` column.
    pub origin: &'a str,
    pub class: usize,
    pub fold: usize,
    /// The label file that it comes from.
    pub source: usize,
    /// Its true event within that file, if the file gives one.
    pub event: Option<u32>,
    /// One user's many photos of a type are not independent, so together they count as the root of their number.
    /// That is multiplied by the source's weight; at 0 a photo is scored but never trained on.
    pub weight: f32,
}

impl Example<'_> {
    pub fn is_only_a_picture(&self) -> bool {
        self.has_picture && !self.has_text
    }
}

pub struct Examples<'a> {
    pub photos: &'a Collection,
    pub classes: Vec<String>,
    /// Each label file's name and weight.
    pub sources: Vec<(String, f32)>,
    /// In an order that neither that of the input nor its location changes.
    pub list: Vec<Example<'a>>,
    pub fold_names: Vec<String>,
    /// What keeps photos together in a fold.
    pub folded_by: &'static str,
}

impl<'a> Examples<'a> {
    /// `weight_of` takes a label file's name.
    pub fn of(library: &'a Library, kind: Kind, weight_of: impl Fn(&str) -> f32) -> Result<Self, TrainingError> {
        let (photos, files) = (&*library.photos, &library.label_files);
        // The truth comes first. A result of our own is no source of labels, unless the user says that it is.
        let teaches = |file: &LabelFile| file.role.map_or(!file.labels.is_our_result, |role| role == Role::Truth);
        let mut teachers: Vec<_> = files.iter().enumerate().filter(|(_, file)| teaches(file)).collect();
        teachers.sort_by_key(|(_, file)| file.role.is_none());
        let cell = |photo: u32, column: fn(&Labels) -> &LabelColumn| {
            let rows = teachers.iter().filter_map(|&(source, file)| Some((source, file.row_of_photo[photo as usize]?)));
            rows.map(|(source, row)| (column(&files[source].labels).get(row), source, row))
                .find(|(cell, ..)| !cell.is_empty())
        };
        let mut typed: Vec<_> = photos.all().filter_map(|photo| Some((photo, cell(photo, Labels::types)?))).collect();
        // An undated picture's key holds its path, and moving a folder must not change the folds.
        let identity = |photo: u32| {
            let undated = library.pictures.of(photo).filter(|_| photos.time(photo).is_none());
            undated.map_or(photos.keys[photo as usize], |picture| picture.content)
        };
        typed.sort_unstable_by_key(|&(photo, _)| (identity(photo), photos.ids.get(photo), photos.keys[photo as usize]));
        let sources: Vec<_> = files.iter().map(|file| (file.name.clone(), weight_of(&file.name))).collect();
        let has_text = |photo: u32| {
            let Photo { title, description, tags, .. } = photos.photo(photo);
            [if is_file_name(title) { "" } else { title }, description, tags]
                .iter()
                .any(|text| text.contains(char::is_alphabetic))
        };
        let has_picture = |photo: u32| library.pictures.decodable(photo).is_some();
        let (uses_text, uses_pixels) =
            (kind.text_features().is_some(), kind.uses_pixels() && !library.pictures.is_empty());
        let is_usable = |photo: u32| (uses_text && has_text(photo)) || (uses_pixels && has_picture(photo));
        let needs = [("text", uses_text), ("a picture", uses_pixels || !uses_text)]
            .into_iter()
            .filter(|need| need.1)
            .map(|need| need.0);
        let needs = needs.collect::<Vec<_>>().join(" or ");
        let classes_of = |typed: &[(u32, (&str, usize, u32))]| {
            classes(
                typed.iter().map(|&(photo, (class, source, _))| (class, sources[source].1 > 0.0 && is_usable(photo))),
                &needs,
            )
        };
        classes_of(&typed)?;
        // A model for one half is not tested on photos that have only the other.
        typed.retain(|&(photo, _)| is_usable(photo) || (uses_text && !has_picture(photo)));
        let classes = classes_of(&typed)?;
        let example = |&(photo, (class, source, row)): &(u32, (&str, usize, u32))| Example {
            photo,
            has_text: has_text(photo),
            has_picture: has_picture(photo),
            origin: files[source].labels.origins.get(row),
            class: classes.iter().position(|own| own == class).unwrap_or_default(),
            fold: 0,
            source,
            event: Some(files[source].labels.events.of_row[row as usize]).filter(|&event| event != 0),
            weight: sources[source].1,
        };
        let mut list: Vec<Example> = typed.iter().map(example).collect();

        let users: BTreeSet<u32> =
            list.iter().map(|of| photos.users[of.photo as usize]).filter(|&user| user != UNKNOWN_USER).collect();
        let by_user = users.len() > 1;
        // A folder of pictures is rarely one person's work just because it names nobody.
        let user = |of: &Example| {
            Some(photos.users[of.photo as usize])
                .filter(|&user| user != UNKNOWN_USER && !(user == OWNER && of.has_picture))
        };
        let group = |of: &Example| match (user(of).filter(|_| by_user), photos.time(of.photo)) {
            (Some(user), _) => photos.user_names.hash_of(user),
            (_, Some(time)) => hash(&time.div_euclid(DAY).to_le_bytes(), 0),
            (_, None) => identity(of.photo),
        };
        let groups: Vec<u64> = list.iter().map(group).collect();
        let mut alike = HashMap::<(u64, usize), f32>::new();
        list.iter().zip(&groups).for_each(|(of, &group)| *alike.entry((group, of.class)).or_default() += 1.0);
        list.iter_mut().zip(&groups).for_each(|(of, &group)| of.weight /= alike[&(group, of.class)].sqrt());

        let given: Vec<Option<&str>> =
            list.iter().map(|of| cell(of.photo, |labels| &labels.folds).map(|(fold, ..)| fold)).collect();
        let names: Vec<&str> = given.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
        if names.len() == 1 || names.len() > MOST_FOLDS {
            return Err(TrainingError::FoldCount(names.len()));
        }
        let fold_count =
            if names.is_empty() { FOLDS.min(groups.iter().collect::<BTreeSet<_>>().len()) } else { names.len() };
        let dealt = deal(
            list.iter()
                .zip(&groups)
                .zip(&given)
                .filter(|(_, given)| given.is_none())
                .map(|((of, &group), _)| (group, of)),
            fold_count,
        );
        for ((of, group), given) in list.iter_mut().zip(groups).zip(given) {
            of.fold = given.map_or_else(|| dealt[&group], |name| names.partition_point(|&other| other < name));
        }
        let folded_by = if !names.is_empty() {
            "as given"
        } else if by_user {
            "by user"
        } else if list.iter().all(|of| photos.time(of.photo).is_none()) {
            "by photo, since there are neither two known users nor dates"
        } else {
            "by day, since there are not two known users"
        };
        let placed: BTreeSet<(usize, usize)> =
            list.iter().filter(|of| of.weight > 0.0).map(|of| (of.class, of.fold)).collect();
        if Vec::from_iter(placed).chunk_by(|a, b| a.0 == b.0).filter(|folds| folds.len() > 1).count() < 2 {
            return Err(TrainingError::NotSpread(folded_by.to_owned()));
        }
        let fold_names = (0..fold_count)
            .map(|fold| names.get(fold).map_or_else(|| fold.to_string(), |&name| name.to_owned()))
            .collect();
        Ok(Self { photos, classes, sources, list, fold_names, folded_by })
    }

    /// Whether the examples with these indexes could train a model.
    pub fn are_enough(&self, is_wanted: impl Fn(usize) -> bool) -> bool {
        let mut counts = vec![0; self.classes.len()];
        self.list
            .iter()
            .enumerate()
            .filter(|&(index, of)| of.weight > 0.0 && is_wanted(index))
            .for_each(|(_, of)| counts[of.class] += 1);
        counts.into_iter().filter(|&count| count >= FEWEST_PER_CLASS).count() >= 2
    }

    /// The examples of each true event. The first has its commonest class.
    pub fn events(&self) -> Vec<Vec<usize>> {
        let mut numbers = HashMap::new();
        let mut events: Vec<Vec<usize>> = Vec::new();
        for (index, of) in self.list.iter().enumerate().filter(|(_, of)| of.event.is_some()) {
            let number = *numbers.entry((of.source, of.event)).or_insert(events.len());
            events.resize(events.len().max(number + 1), Vec::new());
            events[number].push(index);
        }
        for members in &mut events {
            let mut counts = vec![0; self.classes.len()];
            members.iter().for_each(|&index| counts[self.list[index].class] += 1);
            members.sort_by_key(|&index| std::cmp::Reverse(counts[self.list[index].class]));
        }
        events
    }
}

/// The benchmark's types first. Takes each label, and whether its photo has what the model `needs`.
fn classes<'a>(labels: impl Iterator<Item = (&'a str, bool)>, needs: &str) -> Result<Vec<String>, TrainingError> {
    let mut usable = BTreeMap::<&str, usize>::new();
    labels.for_each(|(class, is_usable)| *usable.entry(class).or_default() += usize::from(is_usable));
    let mut classes: Vec<String> = usable.keys().map(|&class| class.to_owned()).collect();
    classes.sort_by_key(|class| EVENT_TYPES.iter().position(|known| known == class).unwrap_or(EVENT_TYPES.len()));
    match classes.len() {
        0 => Err(TrainingError::NoLabels),
        1 => Err(TrainingError::OneClass(classes.remove(0))),
        count if count > MOST_CLASSES => Err(TrainingError::TooManyClasses(count)),
        _ if usable.values().filter(|&&count| count >= FEWEST_PER_CLASS).count() < 2 => Err(TrainingError::TooFew(
            needs.to_owned(),
            usable.iter().take(10).map(|(class, count)| format!("{count} of “{class}”")).collect::<Vec<_>>().join(", "),
        )),
        _ => Ok(classes),
    }
}

/// Deals whole groups out, the largest first, each to the fold that has least of its first class from its source.
fn deal<'a>(examples: impl Iterator<Item = (u64, &'a Example<'a>)>, fold_count: usize) -> HashMap<u64, usize> {
    let mut groups = BTreeMap::<u64, (usize, (usize, usize))>::new();
    examples.for_each(|(group, of)| groups.entry(group).or_insert((0, (of.source, of.class))).0 += 1);
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_key(|&(_, (size, _))| std::cmp::Reverse(size));
    let mut filled = HashMap::<(usize, usize), Vec<usize>>::new();
    let place = |(group, (size, kind))| {
        let filled = filled.entry(kind).or_insert_with(|| vec![0; fold_count]);
        // Each class starts at another fold, or the first would get every class's largest group.
        let fold = (0..fold_count)
            .map(|fold| (fold + kind.1) % fold_count)
            .min_by_key(|&fold| filled[fold])
            .unwrap_or_default();
        filled[fold] += size;
        (group, fold)
    };
    groups.into_iter().map(place).collect()
}
