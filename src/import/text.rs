//! Text as it comes: in an encoding that nobody stated, or typed in full-width forms.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use unicode_normalization::UnicodeNormalization;

/// The detector is slow, and needs no more.
const BYTES_JUDGED: usize = 4 << 20;

pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let judged = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + BYTES_JUDGED);
    // A file may be cut inside a letter, but a word may end in one that looks like a start.
    detector.feed(&bytes[..judged], !bytes.contains(&b'\n'));
    let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    (text, encoding)
}

/// With plain digits and signs for full-width ones. Other characters stay, since marks such as ″ have a meaning.
pub fn narrowed(text: &str) -> String {
    text.chars().filter_map(|letter| if letter >= '\u{3000}' { letter.nfkc().next() } else { Some(letter) }).collect()
}
