//! Binary files of our own: a mark, a version, and the content as zlib-compressed postcard.

use serde::{Deserialize, Serialize, de::DeserializeOwned};

const LARGEST_UNPACKED: usize = 512 << 20;

pub struct Packing {
    /// Completes the mark, and names the format in messages.
    pub name: &'static str,
    pub version: u8,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum PackedError {
    #[error("this is not an eventshed {0}")]
    OtherFormat(String),
    #[error("the {0} has format version {1}, which needs a newer eventshed")]
    Newer(String, u8),
    #[error("the {0} is damaged or cut short")]
    Damaged(String),
}

impl Packing {
    pub fn mark(&self) -> Vec<u8> {
        format!("eventshed {}\n", self.name).into_bytes()
    }

    pub fn pack(&self, content: &impl Serialize) -> Vec<u8> {
        let unpacked = postcard::to_stdvec(content).expect("plain data always serialises");
        [self.mark(), vec![self.version], miniz_oxide::deflate::compress_to_vec_zlib(&unpacked, 6)].concat()
    }

    pub fn damaged(&self) -> PackedError {
        PackedError::Damaged(self.name.to_owned())
    }

    /// This release's or an earlier one.
    pub fn version_of(&self, bytes: &[u8]) -> Result<u8, PackedError> {
        let after_mark =
            bytes.strip_prefix(self.mark().as_slice()).ok_or_else(|| PackedError::OtherFormat(self.name.to_owned()))?;
        match *after_mark.first().ok_or_else(|| self.damaged())? {
            version if version > self.version => Err(PackedError::Newer(self.name.to_owned(), version)),
            version => Ok(version),
        }
    }

    /// `is_sound` checks what the types alone cannot, such as that two lengths agree.
    pub fn unpack<T: DeserializeOwned>(&self, bytes: &[u8], is_sound: impl Fn(&T) -> bool) -> Result<T, PackedError> {
        self.version_of(bytes)?;
        let unpacked =
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&bytes[self.mark().len() + 1..], LARGEST_UNPACKED)
                .ok();
        unpacked.and_then(|bytes| postcard::from_bytes(&bytes).ok()).filter(is_sound).ok_or_else(|| self.damaged())
    }
}
