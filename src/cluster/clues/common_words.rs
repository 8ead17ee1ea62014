//! How common each term is among photos at large. A small collection cannot show that `live` says less than a band's
//! name; this table can. It holds hashes, not words.

use hashbrown::HashMap;

use super::{Profile, Terms, stem};
use crate::collection::{Collection, Towns, hash, words};

/// The first bytes of a term's hash, and one with its commonness in the high bits and, in the lowest, whether it is a city.
const ENTRY: usize = 5;
/// A term that this share of all users have used is taken to turn up every week.
const EVERYDAY_SHARE: f32 = 0.02;
const SMALLEST_CITY: u32 = 50_000;
const FEWEST_USERS: u32 = 12;

#[derive(Clone, Copy, Default)]
pub struct Generally {
    /// From 0 to 1.
    pub commonness: f32,
    pub is_city: bool,
}

pub struct CommonWords<'a>(&'a [[u8; ENTRY]]);

impl CommonWords<'_> {
    pub fn shipped() -> Self {
        Self(include_bytes!("../../../www/models/common-words.bin").as_chunks().0)
    }

    /// For each of `hashes`, which are in order.
    pub fn of_sorted(&self, hashes: &[u64]) -> Vec<Generally> {
        let mut entries = self.0.iter().peekable();
        let commonness = |hash: &u64| {
            let key = &hash.to_be_bytes()[..ENTRY - 1];
            while entries.next_if(|entry| &entry[..ENTRY - 1] < key).is_some() {}
            entries.peek().filter(|entry| entry.starts_with(key)).map_or_else(Generally::default, |[.., last]| {
                Generally { commonness: f32::from(last / 2) / 127.0, is_city: last % 2 == 1 }
            })
        };
        hashes.iter().map(commonness).collect()
    }

    /// The table for some collections: each term's highest share of users in any of them.
    pub fn learn(collections: &[(&Collection, &Terms)], towns: &Towns) -> Vec<u8> {
        // A city's name is on all kinds of photos from there.
        let city = |name: &str| (hash(stem(&words::run_together(name)).as_bytes(), 0), EVERYDAY_SHARE / 2.0);
        let mut shares: std::collections::BTreeMap<u64, f32> = towns.names_above(SMALLEST_CITY).map(city).collect();
        let cities: hashbrown::HashSet<u64> = towns.names_above(2 * SMALLEST_CITY).map(|name| city(name).0).collect();
        for &(photos, terms) in collections {
            let mut by_user = HashMap::<u64, Vec<u32>>::new();
            photos.all().for_each(|photo| by_user.entry(photos.source(photo)).or_default().push(photo));
            let (mut users_with, mut scratch) = (vec![0; terms.count()], Default::default());
            for own in by_user.values() {
                let used = Profile::of_burst(photos, terms, own, &mut scratch).terms;
                used.terms().for_each(|term| users_with[term as usize] += 1);
            }
            for (&hash, &users) in terms.hashes.iter().zip(&users_with).filter(|&(_, &users)| users >= FEWEST_USERS) {
                let share = shares.entry(hash).or_default();
                *share = share.max(users as f32 / by_user.len() as f32);
            }
        }
        let entry = |(hash, share): (u64, f32)| {
            [
                &hash.to_be_bytes()[..ENTRY - 1],
                &[(255.0 * share / EVERYDAY_SHARE) as u8 & !1 | u8::from(cities.contains(&hash))],
            ]
            .concat()
        };
        shares.into_iter().flat_map(entry).collect()
    }
}
