//! The segments before a JPEG's pixels: EXIF, XMP and IPTC.

use super::{Facts, combined, exif, xmp};

const START_OF_SCAN: u8 = 0xda;
const PHOTOSHOP: u8 = 0xed;

/// Each segment's marker and content, as far as they are whole.
fn segments(file: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = file.get(2..).unwrap_or_default();
    std::iter::from_fn(move || {
        let padding = rest.iter().position(|&byte| byte != 0xff).filter(|&padding| padding > 0)?;
        let &[marker, high, low] = rest[padding..].first_chunk()?;
        let (segment, after) = rest[padding + 1..].split_at_checked(u16::from_be_bytes([high, low]).into())?;
        rest = if marker == START_OF_SCAN { &[] } else { after };
        Some((marker, segment.get(2..)?))
    })
}

pub fn has_all_metadata(head: &[u8]) -> bool {
    segments(head).any(|(marker, _)| marker == START_OF_SCAN)
}

pub fn read(head: &[u8]) -> Facts {
    let xmp = segments(head).find_map(|(_, content)| content.strip_prefix(b"http://ns.adobe.com/xap/1.0/\0"));
    let xmp = xmp.map(xmp::read).unwrap_or_default();
    let iptc = segments(head).filter(|&(marker, _)| marker == PHOTOSHOP).find_map(|(_, content)| iptc(content));
    combined(exif::read_container(head), xmp.or(iptc.unwrap_or_default()))
}

/// Photoshop's resource 0x0404 holds IPTC's data sets: 0x1c, a record, a number, and a counted value.
fn iptc(resources: &[u8]) -> Option<Facts> {
    let named = &resources[memchr::memmem::find(resources, b"8BIM\x04\x04")? + 6..];
    let mut rest = named.get((usize::from(*named.first()?) + 1).next_multiple_of(2) + 4..)?;
    let (mut facts, mut tags) = (Facts::default(), Vec::new());
    while let Some((&[0x1c, record, number, high, low], after)) = rest.split_first_chunk() {
        let (value, after) = after.split_at_checked(u16::from_be_bytes([high, low]).into())?;
        let text = crate::import::text::decode(value).0.trim().to_owned();
        match (record, number) {
            (2, 5) => facts.title = text,
            (2, 25) => tags.push(text),
            (2, 80) => facts.user = text,
            (2, 120) => facts.description = text,
            _ => {}
        }
        rest = after;
    }
    Some(Facts { tags: tags.join("\n"), ..facts })
}
