//! Dense SIFT-like descriptors: 4 by 4 cells of gradients in 8 directions, as roots of their shares (RootSIFT), and
//! the colour of each quarter.

use std::{array::from_fn, f32::consts::FRAC_1_SQRT_2 as DIAGONAL};

use super::pixels::{Pixels, SIDE};

/// The last four are zero, which fills a SIMD register.
pub const LENGTH: usize = 128 + 16;
const DIRECTIONS: [[f32; 2]; 8] = [
    [1.0, 0.0],
    [DIAGONAL, DIAGONAL],
    [0.0, 1.0],
    [-DIAGONAL, DIAGONAL],
    [-1.0, 0.0],
    [-DIAGONAL, -DIAGONAL],
    [0.0, -1.0],
    [DIAGONAL, -DIAGONAL],
];
/// Added to a patch's total gradient, so that the noise of a flat one stays small.
const NOISE: f32 = 8.0;
const GRADIENT_SCALE: f32 = 512.0;
const COLOUR_SCALES: [f32; 3] = [0.3, 0.7, 0.7];

pub type Descriptor = [i16; LENGTH];

/// The mean, over a square of pixels, of eight gradients, the brightness and two opponent colours.
type Cell = [f32; 11];

/// Patches of 16 and 32 pixels, a quarter of their width apart, each with its middle in pixels.
pub fn dense(pixels: &Pixels) -> Vec<([usize; 2], Descriptor)> {
    let fine = halved(&halved(&of_each_pixel(pixels)));
    [&fine, &halved(&fine)].into_iter().flat_map(|cells| patches(cells)).collect()
}

fn of_each_pixel(pixels: &Pixels) -> Vec<Cell> {
    let grey: Vec<f32> = pixels
        .rgba()
        .iter()
        .map(|&[red, green, blue, _]| 0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue))
        .collect();
    let cell = |(at, pixel): (usize, &[u8; 4])| {
        let (x, y, [red, green, blue, _]) = (at % SIDE, at / SIDE, pixel.map(f32::from));
        let across = grey[y * SIDE + (x + 1).min(SIDE - 1)] - grey[y * SIDE + x.saturating_sub(1)];
        let down = grey[(y + 1).min(SIDE - 1) * SIDE + x] - grey[y.saturating_sub(1) * SIDE + x];
        // A gradient counts for the two directions within 45 degrees of it.
        let least = DIAGONAL * (across * across + down * down).sqrt();
        let colour = [grey[at], red - green, blue - red.midpoint(green)];
        from_fn(|part| match DIRECTIONS.get(part).map(|[east, south]| across * east + down * south - least) {
            Some(along) if along > 0.0 => along,
            Some(_) => 0.0,
            None => colour[part - DIRECTIONS.len()],
        })
    };
    pixels.rgba().iter().enumerate().map(cell).collect()
}

/// Each new cell also takes in the rim of its neighbours, so that an edge that shifts a little changes little.
fn halved(cells: &[Cell]) -> Vec<Cell> {
    const TENT: [f32; 4] = [0.125, 0.375, 0.375, 0.125];
    let side = cells.len().isqrt();
    let near = |middle: usize, step: usize| (2 * middle + step).saturating_sub(1).min(side - 1);
    let cell = |at: usize| {
        (0..16).fold([0.0; 11], |sum: Cell, tap| {
            let own = &cells[near(at / (side / 2), tap / 4) * side + near(at % (side / 2), tap % 4)];
            from_fn(|part| sum[part] + TENT[tap / 4] * TENT[tap % 4] * own[part])
        })
    };
    (0..cells.len() / 4).map(cell).collect()
}

fn patches(cells: &[Cell]) -> impl Iterator<Item = ([usize; 2], Descriptor)> {
    let side = cells.len().isqrt();
    (0..side - 3).flat_map(move |top| (0..side - 3).map(move |left| (left, top))).map(move |(left, top)| {
        let patch: [&Cell; 16] = from_fn(|cell| &cells[(top + cell / 4) * side + left + cell % 4]);
        let total = NOISE + patch.iter().flat_map(|cell| &cell[..8]).sum::<f32>();
        let mut descriptor = [0; LENGTH];
        for (value, gradient) in descriptor.iter_mut().zip(patch.iter().flat_map(|cell| &cell[..8])) {
            *value = (GRADIENT_SCALE * (gradient / total).sqrt()) as i16;
        }
        for (quarter, first) in [0, 2, 8, 10].into_iter().enumerate() {
            for (channel, scale) in COLOUR_SCALES.into_iter().enumerate() {
                let sum: f32 = [0, 1, 4, 5].iter().map(|cell| patch[first + cell][8 + channel]).sum();
                descriptor[128 + 3 * quarter + channel] = (scale * sum / 4.0) as i16;
            }
        }
        ([left, top].map(|start| (start + 2) * SIDE / side), descriptor)
    })
}
