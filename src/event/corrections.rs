//! What the user has put right. A corrected event is kept as the keys of its photos, so it outlasts any clustering.

use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::Events;
use crate::collection::{Collection, Lists, Tally};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrected {
    /// In order. Some may be of photos that are excluded just now.
    pub keys: Vec<u64>,
    pub name: Option<String>,
    pub event_type: Option<String>,
}

/// No photo is in two of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Corrections(Vec<Arc<Corrected>>);

/// A cluster, once corrections are applied.
pub(super) enum Regrouped {
    Untouched(u32),
    /// A corrected event, or what such events leave of a cluster.
    Changed(Vec<u32>, Option<Arc<Corrected>>),
}

impl FromIterator<Corrected> for Corrections {
    fn from_iter<I: IntoIterator<Item = Corrected>>(events: I) -> Self {
        let tidied = |mut event: Corrected| {
            event.keys.sort_unstable();
            event.keys.dedup();
            (!event.keys.is_empty()).then(|| Arc::new(event))
        };
        Self(events.into_iter().filter_map(tidied).collect())
    }
}

impl Corrections {
    pub fn iter(&self) -> impl Iterator<Item = &Corrected> {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A corrected event keeps its photos. Any other photo of their clusters, such as one added since, joins it only
    /// if at least half of the cluster was corrected.
    pub(super) fn regroup(&self, photos: &Collection, clusters: &Lists) -> Vec<Regrouped> {
        if self.is_empty() {
            return (0..clusters.len() as u32).map(Regrouped::Untouched).collect();
        }
        let numbered = (0..).zip(&self.0).flat_map(|(number, event)| event.keys.iter().map(move |&key| (key, number)));
        let (corrected_of_key, mut tally): (HashMap<u64, u32>, _) = (numbered.collect(), Tally::default());
        let corrected = |photo: u32| corrected_of_key.get(&photos.keys[photo as usize]).copied();
        let (mut regrouped, mut members) = (Vec::new(), vec![Vec::new(); self.len()]);
        for (cluster, own) in (0..).zip(clusters.iter()) {
            own.iter().filter_map(|&photo| corrected(photo)).for_each(|event| tally.add(event, 1));
            let Some((most, _)) = tally.drain().into_iter().max_by_key(|&(_, count)| count) else {
                regrouped.push(Regrouped::Untouched(cluster));
                continue;
            };
            let rest: Vec<u32> = own.iter().copied().filter(|&photo| corrected(photo).is_none()).collect();
            let taker = (2 * rest.len() <= own.len()).then_some(most);
            for &photo in own {
                corrected(photo).or(taker).into_iter().for_each(|event| members[event as usize].push(photo));
            }
            regrouped.extend(taker.is_none().then_some(Regrouped::Changed(rest, None)));
        }
        let corrected = members.into_iter().zip(&self.0).filter(|(members, _)| !members.is_empty());
        regrouped.extend(corrected.map(|(members, event)| Regrouped::Changed(members, Some(event.clone()))));
        regrouped
    }

    pub fn rekeyed(&self, new_keys: &HashMap<u64, u64>) -> Self {
        let rekeyed = |event: &Corrected| Corrected {
            keys: event.keys.iter().map(|key| *new_keys.get(key).unwrap_or(key)).collect(),
            ..event.clone()
        };
        self.iter().map(rekeyed).collect()
    }

    /// These, with others that were made elsewhere. Where both hold a photo, these count.
    pub fn and(&self, others: &Self) -> Self {
        let own: hashbrown::HashSet<u64> = self.0.iter().flat_map(|event| event.keys.iter().copied()).collect();
        let rest = |event: &Arc<Corrected>| Corrected {
            keys: event.keys.iter().copied().filter(|key| !own.contains(key)).collect(),
            ..Corrected::clone(event)
        };
        Self(
            self.0
                .iter()
                .cloned()
                .chain(others.0.iter().map(rest).filter(|event| !event.keys.is_empty()).map(Arc::new))
                .collect(),
        )
    }
}

/// Makes the next corrections from the events as they stand.
pub struct Corrector<'a> {
    pub photos: &'a Collection,
    pub events: &'a Events,
    pub corrections: &'a Corrections,
}

impl Corrector<'_> {
    fn confirmed(&self, event: u32) -> Corrected {
        let mut confirmed = self.events.list[event as usize].corrected.as_deref().cloned().unwrap_or_default();
        confirmed.keys.extend(self.events.members.get(event).iter().map(|&photo| self.photos.keys[photo as usize]));
        confirmed
    }

    fn replacing(&self, events: &[u32], new: impl IntoIterator<Item = Corrected>) -> Corrections {
        let old: Vec<_> =
            events.iter().filter_map(|&event| self.events.list[event as usize].corrected.as_ref()).collect();
        let kept = self.corrections.0.iter().filter(|event| !old.iter().any(|old| Arc::ptr_eq(old, event))).cloned();
        Corrections(kept.chain(Corrections::from_iter(new).0).collect())
    }

    pub fn changed(&self, event: u32, change: impl FnOnce(&mut Corrected)) -> Corrections {
        let mut confirmed = self.confirmed(event);
        change(&mut confirmed);
        self.replacing(&[event], [confirmed])
    }

    pub fn merged(&self, kept: u32, other: u32) -> Corrections {
        let [one, two] = [kept, other].map(|event| self.confirmed(event));
        let whole = Corrected {
            keys: [one.keys, two.keys].concat(),
            name: one.name.or(two.name),
            event_type: one.event_type.or(two.event_type),
        };
        self.replacing(&[kept, other], [whole])
    }

    /// To the event `to`, or else to a new one.
    pub fn moved(&self, moved: &[u32], to: Option<u32>) -> Corrections {
        let mut events: Vec<u32> = moved
            .iter()
            .map(|&photo| self.events.of_photo[photo as usize])
            .filter(|&event| Some(event) != to)
            .collect();
        events.sort_unstable();
        events.dedup();
        let keys: hashbrown::HashSet<u64> = moved.iter().map(|&photo| self.photos.keys[photo as usize]).collect();
        let mut changed: Vec<Corrected> = events.iter().map(|&event| self.confirmed(event)).collect();
        changed.iter_mut().for_each(|event| event.keys.retain(|key| !keys.contains(key)));
        let mut target = to.map(|to| self.confirmed(to)).unwrap_or_default();
        target.keys.extend(keys);
        events.extend(to);
        self.replacing(&events, changed.into_iter().chain([target]))
    }

    /// Leaves the event to the clustering again.
    pub fn released(&self, event: u32) -> Corrections {
        self.replacing(&[event], [])
    }
}
