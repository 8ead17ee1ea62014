//! Disjoint sets, each known by its lowest member.

use crate::collection::Lists;

#[derive(Clone, Debug)]
pub struct Partition {
    parents: Vec<u32>,
}

impl Partition {
    pub fn of_singles(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    #[inline]
    pub fn root(&mut self, mut item: u32) -> u32 {
        while self.parents[item as usize] != item {
            let grandparent = self.parents[self.parents[item as usize] as usize];
            self.parents[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    /// False if they were together already.
    pub fn join(&mut self, one: u32, other: u32) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[one.max(other) as usize] = one.min(other);
        one != other
    }

    /// The members of each set, in order of their lowest.
    pub fn sets(&self) -> Lists {
        let mut set_of = Vec::with_capacity(self.parents.len());
        let mut count = 0;
        for (item, &parent) in (0..).zip(&self.parents) {
            count += u32::from(parent == item);
            set_of.push(if parent == item { count - 1 } else { set_of[parent as usize] });
        }
        Lists::grouped(count as usize, set_of.iter().copied().zip(0..))
    }

    /// Where each item is a list of `parts`: the joined list of each set.
    pub fn gather(&self, parts: &Lists) -> Lists {
        self.sets().iter().map(|set| set.iter().flat_map(|&part| parts.get(part).iter().copied())).collect()
    }
}
