//! The photo under the pointer.

use leptos::prelude::*;

use super::Camera;
use crate::{
    ui::{thumbnails::Thumbnail, widgets::Swatch},
    worker::questions::GetPhoto,
};

#[component]
pub(super) fn Tooltip(camera: Camera) -> impl IntoView {
    let store = camera.store;
    let card = store.answer_to(move || store.dots.read_untracked().in_image(camera.hovered.get()?).map(GetPhoto));
    move || {
        let (hit, (photo, event), view) = (camera.hovered.get()?, card.get()??, camera.view.get());
        let dot = store.dots.read().pixel_of(hit, &view)?;
        let (facts, caption) = (event.facts(), photo.caption());
        let by_and_when = [photo.user]
            .into_iter()
            .chain(photo.taken.map(|time| format!("{time}{}", time.suffix())))
            .filter(|part| !part.is_empty());
        Some(view! {
            <div class="pin" style:left=format!("{}px", dot.x + camera.gutter()) style:top=format!("{}px", dot.y)>
                <div class="tooltip" role="tooltip" class:leftwards={dot.x > view.size.x / 2.0} class:upwards={dot.y > view.size.y / 2.0}>
                    <p class="name"><Swatch ink=event.type_ink />{event.name}</p>
                    <p class="hint">{facts}</p>
                    <hr />
                    {photo.picture.map(|picture| view! { <Thumbnail picture /> })}
                    <p>{caption}</p>
                    <p class="hint">{by_and_when.collect::<Vec<_>>().join(" · ")}</p>
                    <p class="hint">{photo.tags}</p>
                </div>
            </div>
        })
    }
}
