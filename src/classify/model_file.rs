//! The model file: a mark, a version, and the model as zlib-compressed postcard.

use super::{TextModel, grams::BUCKETS};

const MARK: &[u8] = b"eventshed model\n";
const VERSION: u8 = 1;
const LARGEST_UNPACKED: usize = 512 << 20;

#[derive(Clone, Debug, PartialEq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum ModelError {
    #[error("this is not an eventshed model")]
    NotAModel,
    #[error("the model has format version {0}, which needs a newer eventshed")]
    Newer(u8),
    #[error("the model is damaged or cut short")]
    Damaged,
}

impl TextModel {
    pub fn to_bytes(&self) -> Vec<u8> {
        let unpacked = postcard::to_stdvec(self).expect("plain data always serialises");
        [MARK, &[VERSION], &miniz_oxide::deflate::compress_to_vec_zlib(&unpacked, 6)].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        let (&version, packed) =
            bytes.strip_prefix(MARK).ok_or(ModelError::NotAModel)?.split_first().ok_or(ModelError::Damaged)?;
        if version > VERSION {
            return Err(ModelError::Newer(version));
        }
        let unpacked = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(packed, LARGEST_UNPACKED).ok();
        let model = unpacked.and_then(|bytes| postcard::from_bytes::<Self>(&bytes).ok());
        let fits = |model: &Self| {
            let classes = model.classes.len();
            classes > 1
                && (model.bias.len(), model.rarities.len(), model.weights.dim())
                    == (classes, BUCKETS, (BUCKETS, classes))
        };
        model.filter(fits).ok_or(ModelError::Damaged)
    }
}
