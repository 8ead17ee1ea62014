//! What the fragment of the page's address may hold.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

use super::{Dataset, Snapshot};
use crate::collection::hash;

const VERSION: u32 = 1;
const LARGEST_UNPACKED: usize = 4 << 20;

pub enum Link {
    Result(Box<Snapshot>),
    Dataset(Dataset),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error, Serialize, Deserialize)]
pub enum LinkError {
    #[error("This link was cut short or altered. Ask for it again; a long one is safest sent in a file.")]
    Damaged,
    #[error("This link has format version {0}, which needs a newer eventshed.")]
    Newer(u32),
    #[error("This link’s {0}.")]
    Dataset(String),
}

/// Over the version too, so that no altered character goes unnoticed.
fn checksum(packed: &[u8]) -> [u8; 4] {
    (hash(packed, VERSION.into()) as u32).to_le_bytes()
}

impl Link {
    /// `fragment` is without its `#`.
    pub fn read(fragment: &str) -> Result<Self, LinkError> {
        if fragment.contains('=') && !fragment.starts_with('r') {
            return Dataset::read(fragment).map(Self::Dataset);
        }
        let (version, body) =
            fragment.strip_prefix('r').and_then(|rest| rest.split_once('.')).ok_or(LinkError::Damaged)?;
        match version.parse() {
            Ok(VERSION) => unpack(body).map(|snapshot| Self::Result(snapshot.into())).ok_or(LinkError::Damaged),
            Ok(version) if version > VERSION => Err(LinkError::Newer(version)),
            _ => Err(LinkError::Damaged),
        }
    }
}

fn unpack(body: &str) -> Option<Snapshot> {
    let bytes = URL_SAFE_NO_PAD.decode(body).ok()?;
    let (packed, _) = bytes.split_last_chunk().filter(|(packed, sum)| checksum(packed) == **sum)?;
    let unpacked = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, LARGEST_UNPACKED).ok()?;
    postcard::from_bytes(&unpacked).ok().filter(Snapshot::is_sound)
}

impl Snapshot {
    /// None if it is more than a link may unpack to.
    pub(super) fn fragment(&self) -> Option<String> {
        let unpacked = postcard::to_vec(self).ok().filter(|unpacked| unpacked.len() <= LARGEST_UNPACKED)?;
        let packed = miniz_oxide::deflate::compress_to_vec(&unpacked, 9);
        Some(format!("r{VERSION}.{}", URL_SAFE_NO_PAD.encode([packed.as_slice(), &checksum(&packed)].concat())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_that_would_unpack_to_too_much_is_refused() {
        let packed = miniz_oxide::deflate::compress_to_vec(&vec![0; 2 * LARGEST_UNPACKED], 1);
        let fragment = format!("r1.{}", URL_SAFE_NO_PAD.encode([packed.as_slice(), &checksum(&packed)].concat()));
        assert_eq!(Link::read(&fragment).err(), Some(LinkError::Damaged));
    }
}
