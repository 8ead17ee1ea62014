//! Colours. The eight hues are those of Okabe and Ito, with two of Paul Tol's for their yellow and black.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::collection::{EVENT_TYPES, NON_EVENT, hash};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

/// A place in the palette, which each theme fills in its own way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ink(u8);

pub type Legend = Vec<(Ink, String)>;

const HUES: u32 = 8;
/// Two greys, then the hues. Neighbours differ in lightness as well, and events that follow each other get neighbours.
const ON_LIGHT: [u32; 10] =
    [0xc9c7c0, 0x8d8b85, 0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x332288, 0xd55e00, 0x56b4e9, 0x882255];
const ON_DARK: [u32; 10] =
    [0x4a5059, 0x80868f, 0x3d8fd9, 0xf5c542, 0x2bc298, 0xf0a8d2, 0x8a6ff0, 0xf4743b, 0xa5e1fa, 0xc2406f];

impl Ink {
    pub const FAINT: Self = Self(0);
    pub const GREY: Self = Self(1);
    pub const BLUE: Self = Self(2);
    pub const AMBER: Self = Self(3);
    pub const INDIGO: Self = Self(6);
    pub const RED: Self = Self(7);
    pub const SKY: Self = Self(8);

    /// A photo that stands alone is grey, so that colour means a group.
    pub fn of_group(group: u32, photos: usize) -> Self {
        if photos == 1 { Self::GREY } else { Self(2 + (group % HUES) as u8) }
    }

    /// `classes` are the model's, so that a user's own types get different hues as far as there are any.
    pub fn of_type(name: &str, classes: &[String]) -> Self {
        const OF_EVENT_TYPES: [u8; 8] = [6, 2, 8, 5, 7, 4, 3, 9];
        let own =
            || classes.iter().position(|class| class == name).map_or(hash(name.as_bytes(), 0), |class| class as u64);
        match (name, EVENT_TYPES.iter().position(|&known| known == name)) {
            ("", _) => Self::FAINT,
            (NON_EVENT, _) => Self::GREY,
            (_, Some(known)) => Self(OF_EVENT_TYPES[known]),
            (_, None) => Self(2 + (own() % u64::from(HUES)) as u8),
        }
    }

    pub fn is_a_hue(self) -> bool {
        self > Self::GREY
    }
}

impl Theme {
    #[inline]
    pub fn colour(self, ink: Ink) -> Colour {
        Colour(if self == Self::Light { &ON_LIGHT } else { &ON_DARK }[usize::from(ink.0) % ON_LIGHT.len()])
    }

    pub fn paper(self) -> Colour {
        Colour(if self == Self::Light { 0xffffff } else { 0x171a1f })
    }

    pub fn sea(self) -> Colour {
        Colour(if self == Self::Light { 0xdce9f2 } else { 0x10161f })
    }

    pub fn text(self) -> Colour {
        Colour(if self == Self::Light { 0x1d2024 } else { 0xe9e8e4 })
    }

    /// `share` of the way from the paper to the text, out of 256.
    pub fn shade(self, share: u32) -> Colour {
        self.paper().towards(self.text(), share)
    }
}

impl Colour {
    pub fn rgb(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// `share` of the way to `other`, out of 256.
    #[inline]
    pub fn towards(self, other: Self, share: u32) -> Self {
        let mix = |mask: u32| (((self.0 & mask) * (256 - share) + (other.0 & mask) * share) >> 8) & mask;
        Self(mix(0xff00ff) | mix(0x00ff00))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "#{:06x}", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
    const PROTAN: [[f64; 3]; 3] = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]];
    const DEUTAN: [[f64; 3]; 3] = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]];

    #[test]
    fn the_hues_stay_apart_without_red_or_green_cones() {
        for (palette, eye) in [ON_LIGHT, ON_DARK].into_iter().flat_map(|palette| [(palette, PROTAN), (palette, DEUTAN)])
        {
            let seen = |colour: u32| {
                let linear = Colour(colour).rgb().map(|value| (f64::from(value) / 255.0).powf(2.2));
                eye.map(|row| {
                    255.0
                        * row
                            .iter()
                            .zip(linear)
                            .map(|(weight, value)| weight * value)
                            .sum::<f64>()
                            .max(0.0)
                            .powf(1.0 / 2.2)
                })
            };
            for (first, &one) in palette.iter().enumerate().skip(2) {
                for &other in &palette[first + 1..] {
                    let gap =
                        seen(one).iter().zip(seen(other)).map(|(one, other)| (one - other).powi(2)).sum::<f64>().sqrt();
                    assert!(gap > 30.0, "{} and {} are {gap:.0} apart", Colour(one), Colour(other));
                }
            }
        }
    }
}
