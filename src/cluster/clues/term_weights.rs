//! The terms that mark a group of photos, and how much.

use smallvec::SmallVec;

/// One for each bit of a mask.
const MOST_TERMS: usize = u32::BITS as usize;
const KEYS: usize = 8;
const LIGHTEST_KEY: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
pub struct Weighted {
    /// The term, and in the lowest bit whether it is public.
    code: u32,
    pub weight: f32,
}

impl Weighted {
    pub(super) fn new(term: u32, weight: f32, is_public: bool) -> Self {
        Self { code: term << 1 | u32::from(is_public), weight }
    }

    #[inline]
    pub fn term(self) -> u32 {
        self.code >> 1
    }

    /// Several users have used it, so it can tie one to another.
    #[inline]
    pub fn is_public(self) -> bool {
        self.code & 1 == 1
    }

    /// Lower for a heavier term. Weights are never negative, so their bits order as they do.
    #[inline]
    fn rank(&self) -> u64 {
        u64::from(!self.weight.to_bits()) << 32 | u64::from(self.code)
    }
}

#[derive(Clone, Debug, Default)]
pub struct TermWeights {
    /// In order of term.
    all: Box<[Weighted]>,
    /// A bit for each of the heaviest few, by which its group is filed.
    keys: u32,
    /// One bit for each term, by its remainder: most terms of another group miss it.
    sieve: [u64; 4],
    pub length: f32,
    pub public_length: f32,
    pub heaviest: f32,
}

fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lowest
    })
}

impl TermWeights {
    /// Of use only as a list until it is settled.
    pub(super) fn unsettled(all: Vec<Weighted>) -> Self {
        Self { all: all.into(), ..Self::default() }
    }

    pub(super) fn reweigh(&mut self, change: impl Fn(Weighted) -> Weighted) {
        self.all.iter_mut().for_each(|of| *of = change(*of));
    }

    /// Keeps the heaviest.
    pub(super) fn settle(&mut self) {
        let mut all = std::mem::take(&mut self.all).into_vec();
        if all.len() > MOST_TERMS {
            all.select_nth_unstable_by_key(MOST_TERMS - 1, Weighted::rank);
            all.truncate(MOST_TERMS);
        }
        all.sort_unstable_by_key(|of| of.code);
        *self = Self::of_few(all.into());
    }

    fn of_few(all: Box<[Weighted]>) -> Self {
        let mut key_ranks = [u64::MAX; KEYS];
        for mut rank in all.iter().filter(|_| all.len() > KEYS).map(Weighted::rank) {
            key_ranks.iter_mut().for_each(|held| (*held, rank) = (rank.min(*held), rank.max(*held)));
        }
        let (mut keys, mut sieve, mut heaviest, mut squares, mut public_squares) = (0, [0; 4], 0, 0.0, 0.0);
        for (index, of) in all.iter().enumerate() {
            keys |= u32::from((of.rank() <= key_ranks[KEYS - 1]) & (of.weight >= LIGHTEST_KEY)) << index;
            sieve[of.term() as usize / 64 % 4] |= 1 << (of.term() % 64);
            heaviest = of.weight.to_bits().max(heaviest);
            squares += of.weight * of.weight;
            public_squares += of.weight * of.weight * f32::from(u8::from(of.is_public()));
        }
        let (length, public_length) = (f32::sqrt(squares), f32::sqrt(public_squares));
        Self { all, keys, sieve, length, public_length, heaviest: f32::from_bits(heaviest) }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn terms(&self) -> impl Iterator<Item = u32> {
        self.all.iter().map(|of| of.term())
    }

    pub fn keys(&self) -> impl Iterator<Item = Weighted> + Clone {
        set_bits(self.keys).map(|index| self.all[index])
    }

    #[inline]
    fn may_have(&self, term: u32) -> bool {
        self.sieve[term as usize / 64 % 4] >> (term % 64) & 1 == 1
    }

    #[inline]
    pub fn weight(&self, term: u32) -> f32 {
        if !self.may_have(term) {
            return 0.0;
        }
        self.all.binary_search_by_key(&term, |of| of.term()).map_or(0.0, |index| self.all[index].weight)
    }

    /// The heaviest first.
    pub fn ranked(&self) -> SmallVec<Weighted, MOST_TERMS> {
        ranked(SmallVec::from(&self.all[..]))
    }

    pub fn ranked_keys(&self) -> SmallVec<Weighted, KEYS> {
        ranked(self.keys().collect())
    }

    /// The terms of both, with their weight in each.
    #[inline]
    pub fn each_shared(&self, other: &Self, mut found: impl FnMut(u32, f32, f32)) {
        let is_shorter = self.all.len() <= other.all.len();
        let (shorter, longer) = if is_shorter { (self, other) } else { (other, self) };
        // A mask first, since a branch for each term would be mispredicted again and again.
        let likely = shorter.all.iter().rfold(0, |mask, of| mask << 1 | u32::from(longer.may_have(of.term())));
        let mut rest = &*longer.all;
        for of in set_bits(likely).map(|index| shorter.all[index]) {
            rest = &rest[rest.iter().take_while(|same| same.code < of.code).count()..];
            if let Some(same) = rest.first().filter(|same| same.code == of.code && same.weight > 0.0) {
                let (own, others) = if is_shorter { (of.weight, same.weight) } else { (same.weight, of.weight) };
                found(of.term(), own, others);
            }
        }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        let mut product = 0.0;
        self.each_shared(other, |_, own, others| product += own * others);
        product / (self.length * other.length).max(f32::MIN_POSITIVE)
    }

    /// The heaviest weight of a term that the other lacks.
    pub fn heaviest_beyond(&self, other: &Self) -> f32 {
        self.keys().filter(|of| other.weight(of.term()) < 0.1 * of.weight).map(|of| of.weight).fold(0.0, f32::max)
    }

    /// The weighted mean, in which the other has `share`.
    pub(super) fn blend(&self, other: &Self, share: f32) -> Self {
        const PAST_THE_END: Weighted = Weighted { code: u32::MAX, weight: 0.0 };
        let (mut blended, mut count, mut at) = ([PAST_THE_END; 2 * MOST_TERMS], 0, (0, 0));
        while at != (self.all.len(), other.all.len()) {
            let own = self.all.get(at.0).unwrap_or(&PAST_THE_END);
            let others = other.all.get(at.1).unwrap_or(&PAST_THE_END);
            let code = own.code.min(others.code);
            let counted = |of: &Weighted| if of.code == code { of.weight } else { 0.0 };
            blended[count] = Weighted { code, weight: (1.0 - share) * counted(own) + share * counted(others) };
            at = (at.0 + usize::from(own.code == code), at.1 + usize::from(others.code == code));
            count += 1;
        }
        if count > MOST_TERMS {
            let mut ranks = blended.each_ref().map(Weighted::rank);
            let (last_kept, mut kept) = (*ranks[..count].select_nth_unstable(MOST_TERMS - 1).1, 0);
            for index in 0..count {
                blended[kept] = blended[index];
                kept += usize::from(blended[index].rank() <= last_kept);
            }
        }
        Self::of_few(blended[..count.min(MOST_TERMS)].into())
    }
}

fn ranked<const ROOM: usize>(mut terms: SmallVec<Weighted, ROOM>) -> SmallVec<Weighted, ROOM> {
    terms.sort_unstable_by_key(Weighted::rank);
    terms
}
