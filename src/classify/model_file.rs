//! The model file.

use super::{TextModel, grams::BUCKETS};
use crate::collection::{PackedError, Packing};

const MODEL: Packing = Packing { name: "model", version: 1 };

impl TextModel {
    pub fn to_bytes(&self) -> Vec<u8> {
        MODEL.pack(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackedError> {
        MODEL.unpack(bytes, |model: &Self| {
            let classes = model.classes.len();
            classes > 1
                && (model.bias.len(), model.rarities.len(), model.weights.dim())
                    == (classes, BUCKETS, (BUCKETS, classes))
        })
    }
}
