//! The terms that mark a group of photos, and how much.

const MOST_TERMS: usize = 32;
const KEYS: usize = 8;
const LIGHTEST_KEY: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
pub struct Weighted {
    pub term: u32,
    pub weight: f32,
    /// Several users have used it, so it can tie one to another.
    pub is_public: bool,
    /// Among the heaviest few, by which its group is filed.
    is_key: bool,
}

#[derive(Clone, Debug, Default)]
pub struct TermWeights {
    /// In order of term.
    all: Vec<Weighted>,
    /// One bit for each term, by its remainder: most terms of another group miss it.
    sieve: [u64; 4],
    pub length: f32,
    pub public_length: f32,
    pub heaviest: f32,
}

impl TermWeights {
    /// Of use only as a list until it is reweighed.
    pub(super) fn of_shares(shares: impl Iterator<Item = (u32, f32)>) -> Self {
        Self {
            all: shares.map(|(term, weight)| Weighted { term, weight, is_public: false, is_key: false }).collect(),
            ..Self::default()
        }
    }

    fn of_heaviest(mut all: Vec<Weighted>) -> Self {
        // Sorting whole numbers is several times quicker than comparing fields.
        let mut ranks: Vec<u64> = all.iter().map(Weighted::rank).collect();
        let mut last_of =
            |count: usize| if ranks.len() > count { *ranks.select_nth_unstable(count - 1).1 } else { u64::MAX };
        let (last_kept, last_key) = (last_of(MOST_TERMS), last_of(KEYS));
        all.retain(|of| of.rank() <= last_kept);
        all.shrink_to(MOST_TERMS);
        all.iter_mut().for_each(|of| of.is_key = of.rank() <= last_key && of.weight >= LIGHTEST_KEY);
        all.sort_unstable_by_key(|of| of.term);
        let length = |counts: fn(&&Weighted) -> bool| {
            all.iter().filter(counts).map(|of| of.weight * of.weight).sum::<f32>().sqrt()
        };
        let mut sieve = [0; 4];
        all.iter().for_each(|of| sieve[of.term as usize / 64 % 4] |= 1 << (of.term % 64));
        Self {
            sieve,
            heaviest: all.iter().map(|of| of.weight).fold(0.0, f32::max),
            length: length(|_| true),
            public_length: length(|of| of.is_public),
            all,
        }
    }

    pub(super) fn reweigh(&mut self, change: impl FnMut(&mut Weighted)) {
        self.all.iter_mut().for_each(change);
        *self = Self::of_heaviest(std::mem::take(&mut self.all));
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Weighted> {
        self.all.iter()
    }

    pub fn keys(&self) -> impl Iterator<Item = &Weighted> {
        self.all.iter().filter(|of| of.is_key)
    }

    #[inline]
    pub fn weight(&self, term: u32) -> f32 {
        if self.sieve[term as usize / 64 % 4] >> (term % 64) & 1 == 0 {
            return 0.0;
        }
        self.all.binary_search_by_key(&term, |of| of.term).map_or(0.0, |index| self.all[index].weight)
    }

    /// The heaviest first.
    pub fn ranked(&self) -> Vec<Weighted> {
        let mut ranked = self.all.clone();
        ranked.sort_unstable_by_key(Weighted::rank);
        ranked
    }

    /// The terms of both, with their weight in each.
    #[inline]
    pub fn each_shared(&self, other: &Self, mut found: impl FnMut(u32, f32, f32)) {
        let is_shorter = self.all.len() <= other.all.len();
        let (shorter, longer) = if is_shorter { (self, other) } else { (other, self) };
        for (of, weight) in
            shorter.all.iter().map(|of| (of, longer.weight(of.term))).filter(|&(_, weight)| weight > 0.0)
        {
            if is_shorter { found(of.term, of.weight, weight) } else { found(of.term, weight, of.weight) }
        }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let mut product = 0.0;
        self.each_shared(other, |_, own, others| product += own * others);
        product / (self.length * other.length).max(f32::MIN_POSITIVE)
    }

    /// The heaviest weight of a term that the other lacks.
    pub fn heaviest_beyond(&self, other: &Self) -> f32 {
        self.keys().filter(|of| other.weight(of.term) < 0.1 * of.weight).map(|of| of.weight).fold(0.0, f32::max)
    }

    /// The weighted mean, in which the other has `share`.
    pub(super) fn blend(&self, other: &Self, share: f32) -> Self {
        let mut blended = Vec::with_capacity(self.all.len() + other.all.len());
        let mut others = other.all.iter().map(|of| Weighted { weight: share * of.weight, ..*of }).peekable();
        for own in &self.all {
            blended.extend(std::iter::from_fn(|| others.next_if(|next| next.term < own.term)));
            let added = others.next_if(|next| next.term == own.term).map_or(0.0, |same| same.weight);
            blended.push(Weighted { weight: (1.0 - share) * own.weight + added, ..*own });
        }
        blended.extend(others);
        Self::of_heaviest(blended)
    }
}

impl Weighted {
    /// Lower for a heavier term. Weights are never negative, so their bits order as they do.
    fn rank(&self) -> u64 {
        u64::from(!self.weight.to_bits()) << 32 | u64::from(self.term)
    }
}
