//! Binary files of our own: a mark, a version, and the content as zlib-compressed postcard.

use flate2::{Decompress, FlushDecompress, Status};
use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::progress::{Cancelled, Progress, Stage};

const LARGEST_UNPACKED: usize = 512 << 20;
const LARGEST_SECTION: usize = 3 << 30;
const BLOCK_BYTES: usize = 1 << 20;
/// Blocks between two reports of progress.
const BLOCKS_AT_ONCE: usize = 4;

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

/// Serialised content in blocks, since there may be no room for it in one piece.
#[derive(Default)]
struct Blocks {
    full: Vec<Vec<u8>>,
    last: Vec<u8>,
}

impl postcard::ser_flavors::Flavor for Blocks {
    type Output = Vec<Vec<u8>>;
    type PushError = !;
    type FinalizeError = !;

    #[inline]
    fn try_push(&mut self, byte: u8) -> Result<(), !> {
        if self.last.len() == BLOCK_BYTES {
            self.full.push(std::mem::replace(&mut self.last, Vec::with_capacity(BLOCK_BYTES)));
        }
        self.last.push(byte);
        Ok(())
    }

    fn finalize(mut self) -> Result<Self::Output, !> {
        self.full.push(self.last);
        Ok(self.full)
    }
}

/// Postcard writes a struct as its fields one after another, so a large one need not be serialised all at once.
pub trait Field {
    fn blocks(&self) -> Vec<Vec<u8>>;
}

impl<Content: Serialize> Field for Content {
    fn blocks(&self) -> Vec<Vec<u8>> {
        postcard::serialize_with_flavor(self, Blocks::default()).expect("plain data always serialises")
    }
}

fn inflated(block: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(BLOCK_BYTES);
    let status = Decompress::new(true).decompress_vec(block, &mut bytes, FlushDecompress::Finish).ok()?;
    (status == Status::StreamEnd).then_some(bytes)
}

impl Packing {
    pub fn mark(&self) -> Vec<u8> {
        format!("eventshed {}\n", self.name).into_bytes()
    }

    pub fn pack(&self, content: &impl Serialize) -> Vec<u8> {
        let unpacked = postcard::to_vec(content).expect("plain data always serialises");
        [self.head(), compress_to_vec_zlib(&unpacked, 6)].concat()
    }

    pub fn head(&self) -> Vec<u8> {
        [self.mark(), vec![self.version]].concat()
    }

    /// For large content: writes it as blocks, each with its length before it, and then a length of 0.
    pub async fn pack_section<Error: From<Cancelled>>(
        &self,
        fields: &[&dyn Field],
        mut write: impl FnMut(&[u8]) -> Result<(), Error>,
        progress: &impl Progress,
    ) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for (done, field) in fields.iter().enumerate() {
            for batch in field.blocks().chunks(BLOCKS_AT_ONCE) {
                progress.report(Stage::Writing, done as f32 / fields.len() as f32).await?;
                for block in batch.par_iter().map(|block| compress_to_vec_zlib(block, 1)).collect::<Vec<_>>() {
                    bytes.extend((block.len() as u32).to_le_bytes());
                    bytes.extend(block);
                }
                if bytes.len() >= BLOCK_BYTES {
                    write(&std::mem::take(&mut bytes))?;
                }
            }
        }
        bytes.extend([0; 4]);
        write(&bytes)
    }

    /// Takes one section off the front of `rest`.
    pub async fn unpack_section<T: DeserializeOwned>(
        &self,
        rest: &mut &[u8],
        progress: &impl Progress,
    ) -> Result<Result<T, PackedError>, Cancelled> {
        let mut next_block = || {
            let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
            rest.split_off(..length as usize)
        };
        let mut blocks = Vec::new();
        loop {
            match next_block() {
                Some([]) => break,
                Some(block) if blocks.len() < LARGEST_SECTION / BLOCK_BYTES => blocks.push(block),
                _ => return Ok(Err(self.damaged())),
            }
        }
        let mut unpacked = Vec::new();
        for (count, batch) in blocks.chunks(BLOCKS_AT_ONCE).enumerate() {
            progress.report(Stage::Reading, (count * BLOCKS_AT_ONCE) as f32 / blocks.len() as f32).await?;
            let inflated: Option<Vec<_>> = batch.par_iter().map(|block| inflated(block)).collect();
            let Some(inflated) =
                inflated.filter(|_| count > 0 || unpacked.try_reserve_exact(blocks.len() * BLOCK_BYTES).is_ok())
            else {
                return Ok(Err(self.damaged()));
            };
            inflated.iter().for_each(|block| unpacked.extend_from_slice(block));
        }
        Ok(postcard::from_bytes(&unpacked).map_err(|_| self.damaged()))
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
        let unpacked = decompress_to_vec_zlib_with_limit(&bytes[self.mark().len() + 1..], LARGEST_UNPACKED).ok();
        unpacked.and_then(|bytes| postcard::from_bytes(&bytes).ok()).filter(is_sound).ok_or_else(|| self.damaged())
    }
}
