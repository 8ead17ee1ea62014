//! Street tiles. None is asked for until the user turns them on.

use std::collections::VecDeque;

use gloo::events::EventListener;
use leptos::prelude::*;
use web_sys::HtmlImageElement;

use crate::plot::Tile;

pub const TILE_HOST: &str = "tile.openstreetmap.org";
const MOST_KEPT: usize = 256;

#[derive(Clone, Copy)]
pub struct Tiles {
    /// By address, the newest first.
    images: StoredValue<VecDeque<(String, HtmlImageElement, EventListener)>, LocalStorage>,
    pub arrival: Trigger,
}

impl Tiles {
    pub fn new() -> Self {
        Self { images: StoredValue::new_local(VecDeque::new()), arrival: Trigger::new() }
    }

    /// None until it has arrived.
    pub fn image(self, tile: &Tile) -> Option<HtmlImageElement> {
        let (address, mut images) =
            (format!("https://{TILE_HOST}/{}/{}/{}.png", tile.zoom, tile.column, tile.row), self.images.write_value());
        if let Some((_, image, _)) = images.iter().find(|(known, ..)| *known == address) {
            return (image.complete() && image.natural_width() > 0).then(|| image.clone());
        }
        let image = HtmlImageElement::new().ok()?;
        // The tile server asks to know the site; it never learns the rest of the page's address.
        image.set_referrer_policy("origin");
        image.set_src(&address);
        images.push_front((
            address,
            image.clone(),
            EventListener::once(&image, "load", move |_| self.arrival.notify()),
        ));
        images.truncate(MOST_KEPT);
        None
    }
}
