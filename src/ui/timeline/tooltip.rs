//! The photo under the pointer.

use leptos::prelude::*;

use super::{Camera, paint};
use crate::{
    ui::widgets::{Swatch, event_facts},
    worker::questions::GetPhoto,
};

#[component]
pub(super) fn Tooltip(camera: Camera) -> impl IntoView {
    let store = camera.store;
    let card = store.answer_to(move || store.hovered.get().map(GetPhoto));
    move || {
        let ((photo, event), view) = (card.get()?, camera.view.get());
        let dot = store.dots.read().pixel_of(store.hovered.get()?, &view);
        let left = format!("{}px", dot.x + paint::gutter(&camera.canvas.get()?));
        let (facts, caption) = (event_facts(&event), photo.caption());
        let by_and_when: Vec<String> = [photo.user]
            .into_iter()
            .chain(photo.taken.map(|time| time.to_string()))
            .filter(|part| !part.is_empty())
            .collect();
        Some(view! {
            <div class="pin" style:left=left style:top=format!("{}px", dot.y)>
                <div class="tooltip" role="tooltip" class:leftwards={dot.x > view.size.x / 2.0} class:upwards={dot.y > view.size.y / 2.0}>
                    <p class="name"><Swatch event=event.event photos=event.photos />{event.name}</p>
                    <p class="hint">{facts}</p>
                    <hr />
                    <p>{caption}</p>
                    <p class="hint">{by_and_when.join(" · ")}</p>
                    <p class="hint">{photo.tags}</p>
                </div>
            </div>
        })
    }
}
