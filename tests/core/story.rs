//! Made-up collections, told outing by outing.

use std::collections::{BTreeMap, BTreeSet};

use eventshed::{
    cluster::Settings,
    collection::{MINUTE, Time, wall_seconds},
    pipeline::Analysis,
};

use crate::support::{analyse, load};

pub const BRISTOL: (f64, f64) = (51.4545, -2.5879);
pub const LEEDS: (f64, f64) = (53.8008, -1.5491);
pub const ROME: (f64, f64) = (41.8967, 12.4822);
pub const FLORENCE: (f64, f64) = (43.7696, 11.2558);

pub fn north_of((lat, lon): (f64, f64), kilometres: f64) -> (f64, f64) {
    (lat + kilometres / 111.2, lon)
}

/// Some photos by one user, eight minutes apart.
#[derive(Clone, Default)]
pub struct Outing {
    event: String,
    user: String,
    taken: String,
    uploaded: String,
    place: Option<(f64, f64)>,
    title: String,
    tags: String,
    album: String,
    photos: i64,
}

pub fn outing(event: impl ToString, user: impl ToString, taken: impl ToString) -> Outing {
    Outing {
        event: event.to_string(),
        user: user.to_string(),
        taken: taken.to_string(),
        photos: 6,
        ..Outing::default()
    }
}

impl Outing {
    pub fn at(self, place: (f64, f64)) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn titled(self, title: impl ToString) -> Self {
        Self { title: title.to_string(), ..self }
    }

    pub fn tagged(self, tags: impl ToString) -> Self {
        Self { tags: tags.to_string(), ..self }
    }

    pub fn in_album(self, album: &str) -> Self {
        Self { album: album.to_owned(), ..self }
    }

    pub fn uploaded(self, time: impl ToString) -> Self {
        Self { uploaded: time.to_string(), ..self }
    }

    pub fn photos(self, photos: i64) -> Self {
        Self { photos, ..self }
    }
}

pub struct Story {
    pub analysis: Analysis,
    /// By photo.
    events: Vec<String>,
}

impl Story {
    /// If every user is `me`, the file has no user column.
    pub fn of(outings: impl IntoIterator<Item = Outing>) -> Self {
        let outings: Vec<Outing> = outings.into_iter().collect();
        let user_column = if outings.iter().all(|outing| outing.user == "me") { "camera" } else { "user" };
        let (mut table, mut events) =
            (format!("id,{user_column},taken,uploaded,lat,lon,title,tags,album\n"), Vec::new());
        for Outing { event, user, taken, uploaded, place, title, tags, album, photos } in outings {
            for photo in 0..photos {
                let start = taken.contains(':').then(|| wall_seconds(taken.parse().unwrap()).unwrap());
                let taken = start.map_or(taken.clone(), |start| Time::local(start + 8 * MINUTE * photo).to_string());
                let place =
                    place.map_or(",".to_owned(), |(lat, lon)| format!("{lat},{}", lon + 0.0001 * (photo % 3) as f64));
                let title = if title.is_empty() { format!("IMG_{}", 1000 + events.len()) } else { title.clone() };
                table += &format!("{},{user},{taken},{uploaded},{place},{title},{tags}|,{album}\n", events.len());
                events.push(event.clone());
            }
        }
        Self { analysis: analyse(load(&table), Settings::default()), events }
    }

    /// The number of the event that holds the first photo of one told of.
    pub fn event(&self, name: &str) -> u32 {
        self.analysis.events.of_photo[self.events.iter().position(|own| own == name).unwrap()]
    }

    #[track_caller]
    pub fn assert_found(self) -> Self {
        let mut found = BTreeMap::<u32, BTreeSet<&str>>::new();
        self.analysis
            .events
            .of_photo
            .iter()
            .zip(&self.events)
            .for_each(|(&event, told)| _ = found.entry(event).or_default().insert(told));
        let mut found: Vec<Vec<&str>> = found.into_values().map(Vec::from_iter).collect();
        found.sort();
        let told: BTreeSet<&str> = self.events.iter().map(String::as_str).collect();
        assert_eq!(
            found,
            told.into_iter().map(|event| vec![event]).collect::<Vec<_>>(),
            "{:?}",
            (
                self.users_by_event(),
                self.analysis.explainer().joins(&self.analysis.events.clustering.joins, 0).collect::<Vec<_>>()
            )
        );
        self
    }

    fn users_by_event(&self) -> Vec<BTreeSet<&str>> {
        let photos = self.analysis.photos();
        self.analysis
            .events
            .members
            .iter()
            .map(|members| members.iter().filter_map(|&photo| photos.photo(photo).user).collect())
            .collect()
    }
}

/// Five users over three days, at stages up to 800 m apart, each in their own words.
pub fn festival(year: i32) -> Vec<Outing> {
    let words = [
        "lanternfest|night|lights",
        "lanternfest|bristol",
        "Lantern Fest|parade|canon",
        "lanternfest|harbour|boats",
        "festival|lanternfest",
    ];
    let visits = [(0, 7), (0, 8), (1, 7), (1, 9), (2, 8), (3, 9), (4, 8), (4, 9)];
    let visit = |(user, day): (usize, i32)| {
        let visit =
            outing(format!("festival {year}"), format!("fan{user}"), format!("{year}-12-0{day} {}:00", 17 + user));
        visit.at(north_of(BRISTOL, 0.2 * user as f64)).tagged(words[user]).uploaded(format!("{year}-12-1{user} 12:00"))
    };
    visits.map(visit).to_vec()
}
