//! XMP, within a picture or beside it. A property may be an attribute, an element, or a list of `rdf:li`.

use quick_xml::{Reader, events::Event};

use super::Facts;
use crate::import::dates;

pub fn find(file: &[u8]) -> Option<&[u8]> {
    let packet = &file[memchr::memmem::find(file, b"<x:xmpmeta")?..];
    Some(&packet[..memchr::memmem::find(packet, b"</x:xmpmeta>")?])
}

/// What stands before a fault is kept.
pub fn read(packet: &[u8]) -> Facts {
    let properties = properties(&String::from_utf8_lossy(packet));
    let all =
        |name: &'static str| properties.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str());
    let first = |name| all(name).next().unwrap_or_default().to_owned();
    let place = degrees(&first("exif:GPSLatitude")).zip(degrees(&first("exif:GPSLongitude")));
    let times = ["exif:DateTimeOriginal", "photoshop:DateCreated", "xmp:CreateDate"];
    Facts {
        user: first("dc:creator"),
        taken: times.into_iter().flat_map(all).find_map(dates::certain),
        uploaded: None,
        place: place.and_then(|(lat, lon)| super::place(lat, lon)),
        title: first("dc:title"),
        description: first("dc:description"),
        tags: all("dc:subject").collect::<Vec<_>>().join("\n"),
    }
}

fn properties(packet: &str) -> Vec<(String, String)> {
    let (mut reader, mut found) = (Reader::from_str(packet), Vec::new());
    let mut keep = |name: &str, raw: &str| {
        let value = quick_xml::escape::unescape(raw.trim()).unwrap_or(raw.into());
        found.extend((!value.is_empty()).then(|| (name.to_owned(), value.into_owned())));
    };
    // The innermost property, and where the text of the last opened element begins.
    let (mut property, mut text_start) = (String::new(), None);
    loop {
        let before = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                tag.attributes().flatten().for_each(|attribute| keep(attribute.key.0, &attribute.value));
                if !tag.name().0.starts_with("rdf:") {
                    tag.name().0.clone_into(&mut property);
                }
                text_start = Some(reader.buffer_position() as usize);
            }
            Ok(Event::End(_)) => text_start
                .take()
                .and_then(|start| packet.get(start..before))
                .iter()
                .for_each(|text| keep(&property, text)),
            Ok(Event::Eof) | Err(_) => return found,
            Ok(_) => {}
        }
    }
}

/// `48,51.5024N` or `48,51,30N`.
fn degrees(value: &str) -> Option<f64> {
    let parts = value.trim_end_matches(['N', 'S', 'E', 'W']).split(',').zip([1.0, 60.0, 3600.0]);
    let sum: f64 = parts.map(|(part, per)| Some(part.parse::<f64>().ok()? / per)).sum::<Option<_>>()?;
    Some(if value.ends_with(['S', 'W']) { -sum } else { sum })
}
