//! Visual words, their spatial pyramid (Lazebnik, Schmid and Ponce, 2006), and the histogram intersection kernel.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Look,
    descriptors::{self, Descriptor, LENGTH},
    pixels::{Pixels, SIDE},
};
use crate::collection::shuffle;

const WORDS: usize = 512;
/// The whole picture, then its 4 quarters, then its 16 sixteenths.
pub const LOOK_LENGTH: usize = 21 * WORDS;
const FINEST_LEVEL_START: usize = 5 * WORDS;
/// A count is stored as one of this many levels above zero, which grow further apart, since a word that fills a sky
/// says little more than one that fills half of it.
pub const LEVELS: usize = 12;
const LEAST_COUNTS: [u16; LEVELS] = [1, 2, 3, 4, 6, 8, 11, 15, 21, 30, 45, 70];
const DESCRIPTORS_SAMPLED_A_PICTURE: usize = 24;
const ROUNDS: usize = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Codebook {
    /// One descriptor after another.
    words: Vec<i16>,
    half_squares: Vec<i32>,
}

fn dot(one: &Descriptor, other: &Descriptor) -> i32 {
    one.iter().zip(other).fold(0, |sum: i32, (&one, &other)| sum.wrapping_add(i32::from(one) * i32::from(other)))
}

impl Codebook {
    fn new(words: Vec<Descriptor>) -> Self {
        Self { half_squares: words.iter().map(|word| dot(word, word) / 2).collect(), words: words.into_flattened() }
    }

    pub(super) fn is_sound(&self) -> bool {
        self.words.len() == WORDS * LENGTH && self.half_squares.len() == WORDS
    }

    /// By Lloyd's k-means, on a sample of the pictures' descriptors. None if they are too few.
    pub fn learn(pictures: &[Pixels]) -> Option<Self> {
        let sample_of = |(seed, pixels): (usize, &Pixels)| {
            let mut all = descriptors::dense(pixels);
            shuffle(&mut all, &mut fastrand::Rng::with_seed(seed as u64));
            all.into_iter().take(DESCRIPTORS_SAMPLED_A_PICTURE).map(|(_, descriptor)| descriptor)
        };
        let mut sample: Vec<Descriptor> = pictures.par_iter().enumerate().flat_map_iter(sample_of).collect();
        shuffle(&mut sample, &mut fastrand::Rng::with_seed(0));
        let mut codebook = Self::new(sample.get(..WORDS)?.to_vec());
        for _ in 0..ROUNDS {
            let nearest: Vec<usize> = sample.par_iter().map(|descriptor| codebook.nearest(descriptor)).collect();
            let mut sums = vec![([0i64; LENGTH], 0); WORDS];
            for (descriptor, word) in sample.iter().zip(nearest) {
                sums[word].0.iter_mut().zip(descriptor).for_each(|(sum, &value)| *sum += i64::from(value));
                sums[word].1 += 1;
            }
            codebook =
                Self::new(sums.into_iter().map(|(sum, count)| sum.map(|sum| (sum / count.max(1)) as i16)).collect());
        }
        Some(codebook)
    }

    fn nearest(&self, descriptor: &Descriptor) -> usize {
        let words = self.words.as_chunks().0.iter().zip(&self.half_squares);
        let distances = words.map(|(word, half_square)| half_square.wrapping_sub(dot(word, descriptor)));
        distances.enumerate().min_by_key(|&(_, distance)| distance).map_or(0, |(word, _)| word)
    }

    pub(super) fn pyramid(&self, pixels: &Pixels) -> Look {
        let mut counts = vec![0u16; LOOK_LENGTH];
        for ([x, y], descriptor) in descriptors::dense(pixels) {
            let word = self.nearest(&descriptor);
            for (first_region, across) in [(0, 1), (1, 2), (5, 4)] {
                counts[(first_region + y * across / SIDE * across + x * across / SIDE) * WORDS + word] += 1;
            }
        }
        counts.into_iter().map(|count| LEAST_COUNTS.partition_point(|&least| least <= count) as u8).collect()
    }
}

/// Matches at the finest level count double.
pub fn weight_of_dimension(dimension: usize) -> f32 {
    if dimension < FINEST_LEVEL_START { 1.0 } else { 2.0 }
}

/// Not yet normalised.
pub fn intersection(one: &[u8], other: &[u8]) -> f32 {
    let shared = |one: &[u8], other: &[u8]| -> u32 {
        // Sixteen levels fit in a byte, so sums of that many stay in SIMD lanes.
        let of_block = |(one, other): (&[u8; 256], &[u8; 256])| {
            let mut lanes = [0u8; 16];
            for (one, other) in one.as_chunks::<16>().0.iter().zip(other.as_chunks::<16>().0) {
                lanes = std::array::from_fn(|lane| lanes[lane].wrapping_add(one[lane].min(other[lane])));
            }
            lanes.into_iter().map(u32::from).sum::<u32>()
        };
        one.as_chunks().0.iter().zip(other.as_chunks().0).map(of_block).sum()
    };
    let levels = [0..FINEST_LEVEL_START, FINEST_LEVEL_START..LOOK_LENGTH];
    levels
        .map(|level| weight_of_dimension(level.start) * shared(&one[level.clone()], &other[level]) as f32)
        .iter()
        .sum()
}
