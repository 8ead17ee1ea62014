//! `eventshed fit`: rebuilds the shipped tables, and what the default clustering has learned.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{disk, failure_in, output::Output, terminal::Terminal};
use crate::{
    classify::{
        Model,
        text::{Ontology, Tagger},
    },
    cluster::{
        Grain, UtImage,
        clues::{Clues, CommonWords, Terms},
        default::fit::{self, Known, Lesson},
    },
    collection::{NON_EVENT, Place, Towns, ZoneMap, calendar},
    import::Library,
    pipeline::Failure,
    score::{EventScores, Membership},
    shelf::{BuiltIn, Shelf},
};

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Pack the gazetteer, from lines of name, latitude, longitude, population and GeoNames feature code with tabs between
    Towns {
        list: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
    /// Pack the outlines of countries, from TopoJSON
    Outlines {
        topojson: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
    /// Pack the time zone of each tenth of a degree, from lines of names
    Zones {
        grid: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
    /// Pack Brill's lexicon, his rules for spelling and his rules for context
    Tagger {
        #[arg(num_args = 3, required = true)]
        files: Vec<PathBuf>,
        #[arg(long)]
        out: PathBuf,
    },
    /// Derive the classes of words from the folder of WordNet's database
    Ontology {
        wordnet: PathBuf,
        #[arg(long)]
        out: PathBuf,
    },
    /// Learn the codebook of visual words, and the principal axes of the encoder's features
    Lenses(super::fit_lenses::Arguments),
    /// Move a model's half for pixels to a file of its own
    Halves {
        model: PathBuf,
        #[arg(long)]
        pixels_out: PathBuf,
    },
    /// Learn which words are common among photos at large
    Words {
        /// One collection each
        #[arg(required = true)]
        collections: Vec<PathBuf>,

        #[arg(long)]
        out: PathBuf,
    },
    /// Learn the odds that two groups are one event. Without --out, cross-validate by year instead
    Links {
        /// Photos and their truth, once for each collection
        #[arg(long, num_args = 2, required = true, value_names = ["PHOTOS", "TRUTH"])]
        collection: Vec<PathBuf>,
        /// Also score without the events whose name starts so
        #[arg(long, value_name = "PREFIX", default_value = "")]
        without: String,
        #[arg(long)]
        out: Option<PathBuf>,
    },
}

pub async fn run(arguments: Arguments, terminal: &Terminal) -> Result<(), Failure> {
    match arguments {
        Arguments::Towns { list, out } => {
            Output::to(Some(&out))?.write(&Towns::pack(read(&list)?.lines().filter_map(town).collect()))
        }
        Arguments::Outlines { topojson, out } => Output::to(Some(&out))?
            .write(&super::fit_outlines::pack(&read(&topojson)?).map_err(|error| failure_in(&topojson, error))?),
        Arguments::Zones { grid, out } => Output::to(Some(&out))?.write(&ZoneMap::pack(&read(&grid)?)),
        Arguments::Tagger { files, out } => {
            Output::to(Some(&out))?.write(&Tagger::pack(&read(&files[0])?, &read(&files[1])?, &read(&files[2])?))
        }
        Arguments::Ontology { wordnet, out } => {
            let (data, index) = (read(&wordnet.join("data.noun"))?, read(&wordnet.join("index.noun"))?);
            Output::to(Some(&out))?.write(&Ontology::pack(&data, &index, &*BuiltIn.towns().await?))
        }
        Arguments::Lenses(arguments) => super::fit_lenses::run(arguments, terminal).await,
        Arguments::Halves { model: path, pixels_out } => {
            let mut text = Model::from_bytes(&std::fs::read(&path)?).map_err(|error| failure_in(&path, error))?;
            let mut pixels = text.clone();
            (text.pixels, pixels.text) = (None, None);
            Output::to(Some(&pixels_out))?.write(&pixels.to_bytes())?;
            Output::to(Some(&path))?.write(&text.to_bytes())
        }
        Arguments::Words { collections, out } => {
            let towns = BuiltIn.towns().await?;
            let mut loaded = Vec::new();
            for path in collections {
                let photos = disk::load(&[path], terminal).await?.photos;
                loaded.push((Terms::of(&photos), photos));
            }
            Output::to(Some(&out))?.write(&CommonWords::learn(
                &loaded.iter().map(|(terms, photos)| (&**photos, terms)).collect::<Vec<_>>(),
                &towns,
            ))
        }
        Arguments::Links { collection, without, out } => {
            let mut sets = Vec::new();
            for paths in collection.chunks(2) {
                sets.push(LabelledSet::load(paths, false, terminal).await?);
                sets.push(LabelledSet::load(paths, true, terminal).await?);
            }
            let text = match out {
                Some(_) => {
                    fit::fit(&sets.iter().map(|set| set.lesson(None)).collect::<Vec<_>>(), terminal).await?.to_table()
                }
                None => cross_validate(&sets, &without, terminal).await?,
            };
            terminal.clear();
            Output::to(out.as_deref())?.write(text.as_bytes())
        }
    }
}

fn read(path: &Path) -> Result<String, Failure> {
    std::fs::read_to_string(path).map_err(|error| failure_in(path, error))
}

/// None for a district of a town, which GeoNames marks as PPLX or numbers.
fn town(line: &str) -> Option<(&str, Place, u32)> {
    let [name, lat, lon, population, code] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
    let is_district = code == "PPLX" || code == "PPLA5" || name.contains(|letter: char| letter.is_ascii_digit());
    (!is_district).then_some((name, Place::new(lat.parse().ok()?, lon.parse().ok()?)?, population.parse().ok()?))
}

struct LabelledSet {
    name: String,
    library: Library,
    clues: Clues,
    /// Each photo's label, with the year in which most of that event or run was taken.
    labels: Vec<Option<(Known, i16)>>,
}

impl LabelledSet {
    /// `thins_places` takes half the users' places away, or weights would never meet photos without one.
    async fn load(paths: &[PathBuf], thins_places: bool, terminal: &Terminal) -> Result<Self, Failure> {
        let mut library = disk::load(paths, terminal).await?;
        let photos = std::rc::Rc::make_mut(&mut library.photos);
        for photo in photos.all().filter(|_| thins_places) {
            if photos.source(photo).is_multiple_of(2) {
                photos.places[photo as usize] = None;
            }
        }
        let truth = library.truth().ok_or_else(|| failure_in(&paths[1], "it is not a truth file"))?;
        let (photos, events) = (&library.photos, &truth.labels.events);
        let event_of = |photo: u32| truth.row_of_photo[photo as usize].map(|row| (events.of_row[row as usize], row));
        let mut times = vec![Vec::new(); events.names.count()];
        photos
            .all()
            .filter_map(|photo| event_of(photo).zip(photos.time(photo)))
            .for_each(|((event, _), time)| times[event as usize].push(time));
        times.iter_mut().for_each(|times| times.sort_unstable());
        let label = |(event, row): (u32, u32)| {
            let known =
                if truth.labels.types().get(row) == NON_EVENT { Known::Everyday(event) } else { Known::Event(event) };
            let times = &times[event as usize];
            (known, times.get(times.len() / 2).map_or(0, |&time| calendar(time).year()))
        };
        let labels = photos.all().map(|photo| event_of(photo).map(label)).collect();
        let clues = Clues::of(photos, &UtImage::of(photos), terminal).await?;
        Ok(Self {
            name: format!("{}{}", paths[0].display(), if thins_places { ", half without places" } else { "" }),
            library,
            clues,
            labels,
        })
    }

    fn lesson(&self, held_out: Option<i16>) -> Lesson<'_> {
        let known = |label: &Option<(Known, i16)>| {
            label.map_or(Known::Nothing, |(known, year)| if Some(year) == held_out { Known::HeldOut } else { known })
        };
        Lesson { photos: &self.library.photos, clues: &self.clues, known: self.labels.iter().map(known).collect() }
    }
}

/// Each year's events are scored, in the crowd, on a run of the whole collection with weights that never saw them.
async fn cross_validate(sets: &[LabelledSet], without: &str, terminal: &Terminal) -> Result<String, Failure> {
    let years: std::collections::BTreeSet<i16> =
        sets.iter().flat_map(|set| set.labels.iter().flatten().map(|&(_, year)| year)).collect();
    let mut pooled: Vec<Vec<Membership>> = vec![Vec::new(); sets.len()];
    for year in years {
        let lessons: Vec<Lesson> = sets.iter().map(|set| set.lesson(Some(year))).collect();
        let weights = fit::fit(&lessons, terminal).await?;
        for ((set, lesson), pooled) in sets.iter().zip(&lessons).zip(&mut pooled) {
            let clustering = fit::apply(lesson, &weights, Grain::default().threshold(), terminal).await?;
            let first_cluster = pooled.last().map_or(0, |last| last.cluster + 1);
            for (cluster, members) in (first_cluster..).zip(clustering.members.iter()) {
                pooled.extend(members.iter().map(|&photo| match set.labels[photo as usize] {
                    Some((Known::Event(event), own_year)) if own_year == year => {
                        Membership { event: Some(event), cluster }
                    }
                    _ => Membership { event: None, cluster },
                }));
            }
        }
    }
    let scores = sets.iter().zip(pooled).map(|(set, mut pooled)| {
        let all = EventScores::of(&pooled);
        let is_left_out = |event: &u32| {
            set.library.truth().is_some_and(|truth| truth.labels.events.names.get(*event).starts_with(without))
        };
        pooled.iter_mut().for_each(|photo| _ = photo.event.take_if(|event| is_left_out(event)));
        json!({"photos": set.name, "all": all, "without": EventScores::of(&pooled)})
    });
    Ok(format!("{:#}\n", json!(scores.collect::<Vec<_>>())))
}
