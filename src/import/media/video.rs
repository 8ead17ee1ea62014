//! When and where an MP4 or QuickTime video was made. Only its `moov` box is read, wherever that lies.

use super::Facts;
use crate::{
    collection::{Place, Time, Zone},
    import::{Cause, Source, dates},
};

const MOST_TOP_BOXES: usize = 64;
const LARGEST_MOVIE_BOX: u64 = 64 << 20;
const SECONDS_FROM_1904_TO_1970: i64 = 2_082_844_800;

pub async fn read(source: &impl Source) -> Result<Facts, Cause> {
    let mut start = 0;
    for _ in 0..MOST_TOP_BOXES {
        let left = source.size() - start;
        let Some((name, header, size)) = box_header(&source.read(start..start + left.min(16)).await?, left) else {
            break;
        };
        if &name == b"moov" && size <= LARGEST_MOVIE_BOX {
            return Ok(facts(&source.read(start + header..start + size).await?));
        }
        start += size;
    }
    Ok(Facts::default())
}

/// The name, the header's length and the whole length of a box that must fit in `room`.
fn box_header(bytes: &[u8], room: u64) -> Option<([u8; 4], u64, u64)> {
    let (size, rest) = bytes.split_first_chunk()?;
    let (name, rest) = rest.split_first_chunk()?;
    let (header, size) = match u32::from_be_bytes(*size) {
        0 => (8, room),
        1 => (16, u64::from_be_bytes(*rest.first_chunk()?)),
        size => (8, size.into()),
    };
    (header..=room).contains(&size).then_some((*name, header, size))
}

fn boxes(mut rest: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    std::iter::from_fn(move || {
        let (name, header, size) = box_header(rest, rest.len() as u64)?;
        let content = &rest[header as usize..size as usize];
        rest = &rest[size as usize..];
        Some((name, content))
    })
}

fn child<'a>(parent: &'a [u8], wanted: &[u8; 4]) -> Option<&'a [u8]> {
    boxes(parent).find(|(name, _)| name == wanted).map(|(_, content)| content)
}

fn facts(movie: &[u8]) -> Facts {
    let text = |bytes| str::from_utf8(bytes).ok();
    let apples = |key: &str| text(apple_value(movie, key)?);
    let user_place = || text(child(child(movie, b"udta")?, b"\xa9xyz")?.get(4..)?);
    Facts {
        taken: apples("com.apple.quicktime.creationdate").and_then(dates::certain).or_else(|| created(movie)),
        place: apples("com.apple.quicktime.location.ISO6709").or_else(user_place).and_then(iso_6709),
        ..Facts::default()
    }
}

fn created(movie: &[u8]) -> Option<Time> {
    let header = child(movie, b"mvhd")?;
    let since_1904 = match (header.first()?, header.get(4..)?) {
        (0, times) => u32::from_be_bytes(*times.first_chunk()?).into(),
        (_, times) => i64::from_be_bytes(*times.first_chunk()?),
    };
    // Encoders without a clock write the start of either epoch.
    let wall = since_1904.checked_sub(SECONDS_FROM_1904_TO_1970).filter(|wall| (1..1 << 33).contains(wall))?;
    Some(Time { wall, zone: Zone::Utc, day_only: false })
}

/// `keys` lists the names, and `ilst` has a box for each value, named by its key's number.
fn apple_value<'a>(movie: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let meta = child(movie, b"meta")?;
    let number = 1 + boxes(child(meta, b"keys")?.get(8..)?).position(|(_, name)| name == key.as_bytes())? as u32;
    child(child(child(meta, b"ilst")?, &number.to_be_bytes())?, b"data")?.get(8..)
}

/// `+48.8577+002.2950+035.000/`
fn iso_6709(text: &str) -> Option<Place> {
    let number = |(start, _): (usize, &str)| {
        let length = 1 + text[start + 1..].find(['+', '-', '/']).unwrap_or(text.len() - start - 1);
        text[start..start + length].parse().ok()
    };
    let mut numbers = text.match_indices(['+', '-']).map(number);
    super::place(numbers.next()??, numbers.next()??)
}
