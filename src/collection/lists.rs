//! Many short lists in one allocation.

use serde::{Deserialize, Serialize};

use super::Room;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lists<T = u32> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    #[inline]
    pub fn get(&self, index: u32) -> &[T] {
        &self.items[self.range(index)]
    }

    pub fn get_mut(&mut self, index: u32) -> &mut [T] {
        let range = self.range(index);
        &mut self.items[range]
    }

    /// Where one list lies in [`Lists::items`].
    #[inline]
    pub fn range(&self, index: u32) -> std::ops::Range<usize> {
        let index = index as usize;
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start as usize..self.ends[index] as usize
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len() as u32).map(|index| self.get(index))
    }

    pub fn make_room(&mut self, room: Room) {
        room.make_in(&mut self.items);
        room.make_in(&mut self.ends);
    }

    /// For lists that come from a file.
    pub fn is_sound(&self) -> bool {
        self.ends.is_sorted() && self.ends.last().map_or(0, |&end| end as usize) == self.items.len()
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }

    pub fn ends(&self) -> &[u32] {
        &self.ends
    }
}

impl Lists {
    /// For lists that share out the numbers below `count`: the list that holds each.
    pub fn list_of_each(&self, count: usize) -> Vec<u32> {
        let mut lists = vec![0; count];
        (0..).zip(self.iter()).for_each(|(list, items)| items.iter().for_each(|&item| lists[item as usize] = list));
        lists
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts `(list, item)` pairs into `count` lists in linear time. Each list keeps the order of the pairs.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut ends = vec![0u32; count];
        in_batches(pairs.clone(), |(list, _)| ends[list as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut items = vec![T::default(); total as usize];
        in_batches(pairs, |(list, item)| {
            items[ends[list as usize] as usize] = item;
            ends[list as usize] += 1;
        });
        Self { items, ends }
    }
}

impl<T, List: IntoIterator<Item = T>> FromIterator<List> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = List>>(lists: I) -> Self {
        let mut all = Self::default();
        in_batches(lists, |list| all.push(list));
        all.make_room(Room::GiveBack);
        all
    }
}

/// A set of small numbers that empties in constant time.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    marks: Vec<u32>,
    round: u32,
}

impl Seen {
    pub fn clear(&mut self) {
        self.round += 1;
    }

    /// True if `item` is new.
    #[inline]
    pub fn insert(&mut self, item: u32) -> bool {
        if item as usize >= self.marks.len() {
            self.marks.resize((item as usize + 1).next_power_of_two(), u32::MAX);
        }
        std::mem::replace(&mut self.marks[item as usize], self.round) != self.round
    }

    #[inline]
    pub fn contains(&self, item: u32) -> bool {
        self.marks.get(item as usize) == Some(&self.round)
    }
}

/// Counts small numbers, and empties in time proportional to how many it met.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    counts: Vec<u32>,
    met: Vec<u32>,
}

impl Tally {
    #[inline]
    pub fn add(&mut self, item: u32, count: u32) {
        if item as usize >= self.counts.len() {
            self.counts.resize((item as usize + 1).next_power_of_two(), 0);
        }
        let total = &mut self.counts[item as usize];
        if *total == 0 && count > 0 {
            self.met.push(item);
        }
        *total += count;
    }

    /// Each item with its count, in the order first met.
    pub fn drain(&mut self) -> Vec<(u32, u32)> {
        self.drain_as(|item, count| (item, count))
    }

    pub fn drain_as<T>(&mut self, entry: impl Fn(u32, u32) -> T) -> Vec<T> {
        let mut entries = Vec::with_capacity(self.met.len());
        entries.extend(self.met.drain(..).map(|item| entry(item, std::mem::take(&mut self.counts[item as usize]))));
        entries
    }
}

/// For a long loop that runs once. A browser optimises a function while it runs, but only its next call gains.
pub fn in_batches<Items: IntoIterator>(items: Items, mut work: impl FnMut(Items::Item)) {
    #[inline(never)]
    fn one_batch<Items: Iterator>(items: &mut Items, work: &mut impl FnMut(Items::Item)) -> bool {
        (0..256).all(|_| items.next().map(&mut *work).is_some())
    }
    let mut items = items.into_iter();
    while one_batch(&mut items, &mut work) {}
}

/// Draws 32-bit numbers, so that the order is the same on 32-bit and 64-bit targets.
pub fn shuffle<T>(items: &mut [T], random: &mut fastrand::Rng) {
    for last in 1..items.len() {
        items.swap(last, random.u32(..=last as u32) as usize);
    }
}
