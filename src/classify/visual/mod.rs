//! Pixels as features. A [`Lens`] turns a picture into a [`Look`], a few hundred or thousand bytes.

mod codebook;
mod descriptors;
mod encoder;
mod onnx;
mod pixels;
mod projection;

use serde::{Deserialize, Serialize};

pub use codebook::{Codebook, LEVELS, intersection, weight_of_dimension};
pub use encoder::{Encoder, Pin};
pub use pixels::{Pixels, Undecodable};
pub use projection::{Projection, gaussian};

use crate::collection::{PackedError, Packing};

const LENS_FILE: Packing = Packing { name: "lens", version: 1 };

pub type Look = Vec<u8>;

/// Learned from pictures without their labels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Lens {
    /// The paper's: a spatial pyramid of visual words, compared by histogram intersection.
    Words(Codebook),
    /// The neural encoder's features, compared by a Gaussian kernel.
    Encoder(Projection),
}

impl Lens {
    pub fn needs_encoder(&self) -> bool {
        matches!(self, Self::Encoder(_))
    }

    pub fn look_length(&self) -> usize {
        match self {
            Self::Words(_) => codebook::LOOK_LENGTH,
            Self::Encoder(_) => projection::AXES,
        }
    }

    pub fn is_sound(&self) -> bool {
        match self {
            Self::Words(codebook) => codebook.is_sound(),
            Self::Encoder(projection) => projection.is_sound(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        LENS_FILE.pack(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        LENS_FILE.unpack(bytes, Self::is_sound)
    }
}

/// A lens, ready for use.
pub enum Looker {
    Words(Codebook),
    Encoder(Box<Encoder>, Projection),
}

impl Looker {
    /// `weights` are the encoder's, and are not read for the paper's lens.
    pub fn new(lens: Lens, weights: &[u8]) -> Result<Self, String> {
        Ok(match lens {
            Lens::Words(codebook) => Self::Words(codebook),
            Lens::Encoder(projection) => Self::Encoder(Box::new(Encoder::new(weights)?), projection),
        })
    }

    pub fn look(&self, file: &[u8]) -> Result<Look, Undecodable> {
        let pixels = Pixels::decode(file)?;
        Ok(match self {
            Self::Words(codebook) => codebook.pyramid(&pixels),
            Self::Encoder(encoder, projection) => projection.look(encoder.features(&pixels)),
        })
    }
}
