//! Colours of events.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Theme {
    Light,
    Dark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

/// Neighbours differ in lightness as well as hue, and events that follow each other get neighbours.
const ON_LIGHT: [u32; 8] = [0x0b6bb5, 0xe8930c, 0x0a8f6b, 0xd672ae, 0x4a3fa8, 0xd5490b, 0x3aabdc, 0x8c2155];
const ON_DARK: [u32; 8] = [0x4d9de8, 0xf5b33c, 0x2bc298, 0xee9acb, 0x9488f0, 0xf4743b, 0x8ad6f5, 0xd4517f];

impl Theme {
    /// A photo that stands alone is grey, so that colour means a group.
    pub fn event(self, event: u32, is_single: bool) -> Colour {
        Colour(match (self, is_single) {
            (Self::Light, true) => 0xa9a79f,
            (Self::Dark, true) => 0x666c76,
            (Self::Light, false) => ON_LIGHT[event as usize % ON_LIGHT.len()],
            (Self::Dark, false) => ON_DARK[event as usize % ON_DARK.len()],
        })
    }

    pub fn paper(self) -> Colour {
        Colour(if self == Self::Light { 0xffffff } else { 0x171a1f })
    }

    pub fn ink(self) -> Colour {
        Colour(if self == Self::Light { 0x1d2024 } else { 0xe9e8e4 })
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
