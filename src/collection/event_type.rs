//! The benchmark's nine types.

use super::words::run_together;

pub const NON_EVENT: &str = "non_event";

pub const EVENT_TYPES: [&str; 9] =
    ["concert", "conference", "exhibition", "fashion", "protest", "sports", "theater_dance", "other", NON_EVENT];

/// The benchmark's name for a label, however it is spelled. A user's own label stays as it is.
pub fn canonical_type(label: &str) -> &str {
    match run_together(label).as_str() {
        "noevent" => NON_EVENT,
        "theatredance" => "theater_dance",
        folded => EVENT_TYPES.into_iter().find(|name| name.replace('_', "") == folded).unwrap_or(label),
    }
}

/// As people read it. Empty is unknown.
pub fn type_label(name: &str) -> String {
    match name {
        "" => "Unknown".into(),
        NON_EVENT => "Not an event".into(),
        "theater_dance" => "Theatre, dance".into(),
        "other" => "Other event".into(),
        _ => name.chars().take(1).flat_map(char::to_uppercase).chain(name.chars().skip(1)).collect(),
    }
}
